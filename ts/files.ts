import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { HornbookError, messageOf } from './errors.js';

/** The path of a file that ships in `models/`. */
export function bundled(name: string): string {
  return join(__dirname, '..', 'models', name);
}

/** A bare path in place of `load()`'s options would go unread, and the bundled files be used. */
export function checkFiles(files: object): void {
  if (typeof files === 'object' && files !== null) return;
  throw new HornbookError('USAGE', "give load() an object, such as { model: 'my.model' }");
}

export function fileError(action: string, path: string, error: unknown): HornbookError {
  if (error instanceof HornbookError) return error;
  const { errno } = error as NodeJS.ErrnoException;
  const cause = getSystemErrorMap().get(errno ?? 0)?.[1] ?? messageOf(error);
  return new HornbookError('FILE', `cannot ${action} ${path}: ${cause}`, { cause: error });
}

export async function readBytes(path: string): Promise<Buffer> {
  try {
    return await readFile(path);
  } catch (error) {
    throw fileError('read', path, error);
  }
}

/** Writes the whole file or none of it, so that a failed run never damages an earlier result. */
export async function writeAtomically(
  path: string,
  data: Parameters<typeof writeFile>[1],
): Promise<void> {
  const draft = `${path}.${crypto.randomUUID()}.tmp`;
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(draft, data, { flush: true });
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    throw fileError('write', path, error);
  }
}
