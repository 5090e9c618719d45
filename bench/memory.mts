// Shows whether memory stays flat in a long-lived server:
//   npx tsx bench/memory.mts [VERIFY_CALLS] [ABANDONED_STREAMS]
// The garbage collector is never forced, since a server does not force it either.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { loadSamples } from '../dist/engine/audio.js';
import { LetterVerifier, ReadingRater } from '../dist/index.js';
import { median } from '../dist/stats/summary.js';

const [calls = 100_000, streams = 1000] = process.argv.slice(2).map(Number);
const PARTS = 10;
/** From the first half of a run to the second, in megabytes. */
const MOST_GROWTH = 30;

const example = (name: string): string => join(import.meta.dirname, '..', 'examples', name);

async function watch(name: string, count: number, work: () => Promise<unknown>): Promise<void> {
  const peaks: number[] = [];
  for (let part = 0; part < PARTS; part++) {
    let peak = 0;
    for (let done = 0; done < count / PARTS; done++) {
      await work();
      peak = Math.max(peak, process.memoryUsage.rss());
    }
    peaks.push(Math.round(peak / 1e6));
  }
  const growth = median(peaks.slice(PARTS / 2))! - median(peaks.slice(0, PARTS / 2))!;
  console.log(`${count} ${name}: ${growth > MOST_GROWTH ? 'GROWING' : 'flat'}`);
  console.log(`  most resident MB in each tenth: ${peaks.join(' ')}`);
  if (growth > MOST_GROWTH) process.exitCode = 1;
}

const verifier = await LetterVerifier.load();
const letter = await readFile(example('d.wav'));
// One signal for every call, as a server's shutdown signal would be.
const { signal } = new AbortController();
await watch('verify calls', calls, () => verifier.verify(letter, { letter: 'd', signal }));

const rater = await ReadingRater.load();
const text = await readFile(example('passage.txt'), 'utf8');
const opening = await loadSamples({ path: example('passage.opus'), end: 3 });
await watch('follow() streams, abandoned after 3 s', streams, () =>
  rater.follow({ text, sampleRate: 16_000, signal }).push(opening),
);
