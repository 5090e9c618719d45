// A user's program. install.mts compiles it against the installed package, as ESM and as CommonJS.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import {
  HornbookError,
  LetterVerifier,
  type Reading,
  ReadingRater,
  writeClassReport,
  writeTable,
} from 'hornbook';

async function main(): Promise<void> {
  const verifier = await LetterVerifier.load();
  const { verdict } = await verifier.verify('d.wav', { letter: 'd' });
  assert.equal(verdict, 'accept');
  // @ts-expect-error The types are real: there is no such task.
  await assert.rejects(verifier.verify('d.wav', { letter: 'd', task: 'song' }), HornbookError);

  const rater = await ReadingRater.load();
  const text = 'The cat sat on the mat.';
  const reading: Reading = await rater.rate(await readFile('reading.wav'), { text });
  assert.equal(reading.wordsCorrect, 6);

  // A word outside the dictionary, Parquet and charts each load files of their own.
  const results = await rater.rateAllWithWords([{ audio: 'reading.wav', text: `${text} Zorble!` }]);
  assert.equal(results.words.numRows, 7);
  await writeTable(results.readings, 'ratings.parquet');
  await writeClassReport(results, 'class.html', { rater });
}

void main();
