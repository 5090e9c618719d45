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

// npx tsx models/train-prosody.mts [norms] [scores]
if (process.argv[1] === import.meta.filename) {
  const corpora = process.env.HORNBOOK_CORPORA;
  if (!corpora) throw new Error('set HORNBOOK_CORPORA to the folder of the corpora');
  if (process.argv.includes('norms')) await rebuildNorms(corpora);
  if (process.argv.includes('scores')) await rebuildScores(corpora);
}
