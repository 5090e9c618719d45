import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import test from 'ava';
import { Aligner, readTable, rowsOf } from '../../dist/index.js';
import { example } from '../support/corpora.mts';
import { hornbook } from '../support/processes.mts';
import { scratch } from '../support/scratch.mts';
import { testWith } from '../support/tools.mts';

const READING = example('reading.wav');
const TEXT = 'The cat sat on the mat.';
const WORDS = ['The', 'cat', 'sat', 'on', 'the', 'mat'];
const CORPUS = `id,audio,text,start,age
../a b,${READING},${TEXT},,6
lost,missing.wav,${TEXT},,7
part,${READING},${TEXT},0.05,8
`;

const aligner = await Aligner.load();
const alignment = await aligner.align(READING, { text: TEXT });

test('each word and phone gets its own stretch of the recording, in order', (t) => {
  t.deepEqual(
    alignment.words.map(({ word }) => word),
    WORDS,
  );
  t.deepEqual(
    alignment.words[1].phones.map(({ phone }) => phone),
    ['K', 'AE', 'T'],
  );
  let time = 0;
  for (const { start, end } of alignment.words.flatMap(({ phones }) => phones)) {
    t.true(time <= start && start < end && end <= alignment.duration);
    time = end;
  }
});

test('a manifest gives a row for each phone, and one for each failure', async (t) => {
  const at = scratch(t, { 'corpus.csv': CORPUS });
  const rows = rowsOf(await aligner.alignAll(at('corpus.csv')));
  const [{ phone, start, end }] = alignment.words[0].phones;
  t.deepEqual(rows[0], {
    id: '../a b',
    wordIndex: 0,
    word: 'The',
    phone,
    start,
    end,
    givenStart: null,
    age: 6,
    error: null,
  });
  const phones = alignment.words.flatMap((word) => word.phones).length;
  t.like(rows[phones], { id: 'lost', phone: null, age: 7 });
  t.regex(`${rows[phones].error}`, /missing\.wav/);
  t.like(rows.at(-1), { id: 'part', wordIndex: 5, phone: 'T', givenStart: 0.05 });

  const { status, stderr } = await hornbook(
    t,
    'align',
    at('corpus.csv'),
    '--out',
    at('out.parquet'),
  );
  t.is(status, 1);
  t.regex(stderr, /lost: .*missing\.wav.*\nhornbook: 1 row failed\n$/);
  t.deepEqual(rowsOf(await readTable(at('out.parquet'))), rows);
});

test('a long manifest keeps each row with its own id, and an empty one gives an empty table', async (t) => {
  const rows = Array.from({ length: 300 }, (_, n) => ({ id: `${n}`, audio: '', text: '', n }));
  const results = rowsOf(await aligner.alignAll(rows));
  t.deepEqual(
    results.map(({ id, n }) => [id, n]),
    rows.map(({ id, n }) => [id, n]),
  );
  t.is((await aligner.alignAll([])).numRows, 0);
});

test('a CTM file has a line for each word', async (t) => {
  const at = scratch(t, { 'corpus.csv': CORPUS });
  await aligner.alignToFile(at('corpus.csv'), at('out.ctm'));
  const lines = readFileSync(at('out.ctm'), 'utf8').trim().split('\n');
  const { start, end } = alignment.words[1];
  t.is(lines[1], `../a_b 1 ${start.toFixed(2)} ${(end - start).toFixed(2)} cat`);
  t.is(lines.length, 2 * WORDS.length);
});

const LIST_WORDS = `form List
  sentence path
endform
Read from file: path$
intervals = Get number of intervals: 1
for i to intervals
  word$ = Get label of interval: 1, i
  time = Get start time of interval: 1, i
  if word$ <> ""
    appendInfoLine: word$, " ", fixed$(time, 2)
  endif
endfor`;

testWith('praat', ['praat', '--version'])('Praat opens the TextGrids', async (t) => {
  const at = scratch(t, {
    'corpus.csv': CORPUS.replaceAll('cat', 'cät'),
    'list.praat': LIST_WORDS,
  });
  const rows = rowsOf(await aligner.alignAll(at('corpus.csv'), { textgrid: at('grids') }));
  t.deepEqual(readdirSync(at('grids')), ['.._a b.TextGrid', 'part.TextGrid']);
  const args = ['--no-pref-files', '--run', at('list.praat'), at('grids/part.TextGrid')];
  const listed = execFileSync('praat', args, { encoding: 'utf8' }).split('\n');
  const cat = rows.find(({ id, wordIndex }) => id === 'part' && wordIndex === 1);
  t.is(listed[1], `cät ${(Number(cat.start) + 0.05).toFixed(2)}`);
});

test('one recording is printed to be read, and its failure is one line', async (t) => {
  const { stdout } = await hornbook(t, 'align', READING, '--text', TEXT);
  t.regex(stdout, /^word +phone +start +end\nThe +DH +\d\.\d\d +\d\.\d\d\n/);
  const { status, stderr } = await hornbook(t, 'align', READING, '--text', TEXT.repeat(50));
  t.is(status, 1);
  t.regex(stderr, /^hornbook: the text .* is too long for .*\n$/);
});
