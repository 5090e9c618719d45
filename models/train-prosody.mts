// Rebuilds what is fitted on top of the bundled acoustic model: the norms first, then the scores.
import { join } from 'node:path';
import { bundled } from '../dist/files.js';
import { trainProsody } from '../dist/index.js';

export async function rebuildNorms(corpora, options = {}) {
  const narrations = ['librispeech/train.csv', 'arctic/all.csv'].map((name) => join(corpora, name));
  const norms = await trainProsody(narrations, options);
  await norms.save(bundled('norms.model'));
}
