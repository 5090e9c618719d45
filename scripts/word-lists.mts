// The last step of the build: writes the word lists that ts/language searches as bytes.
import { writeFileSync } from 'node:fs';

import { dictionary } from 'cmu-pronouncing-dictionary';

import { WordList } from '../dist/language/word-list.js';

function pronunciations(): Map<string, string> {
  const entries = new Map<string, string>();
  for (const [variant, entry] of Object.entries(dictionary)) {
    const word = variant.replace(/\(\d\)$/, '');
    const phones = entry.split('#')[0].trim();
    entries.set(word, entries.has(word) ? `${entries.get(word)}|${phones}` : phones);
  }
  return entries;
}

writeFileSync(WordList.path('cmudict'), WordList.format(pronunciations()));
