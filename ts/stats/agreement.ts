import { seededRandom } from './random.js';
import { groupBy, mean, quantile, sum } from './summary.js';

/** Two judges' verdicts on one trial. True is accept. */
export type Verdicts = readonly [first: boolean, second: boolean];

/** How often each pair of verdicts was given. */
export interface Confusion {
  bothAccept: number;
  bothReject: number;
  onlyFirstAccepts: number;
  onlySecondAccepts: number;
}

export interface Agreement {
  /** The share of trials with the same verdict; null when there are none. */
  agreement: number | null;
  /** Cohen's kappa; null when both judges gave one and the same verdict throughout. */
  kappa: number | null;
}

export type Interval = readonly [low: number, high: number];

export function confusionOf(trials: Iterable<Verdicts>): Confusion {
  const counts = { bothAccept: 0, bothReject: 0, onlyFirstAccepts: 0, onlySecondAccepts: 0 };
  for (const [first, second] of trials) {
    if (first === second) counts[first ? 'bothAccept' : 'bothReject']++;
    else counts[first ? 'onlyFirstAccepts' : 'onlySecondAccepts']++;
  }
  return counts;
}

function agreementIn(counts: Confusion): Agreement {
  const { bothAccept, bothReject, onlyFirstAccepts, onlySecondAccepts } = counts;
  const total = bothAccept + bothReject + onlyFirstAccepts + onlySecondAccepts;
  if (total === 0) return { agreement: null, kappa: null };
  const agreement = (bothAccept + bothReject) / total;
  const first = (bothAccept + onlyFirstAccepts) / total;
  const second = (bothAccept + onlySecondAccepts) / total;
  const expected = first * second + (1 - first) * (1 - second);
  return { agreement, kappa: expected < 1 ? (agreement - expected) / (1 - expected) : null };
}

export function agreementOf(trials: Iterable<Verdicts>): Agreement {
  return agreementIn(confusionOf(trials));
}

const defined = (results: readonly Agreement[], measure: keyof Agreement): number[] =>
  results.flatMap((result) => result[measure] ?? []);

/** The mean over every pair of raters, each pair on the trials that both rated. */
export function meanPairwiseAgreement(raters: readonly (readonly (boolean | null)[])[]): Agreement {
  const pairs = raters.flatMap((first, at) =>
    raters.slice(at + 1).map((second) => {
      const trials = first.map((verdict, trial) => [verdict, second[trial]] as const);
      return agreementOf(trials.filter((pair): pair is Verdicts => !pair.includes(null)));
    }),
  );
  return { agreement: mean(defined(pairs, 'agreement')), kappa: mean(defined(pairs, 'kappa')) };
}

const RESAMPLES = 2000;
const FEWEST_SPEAKERS = 3;

/**
 * 95% intervals from resampling whole speakers, since one speaker's trials are not independent.
 * A trial without a speaker stands alone. Null when nearly all the trials are one or two speakers'.
 */
export function intervalsBySpeaker(
  trials: readonly { speaker: string | null; verdicts: Verdicts }[],
): Record<keyof Agreement, Interval | null> {
  const groups = [...groupBy(trials, (trial) => trial.speaker ?? trial).values()];
  const effectiveSpeakers = trials.length ** 2 / sum(groups.map(({ length }) => length ** 2));
  if (!(effectiveSpeakers >= FEWEST_SPEAKERS)) return { agreement: null, kappa: null };

  const speakers = groups.map((group) => confusionOf(group.map(({ verdicts }) => verdicts)));
  const random = seededRandom(1);
  const results = Array.from({ length: RESAMPLES }, () => {
    const drawn = speakers.map(() => speakers[Math.floor(random() * speakers.length)]);
    const total = (cell: keyof Confusion): number => sum(drawn.map((counts) => counts[cell]));
    return agreementIn({
      bothAccept: total('bothAccept'),
      bothReject: total('bothReject'),
      onlyFirstAccepts: total('onlyFirstAccepts'),
      onlySecondAccepts: total('onlySecondAccepts'),
    });
  });
  const interval = (values: number[]): Interval | null =>
    values.length > 0 ? [quantile(values, 0.025)!, quantile(values, 0.975)!] : null;
  return {
    agreement: interval(defined(results, 'agreement')),
    kappa: interval(defined(results, 'kappa')),
  };
}
