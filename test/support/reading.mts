import { readFileSync } from 'node:fs';
import { loadSamples, SAMPLE_RATE } from '../../dist/engine/audio.js';
import { Aligner } from '../../dist/index.js';
import { seededRandom } from '../../dist/stats/random.js';
import { example } from './corpora.mts';

export const passage = readFileSync(example('passage.txt'), 'utf8');

export function hiss(seconds, level = 0.001) {
  const random = seededRandom(1);
  return Float32Array.from({ length: seconds * SAMPLE_RATE }, () => level * (random() - 0.5));
}

export function spliced(...pieces) {
  const samples = new Float32Array(pieces.reduce((length, piece) => length + piece.length, 0));
  pieces.reduce((at, piece) => (samples.set(piece, at), at + piece.length), 0);
  return { samples, sampleRate: SAMPLE_RATE };
}

/** Cuts a recording by its words: `cut(3, 5)` is words 3 to 5, and `cut(3)` all from word 3 on. */
export async function cutter(audio, text) {
  const samples = audio.samples ?? (await loadSamples(audio));
  const { words } = await (await Aligner.load()).align(audio, { text });
  return (first, last = words.length - 1) =>
    samples.subarray(words[first].start * SAMPLE_RATE, words[last].end * SAMPLE_RATE);
}

/** The words that were not simply right, as { index: status }. */
export const miscuesOf = ({ words }) =>
  Object.fromEntries(
    words.filter(({ status }) => status !== 'correct').map(({ index, status }) => [index, status]),
  );

export const range = (first, last, status) =>
  Object.fromEntries(Array.from({ length: last - first + 1 }, (_, at) => [first + at, status]));
