import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import test from 'ava';
import { parseHTML } from 'linkedom';
import { writeLetterReport } from '../../dist/report/letters.js';
import { tableFromRows } from '../../dist/tables/table.js';

test('the grid shows what each child knows and confuses', async (t) => {
  const folder = await mkdtemp(join(tmpdir(), 'hornbook-'));
  t.teardown(() => rm(folder, { recursive: true }));
  const trial = (speaker, letter, verdict, rest = {}) => ({
    id: letter,
    speaker,
    letter,
    verdict,
    reason: null,
    heard: null,
    error: null,
    ...rest,
  });
  const results = tableFromRows([
    trial('<i>Ann', 'A', 'accept'),
    trial('<i>Ann', 'b', 'reject', { reason: 'SI', heard: 'd' }),
    trial('<i>Ann', 'c', 'accept'),
    trial('<i>Ann', 'c', 'reject', { reason: 'noSpeech' }),
    trial('<i>Ann', 'd', 'retry'),
    trial('<i>Ann', 'e', null, { error: 'cannot read e.wav' }),
    trial('Bo', 'b', 'reject', { reason: 'SI', heard: 'd' }),
  ]);
  await writeLetterReport(results, join(folder, 'letters.html'));
  const { document } = parseHTML(await readFile(join(folder, 'letters.html'), 'utf8'));
  const texts = (selector) =>
    [...document.querySelectorAll(selector)].map(({ textContent }) =>
      textContent.replaceAll(/\s+/g, ' ').trim(),
    );
  t.deepEqual(texts('h2'), ['<i>Ann', 'Bo']);
  t.deepEqual(texts('#child-1 .unseen').slice(0, 6), [
    'knows it',
    'not yet',
    'sometimes right',
    'record again',
    'record again',
    'not asked',
  ]);
  t.deepEqual(texts('#child-1 small'), ['said d', '1 of 2', 'no answer']);
  t.true(texts('td').includes('said d ×2'));
  t.true(texts('td').includes('cannot read e.wav'));
});
