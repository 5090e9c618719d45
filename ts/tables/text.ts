import { isUtf8 } from 'node:buffer';
import { stat } from 'node:fs/promises';
import { HornbookError } from '../errors.js';
import { fileError, readBytes } from '../files.js';

/** Just under the longest string that JavaScript can hold. */
const MAX_MEGABYTES = 500;

/** A text file as people save it: UTF-8, UTF-16 with a byte-order mark, or Windows-1252. */
export async function readText(path: string): Promise<string> {
  const { size } = await stat(path).catch((error: unknown) => {
    throw fileError('read', path, error);
  });
  if (size > MAX_MEGABYTES * 1e6) {
    throw new HornbookError('LIMIT', `${path} is over the ${MAX_MEGABYTES} MB limit for text`);
  }
  const bytes = await readBytes(path);
  // Node's own decoder reads Windows-1252 as Latin-1 in some versions, which loses curly quotes.
  const text = isUtf8(bytes)
    ? new TextDecoder().decode(bytes)
    : (await import('@exodus/bytes/encoding-lite.js')).legacyHookDecode(bytes, 'windows-1252');
  if (text.includes('\0')) {
    throw new HornbookError('FILE', `${path} is not a text file: save it as plain text in UTF-8`);
  }
  return text.replace(/\r\n?/g, '\n');
}
