import { mkdirSync, symlinkSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { availableParallelism } from 'node:os';
import test from 'ava';
import { inOrder } from '../../dist/jobs/in-order.js';
import { Root } from '../../dist/jobs/root.js';
import { collect, mapRows } from '../../dist/jobs/rows.js';
import { readManifest } from '../../dist/tables/manifest.js';
import { scratch } from '../support/scratch.mts';

const manifest = await readManifest(Array.from({ length: 20 }, (_, n) => ({ audio: `${n}.wav` })));

/** With every core allowed, spare calls wait in the addon's queue. */
const atOnce = (threads) => (threads < availableParallelism() ? threads : 2 * threads);

test('rows keep their order and a failed one its place, with so many at a time', async (t) => {
  let running = 0;
  let most = 0;
  const counts = [];
  const onProgress = ({ done }) => counts.push(done);
  const outcomes = await mapRows(manifest, { threads: 3, onProgress }, async ({ index }) => {
    most = Math.max(most, ++running);
    await sleep((index * 7) % 5);
    running--;
    if (index === 4) throw new Error('unreadable');
    return index;
  });
  const expected = outcomes.map((_, value) => ({ value, error: null }));
  t.deepEqual(outcomes, expected.with(4, { value: null, error: 'unreadable' }));
  t.is(most, atOnce(3));
  t.deepEqual(counts, [...Array(21).keys()]);
});

test('few results wait behind a slow one', async (t) => {
  let started = 0;
  const work = async (index) => {
    started++;
    if (index > 0) return 0;
    await sleep(20);
    return started;
  };
  const results = await collect(inOrder(100, work, { threads: 2 }, 3));
  t.deepEqual([results[0], results.length], [6, 100]);
});

test('a failure stops what has not started, after the results before it', async (t) => {
  const results = [];
  let started = 0;
  const work = async (index) => {
    started++;
    if (index === 1) throw new Error('broken');
    return sleep(5, index);
  };
  const drain = async () => {
    for await (const result of inOrder(100, work, { threads: 2 }, 8)) results.push(result);
  };
  await t.throwsAsync(drain, { message: 'broken' });
  t.deepEqual([results, started], [[0], atOnce(2)]);
});

test('cancelling starts no more rows', async (t) => {
  const cancel = new AbortController();
  let started = 0;
  const work = async () => {
    if (++started === 3) cancel.abort();
  };
  const options = { threads: 1, signal: cancel.signal };
  await t.throwsAsync(mapRows(manifest, options, work), { code: 'CANCELLED' });
  t.is(started, 3);
  await t.throwsAsync(mapRows(manifest, { threads: 0 }, work), { code: 'USAGE' });
});

test('a root admits only the paths that really lead under it', async (t) => {
  const at = scratch(t, { 'root/a.wav': '', 'root-2/b.wav': '' });
  mkdirSync(at('root/deep'));
  symlinkSync(at('root-2'), at('root/out'));
  symlinkSync(at('root/deep'), at('root/in'));
  symlinkSync(at('root-2/new'), at('root/dangling'));
  symlinkSync(at('root'), at('alias'));
  const root = await Root.open(at('alias'));
  for (const path of ['root/a.wav', 'alias/a.wav', 'root/in/new/file', 'root/..odd']) {
    await t.notThrowsAsync(root.confine(at(path)), path);
  }
  const outside = ['root-2/b.wav', 'root/out/b.wav', 'root/out/new/file', 'root/dangling'].map(
    (path) => at(path),
  );
  for (const path of [...outside, `${at('root/new')}/../../root-2`, 'a.wav']) {
    await t.throwsAsync(root.confine(path), { code: 'CLUSTER', message: /outside/ }, path);
  }
});
