// An hour of reading against a minute, each in a process of its own: npx tsx bench/reading-scale.mts
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadSamples, SAMPLE_RATE } from '../dist/engine/audio.js';
import { readManifest } from '../dist/tables/manifest.js';
import { chunk, formatChunk, pcm16, riff } from '../test/support/wav.mts';
import { corpus } from './corpora.mts';

/** Plain Node, so that the peak memory is Hornbook's alone. The first call only warms it up. */
const MEASURE = `
  const [index, task, audio, textFile, runs] = process.argv.slice(1);
  const { Aligner, ReadingRater } = require(index);
  const text = require('node:fs').readFileSync(textFile, 'utf8');
  (async () => {
    const engine = await (task === 'rate' ? ReadingRater : Aligner).load();
    if (runs > 1) await engine[task](audio, { text });
    const before = process.cpuUsage();
    let result;
    for (let run = 0; run < runs; run++) result = await engine[task](audio, { text });
    const { user, system } = process.cpuUsage(before);
    console.log(JSON.stringify({
      cost: (user + system) / 1000 / runs / result.duration,
      megabytes: process.resourceUsage().maxRSS / 1024,
      accuracy: result.accuracy,
    }));
  })();`;

/** LibriSpeech recordings end to end, a line for each. */
async function writeReading(path, seconds) {
  const rows = [...(await readManifest(corpus('librispeech', 'dev.csv')))];
  const [pieces, lines] = [[], []];
  for (let at = 0, length = 0; length < seconds * SAMPLE_RATE; at++) {
    const { audio, text } = rows[at % rows.length];
    pieces.push(pcm16(await loadSamples(audio)));
    lines.push(text);
    length += pieces.at(-1).length / 2;
  }
  writeFileSync(`${path}.wav`, riff([formatChunk(), chunk('data', Buffer.concat(pieces))]));
  writeFileSync(`${path}.txt`, lines.join('\n'));
}

function measure(task, path, runs) {
  const index = join(import.meta.dirname, '..', 'dist', 'index.js');
  const args = ['-e', MEASURE, index, task, `${path}.wav`, `${path}.txt`, `${runs}`];
  return JSON.parse(execFileSync(process.execPath, args).toString());
}

const folder = mkdtempSync(join(tmpdir(), 'hornbook-'));
try {
  await writeReading(join(folder, 'minute'), 60);
  await writeReading(join(folder, 'hour'), 3600);
  for (const task of ['rate', 'align']) {
    const [minute, hour] = [
      measure(task, join(folder, 'minute'), 10),
      measure(task, join(folder, 'hour'), 1),
    ];
    console.log(
      `${task}: CPU ms a second of audio: ${minute.cost.toFixed(2)} in a minute, ${hour.cost.toFixed(2)} in an hour`,
    );
    console.log(`  ratio ${(hour.cost / minute.cost).toFixed(2)} (at most 1.5)`);
    console.log(`  peak memory for the hour ${hour.megabytes.toFixed(0)} MB (under 500)`);
    if (hour.accuracy) console.log(`  words marked right ${(100 * hour.accuracy).toFixed(1)}%`);
  }
} finally {
  rmSync(folder, { recursive: true });
}
