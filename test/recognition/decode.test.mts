import test from 'ava';

import { Decoder, rowsOf } from '../../dist/index.js';
import { example } from '../support/corpora.mts';
import { hornbook } from '../support/processes.mts';
import { scratch } from '../support/scratch.mts';

const READING = example('reading.wav');
const LOOP = example('words.grammar');
const load = (text, options = {}) => Decoder.load({ grammar: { text }, ...options });

test('a word loop finds the words, in order and in time', async (t) => {
  const { hypothesis, score, words } = await (
    await Decoder.load({ grammar: LOOP })
  ).decode(READING);
  t.is(hypothesis, 'the cat sat on the mat');
  t.true(Number.isFinite(score));
  t.true(words.every(({ start, end }, i) => start < end && start >= (words[i - 1]?.end ?? 0)));
});

test('silence and garbage are left out of the hypothesis', async (t) => {
  const decoder = await load('SENT-START GG ( Sat_on | 21 ) the mat { BG } SENT-END');
  t.is((await decoder.decode(READING)).hypothesis, 'Sat_on the mat');
});

test('a word penalty trades words away', async (t) => {
  const decoder = await load('< the | cat | sat | on | mat >', { wordPenalty: 1000 });
  t.is((await decoder.decode(READING)).words.length, 1);
});

test('a word that cannot be said is refused with its place', async (t) => {
  await t.throwsAsync(load('yes |\n  да'), { code: 'TEXT', message: /line 2, column 3: .*"да"/ });
  const lexicon = scratch(t, { lexicon: 'yes j ɛ s' })('lexicon');
  await t.throwsAsync(load('yes', { lexicon }), {
    code: 'LEXICON',
    message: /column 1: .*phone j/,
  });
});

test('a recording too short for the grammar is refused', async (t) => {
  const decoder = await load('hippopotamus '.repeat(50));
  await t.throwsAsync(decoder.decode(READING), { code: 'AUDIO', message: /too short/ });
});

test('a row that fails keeps its place', async (t) => {
  const decoder = await load('b | m');
  const audio = [example('m.wav'), 'absent.wav', example('b.wav')];
  const rows = rowsOf(await decoder.decodeAll(audio.map((path) => ({ audio: path }))));
  t.like(rows, [
    { id: 'm', hypothesis: 'm' },
    { hypothesis: null, score: null },
    { hypothesis: 'b' },
  ]);
  t.regex(rows[1].error, /absent\.wav/);
});

test('the command prints the words, and names the place of a mistake', async (t) => {
  t.like(await hornbook(t, 'decode', READING, '--grammar', LOOP), {
    status: 0,
    stdout: 'the cat sat on the mat\n',
  });
  const { status, stderr } = await hornbook(
    t,
    'decode',
    READING,
    '--grammar',
    scratch(t, { g: '< a |' })('g'),
  );
  t.is(status, 1);
  t.regex(stderr, /line 1, column 6: expected a word/);
});
