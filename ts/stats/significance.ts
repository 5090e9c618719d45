import chiSquareCdf from '@stdlib/stats-base-dists-chisquare-cdf';
import tCdf from '@stdlib/stats-base-dists-t-cdf';
import { deviation, mean, sum } from './summary.js';

export interface Proportion {
  /** Null when `count` is 0. */
  share: number | null;
  count: number;
}

export interface Sample {
  mean: number | null;
  deviation: number | null;
  count: number;
}

export function proportionOf<Item>(
  items: readonly Item[],
  test: (item: Item) => boolean,
): Proportion {
  return { share: mean(items.map((item) => Number(test(item)))), count: items.length };
}

export function sampleOf(values: readonly number[]): Sample {
  return { mean: mean(values), deviation: deviation(values), count: values.length };
}

/** The p-value of Pearson's test that groups share one proportion: for two, the two-sided z-test. */
export function compareProportions(proportions: readonly Proportion[]): number | null {
  const groups = proportions.flatMap(({ share, count }) =>
    share === null ? [] : { share, count },
  );
  const pooled =
    sum(groups.map(({ share, count }) => share * count)) / sum(groups.map(({ count }) => count));
  if (groups.length < 2 || pooled === 0 || pooled === 1) return null;
  const spread = sum(groups.map(({ share, count }) => count * (share - pooled) ** 2));
  return 1 - chiSquareCdf(spread / (pooled * (1 - pooled)), groups.length - 1);
}

/** The two-sided p-value of Welch's t-test. */
export function compareMeans(first: Sample, second: Sample): number | null {
  if (first.deviation === null || second.deviation === null) return null;
  const a = first.deviation ** 2 / first.count;
  const b = second.deviation ** 2 / second.count;
  if (a + b === 0) return null;
  const freedom = (a + b) ** 2 / (a ** 2 / (first.count - 1) + b ** 2 / (second.count - 1));
  return 2 * tCdf(-Math.abs(first.mean! - second.mean!) / Math.sqrt(a + b), freedom);
}
