import { correlation } from '../stats/correlation.js';
import type { Weighted } from './measures.js';
import { type Attempts, latencyOf, lengthOf } from './sites.js';

/** The correlational method's ratings. `PerLetter` divides each time by the word's length. */
export const CORRELATIONS = [
  'production',
  'latency',
  'duration',
  'productionPerLetter',
  'latencyPerLetter',
  'durationPerLetter',
] as const;

type Name = (typeof CORRELATIONS)[number];

export type Correlations = Weighted<Name>;

function wordTimes(attempts: Attempts): (Record<Name, number | null> | null)[] {
  return attempts.map((attempt, at) => {
    if (!attempt) return null;
    const letters = attempt.word.text.match(/[\p{L}\p{N}]/gu)?.length ?? 1;
    const production = lengthOf(attempt);
    const latency = latencyOf(attempts, at);
    const duration = latency === null ? null : production + latency;
    return {
      production,
      latency,
      duration,
      productionPerLetter: production / letters,
      latencyPerLetter: latency === null ? null : latency / letters,
      durationPerLetter: duration === null ? null : duration / letters,
    };
  });
}

/** The baseline: correlates a child's word times with a narrator's, on the same words. */
export function correlate(child: Attempts, narrator: Attempts): Correlations {
  const sides = [wordTimes(child), wordTimes(narrator)];
  const ratings = CORRELATIONS.map((name) => {
    const [own, model] = sides.map((times) => times.map((word) => word?.[name] ?? null));
    return [name, correlation(own, model)];
  });
  const included = child.filter((attempt, at) => attempt && narrator[at]).length;
  return { ...Object.fromEntries(ratings), weight: included / Math.max(1, child.length) };
}
