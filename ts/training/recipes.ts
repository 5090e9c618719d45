import type { AcousticModel } from '../engine/acoustic.js';
import type { NetworkSettings } from '../engine/training.js';
import type { CorpusSize } from './corpus.js';
import { baumWelch, growMixtures } from './mixtures.js';
import { blend, enrol, graduate, lessons } from './network.js';
import type { TrainingRun } from './run.js';
import { MOST_TIED_PHONES, tieTriphones } from './tying.js';

/** With less audio than this, a network learns less than the Gaussians that teach it. */
const LEAST_NETWORK_HOURS = 0.25;
/** In adaptation, each old Gaussian counts as this many frames. */
const PRIOR_FRAMES = 10;

export interface RecipeOptions extends CorpusSize {
  /** Cache keys of recorded noise. */
  noises: string[];
  epochs?: number;
}

const clamp = (value: number, least: number, most: number): number =>
  Math.min(most, Math.max(least, Math.round(value)));

/** The letter paper's monophones: four passes at each of 1, 2, 4, 8 and 16 Gaussians. */
export async function paperRecipe(run: TrainingRun, flat: AcousticModel): Promise<AcousticModel> {
  const steps = growMixtures('pass', run.shards, [4, 4, 4, 4, 4]);
  return (await run.follow(steps, { model: flat }, null)).model;
}

/** Monophones, then tied triphones, whose alignments teach a network in noise and in other voices. */
export async function bestRecipe(
  run: TrainingRun,
  flat: AcousticModel,
  { hours, recordings, noises, epochs = clamp(250 / hours, 3, 60) }: RecipeOptions,
): Promise<AcousticModel> {
  const { shards } = run;
  const network: NetworkSettings = {
    width: hours < 2 ? 128 : 256,
    dilations: [1, 1, 2, 1, 2, 1],
    priorScale: 0.7,
  };
  const copies = clamp(hours / 10, 2, 32);
  const course = { network, shards, recordings, noises, epochs, copies, peakRate: 0.002 };
  const states = clamp(600 * hours, 0, 640);
  const { model, student } = await run.follow(
    [
      ...growMixtures('monophone pass', shards, [5, 3, 2]),
      ...(flat.phones.length <= MOST_TIED_PHONES ? [tieTriphones(shards, states)] : []),
      ...growMixtures('triphone pass', shards, hours < 2 ? [3, 3] : [2, 2, 2]),
      ...(hours >= LEAST_NETWORK_HOURS ? [enrol(network), ...lessons(course)] : []),
    ],
    { model: flat },
    { network, noises },
  );
  return student ? graduate(model, student, network) : model;
}

/** Moves a model of either kind towards new recordings, without forgetting what it knew. */
export async function adapt(
  run: TrainingRun,
  from: AcousticModel,
  { hours, recordings, noises, epochs }: RecipeOptions,
): Promise<AcousticModel> {
  const { network } = from.settings;
  const { shards } = run;
  if (!network) {
    const pass = baumWelch('adapting', shards, { priorFrames: PRIOR_FRAMES });
    return (await run.follow([pass], { model: from }, null)).model;
  }
  const course = {
    network,
    shards,
    recordings,
    noises,
    copies: clamp(hours, 1, 32),
    peakRate: 2e-4,
  };
  const steps = lessons({ ...course, epochs: epochs ?? clamp(2 / hours, 2, 12) });
  const { student } = await run.follow([enrol(network), ...steps], { model: from }, { noises });
  return blend(from, student!);
}
