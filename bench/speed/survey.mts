// Every other command and call, once on a small input and once on a large one, on one thread.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SAMPLE_RATE } from '../../dist/engine/audio.js';
import { Lexicon, ReadingRater, readTable, writeTable } from '../../dist/index.js';
import { HORNBOOK } from './inputs.mts';
import {
  digits,
  markdownTable,
  percent,
  type Settings,
  timeCall,
  timeProgram,
} from './measure.mts';
import { SIZES, type SurveyInputs, surveyInputs } from './survey-inputs.mts';

interface Result {
  name: string;
  input: string;
  wall: number;
  /** The seconds in which the main thread was not idle. */
  busy: number;
}

function describe({ sizes, passage }: SurveyInputs) {
  return {
    books: `${sizes.books} sentences`,
    passage: `${Math.round(passage.samples.length / SAMPLE_RATE)} s`,
    sheet: `${sizes.sheet} letters`,
    letters: `${sizes.letters} clips`,
    trials: `${sizes.trials} clips`,
    learners: `${sizes.learners} readings`,
    rows: `${sizes.rows.toLocaleString('en')} rows`,
  };
}

function commands(inputs: SurveyInputs): Result[] {
  const { books, passage, sheet, letters, trials, learners, rows } = describe(inputs);
  const time = (name: string, input: string, line: string, ...more: string[]): Result => {
    const [node, cli] = HORNBOOK;
    const preload = ['--require', join(import.meta.dirname, 'busy.cjs')];
    const argv = [node, ...preload, cli, ...line.split(' '), ...more];
    // `check` ends with 1 when it finds a problem, such as a word that no dictionary has.
    const statuses = line.startsWith('check') ? [0, 1] : [0];
    const { wall } = timeProgram(argv, { cwd: inputs.folder, statuses });
    const busy = Number(readFileSync(join(inputs.folder, 'busy.txt'), 'utf8'));
    return { name: `\`${name}\``, input, wall, busy };
  };
  const batch = (name: string, input: string, line: string): Result =>
    time(name, input, line, '--threads', '1');
  const train = 'train acoustic books.csv --out out.model --work cache';
  const text = 'passage.wav --text-file passage.txt';
  return [
    batch('verify MANIFEST', letters, 'verify letters.csv --out out.csv --report out.html'),
    time('verify --sheet', sheet, 'verify sheet.wav --time-limit 600 --sheet', inputs.sheet),
    time('rate AUDIO', passage, `rate ${text}`),
    time('rate AUDIO --report', passage, `rate ${text} --report out.html`),
    batch(
      'rate MANIFEST',
      books,
      'rate books.csv --out out.csv --words words.csv --report out.html',
    ),
    time('align AUDIO', passage, `align ${text} --out out.csv`),
    batch('align MANIFEST', books, 'align books.csv --out out.parquet --textgrid grids'),
    batch('decode', books, 'decode books.csv --grammar books.grammar --out out.csv'),
    batch('check', books, 'check books.csv'),
    batch('check --no-audio', rows, 'check rows.csv --no-audio'),
    batch('train acoustic --recipe paper', books, `${train} --recipe paper`),
    batch('train acoustic --from bundled --epochs 1', books, `${train} --from bundled --epochs 1`),
    batch('train prosody', books, 'train prosody books.csv --out norms.model'),
    batch('train scores', learners, 'train scores learners.csv --target total --out out.model'),
    batch('experiment letters', trials, 'experiment letters --train trials.csv --out letters'),
    batch(
      'experiment prosody',
      learners,
      'experiment prosody learners.csv --students students.csv --outcome outcome --out prosody',
    ),
    time('inspect', `norms of ${books}`, 'inspect norms.model'),
  ];
}

/** The calls that no command makes, or that none shows alone. */
async function calls(inputs: SurveyInputs): Promise<Result[]> {
  const { passage, rows } = describe(inputs);
  const { samples, text } = inputs.passage;
  const at = (name: string): string => join(inputs.folder, name);
  const [lexicon, rater] = [await Lexicon.load(), await ReadingRater.load()];
  const table = await readTable(at('rows.csv'));
  const follow = async (): Promise<void> => {
    const live = rater.follow({ text, sampleRate: SAMPLE_RATE });
    const piece = SAMPLE_RATE / 10;
    for (let from = 0; from < samples.length; from += piece) {
      await live.push(samples.subarray(from, from + piece));
    }
    await live.end();
  };
  const list: [string, string, () => Promise<unknown>][] = [
    ['`follow()`, in pieces of 0.1 s', passage, follow],
    ['`Lexicon.read()`', passage, () => lexicon.read(text)],
  ];
  for (const format of ['csv', 'jsonl', 'arrow', 'parquet']) {
    const path = at(`copy.${format}`);
    const roundTrip = (): Promise<unknown> => writeTable(table, path).then(() => readTable(path));
    list.push([`\`writeTable()\` and \`readTable()\`, ${format}`, rows, roundTrip]);
  }
  const results: Result[] = [];
  for (const [name, input, call] of list) {
    const before = performance.eventLoopUtilization();
    const { wall } = await timeCall(call);
    const busy = performance.eventLoopUtilization(before).active / 1000;
    results.push({ name, input, wall, busy });
  }
  return results;
}

export async function survey({ work }: Settings): Promise<string> {
  const columns: Result[][] = [];
  for (const [name, sizes] of Object.entries(SIZES)) {
    const inputs = await surveyInputs(join(work, name), sizes);
    columns.push([...commands(inputs), ...(await calls(inputs))]);
  }
  const cells = ({ input, wall, busy }: Result): string[] => [
    input,
    digits(wall, 2),
    percent(Math.min(1, busy / wall)),
  ];
  const [small, large] = columns;
  const rows = small.map((result, at) => [result.name, ...cells(result), ...cells(large[at])]);
  const header = ['Small', 's', 'TypeScript', 'Large', 's', 'TypeScript'];
  return `### Everything else\n\n${markdownTable(['Command or call', ...header], rows)}`;
}
