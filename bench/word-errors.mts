// Word errors of a word loop, in which every word is equally likely.
import { join } from 'node:path';
import { type AcousticModel, type Cell, Decoder, readTable, rowsOf } from '../dist/index.js';

export type Row = Record<string, Cell>;

export const wordsOf = (text: Cell): string[] => `${text ?? ''}`.toUpperCase().match(/\S+/g) ?? [];

/** A manifest's rows, with absolute audio paths. */
export async function corpusRows(corpora: string, folder: string, name: string): Promise<Row[]> {
  const rows = rowsOf(await readTable(join(corpora, folder, name)));
  return rows.map((row) => ({ ...row, audio: join(corpora, folder, `${row.audio}`) }));
}

/** A loop over the words of these rows. */
export function wordLoop(rows: readonly Row[]): string {
  return `< ${[...new Set(rows.flatMap(({ text }) => wordsOf(text)))].join(' | ')} >`;
}

/** Substitutions, insertions and deletions. */
export function editDistance(said: readonly string[], heard: readonly string[]): number {
  let above = Array.from({ length: heard.length + 1 }, (_, at) => at);
  for (const word of said) {
    const row = [above[0] + 1];
    heard.forEach((other, at) => {
      row.push(Math.min(above[at + 1] + 1, row[at] + 1, above[at] + Number(word !== other)));
    });
    above = row;
  }
  return above[heard.length];
}

/** The errors in rows with `text` and `hypothesis`, as a share of the words said. */
export function errorRate(rows: readonly Row[]): number {
  let [errors, words] = [0, 0];
  for (const { text, hypothesis } of rows) {
    errors += editDistance(wordsOf(text), wordsOf(hypothesis));
    words += wordsOf(text).length;
  }
  return errors / words;
}

export async function decodeRows(
  rows: readonly Row[],
  loop: string,
  files: { model?: string | AcousticModel; lexicon?: string },
): Promise<Row[]> {
  const decoder = await Decoder.load({ ...files, grammar: { text: loop } });
  return rowsOf(await decoder.decodeAll(rows));
}

const AGE_GROUPS: [string, number, number][] = [
  ['ages 6 and 7', 6, 7],
  ['ages 8 to 11', 8, 11],
  ['ages 12 to 15', 12, 15],
  ['adults', 16, Infinity],
];

/** On speechocean762's dev speakers, with a loop over all the words of their prompts. */
export async function errorsByAge(
  corpora: string,
  model?: string | AcousticModel,
): Promise<Record<string, number>> {
  const rows = await corpusRows(corpora, 'speechocean762', 'dev.csv');
  const decoded = await decodeRows(rows, wordLoop(rows), { model });
  const aged = (least: number, most: number): Row[] =>
    decoded.filter(({ age }) => Number(age) >= least && Number(age) <= most);
  return Object.fromEntries(
    AGE_GROUPS.map(([name, least, most]) => [name, errorRate(aged(least, most))]),
  );
}
