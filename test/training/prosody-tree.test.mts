import test from 'ava';
import { describeTree } from '../../dist/prosody/describe.js';
import { observe } from '../../dist/prosody/observe.js';
import { seededRandom } from '../../dist/stats/random.js';
import { Instances } from '../../dist/training/prosody-instances.js';
import { growNormTree } from '../../dist/training/prosody-tree.js';
import { madeReading, near } from '../support/prosody.mts';

const WORDS = 'the little rabbit ran away from a hungry fox before dinner in my garden'.split(' ');

/** Stressed vowels last 0.16 s and all else 0.06 s, give or take 0.02 s. */
async function instancesOf(speakers, capacity) {
  const random = seededRandom(7);
  const instances = new Instances(capacity);
  const sites = [];
  for (let recording = 0; recording < 40; recording++) {
    const text = WORDS.map(() => WORDS[Math.floor(random() * WORDS.length)]).join(' ');
    const frames = ({ stress }) => (stress > 0 ? 14 : 4) + Math.floor(random() * 5);
    const { words, attempts, contours } = await madeReading(text, { frames });
    for (const { phones } of await observe(words, attempts, contours)) {
      for (const { site, duration } of phones) {
        instances.add(site, duration, { recording, speaker: recording % speakers });
        sites.push({ site, speaker: recording % speakers, recording });
      }
    }
  }
  return { instances, sites };
}

test('the tree recovers the rule that made the durations, in leaves of 20 or more', async (t) => {
  const { instances, sites } = await instancesOf(8);
  const norms = await growNormTree('duration', instances, {});
  for (const { site } of sites.slice(0, 200)) {
    const stressed = site.at === site.syllable.nucleus && site.syllable.stress > 0;
    const { norm, deviation } = norms.compare(site, 0);
    near(t, norm, stressed ? 0.16 : 0.06, 0.015);
    near(t, deviation, Math.SQRT2 / 100, 0.01);
  }
  t.true(norms.tree.count.every((count) => count >= 20));
  const { features, top } = describeTree(norms);
  t.true(features.length <= 5);
  t.regex(top.split.question, /^(phone|vowel).* is /);
});

test('whole speakers are held out, or whole recordings if there is one speaker', async (t) => {
  const heldOutBy = async (speakers, unit) => {
    const { instances, sites } = await instancesOf(speakers);
    const marks = instances.heldOut();
    const side = (mark) => new Set(sites.filter((_, at) => marks[at] === mark).map((s) => s[unit]));
    return [side(0).size, side(1).size];
  };
  t.deepEqual(await heldOutBy(8, 'speaker'), [6, 2]);
  t.deepEqual(await heldOutBy(1, 'recording'), [30, 10]);
});

test('past its capacity, a corpus is sampled from end to end', async (t) => {
  const { instances } = await instancesOf(40, 500);
  t.is(instances.values.length, 500);
  near(t, instances.heldOut().filter(Boolean).length / 500, 0.25, 0.08);
});

test('too little speech is refused', async (t) => {
  await t.throwsAsync(growNormTree('pitch', new Instances(), {}), {
    code: 'CORPUS',
    message: /too little speech for pitch norms/,
  });
});
