import { type Cell, rowsOf, type Table, writeTable } from '../index.js';
import { endProgress } from './progress.js';

const FAILURES_SHOWN = 5;
const WIDEST_CELL = 60;

/** Users' text must not steer the terminal. */
const printable = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, ' ');

/** Prints a result: as JSON with --json, or else as `readable` puts it. */
export function print<T>(
  result: T,
  options: { json?: boolean },
  readable: (result: T) => string,
): void {
  endProgress();
  const text = options.json ? JSON.stringify(result, null, 2) : printable(readable(result));
  process.stdout.write(`${text}\n`);
}

/** Says something on standard error. */
export function warn(message: string): void {
  endProgress();
  process.stderr.write(`${printable(message)}\n`);
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function formatCell(cell: Cell | undefined): string {
  if (typeof cell === 'number') return `${Number(cell.toFixed(2))}`;
  const text = `${cell ?? '-'}`.replace(/\s+/g, ' ');
  return text.length > WIDEST_CELL ? `${text.slice(0, WIDEST_CELL - 1)}…` : text;
}

/** Rows as aligned columns under their names. Columns that are empty throughout are left out. */
export function formatRows(rows: readonly object[], names = Object.keys(rows[0] ?? {})): string {
  const columns = names.flatMap((name) => {
    const cells = rows.map((row): Cell => Reflect.get(row, name) ?? null);
    if (cells.every((cell) => cell === null)) return [];
    const numeric = cells.some((cell) => typeof cell === 'number');
    const fractional = cells.some((cell) => typeof cell === 'number' && !Number.isInteger(cell));
    const texts = cells.map((cell) =>
      fractional && typeof cell === 'number' ? cell.toFixed(2) : formatCell(cell),
    );
    const width = texts.reduce((most, text) => Math.max(most, text.length), name.length);
    return [[name, ...texts].map((text) => (numeric ? text.padStart(width) : text.padEnd(width)))];
  });
  const line = (at: number): string =>
    columns
      .map((texts) => texts[at])
      .join('  ')
      .trimEnd();
  return columns[0]?.map((_, at) => line(at)).join('\n') ?? 'no rows';
}

/** Counts a batch's rows as they pass, and remembers those that failed. */
export class Tally {
  #rows = 0;
  readonly #failures: string[] = [];

  add(part: Table): void {
    this.#rows += part.numRows;
    const errors = part.getChild('error');
    if (!errors || errors.nullCount === errors.length) return;
    const ids = part.getChild('id');
    Array.from(errors).forEach((error, at) => {
      if (error) this.#failures.push(`${ids?.get(at)}: ${error}`);
    });
  }

  /** Says where the results went. */
  printSaved(out: string, options: { json?: boolean }): void {
    const summary = { out, rows: this.#rows, failed: this.#failures.length };
    print(summary, options, ({ rows }) => `wrote ${plural(rows, 'row')} to ${out}`);
  }

  /** Lists the first failures, and makes the exit status 1 if there are any. */
  reportFailures(): void {
    if (this.#failures.length === 0) return;
    for (const failure of this.#failures.slice(0, FAILURES_SHOWN)) warn(failure);
    warn(`hornbook: ${plural(this.#failures.length, 'row')} failed`);
    process.exitCode = 1;
  }
}

/** Hands over a batch's results: to --out, or else to the terminal, where only `shown` appear. */
export async function deliver(
  table: Table,
  options: { out?: string; json?: boolean },
  shown?: string[],
): Promise<void> {
  const tally = new Tally();
  tally.add(table);
  if (options.out) {
    await writeTable(table, options.out);
    tally.printSaved(options.out, options);
  } else {
    print(rowsOf(table), options, (rows) => formatRows(rows, shown));
  }
  tally.reportFailures();
}
