import test from 'ava';
import {
  agreementOf,
  confusionOf,
  intervalsBySpeaker,
  meanPairwiseAgreement,
} from '../../dist/stats/agreement.js';
import { seededRandom } from '../../dist/stats/random.js';

const times = (count, verdicts) => Array.from({ length: count }, () => verdicts);

test("the letter paper's Table 4 gives its agreement and kappa", (t) => {
  const trials = [
    ...times(164, [false, false]),
    ...times(24, [false, true]),
    ...times(30, [true, false]),
    ...times(562, [true, true]),
  ];
  const { agreement, kappa } = agreementOf(trials);
  t.deepEqual([agreement.toFixed(4), kappa.toFixed(4)], ['0.9308', '0.8128']);
  t.deepEqual(confusionOf(trials), {
    bothAccept: 562,
    bothReject: 164,
    onlyFirstAccepts: 30,
    onlySecondAccepts: 24,
  });
});

test("always accepting is the paper's chance row", (t) => {
  const { agreement, kappa } = agreementOf([
    ...times(586, [true, true]),
    ...times(194, [true, false]),
  ]);
  t.deepEqual([agreement.toFixed(4), kappa], ['0.7513', 0]);
});

test('what is undefined is null', (t) => {
  t.deepEqual(agreementOf([]), { agreement: null, kappa: null });
  t.deepEqual(agreementOf(times(5, [true, true])), { agreement: 1, kappa: null });
});

test('each pair of raters is compared on the trials that both rated', (t) => {
  const first = [true, true, false, false];
  const { agreement, kappa } = meanPairwiseAgreement([first, first, [true, false, null, false]]);
  t.is(agreement.toFixed(6), ((1 + 2 / 3 + 2 / 3) / 3).toFixed(6));
  t.is(kappa.toFixed(6), ((1 + 0.4 + 0.4) / 3).toFixed(6));
});

test('an interval is as wide as the number of speakers makes it, not the number of trials', (t) => {
  const width = (speakerOf) => {
    const trials = times(400).map((_, at) => ({
      speaker: speakerOf(at),
      verdicts: [at < 200, true],
    }));
    const [low, high] = intervalsBySpeaker(trials).agreement;
    return high - low;
  };
  const binomial = (count) => 2 * 1.96 * Math.sqrt(0.25 / count);
  t.true(Math.abs(width(() => null) / binomial(400) - 1) < 0.1);
  t.true(Math.abs(width((at) => `${Math.floor(at / 10)}`) / binomial(40) - 1) < 0.1);
});

test('trials that are nearly all one speaker give no interval', (t) => {
  const random = seededRandom(1);
  const trials = times(100).map((_, at) => ({
    speaker: at < 90 ? 'ann' : `${at}`,
    verdicts: [random() < 0.5, random() < 0.5],
  }));
  t.deepEqual(intervalsBySpeaker(trials), { agreement: null, kappa: null });
});
