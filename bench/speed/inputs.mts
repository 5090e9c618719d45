// The corpora, and the WAV copies that Hornbook and its peers both read.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadSamples } from '../../dist/engine/audio.js';
import { tableFromRows, writeTable } from '../../dist/tables/table.js';
import { wavBytes } from '../../test/support/wav.mts';
import { corpusRows, type Row } from '../word-errors.mts';
import { corpus } from '../corpora.mts';

export const ROOT = join(import.meta.dirname, '..', '..');
export const HORNBOOK = [process.execPath, join(ROOT, 'dist', 'cli', 'main.js')];

export const example = (name: string): string => join(ROOT, 'examples', name);

export const rowsIn = (folder: string, manifest: string): Promise<Row[]> =>
  corpusRows(corpus(), folder, manifest);

/** So many rows, spread evenly. */
export const spread = (rows: Row[], count: number): Row[] =>
  Array.from({ length: count }, (_, at) => rows[Math.floor((at * rows.length) / count)]);

/** Writes NAME.csv in `work`, with its audio as NAME/ID.wav, and returns its rows. */
export async function wavCopies(work: string, name: string, rows: Row[]): Promise<Row[]> {
  mkdirSync(join(work, name), { recursive: true });
  const copies: Row[] = [];
  for (const row of rows) {
    const audio = join(work, name, `${row.id}.wav`);
    writeFileSync(audio, wavBytes(await loadSamples(`${row.audio}`)));
    copies.push({ ...row, audio });
  }
  await writeTable(tableFromRows(copies), join(work, `${name}.csv`));
  return copies;
}
