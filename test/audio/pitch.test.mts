import test from 'ava';
import { loadSamples, trackPitch } from '../../dist/engine/audio.js';
import { median } from '../../dist/stats/summary.js';
import { example } from '../support/corpora.mts';

const speech = await loadSamples(example('reading.wav'));
const typical = async (samples) => median((await trackPitch(samples)).filter((hertz) => hertz > 0));

test('pitch has a value for each 10 ms, and none before the voice starts', async (t) => {
  const track = await trackPitch(speech);
  t.is(track.length, Math.floor(speech.length / 160));
  t.true(track.subarray(0, 30).every((hertz) => hertz === 0));
  t.true(track.filter((hertz) => hertz > 0).length > 70);
});

test("speech played faster, up into a child's range, rises by the same ratio", async (t) => {
  const raised = await loadSamples({ samples: speech, sampleRate: 28_800 });
  const ratio = (await typical(raised)) / (await typical(speech));
  t.true(Math.abs(ratio / 1.8 - 1) < 0.04, `ratio ${ratio}`);
});
