import test from 'ava';
import { LetterVerifier, ReadingRater, trainAcoustic } from '../../dist/index.js';
import { example } from '../support/corpora.mts';
import { scratch } from '../support/scratch.mts';
import { smallCorpus } from '../support/small-corpus.mts';

// Gaussians have weights of their own in models/, which no test of the bundled network reads.
test("a user's Gaussian model serves for letters, sheets and readings", async (t) => {
  const at = scratch(t, smallCorpus(3));
  const model = at('paper.model');
  await trainAcoustic(at('corpus.csv'), { recipe: 'paper', work: at('work'), out: model });
  const verifier = await LetterVerifier.load({ model });
  const { confidence } = await verifier.verify(example('d.wav'), { letter: 'd' });
  t.true(confidence > 0 && confidence < 1, `the confidence is ${confidence}`);
  await t.notThrowsAsync(verifier.verifySheet(example('d.wav'), { sheet: 'd' }));
  const rater = await ReadingRater.load({ model });
  const { words } = await rater.rate(example('reading.wav'), { text: 'The cat sat on the mat.' });
  t.is(words.length, 6);
});
