import type { Command } from 'commander';
import { addCheck } from './check.js';
import { addDecode } from './decode.js';
import { addAlign } from './align.js';
import { addExperimentLetters } from './experiment-letters.js';
import { addExperimentProsody } from './experiment-prosody.js';
import { addInspect } from './inspect.js';
import { addTrainAcoustic } from './train-acoustic.js';
import { addTrainProsody } from './train-prosody.js';
import { addTrainScores } from './train-scores.js';
import { addRate } from './rate.js';
import { addWorker } from './worker.js';
import { command } from './program.js';

/** The commands after `verify`, in the order that --help lists them. */
export function addCommands(program: Command): void {
  addRate(program);
  addDecode(program);
  addAlign(program);
  addCheck(program);

  const train = command(program, 'train', 'train a model on your own recordings', [
    'hornbook train acoustic corpus.csv --out acoustic.model',
  ]);
  addTrainAcoustic(train);
  addTrainProsody(train);
  addTrainScores(train);

  const experiment = command(program, 'experiment', "repeat one of the two papers' studies", [
    'hornbook experiment letters --train train.csv --test test.csv --out study',
  ]);
  addExperimentLetters(experiment);
  addExperimentProsody(experiment);

  addWorker(program);
  addInspect(program);
}
