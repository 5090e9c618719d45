import test from 'ava';
import { correlation } from '../../dist/stats/correlation.js';
import { crossValidate, enter, stepwise } from '../../dist/stats/regression.js';
import { near } from '../support/prosody.mts';

// Expected values are from statsmodels 0.15: OLS, its t-tests at each step, and PRESS residuals.
const columns = {
  a: [5.4, 4.0, 4.2, 0.1, 8.6, 7.3, 4.3, 6.5, 5.6, 3.9, 7.0, 4.4, 4.3, 3.4, 5.9, 4.8],
  b: [6.1, 3.8, 5.3, 3.2, 6.7, 5.4, 5.7, 5.8, 3.0, 6.6, 9.1, 1.7, 1.5, 2.0, 6.7, 5.3],
  both: [12.8, 8.7, 9.8, 3.6, 15.1, 13.7, 8.6, 11.8, 8.9, 12.7, 15.2, 4.8, 5.1, 6.6, 12.3, 11.7],
  noise: [-1.9, 1.1, 1.0, -1.4, 0.2, 1.2, 0.1, 1.0, 2.4, 0.3, -0.3, -0.8, 0.6, -0.2, -0.2, -0.1],
};
const outcome = [12.1, 6.7, 8, 0.9, 16.5, 12.8, 11.5, 12.3, 7.9, 11, 16, 4.8, 4.9, 7.2, 13, 10.5];

test('enter matches statsmodels', (t) => {
  const fit = enter(columns, outcome);
  const expected = [1.0701826197679387, 0.7378220532659117, 0.2707464733121623, -0.272546010874214];
  expected.forEach((coefficient, at) => near(t, fit.coefficients[at], coefficient));
  near(t, fit.intercept, -1.8469209690549833);
  near(t, fit.rSquared, 0.9499761771770153);
  near(t, fit.adjustedRSquared, 0.9317856961504755);
});

test('stepwise matches statsmodels, and removes a predictor that others have made needless', (t) => {
  const fit = stepwise(columns, outcome);
  t.deepEqual(
    fit.steps.map(({ action, predictor }) => `${action} ${predictor}`),
    ['entered both', 'entered a', 'entered b', 'removed both'],
  );
  const expected = [4.403460953571872e-8, 0.04459914483525474, 0.031665256435027, 0.4048517693638];
  expected.forEach((p, at) => near(t, fit.steps[at].p / p, 1, 1e-6));
  t.deepEqual(fit.predictors, ['a', 'b']);
  near(t, fit.adjustedRSquared, 0.934317701532028);
});

test('cross-validation matches statsmodels, with the selection redone in each fold', (t) => {
  near(t, crossValidate(enter, columns, outcome).rSquared, 0.8815320893454798);
  near(t, crossValidate(stepwise, columns, outcome).rSquared, 0.8138028725255273);
});

test('constant and repeated predictors are passed over', (t) => {
  const padded = { flat: outcome.map(() => 3), ...columns, twice: columns.a.map((a) => 2 * a + 1) };
  t.deepEqual(enter(padded, outcome).predictors, Object.keys(columns));
  near(t, stepwise(padded, outcome).adjustedRSquared, 0.934317701532028);
});

test('stepwise keeps nothing when nothing predicts, and stops at a perfect fit', (t) => {
  const empty = stepwise({ noise: columns.noise }, outcome);
  t.deepEqual(empty.predictors, []);
  near(t, empty.adjustedRSquared, 0);
  t.deepEqual(stepwise(columns, columns.b).predictors, ['b']);
});

test('a fit is undefined for a constant outcome, or without a spare case', (t) => {
  const flat = outcome.map(() => 1);
  t.is(enter(columns, flat), null);
  t.is(stepwise(columns, flat), null);
  t.is(crossValidate(enter, columns, flat), null);
  t.is(enter({ a: [1, 2, 4], b: [1, 0, 7] }, [3, 1, 2]), null);
});

test('correlation matches numpy, skips missing pairs, and is undefined for constants', (t) => {
  near(t, correlation(columns.a, outcome), 0.8559882239983305);
  near(t, correlation([1, null, 2, 3, 9], [2, 5, 1, 3, null]), 0.5);
  t.is(correlation([1], [2]), null);
  t.is(correlation([], []), null);
  t.is(correlation([0.3 - 0.2, 0.2 - 0.1], [1, 2]), null);
});
