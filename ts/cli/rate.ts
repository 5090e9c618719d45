import type { Command } from 'commander';
import {
  type RateAllOptions,
  type Reading,
  ReadingRater,
  type ReadingRaterFiles,
  writeTable,
} from '../index.js';
import {
  isManifest,
  option,
  parseTablePath,
  refuseOptions,
  refuseOverwrite,
  textOf,
  workOptions,
} from './options.js';
import { deliver, plural, print } from './print.js';
import { command } from './program.js';
import { describeTally, runningRecord } from './running-record.js';

interface Options extends ReadingRaterFiles, RateAllOptions {
  text?: string;
  textFile?: string;
  assisted?: number[];
  out?: string;
  words?: string;
  json?: boolean;
}

const SHOWN = ['id', 'wordsCorrect', 'wcpm', 'accuracy', 'fluency', 'prosodic', 'error'];

export function addRate(parent: Command): void {
  command(parent, 'rate', 'mark each word of a reading, and rate its fluency', [
    'hornbook rate reading.wav --text "The cat sat on the mat."',
    'hornbook rate probe.webm --text-file passage.txt --time-limit 60 --json',
    'hornbook rate class.csv --out ratings.csv --words words.csv',
  ])
    .argument('<input>', 'a recording, or a manifest with the columns audio and text')
    .addOption(option.text())
    .addOption(option.textFile())
    .addOption(option.timeLimit())
    .addOption(option.assisted())
    .addOption(option.out())
    .option('--words <table>', "write a row for each of a manifest's words", parseTablePath)
    .addOption(option.model())
    .addOption(option.lexicon())
    .addOption(option.norms())
    .option('--scores <file>', 'a score model, in place of the bundled one')
    .addOption(option.threads())
    .addOption(option.redis())
    .addOption(option.work())
    .addOption(option.json())
    .action((input: string, options: Options) =>
      (isManifest(input) ? rateAll : rateOne)(input, options),
    );
}

async function rateOne(audio: string, options: Options): Promise<void> {
  refuseOptions(options, ['out', 'words', 'redis', 'work'], 'it is for a manifest of recordings');
  const { timeLimit, assisted } = options;
  const text = await textOf(options);
  const rater = await ReadingRater.load(options);
  print(await rater.rate(audio, { text, timeLimit, assisted }), options, describe);
}

async function rateAll(manifest: string, options: Options): Promise<void> {
  refuseOptions(options, ['text', 'textFile', 'assisted'], 'a manifest has a column for it');
  refuseOverwrite(manifest, options.out, options.words);
  if (options.out) refuseOverwrite(options.out, options.words);
  const rater = await ReadingRater.load(options);
  const work = { ...options, ...workOptions(options) };
  if (!options.words) return deliver(await rater.rateAll(manifest, work), options, SHOWN);
  const { readings, words } = await rater.rateAllWithWords(manifest, work);
  await writeTable(words, options.words);
  await deliver(readings, options, SHOWN);
}

function describe(reading: Reading): string {
  const { text, words } = reading;
  const tally = describeTally(reading, 'words');
  if (reading.readingTime === null) return tally;
  const counts = (count: number, noun: string, rest = ''): string[] =>
    count > 0 ? [`${plural(count, noun)}${rest}`] : [];
  const habits = [
    ...counts(reading.insertions.length, 'insertion'),
    ...counts(reading.midPhrasePauses, 'pause', ' in the middle of a phrase'),
    ...counts(reading.punctuationReadThrough, 'punctuation mark', ' read through'),
    ...(reading.monotone ? ['a monotone voice'] : []),
  ];
  return [
    runningRecord(text, words),
    '',
    tally,
    ...describeScores(reading),
    ...(habits.length > 0 ? [`heard: ${habits.join(', ')}`] : []),
  ].join('\n');
}

function describeScores(reading: Reading): string[] {
  return Object.entries(reading.reasons).flatMap(([name, reasons]) => {
    const score: number | null = Reflect.get(reading, name);
    if (score === null) return [];
    const scale = name.endsWith('Score') ? '' : ' of 10';
    const why = reasons.map(({ text }) => text).join('; ');
    return [`${name} ${score.toFixed(1)}${scale}${why && `: ${why}`}`];
  });
}
