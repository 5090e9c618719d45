import fCdf from '@stdlib/stats-base-dists-f-cdf';
import { Matrix, QrDecomposition } from 'ml-matrix';
import { isConstant, mean, sum, sumOfSquares } from './summary.js';

// SPSS's defaults.
const P_TO_ENTER = 0.05;
const P_TO_REMOVE = 0.1;
const TOLERANCE = 1e-4;

/** Up to this many cases, cross-validation leaves out one at a time. */
const MOST_FOLDS = 100;

/** Columns by name, each with a value for every case. */
export type Predictors = Readonly<Record<string, readonly number[]>>;

export interface Regression {
  /** In the order in which they entered. */
  predictors: string[];
  coefficients: number[];
  intercept: number;
  rSquared: number;
  adjustedRSquared: number;
}

export interface Step {
  action: 'entered' | 'removed';
  predictor: string;
  p: number;
}

/** Null where there is nothing to explain, or too few cases to explain it with. */
export type Method = (columns: Predictors, outcome: readonly number[]) => Regression | null;

function predict(fit: Regression, columns: Predictors, at: number): number {
  const terms = fit.predictors.map((name, term) => fit.coefficients[term] * columns[name][at]);
  return fit.intercept + sum(terms);
}

function leastSquares(
  columns: Predictors,
  predictors: string[],
  outcome: readonly number[],
): Regression {
  const design = new Matrix(
    outcome.map((_, at) => [1, ...predictors.map((name) => columns[name][at])]),
  );
  const solution = new QrDecomposition(design).solve(Matrix.columnVector([...outcome]));
  const fitted = design.mmul(solution).to1DArray();
  const unexplained = sum(outcome.map((y, at) => (y - fitted[at]) ** 2)) / sumOfSquares(outcome);
  const [intercept, ...coefficients] = solution.to1DArray();
  const freedom = outcome.length - predictors.length - 1;
  return {
    predictors,
    coefficients,
    intercept,
    rSquared: 1 - unexplained,
    adjustedRSquared: 1 - (unexplained * (outcome.length - 1)) / freedom,
  };
}

/** Whether a column holds anything that the chosen ones do not. */
function isNew(columns: Predictors, chosen: string[], name: string): boolean {
  const column = columns[name];
  return !isConstant(column) && 1 - leastSquares(columns, chosen, column).rSquared > TOLERANCE;
}

/** The partial F-test of the one predictor that `larger` has and `smaller` lacks. */
function pOfLastTerm(smaller: Regression, larger: Regression, cases: number): number {
  const gain = larger.rSquared - smaller.rSquared;
  if (gain < 1e-12) return 1;
  const freedom = cases - larger.predictors.length - 1;
  // The upper tail of F(1, n), as a lower tail so that tiny values stay distinct.
  return fCdf((1 - larger.rSquared) / freedom / gain, freedom, 1);
}

/** "Enter": least squares on every predictor, but for those that repeat earlier ones. */
export const enter: Method = (columns, outcome) => {
  if (isConstant(outcome)) return null;
  const chosen: string[] = [];
  for (const name of Object.keys(columns)) {
    if (!isNew(columns, chosen, name)) continue;
    chosen.push(name);
    if (outcome.length < chosen.length + 2) return null;
  }
  return leastSquares(columns, chosen, outcome);
};

/** Bidirectional stepwise selection: one predictor enters or leaves at each step, by an F-test. */
export function stepwise(
  columns: Predictors,
  outcome: readonly number[],
): (Regression & { steps: Step[] }) | null {
  const cases = outcome.length;
  if (cases < 3 || isConstant(outcome)) return null;
  const names = Object.keys(columns);
  const steps: Step[] = [];
  let fit = leastSquares(columns, [], outcome);

  const removals = (): { step: Step; next: Regression }[] =>
    fit.predictors.map((predictor) => {
      const rest = fit.predictors.filter((name) => name !== predictor);
      const next = leastSquares(columns, rest, outcome);
      return { step: { action: 'removed', predictor, p: pOfLastTerm(next, fit, cases) }, next };
    });
  const entries = (): { step: Step; next: Regression }[] =>
    names
      .filter((name) => cases >= fit.predictors.length + 3 && isNew(columns, fit.predictors, name))
      .map((predictor) => {
        const next = leastSquares(columns, [...fit.predictors, predictor], outcome);
        return { step: { action: 'entered', predictor, p: pOfLastTerm(fit, next, cases) }, next };
      });

  // The search cannot cycle, since it is harder to enter than to stay.
  for (;;) {
    const move =
      removals()
        .toSorted((a, b) => b.step.p - a.step.p)
        .find(({ step }) => step.p >= P_TO_REMOVE) ??
      entries()
        .toSorted((a, b) => b.next.rSquared - a.next.rSquared)
        .find(({ step }) => step.p <= P_TO_ENTER);
    if (!move) return { ...fit, steps };
    steps.push(move.step);
    fit = move.next;
  }
}

/** Each case as predicted by a fit, selection included, that never saw it. */
export function crossValidate(
  method: Method,
  columns: Predictors,
  outcome: readonly number[],
): { predictions: number[]; rSquared: number } | null {
  if (isConstant(outcome)) return null;
  const folds = Math.min(MOST_FOLDS, outcome.length);
  const predictions = outcome.map(() => 0);
  for (let fold = 0; fold < folds; fold++) {
    const seen = (values: readonly number[]): number[] =>
      values.filter((_, at) => at % folds !== fold);
    const known = seen(outcome);
    const entries = Object.entries(columns).map(([name, values]) => [name, seen(values)]);
    const fit = method(Object.fromEntries(entries), known);
    if (!fit && !isConstant(known)) return null;
    for (let at = fold; at < outcome.length; at += folds) {
      predictions[at] = fit ? predict(fit, columns, at) : mean(known)!;
    }
  }
  const missed = sum(outcome.map((y, at) => (y - predictions[at]) ** 2));
  return { predictions, rSquared: 1 - missed / sumOfSquares(outcome) };
}
