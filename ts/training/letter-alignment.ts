import { LETTERS, type Sound } from '../language/letter-to-sound.js';
import { ARPABET, isVowel } from '../language/phones.js';
import { symbolsOf } from '../language/pronunciation.js';
import type { Pronunciation } from '../language/word.js';

export interface Entry {
  spelling: string;
  pronunciation: Pronunciation;
}

const PASSES = 4;
const CODES = ARPABET.length + 1;
/** A pairing that the whole dictionary uses less often belongs to an acronym or a slip. */
const MIN_USES = 5;

/** Where a table holds a letter standing for `count` (0 to 2) of the phones from `from`. */
function cell(letter: number, phones: readonly number[], from: number, count: number): number {
  return (
    (letter * CODES + (count > 0 ? phones[from] : 0)) * CODES + (count > 1 ? phones[from + 1] : 0)
  );
}

/** Before any counting: vowel letters suit vowels, a letter may be silent, and two phones are rare. */
function firstScores(): Float64Array {
  const scores = new Float64Array(LETTERS.length * CODES * CODES).fill(-6);
  Array.from(LETTERS).forEach((letter, i) => {
    scores[cell(i, [], 0, 0)] = -2;
    ARPABET.forEach((phone, code) => {
      const suits = 'aeiouy'.includes(letter) === isVowel(phone);
      scores[cell(i, [code + 1], 0, 1)] = !suits ? -5 : phone[0].toLowerCase() === letter ? 0 : -1;
    });
  });
  return scores;
}

/** How many phones each letter stands for on the best alignment, or undefined if there is none. */
function bestCounts(
  letters: number[],
  phones: number[],
  scores: Float64Array,
): number[] | undefined {
  const width = phones.length + 1;
  const best = Array<number>((letters.length + 1) * width).fill(-Infinity);
  const step = Array<number>(best.length).fill(0);
  best[0] = 0;
  for (let i = 0; i < letters.length; i++) {
    for (let from = 0; from < width; from++) {
      for (let count = 0; count <= 2 && from + count < width; count++) {
        const score = best[i * width + from] + scores[cell(letters[i], phones, from, count)];
        const to = (i + 1) * width + from + count;
        // The margin settles ties alike in every word: the second of a doubled letter sounds.
        if (score > best[to] + 1e-9) [best[to], step[to]] = [score, count];
      }
    }
  }
  if (best.at(-1) === -Infinity) return undefined;
  const counts: number[] = [];
  for (let i = letters.length, to = phones.length; i > 0; to -= counts[0], i--) {
    counts.unshift(step[i * width + to]);
  }
  return counts;
}

/**
 * Shares each word's phones out among its letters, by aligning and recounting in turn. Words
 * whose spelling does not account for their sound, such as "mr", are left out.
 */
export function alignLetters(entries: readonly Entry[]): { spelling: string; sounds: Sound[] }[] {
  const coded = entries.map(({ spelling, pronunciation }) => ({
    letters: Array.from(spelling, (letter) => LETTERS.indexOf(letter)),
    phones: pronunciation.phones.map((phone) => ARPABET.indexOf(phone) + 1),
  }));
  let scores = firstScores();
  for (let pass = 1; pass <= PASSES; pass++) {
    const uses = new Float64Array(scores.length);
    for (const { letters, phones } of coded) {
      let from = 0;
      bestCounts(letters, phones, scores)?.forEach((count, i) => {
        uses[cell(letters[i], phones, from, count)]++;
        from += count;
      });
    }
    scores = uses.map((count) =>
      Math.log(pass < PASSES ? count + 0.1 : count < MIN_USES ? 0 : count),
    );
  }
  return entries.flatMap(({ spelling, pronunciation }, i) => {
    const symbols = symbolsOf(pronunciation);
    const counts = bestCounts(coded[i].letters, coded[i].phones, scores);
    return counts ? [{ spelling, sounds: counts.map((count) => symbols.splice(0, count)) }] : [];
  });
}
