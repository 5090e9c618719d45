import test from 'ava';

import { LetterToSound } from '../../dist/language/letter-to-sound.js';
import { symbolsOf } from '../../dist/language/pronunciation.js';
import { alignLetters } from '../../dist/training/letter-alignment.js';
import { cmudictEntries, trainLetterToSound } from '../../dist/training/letter-to-sound.js';

const entries = await cmudictEntries();

test('letters are matched with their sounds, and short forms are left out', (t) => {
  const sample = entries.filter(
    ({ spelling }, i) => i % 10 === 0 || /^(boxes|cute|mr)$/.test(spelling),
  );
  const aligned = new Map(alignLetters(sample).map(({ spelling, sounds }) => [spelling, sounds]));
  t.deepEqual(aligned.get('boxes'), [['B'], ['AA1'], ['K', 'S'], ['AH0'], ['Z']]);
  t.deepEqual(aligned.get('cute'), [['K'], ['Y', 'UW1'], ['T'], []]);
  t.false(aligned.has('mr'));
});

test('at least 60% of held-out words are wholly right, stress aside', async (t) => {
  const rules = await trainLetterToSound(entries.filter((_, i) => i % 10 !== 9));
  const heldOut = entries.filter((_, i) => i % 10 === 9);
  const right = heldOut.filter(
    ({ spelling, pronunciation }) =>
      rules.guess(spelling).phones.join() === pronunciation.phones.join(),
  );
  t.true(right.length / heldOut.length >= 0.6, `${right.length} of ${heldOut.length}`);
});

test('the bundled trees give one primary stress', async (t) => {
  const rules = await LetterToSound.bundled();
  t.is(symbolsOf(rules.guess('wocket')).join(' '), 'W AA1 K AH0 T');
  for (const word of ['snozzcumber', 'frobscottle', 'gruffalo', 'blorpification']) {
    t.is(rules.guess(word).stress.filter((level) => level === 1).length, 1, word);
  }
});
