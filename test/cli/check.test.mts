import test from 'ava';
import { checkCorpus } from '../../dist/index.js';
import { example } from '../support/corpora.mts';
import { hornbook } from '../support/processes.mts';
import { scratch } from '../support/scratch.mts';

const READING = example('reading.wav');
const CORPUS = `id,audio,text,start
a,${READING},The cat sat on the mat.,
a,missing.wav,The blorptastic cat,
b,notes.wav,,
c,${READING},${'caterpillar '.repeat(40)},
d,${READING},Привет,soon
e,${READING},Well, hello, there,
`;
const files = { 'corpus.csv': CORPUS, 'notes.wav': 'not audio' };
const kinds = ({ problems }) => problems.map(({ where, kind }) => `${where.at(-1)} ${kind}`);

test('every problem of a corpus is found in one go', async (t) => {
  const check = await checkCorpus(scratch(t, files)('corpus.csv'));
  t.deepEqual(kinds(check), [
    '3 duplicateId',
    '3 audio',
    '3 unknownWord',
    '4 cell',
    '4 audio',
    '5 length',
    '6 cell',
    '6 text',
    '7 cell',
  ]);
  t.regex(check.problems[0].problem, /corpus\.csv row 2$/);
  t.regex(check.problems[2].problem, /"blorptastic"/);
});

test('the form alone can be checked', async (t) => {
  const check = await checkCorpus(scratch(t, files)('corpus.csv'), { audio: false });
  t.deepEqual(kinds(check), [
    '3 duplicateId',
    '3 unknownWord',
    '4 cell',
    '6 cell',
    '6 text',
    '7 cell',
  ]);
  t.is(check.hours, null);
});

test('the command lists the problems, and its status says whether there are any', async (t) => {
  const at = scratch(t, { ...files, 'good.csv': `audio,letter,label\n${example('b.wav')},b,yes` });
  const bad = await hornbook(t, 'check', at('corpus.csv'));
  t.regex(
    bad.stdout,
    /corpus\.csv row 4 \(b\): text is empty\n[^]*6 rows, 0\.00 hours: 9 problems\n$/,
  );
  const good = await hornbook(t, 'check', at('good.csv'), '--json');
  t.like(JSON.parse(good.stdout), { rows: 1, problems: [] });
  t.deepEqual([bad.status, good.status], [1, 0]);
});

test('a manifest with no rows does not pass', async (t) => {
  const path = scratch(t, { 'none.csv': 'audio,text\n' })('none.csv');
  await t.throwsAsync(checkCorpus(path), { code: 'CORPUS', message: /none\.csv has no rows/ });
});
