import type { Word } from '../language/word.js';

/** What fluent readers do in one place, and how many deviations the reader was from it. */
export interface Comparison {
  norm: number;
  deviation: number;
  zScore: number;
}

export interface Timing extends Comparison {
  duration: number;
}

/** Pitch in semitones, or intensity in decibels, above the reader's own median. */
export interface Level extends Comparison {
  value: number;
}

export interface NormedPhone extends Timing {
  phone: string;
  start: number;
  end: number;
  /** A vowel's lexical stress; null for a consonant. */
  stress: number | null;
  /** Null unless the phone is a vowel, and voiced. */
  pitch: Level | null;
  intensity: Level;
  /** Its log-likelihood a frame, less that of the likeliest sounds: 0 at best. Null if not asked for. */
  goodness: number | null;
}

/** The first attempt at a word, set against the norms. */
export interface NormedWord {
  word: Word;
  /**
   * The time since the first attempt at the word before, whatever filled it. Usually 0.
   * Null if that word was not attempted first.
   */
  pause: Timing | null;
  /** The gaps inside a word that is said as several, such as "$5". */
  innerPauses: Timing[];
  phones: NormedPhone[];
}

/** Words in the order printed; null for one that was skipped, or given away by a tutor. */
export type NormedWords = readonly (NormedWord | null)[];

/** The words that count. What comes before the first of them is not reading. */
export function includedWords(words: NormedWords): NormedWord[] {
  return words
    .filter((word) => word !== null)
    .map((word, at) => (at === 0 ? { ...word, pause: null } : word));
}

/** A word's phones and silences, the one before it included. */
export function timingsOf({ pause, innerPauses, phones }: NormedWord): Timing[] {
  return [...(pause ? [pause] : []), ...innerPauses, ...phones];
}
