import { correlation, rootMeanSquare } from '../stats/correlation.js';
import { mean, sum, weightedMean } from '../stats/summary.js';
import { includedWords, type NormedWords, type Timing, timingsOf } from './normed.js';

/** The seven measures of Duong and Mostow, in their order. */
export const MEASURES = [
  'avgLogLikelihood',
  'avgZScore',
  'rmse',
  'mae',
  'phoneDurationCorrelation',
  'wordDurationCorrelation',
  'avgWordCorrelation',
] as const;

/** Ratings of one reading, and the share of its words that they rest on. */
export type Weighted<Name extends string> = Record<Name, number | null> & { weight: number };

export type Measures = Weighted<(typeof MEASURES)[number]>;

export function logLikelihood(zScore: number, deviation: number): number {
  return -0.5 * (zScore ** 2 + Math.log(2 * Math.PI * deviation ** 2));
}

function agreement(timings: readonly Pick<Timing, 'duration' | 'norm'>[]): number | null {
  return correlation(
    timings.map(({ duration }) => duration),
    timings.map(({ norm }) => norm),
  );
}

/** Rates a sentence, or any other run of words. */
export function measures(words: NormedWords): Measures {
  const included = includedWords(words);
  const byWord = included.map(timingsOf);
  const timings = byWord.flat();
  const errors = timings.map(({ duration, norm }) => duration - norm);
  return {
    avgLogLikelihood: mean(timings.map((each) => logLikelihood(each.zScore, each.deviation))),
    avgZScore: mean(timings.map(({ zScore }) => zScore)),
    rmse: rootMeanSquare(errors),
    mae: mean(errors.map(Math.abs)),
    phoneDurationCorrelation: agreement(timings),
    wordDurationCorrelation: agreement(
      byWord.map((parts) => ({
        duration: sum(parts.map(({ duration }) => duration)),
        norm: sum(parts.map(({ norm }) => norm)),
      })),
    ),
    avgWordCorrelation: weightedMean(
      included.map(({ phones }) => agreement(phones)),
      included.map(({ phones }) => phones.length),
    ),
    weight: words.length > 0 ? included.length / words.length : 0,
  };
}

/** Averages each named rating over readings by their weights. The weight becomes their mean. */
export function combine<Name extends string>(
  names: readonly Name[],
  readings: readonly Weighted<Name>[],
): Weighted<Name> {
  const weights = readings.map(({ weight }) => weight);
  const ratings = names.map((name) => {
    const values = readings.map((reading) => reading[name]);
    return [name, weightedMean(values, weights)];
  });
  return { ...Object.fromEntries(ratings), weight: mean(weights) ?? 0 };
}

/** One student's seven measures, from those of their sentences or readings. */
export function combineReadings(readings: readonly Measures[]): Measures {
  return combine(MEASURES, readings);
}
