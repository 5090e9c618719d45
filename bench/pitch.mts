// Compares the pitch tracker with Praat's on the children of speechocean762/dev.csv.
// Usage: HORNBOOK_CORPORA=DIR npx tsx bench/pitch.mts
import { execFile } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { loadSamples, trackPitch } from '../dist/engine/audio.js';
import { readManifest } from '../dist/tables/manifest.js';
import { wavBytes } from '../test/support/wav.mts';
import { corpus } from './corpora.mts';

const ADULT_AGE = 18;

/** Prints, for each file in order, a line with Praat's pitch at the middle of every 10 ms. */
const PRAAT_SCRIPT = `
form Pitch
  natural files
endform
for file to files
  sound = Read from file: string$ (file) + ".wav"
  samples = Get number of samples
  pitch = To Pitch: 0.01, 60, 600
  line$ = ""
  for frame to floor (samples / 160)
    hertz = Get value at time: (frame - 0.5) / 100, "Hertz", "linear"
    line$ = line$ + " " + if hertz = undefined then "0" else fixed$ (hertz, 1) fi
  endfor
  appendInfoLine: line$
  removeObject: sound, pitch
endfor
`;

async function praatTracks(recordings: Float32Array[]): Promise<number[][]> {
  const folder = await mkdtemp(join(tmpdir(), 'hornbook-pitch-'));
  try {
    for (const [index, samples] of recordings.entries()) {
      await writeFile(join(folder, `${index + 1}.wav`), wavBytes(samples));
    }
    const script = join(folder, 'pitch.praat');
    await writeFile(script, PRAAT_SCRIPT);
    const args = ['--run', script, String(recordings.length)];
    const { stdout } = await promisify(execFile)('praat', args, { maxBuffer: 2 ** 28 });
    const lines = stdout.trim().split('\n');
    return lines.map((line) => line.trim().split(' ').map(Number));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    throw new Error('Praat is missing: `apt install praat`, or get it from praat.org');
  } finally {
    await rm(folder, { recursive: true });
  }
}

const corpora = corpus();
const manifest = await readManifest(join(corpora, 'speechocean762', 'dev.csv'));
const rows = Array.from({ length: manifest.length }, (_, index) => manifest.row(index));
const children = rows.filter((row) => Number(row.get('age')) < ADULT_AGE);
const recordings = await Promise.all(children.map((row) => loadSamples(row.audio)));
const tracks = await Promise.all(recordings.map((samples) => trackPitch(samples)));
const frames = (await praatTracks(recordings)).flatMap((track, file) =>
  track.map((praat, frame) => ({ praat, ours: tracks[file][frame] })),
);

type Frame = (typeof frames)[number];
const within = (tolerance: number) => (frame: Frame) =>
  Math.abs(frame.ours / frame.praat - 1) <= tolerance;

function report(title: string, among: Frame[], holds: (frame: Frame) => boolean): void {
  const percent = (100 * among.filter(holds).length) / among.length;
  console.log(`${title.padEnd(48)}${percent.toFixed(1).padStart(5)}% of ${among.length} frames`);
}

const voiced = frames.filter(({ praat }) => praat > 0);
const unvoiced = frames.filter(({ praat }) => praat === 0);
const both = voiced.filter(({ ours }) => ours > 0);
const high = both.filter(({ praat }) => praat > 400);
const speakers = new Set(children.map((row) => row.speaker)).size;
console.log(`${children.length} recordings of ${speakers} children`);
report('Voiced for both: within 20% of Praat', both, within(0.2));
report('Voiced for both: within 5% of Praat', both, within(0.05));
report('Voiced for both and over 400 Hz: within 20%', high, within(0.2));
report('Voiced for Praat: voiced here too', voiced, ({ ours }) => ours > 0);
report('Unvoiced for Praat: unvoiced here too', unvoiced, ({ ours }) => ours === 0);
