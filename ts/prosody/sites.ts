import { featuresOf, type PhoneFeatures } from '../language/phones.js';
import { type Syllable, syllablesOf } from '../language/syllables.js';
import type { Break, Pronunciation, Word } from '../language/word.js';
import type { Attempt } from '../recognition/align.js';

/** The first attempt at each word; null for a word that was skipped or assisted. */
export type Attempts = readonly (Attempt | null)[];

export interface Count {
  syllables: number;
  stressed: number;
  words: number;
}

/** One spoken word in its place in the text. */
export interface WordSite {
  partOfSpeech: string;
  previous: WordSite | undefined;
  next: WordSite | undefined;
  breakBefore: Break;
  breakAfter: Break;
  syllables: number;
  /** The running count for its phrase: the phrase's total, once all of it has been placed. */
  phrase: Count;
}

/** One phone in its place in the text: all that the norms may ask about. */
export interface Site {
  phone: string;
  traits: PhoneFeatures | undefined;
  /** Its index in the pronunciation, which `syllable` also counts by. */
  at: number;
  syllable: Syllable;
  syllableInWord: number;
  word: WordSite;
  /** What lies between the last phrase break and its syllable. */
  before: Count;
  /** The phones of its phrase, and its place among them. */
  neighbours: Site[];
  inPhrase: number;
}

/** The time from the first attempt at one word to that at the next, whatever filled it. */
export function latencyOf(attempts: Attempts, at: number): number | null {
  const [previous, attempt] = [attempts[at - 1], attempts[at]];
  return previous && attempt ? gapBetween(previous, attempt) : null;
}

/** Null if the two are out of order. Rounded, so that equal gaps stay equal. */
export function gapBetween(first: { end: number }, second: { start: number }): number | null {
  const gap = lengthOf({ start: first.end, end: second.start });
  return gap < 0 ? null : gap;
}

export function lengthOf({ start, end }: { start: number; end: number }): number {
  return Math.round((end - start) * 1e6) / 1e6 + 0;
}

/** A word that was not attempted still gives its neighbours their context. */
function pronunciationsOf(word: Word, attempt: Attempt | null): Pronunciation[] {
  return (
    attempt?.parts.map(({ pronunciation }) => pronunciation) ??
    word.readings[0].map(({ pronunciations }) => pronunciations[0])
  );
}

function placePhones(pronunciation: Pronunciation, word: WordSite, neighbours: Site[]): Site[] {
  const first = neighbours.length;
  const syllables = syllablesOf(pronunciation);
  syllables.forEach((syllable, syllableInWord) => {
    const before = { ...word.phrase };
    for (let at = syllable.start; at < syllable.end; at++) {
      const phone = pronunciation.phones[at];
      const traits = featuresOf(phone, pronunciation.stress[at]);
      const inPhrase = neighbours.length;
      const place = { at, syllable, syllableInWord, word, before, neighbours, inPhrase };
      neighbours.push({ phone, traits, ...place });
    }
    word.phrase.syllables++;
    if (syllable.stress > 0) word.phrase.stressed++;
  });
  word.syllables = syllables.length;
  word.phrase.words++;
  return neighbours.slice(first);
}

/** The sites of each phone, of each spoken part, of each printed word. */
export function sitesOf(
  words: readonly Word[],
  attempts: Attempts,
  partsOfSpeech: readonly string[],
): Site[][][] {
  let previous: WordSite | undefined;
  let neighbours: Site[] = [];
  return words.map((printed, index) =>
    pronunciationsOf(printed, attempts[index]).map((pronunciation, part, parts) => {
      const breakBefore = previous?.breakAfter ?? 'sentence';
      const samePhrase = breakBefore === 'none' ? previous : undefined;
      const word: WordSite = {
        partOfSpeech: partsOfSpeech[index],
        previous: samePhrase,
        next: undefined,
        breakBefore,
        breakAfter: part === parts.length - 1 ? printed.breakAfter : 'none',
        syllables: 0,
        phrase: samePhrase?.phrase ?? { syllables: 0, stressed: 0, words: 0 },
      };
      if (samePhrase) samePhrase.next = word;
      else neighbours = [];
      previous = word;
      return placePhones(pronunciation, word, neighbours);
    }),
  );
}
