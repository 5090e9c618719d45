import { type Column, columnsFromRows, columnOf, type Parts } from './columns.js';

const TYPES = { string: 'STRING', number: 'DOUBLE', integer: 'INT32', boolean: 'BOOLEAN' } as const;

export async function readParquet(bytes: Buffer): Promise<Column[]> {
  const { parquetMetadata, parquetReadObjects, parquetSchema } = await import('hyparquet');
  const { compressors } = await import('hyparquet-compressors');
  const file = new Uint8Array(bytes).buffer;
  const metadata = parquetMetadata(file);
  const rows = await parquetReadObjects({ file, metadata, compressors });
  return rows.length > 0
    ? columnsFromRows(rows)
    : parquetSchema(metadata).children.map(({ element }) => columnOf(element.name, []));
}

/** Each part becomes a row group. */
export async function* writeParquet(parts: Parts): AsyncGenerator<Uint8Array> {
  const { ByteWriter, ParquetWriter, schemaFromColumnData } = await import('hyparquet-writer');
  const writer = new ByteWriter();
  const drain = (): Uint8Array => {
    const bytes = new Uint8Array(writer.getBuffer());
    writer.index = 0;
    return bytes;
  };
  let parquet: InstanceType<typeof ParquetWriter> | undefined;
  for await (const part of parts) {
    const columnData = part.map(({ name, type, cells }) => ({
      name,
      type: TYPES[type],
      data: cells,
    }));
    parquet ??= new ParquetWriter({ writer, schema: schemaFromColumnData({ columnData }) });
    await parquet.write({ columnData, rowGroupSize: 100_000 });
    yield drain();
  }
  await parquet?.finish();
  yield drain();
}
