import tQuantile from '@stdlib/stats-base-dists-t-quantile';
import { sum, weightedMean } from './summary.js';

/**
 * A weighted mean, and half the width of its 95% t interval. The weights are positive; unequal
 * ones count as fewer values (Kish's effective sample size).
 */
export function weightedInterval(
  values: readonly number[],
  weights: readonly number[],
): { mean: number | null; margin: number | null } {
  const mean = weightedMean(values, weights);
  if (mean === null || values.length < 2) return { mean, margin: null };
  const freedom = sum(weights) ** 2 / sum(weights.map((weight) => weight ** 2)) - 1;
  const squares = values.map((value) => (value - mean) ** 2);
  const standardError = Math.sqrt(weightedMean(squares, weights)! / freedom);
  return { mean, margin: tQuantile(0.975, Math.max(1, freedom)) * standardError };
}
