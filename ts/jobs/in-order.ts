import { availableParallelism } from 'node:os';
import { HornbookError, throwIfCancelled } from '../errors.js';
import type { WorkOptions } from '../progress.js';

export function threadCount({ threads = availableParallelism() }: WorkOptions): number {
  if (Number.isInteger(threads) && threads >= 1) return threads;
  throw new HornbookError('USAGE', `threads must be a whole number from 1 up, not ${threads}`);
}

/**
 * Runs `work` on 0 to `count` - 1, on `threads` cores, and yields the results in that order.
 * At most `ahead` results a thread wait behind a slow one, which bounds the memory.
 */
export async function* inOrder<Result>(
  count: number,
  work: (index: number) => Promise<Result>,
  options: WorkOptions,
  ahead: number,
): AsyncGenerator<Result> {
  const threads = threadCount(options);
  // The addon has one thread a core. With all of them allowed, spare calls keep it fed while
  // TypeScript takes its turn.
  const atOnce = threads < availableParallelism() ? threads : 2 * threads;
  const started: Promise<Result>[] = [];
  let next = 0;
  let running = 0;
  const fill = (): void => {
    if (options.signal?.aborted) return;
    while (next < count && running < atOnce && started.length < threads * ahead) {
      running++;
      const result = work(next++);
      started.push(result);
      result.then(
        () => {
          running--;
          fill();
        },
        // Start nothing more: the failure is thrown when its turn comes.
        () => (next = count),
      );
    }
  };
  try {
    for (let done = 0; done < count; done++) {
      throwIfCancelled(options.signal);
      fill();
      const result = await started[0];
      void started.shift();
      yield result;
    }
  } finally {
    next = count;
    await Promise.allSettled(started);
  }
}
