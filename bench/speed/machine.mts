// What has no peer: two threads, the scoring kernel, cold starts, and a busy server.
import { readFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { LetterVerifier, ReadingRater, trainAcoustic } from '../../dist/index.js';
import { median } from '../../dist/stats/summary.js';
import { example, HORNBOOK, ROOT, rowsIn, spread } from './inputs.mts';
import {
  demand,
  digits,
  markdownTable,
  milliseconds,
  percent,
  Samples,
  type Settings,
  target,
  timeCall,
  timeProgram,
  times,
} from './measure.mts';
import { corpus } from '../corpora.mts';

export async function threads({ runs, work }: Settings): Promise<string> {
  if (availableParallelism() < 2) throw new Error('this machine has only one core');
  const [verifier, rater] = [await LetterVerifier.load(), await ReadingRater.load()];
  const letters = spread(await rowsIn('letters', 'names-dev.csv'), 400);
  const readings = spread(await rowsIn('speechocean762', 'dev.csv'), 120);
  const recipe = { recipe: 'paper', lexicon: corpus('an4', 'lexicon.dict') } as const;
  const jobs: Record<string, (threads: number) => Promise<unknown>> = {
    'Flat start on AN4, 20 passes': (threads) =>
      trainAcoustic(corpus('an4', 'train.csv'), { ...recipe, work: join(work, 'opus'), threads }),
    [`\`verifyAll\`, ${letters.length} clips`]: (threads) =>
      verifier.verifyAll(letters, { threads }),
    [`\`rateAll\`, ${readings.length} sentences`]: (threads) =>
      rater.rateAll(readings, { threads }),
  };
  const samples = new Samples();
  for (const [name, job] of Object.entries(jobs)) {
    // This fills the feature cache, and lets V8 compile.
    await job(2);
    for (let run = 0; run < runs; run++) {
      const [one, two] = [await timeCall(() => job(1)), await timeCall(() => job(2))];
      samples.add(name, { one: one.wall, two: two.wall });
    }
  }
  const rows = Object.keys(jobs).map((name) => {
    const [one, two] = [samples.median(`${name} one`), samples.median(`${name} two`)];
    return [name, digits(one), digits(two), times(one / two), target('1.8x', one / two >= 1.8)];
  });
  const header = ['Work', 'One thread, s', 'Two threads, s', 'Ratio', 'Target'];
  return `### Two threads\n\n${markdownTable(header, rows)}`;
}

export function kernel(): string {
  demand('cargo', 'install Rust from https://rustup.rs');
  const command = 'cargo run --quiet --release -p hornbook-hmm --example kernel';
  const { stdout } = timeProgram(command.split(' '), { cwd: ROOT });
  const levels: { level: string; peak: number; kernel: number }[] = JSON.parse(stdout);
  const rows = levels.map(({ level, peak, kernel }) => [
    level,
    digits(kernel),
    digits(peak),
    percent(kernel / peak),
  ]);
  const header = ['Vectors', 'Kernel, GFLOP/s', "The core's peak, GFLOP/s", 'Share'];
  return `### The Gaussian scoring kernel\n\n${markdownTable(header, rows)}`;
}

export function start({ runs }: Settings): string {
  const text = 'The cat sat on the mat.';
  const commands = {
    bare: [process.execPath, '-e', '0'],
    verify: [...HORNBOOK, 'verify', example('d.wav'), '--letter', 'd'],
    rate: [...HORNBOOK, 'rate', example('reading.wav'), '--text', text],
  };
  const samples = new Samples();
  for (let run = 0; run < 7 * runs; run++) {
    for (const [name, argv] of Object.entries(commands)) {
      samples.add(name, { wall: timeProgram(argv).wall });
    }
  }
  const bare = samples.median('bare wall');
  const row = (name: string, what: string, most: number): string[] => {
    const wall = samples.median(`${name} wall`);
    const limit = target(`at most ${most}x`, wall / bare <= most);
    return [`\`hornbook ${name}\`, ${what}`, milliseconds(wall), times(wall / bare), limit];
  };
  const rows = [
    ['`node -e 0`', milliseconds(bare), '', ''],
    row('verify', 'one clip', 4),
    row('rate', 'one sentence', 8),
  ];
  return `### Cold starts\n\n${markdownTable(['Command', 'Time', 'Ratio', 'Target'], rows)}`;
}

const IN_FLIGHT = 200;

/** Until `done` settles, repeats `work`, and gives the seconds of each turn by this clock. */
async function turnsUntil(
  done: Promise<unknown>,
  work: () => Promise<unknown>,
  clock: () => number,
): Promise<number[]> {
  const turns: number[] = [];
  let busy = true;
  const ended = done.finally(() => (busy = false));
  while (busy) {
    const started = clock();
    await work();
    turns.push((clock() - started) / 1000);
  }
  await ended;
  return turns;
}

const wallClock = (): number => performance.now();
/** It stands still while the event loop is idle, or waits for a core to wake up on. */
const loopClock = (): number => performance.eventLoopUtilization().active;

export async function load({ runs }: Settings): Promise<string> {
  const verifier = await LetterVerifier.load();
  const trials = spread(await rowsIn('letters', 'names-dev.csv'), IN_FLIGHT);
  const calls = trials.map(
    ({ audio, letter }) =>
      () =>
        verifier.verify(`${audio}`, { letter: `${letter}` }),
  );
  const alone: number[] = [];
  for (const call of calls) alone.push((await timeCall(call)).wall);

  const samples = new Samples();
  const burst = (): Promise<unknown> => Promise.all(calls.map((call) => call()));
  for (let run = 0; run < 3 * runs; run++) {
    const holds = await turnsUntil(burst(), () => sleep(1), loopClock);
    const reads = await turnsUntil(burst(), () => readFile(example('d.wav')), wallClock);
    samples.add('busy', {
      hold: Math.max(...holds),
      read: median(reads)!,
      slowRead: Math.max(...reads),
    });
  }
  const [one, hold] = [median(alone)!, samples.median('busy hold')];
  const rows = [
    ['One `verify` alone', milliseconds(one)],
    ['The longest that the event loop is held', target(milliseconds(hold), hold <= one)],
    ['A file read, median', milliseconds(samples.median('busy read'))],
    ['The slowest file read', milliseconds(samples.median('busy slowRead'))],
  ];
  return `### ${IN_FLIGHT} calls of \`verify\` in flight\n\n${markdownTable(['What', 'Time'], rows)}`;
}
