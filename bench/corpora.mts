import { join } from 'node:path';

/** A path inside the folder of the corpora; with no parts, the folder itself. */
export function corpus(...parts: string[]): string {
  const root = process.env.HORNBOOK_CORPORA;
  if (!root) throw new Error('set HORNBOOK_CORPORA to the folder of the corpora');
  return join(root, ...parts);
}
