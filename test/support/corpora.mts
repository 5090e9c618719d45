import { join } from 'node:path';
import test from 'ava';

const root = process.env.HORNBOOK_CORPORA;

/** A path inside the corpora folder. */
export const corpus = (...parts) => join(root, ...parts);

/** A path inside `examples/`. */
export const example = (name) => join(import.meta.dirname, '..', '..', 'examples', name);

/** A test on real speech. Without the corpora it is skipped, and its title says why. */
export function realSpeech(title, run) {
  if (root) test(title, run);
  else test.skip(`${title} (set HORNBOOK_CORPORA to run it)`, run);
}
