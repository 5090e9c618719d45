// Training at scale: memory and time an hour at two sizes, a long manifest, and two workers
// against one. It needs HORNBOOK_CORPORA, redis-server, and 140 MB of temporary disk an hour.
// Usage: npx tsx bench/scale.mts [--hours 10,100] [--rows 400000] [--cluster-hours 10]
// A size of 0 leaves that part out.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { loadSamples, SAMPLE_RATE } from '../dist/engine/audio.js';
import { inOrder } from '../dist/jobs/in-order.js';
import { seededRandom } from '../dist/stats/random.js';
import { readManifest } from '../dist/tables/manifest.js';
import { tableFromRows, writeTable } from '../dist/tables/table.js';
import { startRedis, startWorker } from '../test/support/cluster.mts';
import { CLI, start } from '../test/support/processes.mts';
import { scratch } from '../test/support/scratch.mts';
import { chunk, formatChunk, riff } from '../test/support/wav.mts';
import { corpus } from './corpora.mts';

const { values: sizes } = parseArgs({
  options: {
    hours: { type: 'string', default: '10,100' },
    rows: { type: 'string', default: '400000' },
    'cluster-hours': { type: 'string', default: '10' },
  },
});
const corpora = corpus();

const cleanUps: (() => unknown)[] = [];
const owner = { teardown: (cleanUp: () => unknown) => cleanUps.unshift(cleanUp) };
const at = scratch(owner, {
  'usage.cjs': `process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())))`,
});

const random = seededRandom(1);
const manifests = await Promise.all(
  ['an4', 'librispeech', 'speechocean762'].map((name) =>
    readManifest(join(corpora, name, 'train.csv')),
  ),
);
/** Shuffled, so that a corpus of any size has the same mix. */
const sources = manifests
  .flatMap((manifest) => [...manifest].map((row) => ({ row, order: random() })))
  .sort((a, b) => a.order - b.order)
  .map(({ row }) => row);

/** The source rows over and over. */
function copyOf(index: number) {
  const { id, speaker, text, audio } = sources[index % sources.length];
  const copy = Math.floor(index / sources.length);
  return {
    copy,
    source: audio,
    row: { id: `${id}-${copy}`, audio: `audio/${index}.wav`, speaker, text },
  };
}

/** Each copy has a gain and an offset of its own, so that no cache can serve it. */
async function writeCopy(index: number): Promise<number> {
  const { copy, source, row } = copyOf(index);
  const samples = (await loadSamples(source)).subarray(copy * 7);
  const gain = 32_767 * 0.8 * 0.97 ** (copy % 50);
  const pcm = new Int16Array(samples.length);
  for (let n = 0; n < pcm.length; n++) pcm[n] = Math.round(samples[n] * gain);
  writeFileSync(at(row.audio), riff([formatChunk(), chunk('data', Buffer.from(pcm.buffer))]));
  return pcm.length / SAMPLE_RATE / 3600;
}

/** The hours that the rows written so far add up to, row by row. */
const hoursUpTo: number[] = [];

async function writeManifest(rows: number): Promise<string> {
  const table = tableFromRows(Array.from({ length: rows }, (_, index) => copyOf(index).row));
  await writeTable(table, at(`${rows}.csv`));
  return at(`${rows}.csv`);
}

async function corpusOf(hours: number): Promise<string> {
  mkdirSync(at('audio'), { recursive: true });
  const first = hoursUpTo.length;
  for await (const length of inOrder(Infinity, (index) => writeCopy(first + index), {}, 2)) {
    hoursUpTo.push((hoursUpTo.at(-1) ?? 0) + length);
    if (hoursUpTo.at(-1)! >= hours) break;
  }
  return writeManifest(hoursUpTo.findIndex((sum) => sum >= hours) + 1);
}

async function measure(args: string[], statuses = [0]) {
  const began = performance.now();
  const { status, stderr } = await start(owner, process.execPath, [
    '-r',
    at('usage.cjs'),
    CLI,
    ...args,
  ]).ended;
  if (!statuses.includes(status)) throw new Error(stderr);
  const usage = JSON.parse(stderr.trim().split('\n').at(-1)!);
  return {
    seconds: (performance.now() - began) / 1000,
    cpuSeconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6,
    peakMegabytes: usage.maxRSS / 1024,
  };
}

