import test from 'ava';
import { fitLogistic } from '../../dist/stats/logistic.js';
import { compareMeans, compareProportions, sampleOf } from '../../dist/stats/significance.js';

const p = (...groups) => compareProportions(groups.map(([share, count]) => ({ share, count })));

test("the letter paper's differences in proportion are significant where it says so", (t) => {
  t.true(p([0.7236, 1820], [0.7781, 1582]) < 0.05, 'Table 1, gender');
  t.true(p([0.91, 389], [0.948, 368]) < 0.05, 'Table 5, gender');
  t.true(p([0.931, 678], [0.914, 81]) > 0.05, 'Table 5, grade');
  t.true(p([0.933, 404], [0.9, 120]) > 0.05, 'Table 5, age');
  t.true(p([0.915, 248], [0.937, 253]) > 0.05, 'Table 5, language');
});

test("the letter paper's Table 6 is significant for the system and not for the raters", (t) => {
  const sample = (mean, deviation, count) => ({ mean, deviation, count });
  const system = compareMeans(sample(9.623, 3.533, 648), sample(7.81, 3.796, 42));
  t.is(system.toFixed(8), '0.00422022', "SciPy's value");
  t.true(compareMeans(sample(9.335, 3.712, 193), sample(8.632, 3.292, 33)) > 0.1);
});

test("three groups give SciPy's chi-square test", (t) => {
  t.is(p([0.75, 40], [0.5, 40], [0.9, 50]).toFixed(9), '0.000112763');
});

test('a test with nothing to compare is null', (t) => {
  t.is(p([0.5, 10], [null, 0]), null);
  t.is(p([1, 10], [1, 5]), null);
  t.is(compareMeans(sampleOf([1]), sampleOf([1, 2])), null);
  t.is(compareMeans(sampleOf([1, 1]), sampleOf([2, 2])), null);
});

test("logistic regression gives statsmodels' weights, and stays finite on separable cases", (t) => {
  const features = [1, 2, 3, 4, 5, 6, 7, 9].map((x) => [1, x]);
  const weights = fitLogistic(features, [0, 0, 1, 0, 1, 0, 1, 1].map(Boolean), 0);
  t.deepEqual(
    weights.map((weight) => weight.toFixed(6)),
    ['-2.625656', '0.575795'],
  );
  const [slope] = fitLogistic([[-1], [1]], [false, true]);
  t.true(slope > 0 && slope < 1);
});
