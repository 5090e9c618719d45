// Inputs of two sizes that nothing was tuned to. Manifests point at the corpora's Opus files.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadSamples, SAMPLE_RATE } from '../../dist/engine/audio.js';
import { groupBy, mean } from '../../dist/stats/summary.js';
import { tableFromRows, writeTable } from '../../dist/tables/table.js';
import { wavBytes } from '../../test/support/wav.mts';
import { type Row, wordLoop } from '../word-errors.mts';
import { rowsIn, spread } from './inputs.mts';

/** How many rows or recordings go into each input. */
export const SIZES = {
  small: { books: 20, passage: 1, sheet: 10, letters: 100, trials: 60, learners: 100, rows: 100 },
  large: {
    books: 228,
    passage: 80,
    sheet: 100,
    letters: 779,
    trials: 240,
    learners: 620,
    rows: 100_000,
  },
};

export interface SurveyInputs {
  /** It holds books.csv, letters.csv, learners.csv and the other files below. */
  folder: string;
  sizes: typeof SIZES.small;
  passage: { samples: Float32Array; text: string };
  sheet: string;
}

/** The recordings one after another, with a short silence after each. */
async function joined(rows: Row[]): Promise<Float32Array> {
  const parts = await Promise.all(rows.map(({ audio }) => loadSamples(`${audio}`)));
  const gap = 0.3 * SAMPLE_RATE;
  const samples = new Float32Array(parts.reduce((sum, part) => sum + part.length + gap, 0));
  parts.reduce((at, part) => (samples.set(part, at), at + part.length + gap), 0);
  return samples;
}

export async function surveyInputs(
  folder: string,
  sizes: typeof SIZES.small,
): Promise<SurveyInputs> {
  mkdirSync(folder, { recursive: true });
  const write = (name: string, content: string | Buffer): void =>
    writeFileSync(join(folder, name), content);
  const books = await rowsIn('librispeech', 'dev.csv');
  const letters = await rowsIn('letters', 'names-dev.csv');
  const learners = spread(await rowsIn('speechocean762', 'dev.csv'), sizes.learners);
  const students = [...groupBy(learners, (row) => row.speaker)].map(([speaker, rows]) => ({
    speaker,
    outcome: mean(rows.map(({ total }) => Number(total))),
  }));
  const tables: Record<string, Row[]> = {
    books: spread(books, sizes.books),
    letters: spread(letters, sizes.letters),
    trials: spread(letters, sizes.trials),
    learners,
    students,
    rows: spread(books, sizes.rows).map((row, at) => ({ ...row, id: `row-${at}` })),
  };
  for (const [name, rows] of Object.entries(tables)) {
    await writeTable(tableFromRows(rows), join(folder, `${name}.csv`));
  }
  write(
    'books.grammar',
    wordLoop(
      tables.books.map(({ text }) => ({
        text: `${text}`.replace(/[^a-z']+/gi, ' ').replace(/\B'|'\B/g, ''),
      })),
    ),
  );

  const sentences = books.slice(1, 1 + sizes.passage);
  const passage = {
    samples: await joined(sentences),
    text: sentences.map(({ text }) => text).join('\n'),
  };
  write('passage.wav', wavBytes(passage.samples));
  write('passage.txt', passage.text);

  const clips = await rowsIn('letters', 'clips.csv');
  const names = spread(
    clips.filter(({ kind, split }) => kind === 'name' && split === 'dev'),
    sizes.sheet,
  );
  write('sheet.wav', wavBytes(await joined(names)));
  return { folder, sizes, passage, sheet: names.map(({ letter }) => letter).join(' ') };
}
