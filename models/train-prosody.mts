// Rebuilds what is fitted on top of the bundled acoustic model: the norms first, then the scores.
import { join } from 'node:path';
import { bundled } from '../dist/files.js';
import { trainProsody, trainScores } from '../dist/index.js';

export async function rebuildNorms(corpora, options = {}) {
  const narrations = ['librispeech/train.csv', 'arctic/all.csv'].map((name) => join(corpora, name));
  const norms = await trainProsody(narrations, options);
  await norms.save(bundled('norms.model'));
}

export async function rebuildScores(corpora, options = {}) {
  const ratings = [join(corpora, 'speechocean762/train.csv')];
  const scores = await trainScores(ratings, { ...options, targets: ['fluency', 'prosodic'] });
  await scores.save(bundled('scores.model'));
}
