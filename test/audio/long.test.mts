import { truncate, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import test from 'ava';
import { loadSamples } from '../../dist/engine/audio.js';
import { chunk, formatChunk, riff } from '../support/wav.mts';
import { ffmpegTest, run, scratch } from './support.mts';

const HOUR = 3600;
const MEGABYTE = 2 ** 20;

/** Silence in a sparse file, which takes no room on the disk. */
async function silentWav(name, seconds, { rate = 16_000, channels = 1 } = {}) {
  const length = seconds * rate * channels * 2;
  const header = riff([formatChunk({ rate, channels }), chunk('data', Buffer.alloc(0), length)]);
  await writeFile(scratch(name), header);
  await truncate(scratch(name), header.length + length);
  return scratch(name);
}

/** Loads in a process of its own, and tells the length or the error, and how much memory it added. */
async function loadAlone(audio, { cancelAfter = 600_000 } = {}) {
  const script = `
    const { loadSamples } = require(${JSON.stringify(join(import.meta.dirname, '../../dist/engine/audio.js'))});
    const before = process.memoryUsage.rss();
    loadSamples(${JSON.stringify(audio)}, { signal: AbortSignal.timeout(${cancelAfter}) })
      .then((samples) => samples.length, (error) => error.code)
      .then((outcome) => console.log(JSON.stringify({ outcome, added: process.resourceUsage().maxRSS * 1024 - before })));`;
  return JSON.parse((await run(process.execPath, ['-e', script])).stdout);
}

test('an hour of 48 kHz stereo takes little more memory than its 16 kHz samples', async (t) => {
  const path = await silentWav('hour.wav', HOUR, { rate: 48_000, channels: 2 });
  const { outcome, added } = await loadAlone(path);
  t.is(outcome, HOUR * 16_000);
  t.true(added < outcome * 4 + 30 * MEGABYTE, `${added / MEGABYTE} MB`);
});

test('a file over the limit is refused, but a span of it is read', async (t) => {
  const path = await silentWav('day.wav', 24 * HOUR);
  await t.throwsAsync(loadSamples(path), { code: 'LIMIT', message: /day\.wav.*3 hours/ });
  t.is((await loadSamples({ path, start: 23 * HOUR, end: 23 * HOUR + 2 })).length, 32_000);
});

ffmpegTest('a small file that hides its length is refused before it expands', async (t) => {
  const [piece, path] = [scratch('piece.opus'), scratch('endless.webm')];
  const silence = ['-f', 'lavfi', '-i', 'anullsrc=r=8000:cl=mono', '-t', '120'];
  await run('ffmpeg', ['-v', 'error', ...silence, '-frame_duration', '120', '-b:a', '6k', piece]);
  const loop = ['-stream_loop', '100', '-i', piece];
  await run('ffmpeg', ['-v', 'error', ...loop, '-c', 'copy', '-live', '1', path]);
  const { outcome, added } = await loadAlone(path);
  t.is(outcome, 'LIMIT');
  t.true(added < 50 * MEGABYTE, `${added / MEGABYTE} MB`);
});

test('cancelling stops a long load part of the way through', async (t) => {
  const path = await silentWav('hours.wav', 3 * HOUR, { rate: 48_000, channels: 2 });
  const { outcome, added } = await loadAlone(path, { cancelAfter: 50 });
  t.is(outcome, 'CANCELLED');
  t.true(added < 200 * MEGABYTE, `${added / MEGABYTE} MB`);
});
