import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { collect } from '../../dist/jobs/rows.js';
import { openRunner } from '../../dist/jobs/runner.js';
import { serve } from '../../dist/jobs/worker.js';
import { PASSWORD, startRedis } from '../support/cluster.mts';
import { hornbook, startHornbook, until } from '../support/processes.mts';
import { scratch } from '../support/scratch.mts';
import { clusterTest } from '../support/tools.mts';

/** Doubles a number. Its job may name a file that lists more paths, as a shard does. */
const doubling = (before = async (_job) => {}) => ({
  name: 'double',
  shape: (z) => z.object({ n: z.number(), list: z.string().optional() }),
  *paths({ list }) {
    if (!list) return;
    yield list;
    yield* readFileSync(list, 'utf8').split('\n');
  },
  async run(job) {
    await before(job);
    return Float64Array.of(2 * job.n);
  },
});

const numbered = (count, from = 0) => Array.from({ length: count }, (_, n) => ({ n: from + n }));
const doubled = (jobs) => jobs.map(({ n }) => Float64Array.of(2 * n));

/** A Redis, a worker for `task` in this process, and a way to run jobs on them. */
async function cluster(t, task) {
  const at = scratch(t, { 'root/work/other': '', 'outside.txt': '' });
  const redis = await startRedis(t);
  if (task) {
    const stop = new AbortController();
    const options = { redis: redis.url, root: at('root'), threads: 3, signal: stop.signal };
    await new Promise((onLog) => {
      const serving = serve([task], { ...options, onLog });
      t.teardown(() => (stop.abort(), serving));
    });
  }
  const map = async (jobs, { name = 'double', work = at('root/work'), ...options } = {}) => {
    const runner = await openRunner({ redis: redis.url, work });
    return collect(runner.map({ name }, jobs, options)).finally(() => runner.close());
  };
  /** Waits until neither Redis nor the work folder holds anything of any run. */
  const tidy = async () => {
    await until(async () => (await redis.call('KEYS', '*-????-????-*')).length === 0);
    t.deepEqual(readdirSync(at('root/work')), ['other']);
  };
  return { at, redis, map, tidy };
}

clusterTest(
  'two runs share one Redis, get their results in order, and leave nothing',
  async (t) => {
    const { map, tidy } = await cluster(
      t,
      doubling(({ n }) => sleep(n % 50 === 0 ? 30 : 0)),
    );
    const [long, short] = [numbered(520), numbered(20, 1000)];
    t.deepEqual(await Promise.all([map(long), map(short)]), [doubled(long), doubled(short)]);
    await tidy();
  },
);

clusterTest(
  'a job that fails is tried again, and one that keeps failing ends the run',
  async (t) => {
    const tries = [0, 0, 0];
    const task = doubling(async ({ n }) => {
      if (++tries[n] === 1 || n === 2) throw new Error('the disk is full');
    });
    const { map, tidy } = await cluster(t, task);
    t.deepEqual(await map(numbered(2)), doubled(numbered(2)));
    await t.throwsAsync(map(numbered(3)), { code: 'CLUSTER', message: /the disk is full/ });
    t.is(tries[2], 3);
    await tidy();
  },
);

clusterTest('cancelling takes the waiting jobs back', async (t) => {
  const cancel = new AbortController();
  let started = 0;
  const task = doubling(async () => {
    started++;
    cancel.abort();
    await sleep(500);
  });
  const { map, tidy } = await cluster(t, task);
  await t.throwsAsync(map(numbered(100), { signal: cancel.signal }), { code: 'CANCELLED' });
  await tidy();
  t.true(started < 20);
});

clusterTest('a worker refuses unknown, malformed and out-of-root jobs', async (t) => {
  const { at, map, tidy } = await cluster(
    t,
    doubling(async () => t.fail('the job ran')),
  );
  writeFileSync(at('root/shard'), at('outside.txt'));
  const refused = (run, message) => t.throwsAsync(run, { code: 'CLUSTER', message });
  await refused(map([{ n: 1 }], { name: 'triple' }), /no task named "triple"/);
  await refused(map([{ n: 'one' }]), /malformed at "n"/);
  await refused(
    map([{ n: 1, list: at('outside.txt') }]),
    /outside\.txt is outside the worker's root/,
  );
  await refused(map([{ n: 1, list: at('root/shard') }]), /outside\.txt is outside/);
  await refused(map([{ n: 1 }], { work: at('elsewhere') }), /elsewhere.* is outside/);
  await tidy();
});

clusterTest('without workers, a run says so at once and soon stops', async (t) => {
  const { map, tidy } = await cluster(t, null);
  const stages = [];
  const onProgress = ({ stage }) => stages.push(stage);
  await t.throwsAsync(map(numbered(3), { onProgress }), {
    code: 'CLUSTER',
    message: /no worker is connected/,
  });
  t.regex(stages[0], /waiting, since no worker/);
  await tidy();
});

clusterTest('the password may come from the environment, and is never printed', async (t) => {
  const { at, redis } = await cluster(t, null);
  const worker = (url) => ['worker', '--root', at(), '--redis', url];
  const bare = `redis://127.0.0.1:${redis.port}`;
  const running = startHornbook(t, worker(bare), { HORNBOOK_REDIS_PASSWORD: PASSWORD });
  await running.says(/ready/);
  const wrong = await hornbook(t, ...worker(redis.url.replace('open', 'shut')));
  const mistyped = await hornbook(t, ...worker(bare), `--reddis=${redis.url}`);
  const malformed = await hornbook(t, ...worker(redis.url.replace('redis:', 'http:')));
  await redis.stop();
  const unreachable = await hornbook(t, ...worker(redis.url));
  await running.says(/lost Redis/);
  const ends = [wrong, mistyped, malformed, unreachable, await running.stop('SIGTERM')];
  t.deepEqual(
    ends.map(({ status }) => status),
    [1, 2, 2, 1, 0],
  );
  t.regex(wrong.stderr, /^hornbook: cannot use Redis at 127.0.0.1:\d+: WRONGPASS.*\n$/);
  t.regex(unreachable.stderr, /^hornbook: cannot use Redis at .*ECONNREFUSED.*\n$/);
  for (const { stdout, stderr } of ends) t.notRegex(stdout + stderr, /sesame/);
});
