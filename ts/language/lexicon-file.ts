import { HornbookError } from '../errors.js';
import { ARPABET, isVowel } from './phones.js';
import { distinct, pronunciationOf } from './pronunciation.js';
import { normalised } from './spelling.js';
import type { Pronunciation } from './word.js';

/** About a million entries. */
const MAX_LEXICON_LENGTH = 30_000_000;
const MAX_PHONES_A_WORD = 200;
const MAX_PRONUNCIATIONS_A_WORD = 100;

/** Other toolkits' names for silence and for unknown speech. */
const FILLERS = new Map([
  ['SIL', 'BG'],
  ['SP', 'BG'],
  ['BG', 'BG'],
  ['SPN', 'GG'],
  ['NSN', 'GG'],
  ['GG', 'GG'],
]);

const NUMBER = /^(\d+([.,]\d*)?|\.\d+)(e[-+]?\d+)?$/i;

export interface LexiconFile {
  /** By normalised word. A vowel's stress is null where the file gives none. */
  entries: Map<string, Pronunciation[]>;
  /** Sorted, without BG and GG. */
  phones: string[];
  /** The first phone that is not ARPAbet's, if there is one. */
  foreign?: { phone: string; line: number };
}

interface Entry {
  line: number;
  word: string;
  probability: number;
  symbols: string[];
}

/** One line: `WORD(2) [output] probabilities... PHONE... # comment`. */
function parseEntry(text: string, file: string, line: number): Entry {
  const where = `${file} line ${line}`;
  // A spreadsheet may put quotation marks round each cell, and HTK round a word.
  const unquoted = text.replace(/(?<=^|\t)"([^"\t]+)"(?=\s|$)/g, '$1');
  const [head, ...fields] = unquoted.trim().split(/\s+/);
  const comment = fields.findIndex((field) => field.startsWith('#'));
  if (comment >= 0) fields.length = comment;
  if (/^\[.*\]$/.test(fields[0] ?? '') && fields.length > 1) fields.shift();
  const firstPhone = fields.findIndex((field) => !NUMBER.test(field));
  const name = `"${head.slice(0, 60)}"`;
  if (firstPhone < 0 || /.[,;]./.test(head.replace(/\d,\d{3}/g, ''))) {
    const cause = `${name} is not followed by its phones; put spaces or tabs between them`;
    throw new HornbookError('LEXICON', `${where}: ${cause}`);
  }
  const symbols = fields
    .slice(firstPhone)
    .map((field) => FILLERS.get(field.toUpperCase()) ?? field);
  if (symbols.length > MAX_PHONES_A_WORD) {
    throw new HornbookError('LIMIT', `${where}: ${name} has over ${MAX_PHONES_A_WORD} phones`);
  }
  // HTK ends each word with a pause; here a pause is allowed after every word anyway.
  if (symbols.length > 1 && symbols.at(-1) === 'BG') symbols.pop();
  const word = head.replace(/(?<=.)\(\d+\)$/, '').replace(/\\(.)/g, '$1');
  const probability = firstPhone > 0 ? Number(fields[0].replace(',', '.')) : 1;
  return { line, word: normalised(word), probability, symbols };
}

function phonesOf(symbols: readonly string[]): string[] {
  const phones = new Set(pronunciationOf(symbols).phones);
  return [...phones].filter((phone) => !FILLERS.has(phone)).sort();
}

/** Reads a CMU, HTK, Kaldi or Montreal Forced Aligner dictionary. */
export function parseLexicon(text: string, name: string): LexiconFile {
  if (text.length > MAX_LEXICON_LENGTH) {
    const cause = `has ${text.length} characters; the limit is ${MAX_LEXICON_LENGTH}`;
    throw new HornbookError('LIMIT', `${name} ${cause}`);
  }
  const lines = text.split(/\r\n?|\n/).flatMap((raw, i) => {
    const line = raw.trim();
    const isComment = line === '' || /^(;;;|##|#\s|#$)/.test(line);
    return isComment ? [] : [parseEntry(line, name, i + 1)];
  });
  if (lines.length === 0) throw new HornbookError('LEXICON', `${name}: the lexicon has no words`);

  const written = [...new Set(lines.flatMap((line) => line.symbols))];
  const upper = phonesOf(written.map((symbol) => symbol.toUpperCase()));
  const stray = written.find((symbol) =>
    phonesOf([symbol.toUpperCase()]).some((phone) => !ARPABET.includes(phone)),
  );
  const isArpabet = stray === undefined;
  const foreign = isArpabet
    ? undefined
    : { phone: stray, line: lines.find(({ symbols }) => symbols.includes(stray))!.line };
  // In IPA and SAMPA, upper case would make other phones.
  const caseless =
    isArpabet || (upper.length === phonesOf(written).length && /^[ -~]*$/.test(written.join('')));

  const entries = new Map<string, Pronunciation[]>();
  for (const { word, symbols } of lines.sort((a, b) => b.probability - a.probability)) {
    const { phones, stress } = pronunciationOf(
      caseless ? symbols.map((symbol) => symbol.toUpperCase()) : symbols,
    );
    const vowelStress = stress.map((level, i) => (!isArpabet || isVowel(phones[i]) ? level : null));
    const all = distinct([...(entries.get(word) ?? []), { phones, stress: vowelStress }]);
    if (all.length > MAX_PRONUNCIATIONS_A_WORD) {
      const cause = `"${word}" has over ${MAX_PRONUNCIATIONS_A_WORD} pronunciations`;
      throw new HornbookError('LIMIT', `${name}: ${cause}`);
    }
    entries.set(word, all);
  }
  return { entries, phones: caseless ? upper : phonesOf(written), foreign };
}
