import { isConstant, mean, sum, sumOfSquares } from './summary.js';

/** Pearson's r over the pairs that have both values; null if either side is then constant. */
export function correlation(
  first: readonly (number | null)[],
  second: readonly (number | null)[],
): number | null {
  const complete = (_: unknown, at: number): boolean => first[at] !== null && second[at] !== null;
  const xs = first.filter(complete) as number[];
  const ys = second.filter(complete) as number[];
  if (isConstant(xs) || isConstant(ys)) return null;
  const [xMean, yMean] = [mean(xs)!, mean(ys)!];
  const products = sum(xs.map((x, at) => (x - xMean) * (ys[at] - yMean)));
  return Math.max(-1, Math.min(1, products / Math.sqrt(sumOfSquares(xs) * sumOfSquares(ys))));
}

export function rootMeanSquare(values: readonly number[]): number | null {
  return values.length > 0 ? Math.sqrt(mean(values.map((value) => value ** 2))!) : null;
}