/** Trains from nothing: no run finds another's cache or checkpoints. */
async function train(manifest: string, ...more: string[]) {
  const [work, out] = [at('work'), at('trained.model')];
  const cost = await measure([
    'train',
    'acoustic',
    manifest,
    '--recipe',
    'paper',
    '--work',
    work,
    '--out',
    out,
    ...more,
  ]);
  const files = readdirSync(work, { recursive: true, encoding: 'utf8' });
  const workMegabytes = files.reduce((sum, file) => sum + statSync(join(work, file)).size, 0) / 1e6;
  rmSync(work, { recursive: true });
  return { ...cost, workMegabytes, model: readFileSync(out) };
}

const verdict = (met: boolean): string => (met ? 'met' : 'MISSED');

async function trainingAtEachSize(hours: number[]): Promise<void> {
  const rates: number[] = [];
  let cpuSecondsAnHour = 0;
  for (const size of hours) {
    const { seconds, cpuSeconds, peakMegabytes, workMegabytes } = await train(await corpusOf(size));
    rates.push(seconds / size);
    cpuSecondsAnHour = cpuSeconds / size;
    const each = `${(seconds / size).toFixed(2)} s, ${(cpuSeconds / size).toFixed(2)} CPU s and ${(workMegabytes / size).toFixed(1)} MB of cache an hour`;
    console.log(
      `${size} hours: ${each}; peak ${peakMegabytes.toFixed(0)} MB (under 1 GB: ${verdict(peakMegabytes < 1000)})`,
    );
  }
  const spread = Math.max(...rates) / Math.min(...rates) - 1;
  console.log(
    `time an hour differs by ${(100 * spread).toFixed(1)}% (within 15%: ${verdict(spread <= 0.15)})`,
  );
  const minutes = (cpuSecondsAnHour * 1000) / 64 / 60;
  console.log(
    `projection, with no time lost to storage or the coordinator: 1,000 hours on 64 cores in ${minutes.toFixed(1)} min`,
  );
}

async function longManifest(rows: number): Promise<void> {
  // Status 1 means that some word is in no dictionary.
  const { seconds, peakMegabytes } = await measure(
    ['check', await writeManifest(rows), '--no-audio'],
    [0, 1],
  );
  console.log(
    `${rows} rows checked for form: ${seconds.toFixed(1)} s; peak ${peakMegabytes.toFixed(0)} MB (under 1 GB: ${verdict(peakMegabytes < 1000)})`,
  );
}

async function twoWorkersAgainstOne(hours: number): Promise<void> {
  if (spawnSync('redis-server', ['--version']).error) {
    console.log('the cluster is left out: install redis-server (apt install redis-server)');
    return;
  }
  const manifest = await corpusOf(hours);
  const { url } = await startRedis(owner);
  const withOneMore = async () => {
    await startWorker(owner, url, at());
    return train(manifest, '--redis', url);
  };
  const [one, two] = [await withOneMore(), await withOneMore()];
  const speedUp = one.seconds / two.seconds;
  console.log(
    `${hours} hours on single-threaded workers: one ${one.seconds.toFixed(1)} s, two ${two.seconds.toFixed(1)} s, ${speedUp.toFixed(2)}x (at least 1.7x: ${verdict(speedUp >= 1.7)})`,
  );
  console.log(
    `the coordinator took ${two.cpuSeconds.toFixed(1)} CPU s; the same model: ${verdict(one.model.equals(two.model))}`,
  );
}

try {
  console.log(`${cpus()[0].model}, ${availableParallelism()} cores; --recipe paper on 16-bit WAV`);
  const hours = sizes.hours.split(',').map(Number).filter(Boolean);
  if (Number(sizes.rows)) await longManifest(Number(sizes.rows));
  if (Number(sizes['cluster-hours'])) await twoWorkersAgainstOne(Number(sizes['cluster-hours']));
  if (hours.length > 0) await trainingAtEachSize(hours);
} finally {
  for (const cleanUp of cleanUps) await cleanUp();
}
