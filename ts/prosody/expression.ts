import { groupBy, median, quantile } from '../stats/summary.js';
import { includedWords, type NormedWords } from './normed.js';

const FEWEST_VOWELS = 3;
const FEWEST_VOWELS_TO_JUDGE = 8;

/** In semitones. */
const MONOTONE_RANGE = 2;

function vowelPitches(words: NormedWords): number[] {
  return includedWords(words).flatMap(({ phones }) =>
    phones.flatMap(({ pitch }) => (pitch ? [pitch.value] : [])),
  );
}

/**
 * How far the voice moves within a sentence: the semitones from the 10th to the 90th percentile
 * of its vowels. For several sentences, the median.
 */
export function pitchRange(words: NormedWords): number | null {
  const sentences = groupBy(includedWords(words), ({ word }) => word.sentence);
  return median(
    [...sentences.values()]
      .map(vowelPitches)
      .filter((pitches) => pitches.length >= FEWEST_VOWELS)
      .map((pitches) => quantile(pitches, 0.9)! - quantile(pitches, 0.1)!),
  );
}

/** Null where too little was voiced to tell. */
export function isMonotone(words: NormedWords): boolean | null {
  const range = pitchRange(words);
  if (range === null || vowelPitches(words).length < FEWEST_VOWELS_TO_JUDGE) return null;
  return range < MONOTONE_RANGE;
}
