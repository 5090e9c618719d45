import { AcousticModel } from '../engine/acoustic.js';
import { type NetworkSettings, randomParameters } from '../engine/training.js';
import { seededRandom } from '../stats/random.js';
import type { Student } from './checkpoint.js';
import { addInto } from './mixtures.js';
import { chunks, shardSize, type Step } from './run.js';
import { teachTask } from './tasks.js';

const ROWS_A_JOB = 256;
/** Teaching a shard costs about this many Baum-Welch passes over it. */
const LESSON_COST = 30;
const WARM_UP = 0.03;
const NETWORK_SEARCH = { acousticScale: 0.4, beam: 30 };
/** After adaptation, the old network's share in each parameter. */
const KEPT_SHARE = 0.65;

export interface Course {
  network: NetworkSettings;
  shards: readonly string[];
  recordings: number;
  /** Cache keys of recorded noise. */
  noises: string[];
  /** The share of examples that get noise. */
  noisyShare: number;
  epochs: number;
  /** Jobs that train copies side by side, which are then averaged. */
  copies: number;
  peakRate: number;
}

/**
 * Rounds of training. In each, some copies of the network learn from different shards and are
 * averaged, so the result does not depend on how many run at once.
 */
export function lessons(course: Course): Step[] {
  const { network, noises, noisyShare, epochs, copies, peakRate } = course;
  const shardsAJob = Math.round(ROWS_A_JOB / shardSize(course.recordings));
  const random = seededRandom(1);
  const jobs = Array.from({ length: epochs }, (_, epoch) => {
    const drawn = course.shards.map((shard) => ({ shard, place: random() }));
    const shuffled = drawn.toSorted((a, b) => a.place - b.place).map(({ shard }) => shard);
    return chunks(shuffled, shardsAJob).map((shards) => ({ epoch, shards }));
  }).flat();
  const rounds = chunks(jobs, copies);
  const rateAt = (round: number): number => {
    // A lone round cannot rise and fall: it would go from a rate of 0 to nearly 0.
    if (rounds.length === 1) return peakRate / 2;
    const done = round / rounds.length;
    return peakRate * Math.min(done / WARM_UP, 1, 1.25 * (1 - done) + 0.005);
  };
  return rounds.map((round, at) => ({
    stage: `epoch ${round[0].epoch + 1} of ${epochs}`,
    cost: LESSON_COST * round.flatMap(({ shards }) => shards).length,
    async run({ model, student }, run) {
      const rates = { firstRate: rateAt(at), lastRate: rateAt(at + 1) };
      const parts = round.map(({ shards }, copy) => ({
        shards,
        plan: { network, noises, noisyShare, ...rates, seed: at * copies + copy },
      }));
      const sum = {
        parameters: new Float32Array(student!.parameters.length),
        counts: student!.counts.slice(),
      };
      const totals = { frames: 0, logLikelihood: 0 };
      for await (const taught of run.map(teachTask, parts)) {
        addInto(sum.parameters, taught.parameters, 1 / parts.length);
        addInto(sum.counts, taught.counts);
        totals.frames += taught.frames;
        totals.logLikelihood += taught.logLikelihood;
      }
      return { model, student: sum, ...totals };
    },
  }));
}

/** Makes a student for the model's states: from the model's own network, if it has one. */
export function enrol(network: NetworkSettings): Step {
  return {
    stage: 'starting the network',
    cost: 0,
    async run({ model }) {
      const states = model.tensors.stay.length;
      const parameters = model.tensors.parameters ?? randomParameters(network, states);
      const counts = new Float64Array(states).fill(1);
      return { model, student: { parameters, counts } };
    },
  };
}

/** The student takes the place of the teacher's Gaussians, on the same states. */
export function graduate(
  teacher: AcousticModel,
  student: Student,
  network: NetworkSettings,
): AcousticModel {
  const frames = student.counts.reduce((sum, count) => sum + count);
  const priors = Float32Array.from(student.counts, (count) => count / frames);
  const { tying, stay } = teacher.tensors;
  return new AcousticModel(
    { ...teacher.settings, ...NETWORK_SEARCH, network },
    { tying, stay, parameters: student.parameters, priors },
  );
}

/** A network between the old one and the student: it keeps most of what each knows. */
export function blend(old: AcousticModel, student: Student): AcousticModel {
  const parameters = old.tensors.parameters!.map(
    (value, at) => KEPT_SHARE * value + (1 - KEPT_SHARE) * student.parameters[at],
  );
  return new AcousticModel(old.settings, { ...old.tensors, parameters });
}
