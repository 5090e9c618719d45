import { join } from 'node:path';

import { readBytes } from '../files.js';

const NEWLINE = 10;
const TAB = 9;

/**
 * Sorted lines of `word<TAB>value` in ASCII, searched as bytes, so that a list of 130,000 words is
 * ready as soon as it is read. The build writes the lists beside this module.
 */
export class WordList {
  private constructor(private readonly bytes: Buffer) {}

  static path(name: string): string {
    return join(__dirname, `${name}.tsv`);
  }

  static async load(name: string): Promise<WordList> {
    return new WordList(await readBytes(WordList.path(name)));
  }

  static format(entries: ReadonlyMap<string, string>): string {
    const words = [...entries.keys()].sort();
    return words.map((word) => `${word}\t${entries.get(word)}\n`).join('');
  }

  get(word: string): string | undefined {
    const { bytes } = this;
    let low = 0;
    let high = bytes.length;
    while (low < high) {
      let start = (low + high) >>> 1;
      while (start > low && bytes[start - 1] !== NEWLINE) start--;
      const tab = bytes.indexOf(TAB, start);
      const end = bytes.indexOf(NEWLINE, tab);
      const found = bytes.toString('latin1', start, tab);
      if (found === word) return bytes.toString('latin1', tab + 1, end);
      if (found < word) low = end + 1;
      else high = start;
    }
    return undefined;
  }

  words(): string[] {
    return this.bytes.toString('latin1').match(/^[^\t\n]+/gm) ?? [];
  }
}
