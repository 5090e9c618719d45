import { pipeline } from 'node:stream/promises';
import { setImmediate as breathe } from 'node:timers/promises';
// Loaded on first use, and by `require`, which is several times as quick as `import` here.
import type * as Csv from 'csv-parse';
import type * as SyncCsv from 'csv-parse/sync';
import { HornbookError, messageOf } from '../errors.js';
import { type Cell, type Column, columnKey, rowCount, type Source } from './columns.js';
import { readText } from './text.js';

const SEPARATORS = [',', ';', '\t', '|'];
const PARSING = { relax_quotes: true, relax_column_count: true, ltrim: true };
/** How far down the file a title may push the header. */
const HEADER_ROWS = 50;
const PIECE_BYTES = 1 << 18;

/** These stay text even when every cell is digits. */
const TEXT_COLUMNS = /^(audio|speaker|text|letter|label|assisted|word|heard|hypothesis|id)$/;
const NUMBER = /^[+-]?(\d+([.,]\d*)?|\.\d+)(e[+-]?\d+)?$/i;
/** What a spreadsheet would run, and the same behind the apostrophes that make it text. */
const FORMULA = /^'*\s*[=+\-@]/;

export const looksNumeric = (text: string): boolean => NUMBER.test(text);

interface Layout {
  separator: string;
  /** The header's index among the file's rows. */
  header: number;
}

/** Reads CSV or TSV. The header is the first row with one of the `expected` column names. */
export async function readDelimited(
  path: string,
  usual: string,
  expected: readonly string[],
): Promise<Source> {
  const bytes = Buffer.from(await readText(path));
  const { separator, header } = findLayout(bytes, usual, expected);
  let names: string[] = [];
  let cells: (string | null)[][] = [];
  const rowNumbers: number[] = [];
  const faults = new Map<number, string>();
  let rowNumber = 0;
  await parseRows(path, bytes, separator, (fields) => {
    if (rowNumber++ < header) return;
    const row = fields.map(readCell);
    while (row.at(-1) === '') row.pop();
    if (rowNumber === header + 1) {
      names = row;
      cells = names.map(() => []);
      return;
    }
    // Files that were joined end to end repeat the header.
    if (row.length === 0 || names.every((name, at) => name === row[at])) return;
    const fault = faultOf(row, names.length, separator);
    if (fault) faults.set(rowNumbers.length, fault);
    cells.forEach((column, at) => column.push(row[at] || null));
    rowNumbers.push(rowNumber);
  });
  const columns = names.flatMap((name, at) =>
    name || cells[at].some(Boolean) ? [typed(name || `column${at + 1}`, cells[at])] : [],
  );
  return { columns, rowNumbers, faults, decimalComma: separator === ';' };
}

function faultOf(row: readonly string[], width: number, separator: string): string | null {
  const holdsRow = (cell: string): boolean =>
    cell.includes('\n') && cell.split('\t').length >= Math.max(width, 2);
  if (separator === '\t' && row.some(holdsRow)) {
    return 'a cell opens with a quotation mark that is not closed, and has taken in the next rows';
  }
  if (row.length <= width) return null;
  const fix = `put quotes around text that holds ${JSON.stringify(separator)}`;
  return `it has ${row.length} cells under ${width} headers: ${fix}`;
}

/** Tries each separator on the first rows, and takes the one that makes the most regular table. */
function findLayout(bytes: Buffer, usual: string, expected: readonly string[]): Layout {
  const { parse }: typeof SyncCsv = require('csv-parse/sync');
  const keys = new Set(expected.map(columnKey));
  const filled = (row: string[]): number => row.filter((cell) => cell.trim()).length;
  const layouts = [...new Set([usual, ...SEPARATORS])].map((separator) => {
    const rows: string[][] = parse(bytes.subarray(0, PIECE_BYTES), {
      ...PARSING,
      delimiter: separator,
      to: HEADER_ROWS,
      skip_records_with_error: true,
    });
    const named = rows.findIndex((row) => row.some((cell) => keys.has(columnKey(cell))));
    const widest = Math.max(...rows.map(filled));
    const header = named >= 0 ? named : rows.findIndex((row) => filled(row) > widest / 2);
    const width = rows[header]?.length ?? 0;
    const regular = width > 1 ? rows.filter((row) => row.length === width).length : 0;
    return {
      separator,
      header: Math.max(header, 0),
      score: (named >= 0 ? HEADER_ROWS + 1 : 0) + regular,
    };
  });
  return layouts.reduce((best, layout) => (layout.score > best.score ? layout : best));
}

/** Parses in pieces, so that a large file does not hold up the event loop. */
async function parseRows(
  path: string,
  bytes: Buffer,
  delimiter: string,
  onRow: (fields: string[]) => void,
): Promise<void> {
  const { parse }: typeof Csv = require('csv-parse');
  async function* pieces(): AsyncGenerator<Buffer> {
    for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
      yield bytes.subarray(at, at + PIECE_BYTES);
      await breathe();
    }
  }
  const parser = parse({ ...PARSING, delimiter }).on('data', onRow);
  try {
    await pipeline(pieces, parser);
  } catch (error) {
    const cause =
      (error as { code?: string }).code === 'CSV_QUOTE_NOT_CLOSED'
        ? 'a cell opens with a quotation mark that is never closed'
        : messageOf(error);
    throw new HornbookError('TABLE', `${path} row ${parser.info.records + 1}: ${cause}`);
  }
}

function readCell(field: string): string {
  const text = field.trim();
  return text.startsWith("'") && FORMULA.test(text) ? text.slice(1) : text;
}

/** A column becomes numbers only if that loses nothing: 007 and 1.10 stay text. */
function typed(name: string, cells: (string | null)[]): Column {
  const numeric =
    !TEXT_COLUMNS.test(columnKey(name)) &&
    cells.some(Boolean) &&
    cells.every((cell) => cell === null || (looksNumeric(cell) && `${Number(cell)}` === cell));
  return numeric
    ? { name, type: 'number', cells: cells.map((cell) => (cell === null ? null : Number(cell))) }
    : { name, type: 'string', cells };
}

function writeCell(cell: Cell): string {
  if (typeof cell !== 'string') return `${cell ?? ''}`;
  const text = FORMULA.test(cell) && !looksNumeric(cell) ? `'${cell}` : cell;
  // Every separator is quoted, since a spreadsheet may split on another one than ours.
  return /[",;\t\n\r]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function delimitedHeader(columns: readonly Column[], separator: string): string {
  return `${columns.map(({ name }) => writeCell(name)).join(separator)}\n`;
}

export function delimitedRows(columns: readonly Column[], separator: string): string {
  let text = '';
  for (let row = 0; row < rowCount(columns); row++) {
    text += `${columns.map(({ cells }) => writeCell(cells[row])).join(separator)}\n`;
  }
  return text;
}
