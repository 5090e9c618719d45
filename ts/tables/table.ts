import { HornbookError } from '../errors.js';
import { writeAtomically } from '../files.js';
import { type Table, tableFromColumns } from './arrow.js';
import { formatOf } from './formats.js';

export { rowsOf, type Table, tableFromRows } from './arrow.js';
export type { Cell, ColumnType, ColumnTypes } from './columns.js';

/** Reads CSV, TSV, JSON Lines, Arrow or Parquet, by the file's extension. */
export async function readTable(path: string): Promise<Table> {
  const { columns, rowNumbers, faults } = await formatOf(path).read(path, ['id', 'audio']);
  for (const [row, fault] of faults ?? []) {
    throw new HornbookError('TABLE', `${path} row ${rowNumbers?.[row]}: ${fault}`);
  }
  return tableFromColumns(columns);
}

/** Writes a table, whole or as a stream of parts, in the format that the extension names. */
export async function writeTable(table: Table | AsyncIterable<Table>, path: string): Promise<void> {
  await writeAtomically(path, formatOf(path).write(partsOf(table)));
}

export function partsOf(table: Table | AsyncIterable<Table>): AsyncIterable<Table> | Table[] {
  return Symbol.asyncIterator in table ? table : [table];
}
