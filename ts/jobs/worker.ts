import { once } from 'node:events';
import { basename, dirname } from 'node:path';
import { serialize } from 'node:v8';
import type { Job } from 'bullmq';
import * as z from 'zod';
import { HornbookError, messageOf } from '../errors.js';
import { writeAtomically } from '../files.js';
import { threadCount } from './in-order.js';
import {
  connect,
  type Envelope,
  FLOW,
  leaseKey,
  presenceChannel,
  QUEUE,
  VERSION,
} from './redis.js';
import { Root } from './root.js';
import type { Task } from './runner.js';

export interface WorkerOptions {
  /** A redis:// or rediss:// URL. */
  redis: string;
  /** The worker reads and writes only under this folder. */
  root: string;
  /** How many jobs to run at once. The default is one a core. */
  threads?: number;
  /** Stops the worker, once the jobs in hand are done. */
  signal?: AbortSignal;
  /** Gets a line when the worker is ready, a job fails, or Redis is lost or found again. */
  onLog?: (line: string) => void;
}

/** Jobs run off the event loop, so locks can be short, and a dead worker's job soon moves on. */
const STALLS = { lockDuration: 8000, stalledInterval: 2000, maxStalledCount: 5 };

const ENVELOPE = z
  .object({ run: z.uuid(), job: z.unknown(), result: z.string() })
  .refine(({ run, result }) => basename(dirname(result)) === `run-${run}`, {
    message: "the result must lie in its run's folder",
  });

/** Does a cluster's jobs until `signal` fires. */
export async function serve(
  tasks: readonly Task<unknown, unknown>[],
  options: WorkerOptions,
): Promise<void> {
  const { signal = new AbortController().signal, onLog } = options;
  const concurrency = threadCount(options);
  const root = await Root.open(options.root);
  const { bullmq, redis, address } = await connect(options.redis, { maxRetriesPerRequest: null });

  async function perform({ name, data }: Job): Promise<void> {
    if (name === FLOW) return;
    const { task, run, job, result } = await check(tasks, root, name, data).catch((error) => {
      throw new bullmq.UnrecoverableError(messageOf(error));
    });
    if (!(await redis.exists(leaseKey(run)))) return;
    const bytes = serialize(await task.run(job));
    // The run may have ended meanwhile, and its folder must not come back.
    if (await redis.exists(leaseKey(run))) await writeAtomically(result, bytes);
  }

  const worker = new bullmq.Worker(QUEUE, perform, { connection: redis, concurrency, ...STALLS });
  worker.on('failed', (job, error) => onLog?.(`a job (${job?.name}) failed: ${error.message}`));
  worker.on('error', (error) => {
    if (redis.status === 'ready' && !('syscall' in error)) onLog?.(error.message);
  });
  const onLost = (): void => onLog?.(`lost Redis at ${address}; trying again`);
  redis.once('reconnecting', onLost).on('ready', () => {
    onLog?.(`found Redis at ${address} again`);
    redis.once('reconnecting', onLost);
  });

  const presence = redis.duplicate().on('error', () => {});
  try {
    await presence.subscribe(presenceChannel(redis) + VERSION);
    onLog?.(
      `worker ${VERSION} ready: Redis at ${address}, root ${root.path}, threads ${concurrency}`,
    );
    if (!signal.aborted) await once(signal, 'abort');
  } finally {
    presence.disconnect();
    // Without Redis the jobs in hand cannot be handed in, so they are not waited for.
    await worker.close(redis.status !== 'ready');
    redis.disconnect();
  }
}

/** Accepts a job only if it is of a known task, has that task's shape, and stays under the root. */
async function check(
  tasks: readonly Task<unknown, unknown>[],
  root: Root,
  name: string,
  data: unknown,
): Promise<Envelope & { task: Task<unknown, unknown> }> {
  const task = tasks.find((known) => known.name === name);
  if (!task) throw new HornbookError('CLUSTER', `this worker has no task named "${name}"`);
  const { run, job: unchecked, result } = parse(ENVELOPE, data);
  const job = parse(task.shape(z), unchecked);
  await root.confine(result);
  for await (const path of task.paths(job)) await root.confine(path);
  return { task, run, job, result };
}

function parse<T>(shape: z.ZodType<T>, value: unknown): T {
  const parsed = shape.safeParse(value);
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues;
  throw new HornbookError('CLUSTER', `the job is malformed at "${path.join('.')}": ${message}`);
}
