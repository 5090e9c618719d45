// Hornbook beside Kaldi on AN4, with the letter paper's recipe.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { Lexicon } from '../../dist/index.js';
import { demandKaldi, Kaldi } from '../peers/kaldi.mts';
import { HORNBOOK, rowsIn, wavCopies } from './inputs.mts';
import { figuresOf, percent, Samples, type Settings, timeProgram } from './measure.mts';
import { LEVELS, type Race, timingsOf } from './races.mts';
import { corpus } from '../corpora.mts';

function wholeProcesses(work: string, env: NodeJS.ProcessEnv): Record<string, number> {
  const shared = ['train.csv', '--lexicon', corpus('an4', 'lexicon.dict'), '--threads', '1'];
  const time = (command: string): number =>
    timeProgram([...HORNBOOK, ...command.split(' '), ...shared], { cwd: work, env }).cpu;
  rmSync(join(work, 'cache'), { recursive: true, force: true });
  return {
    wholeTraining: time('train acoustic --recipe paper --work cache --out paper.model'),
    wholeAlignment: time('align --model paper.model --out phones.csv'),
  };
}

/** Steps that several rows share are run once and added up. */
function kaldiSteps(kaldi: Kaldi, train: boolean): Record<string, number> {
  const time = (step: string): number => kaldi.step(step).cpu;
  const [mfcc, features] = [time('unsaved_features'), time('features')];
  const flatStart = train ? time('train') : null;
  const [graphs, align, reestimate] = [time('graphs'), time('align'), time('reestimate')];
  kaldi.step('loop_graph');
  return {
    mfcc,
    align,
    pass: align + reestimate,
    decode: time('decode'),
    wordErrors: kaldi.wordErrors(),
    wholeAlignment: features + graphs + align,
    ...(flatStart !== null && { flatStart, wholeTraining: features + flatStart }),
  };
}

export async function an4({ runs, slowRuns, work }: Settings): Promise<Race[]> {
  demandKaldi();
  const train = await wavCopies(work, 'train', await rowsIn('an4', 'train.csv'));
  const test = await wavCopies(work, 'test', await rowsIn('an4', 'test.csv'));
  const lexicon = await Lexicon.load(corpus('an4', 'lexicon.dict'));
  const kaldi = new Kaldi(join(work, 'kaldi'), { train, test }, lexicon);
  const samples = new Samples();
  for (let run = 0; run < runs; run++) {
    for (const [side, env] of Object.entries(LEVELS)) {
      samples.add(side, wholeProcesses(work, env));
      samples.add(side, figuresOf('an4-calls.mts', work, env));
    }
    samples.add('peer', kaldiSteps(kaldi, run < slowRuns));
  }

  const race = (name: string, work: string, least: number, peer = 'Kaldi'): Race => ({
    work,
    peer,
    least,
    ...timingsOf(samples, name),
  });
  const errors = {
    name: "Word errors on AN4's test set",
    ours: samples.median('ours wordErrors'),
    theirs: samples.median('peer wordErrors'),
    format: (error: number) => percent(error, 1),
  };
  const wide = "The same, with Kaldi's wider beam";
  return [
    race('mfcc', 'MFCCs from WAV', 4, 'Kaldi, no dither'),
    race('pass', 'One Baum-Welch pass at 16 Gaussians', 10, "Kaldi's Viterbi pass"),
    race('flatStart', 'Flat start, 20 passes', 10),
    race('align', 'Forced alignment', 10),
    { ...race('decode', 'Word-loop decoding', 10), errors },
    { work: wide, peer: 'Kaldi', ...timingsOf(samples, 'wideDecode', 'decode') },
    race('wholeTraining', 'Whole process: `train acoustic --recipe paper`', 8),
    race('wholeAlignment', 'Whole process: `align`', 4),
  ];
}
