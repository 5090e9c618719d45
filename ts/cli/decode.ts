import { type Command, InvalidArgumentError } from 'commander';
import { Decoder } from '../index.js';
import { isManifest, option, workOptions } from './options.js';
import { checkOutputs } from './outputs.js';
import { deliver, print } from './print.js';
import { command } from './program.js';

interface Options {
  grammar: string;
  model?: string;
  lexicon?: string;
  wordPenalty?: number;
  out?: string;
  threads?: number;
  json?: boolean;
}

function parsePenalty(text: string): number {
  if (text.trim() !== '' && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError('Give a number, such as 2.5.');
}

async function decode(input: string, options: Options): Promise<void> {
  checkOutputs([input], options);
  const isBatch = isManifest(input);
  const decoder = await Decoder.load(options);
  const work = workOptions(options);
  if (isBatch || options.out) {
    const table = await decoder.decodeAll(isBatch ? input : [{ audio: input }], work);
    await deliver(table, options, ['id', 'hypothesis', 'score', 'error']);
  } else {
    print(await decoder.decode(input, work), options, ({ hypothesis }) => hypothesis);
  }
}

export function addDecode(program: Command): void {
  command(program, 'decode', 'find which words of a grammar were said', [
    'hornbook decode answer.wav --grammar yes-no.grammar',
    'hornbook decode corpus.csv --grammar digits.grammar --out heard.csv',
  ])
    .argument('<input>', 'a recording, or a manifest of recordings')
    .requiredOption('--grammar <file>', "a grammar in HTK's notation, such as < YES | NO | STOP >")
    .option('--word-penalty <cost>', 'raise it if words are inserted (default: 0)', parsePenalty)
    .addOption(option.out())
    .addOption(option.model())
    .addOption(option.lexicon())
    .addOption(option.threads())
    .addOption(option.json())
    .action(decode);
}
