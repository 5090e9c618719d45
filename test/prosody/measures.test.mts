import test from 'ava';
import { correlate } from '../../dist/prosody/baseline.js';
import { combineReadings, MEASURES, measures } from '../../dist/prosody/measures.js';
import { madeReading, near } from '../support/prosody.mts';

const timing = (duration, norm, deviation = 0.1) => ({
  duration,
  norm,
  deviation,
  zScore: (duration - norm) / deviation,
});
const word = (pause, ...phones) => ({ pause, innerPauses: [], phones });

// Seven timings count. In tenths of a second:
//   read   1 3 | 2 2 1 3 | 1
//   norm   1 2 | 0 1 2 3 | 1     (the second word opens with its pause)
//   z      0 1 | 2 2 -1 0 | 0
const sentence = [
  word(timing(5, 0), timing(0.1, 0.1), timing(0.3, 0.2)),
  word(timing(0.2, 0), timing(0.2, 0.1, 0.05), timing(0.1, 0.2), timing(0.3, 0.3)),
  null,
  word(null, timing(0.1, 0.1)),
];

const WORKED = {
  avgLogLikelihood: -10 / 2 / 7 - Math.log(2 * Math.PI) / 2 - Math.log(0.1 ** 6 * 0.05) / 7,
  avgZScore: 4 / 7,
  rmse: Math.sqrt(0.07 / 7),
  mae: 0.5 / 7,
  phoneDurationCorrelation: (7 * 21 - 13 * 10) / Math.sqrt((7 * 29 - 169) * (7 * 20 - 100)),
  // The words last 4, 8 and 1 against 3, 6 and 1.
  wordDurationCorrelation: (3 * 61 - 13 * 10) / Math.sqrt((3 * 81 - 169) * (3 * 46 - 100)),
  // 1 on two phones and 0.5 on three. The word of one phone has no correlation, and no weight.
  avgWordCorrelation: (2 * 1 + 3 * 0.5) / 5,
  weight: 3 / 4,
};

for (const [name, expected] of Object.entries(WORKED)) {
  test(`${name} matches the worked example`, (t) => near(t, measures(sentence)[name], expected));
}

test('with no word included, every measure is undefined and weighs nothing', (t) => {
  const nothing = { ...Object.fromEntries(MEASURES.map((name) => [name, null])), weight: 0 };
  t.deepEqual(measures([null, null]), nothing);
  t.deepEqual(measures([]), nothing);
  t.deepEqual(combineReadings([]), nothing);
});

test('correlations are undefined for one phone, one word, or constant durations', (t) => {
  t.like(measures([word(null, timing(0.2, 0.1))]), {
    avgZScore: 1,
    phoneDurationCorrelation: null,
    wordDurationCorrelation: null,
    avgWordCorrelation: null,
  });
  t.like(measures([word(null, timing(0.2, 0.1), timing(0.2, 0.3))]), {
    phoneDurationCorrelation: null,
    avgWordCorrelation: null,
  });
});

test('readings combine by their share of words, without their undefined measures', (t) => {
  const short = measures([word(null, timing(0.2, 0.1)), null, null, null]);
  const combined = combineReadings([measures(sentence), short, measures([null])]);
  near(t, combined.avgZScore, 0.75 * (4 / 7) + 0.25 * 1);
  near(t, combined.avgWordCorrelation, 0.7);
  near(t, combined.weight, 1 / 3);
});

test('the baseline correlates word times with the narrator’s', async (t) => {
  // Each word has two phones; their lengths are 2, 3, 2 and 3 letters.
  const read = async (frames, gaps) =>
    (
      await madeReading('go see me now', {
        frames: ({ word }) => frames[word.index],
        gap: ({ index }) => gaps[index],
      })
    ).attempts;
  const child = await read([10, 15, 20, 30], [90, 20, 10, 30]);
  const narrator = await read([5, 5, 10, 10], [0, 10, 20, 30]);
  const ratings = correlate(child, narrator);
  // 2 3 4 6 against 1 1 2 2.
  near(t, ratings.production, 2.5 / Math.sqrt(8.75));
  // The first word has no latency: 2 1 3 against 1 2 3, and 5 5 9 against 2 4 5.
  near(t, ratings.latency, 0.5);
  near(t, ratings.duration, 16 / Math.sqrt(32 * 14));
  // 1 1 2 2 against 3 2 6 4; 4 3 6 against 1 3 3; 10 15 18 against 2 6 5.
  near(t, ratings.productionPerLetter, 2.5 / Math.sqrt(8.75));
  near(t, ratings.latencyPerLetter, 2 / Math.sqrt(14 * 8));
  near(t, ratings.durationPerLetter, 41 / Math.sqrt(98 * 26));
  t.like(correlate(child.with(1, null), narrator), { latency: null, weight: 0.75 });
});
