import { readFileSync } from 'node:fs';
import { example } from './corpora.mts';

const SAID = { 'b.wav': 'B', 'd.wav': 'D', 'm.wav': 'M', 'reading.wav': 'The cat sat on the mat.' };

/** Files for `scratch`: copies of the examples, each cut at another place, and a last row that fails. */
export function smallCorpus(copies) {
  const rows = Array.from({ length: copies }, (_, copy) =>
    Object.entries(SAID).map(([audio, text]) => `${audio},${text},${copy / 1000}\n`),
  );
  const recordings = Object.keys(SAID).map((name) => [name, readFileSync(example(name))]);
  const manifest = `audio,text,start\n${rows.flat().join('')}b.wav,B,soon\n`;
  return { 'corpus.csv': manifest, ...Object.fromEntries(recordings) };
}
