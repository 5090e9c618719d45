import * as native from '../../native/index.js';
import { ERROR_CODES, HornbookError, messageOf, throwIfCancelled } from '../errors.js';

export { native };

/** The addon reports an error as "CODE: message". */
function fromNative(error: unknown): HornbookError {
  const message = messageOf(error);
  const code = ERROR_CODES.find((candidate) => message.startsWith(`${candidate}: `));
  return code
    ? new HornbookError(code, message.slice(code.length + 2))
    : new HornbookError('INTERNAL', message, { cause: error });
}

/** Makes a synchronous call to the addon. */
export function callNative<T>(call: () => T): T {
  try {
    return call();
  } catch (error) {
    throw fromNative(error);
  }
}

/** Starts a job in the addon and stops it if `signal` fires. */
export async function runJob<T>(
  signal: AbortSignal | undefined,
  start: (cancel: native.Cancel) => Promise<T>,
): Promise<T> {
  throwIfCancelled(signal);
  const flag = new native.Cancel();
  const cancel = (): void => flag.cancel();
  // A signal of its own, since Node warns when many jobs listen to the caller's.
  const own = signal && AbortSignal.any([signal]);
  own?.addEventListener('abort', cancel);
  try {
    const result = await start(flag);
    throwIfCancelled(signal);
    return result;
  } catch (error) {
    throwIfCancelled(signal);
    throw error instanceof HornbookError ? error : fromNative(error);
  } finally {
    own?.removeEventListener('abort', cancel);
  }
}
