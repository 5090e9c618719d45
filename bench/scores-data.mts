// speechocean762 as plain rows, for the benchmarks of prosody and scores.
import { groupBy } from '../dist/stats/summary.js';
import { readManifest } from '../dist/tables/manifest.js';
import { readRecords } from '../dist/tables/records.js';
import { corpus } from './corpora.mts';

export const isChild = ({ age }) => age < 16;

export async function learners(split) {
  return [...(await readManifest(corpus('speechocean762', `${split}.csv`)))].map((row) => ({
    id: row.id,
    audio: row.audio.path,
    text: row.text,
    speaker: row.speaker,
    age: row.number('age'),
    sex: row.string('sex'),
    fluency: row.number('fluency'),
    prosodic: row.number('prosodic'),
  }));
}

/** The five experts' scores of each recording, by its id. */
export async function expertScores() {
  const rows = [...(await readRecords(corpus('speechocean762', 'rater-scores.csv')))].map(
    (row) => ({
      id: row.string('id'),
      fluency: row.number('fluency'),
      prosodic: row.number('prosodic'),
    }),
  );
  return groupBy(rows, ({ id }) => id);
}
