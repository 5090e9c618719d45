import type { Command } from 'commander';
import { type AlignAllOptions, Aligner, type ManifestInput } from '../index.js';
import {
  isManifest,
  option,
  parseTablePath,
  refuseOptions,
  textOf,
  workOptions,
} from './options.js';
import { checkOutputs } from './outputs.js';
import { deliver, printSaved } from './print.js';
import { command } from './program.js';

interface Options extends AlignAllOptions {
  text?: string;
  textFile?: string;
  out?: string;
  model?: string;
  lexicon?: string;
  json?: boolean;
}

export function addAlign(parent: Command): void {
  command(parent, 'align', 'find when each word and phone of a text was said', [
    'hornbook align reading.wav --text "The cat sat on the mat."',
    'hornbook align corpus.csv --out phones.parquet --textgrid grids',
  ])
    .argument('<input>', 'a recording, or a manifest with audio and text')
    .addOption(option.text())
    .addOption(option.textFile())
    .option('--out <file>', 'write a table of phones, or a .ctm file of words', (path) =>
      /\.ctm$/i.test(path) ? path : parseTablePath(path),
    )
    .option('--textgrid <dir>', 'write a Praat TextGrid for each recording')
    .addOption(option.model())
    .addOption(option.lexicon())
    .addOption(option.threads())
    .addOption(option.redis())
    .addOption(option.work())
    .addOption(option.json())
    .action(align);
}

async function align(input: string, options: Options): Promise<void> {
  checkOutputs([input], options);
  const batch = isManifest(input);
  if (batch) refuseOptions(options, ['text', 'textFile'], 'a manifest has its own text column');
  const manifest: ManifestInput = batch ? input : [{ audio: input, text: await textOf(options) }];
  const work = {
    ...options,
    ...workOptions(options),
    ...(!batch && { onProgress: undefined, stopOnError: true }),
  };
  const aligner = await Aligner.load(options);
  if (options.out) {
    printSaved(await aligner.alignToFile(manifest, options.out, work), options);
  } else {
    const shown = [...(batch ? ['id'] : []), 'word', 'phone', 'start', 'end'];
    await deliver(await aligner.alignAll(manifest, work), options, shown);
  }
}
