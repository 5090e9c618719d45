import { arrow, columnsOf, tableFromColumns } from './arrow.js';
import type { Column, Parts } from './columns.js';

export async function readArrow(bytes: Buffer): Promise<Column[]> {
  return columnsOf(arrow().tableFromIPC(bytes));
}

/** Each part becomes a record batch. */
export async function* writeArrow(parts: Parts): AsyncGenerator<Uint8Array> {
  const writer = new (arrow().RecordBatchFileWriter)();
  const writing = (async () => {
    for await (const part of parts) writer.write(tableFromColumns(part).batches[0]);
  })();
  const finish = (): unknown => writer.finish();
  writing.then(finish, finish);
  yield* writer;
  await writing;
}
