// The public API. Importing it must stay cheap, because every command starts here: what only a
// long call needs is loaded by that call, through `lazy`.

export { type ErrorCode, HornbookError } from './errors.js';
export type { Progress, WorkOptions } from './progress.js';

export { isTablePath } from './tables/formats.js';
export type { ManifestInput } from './tables/manifest.js';
export { type Cell, readTable, rowsOf, type Table, writeTable } from './tables/table.js';
export { readText } from './tables/text.js';

/** An asynchronous function whose module is loaded when it is first called. */
function lazy<Args extends unknown[], Result>(
  load: () => Promise<(...args: Args) => Promise<Result>>,
): (...args: Args) => Promise<Result> {
  return async (...args) => (await load())(...args);
}
