import {
  type Column,
  growRegressionTree,
  pathOf,
  type RegressionTree,
  rowOf,
  selectFeatures,
} from '../engine/trees.js';
import { HornbookError } from '../errors.js';
import type { WorkOptions } from '../progress.js';
import { logLikelihood } from '../prosody/measures.js';
import { type Attribute, normOnPath, NormTree, type Smoothing } from '../prosody/norm-tree.js';
import type { Instances } from './prosody-instances.js';

/**
 * The fewest instances in a leaf. Duration has the paper's 20; the others vary more from speaker
 * to speaker, and gain nothing from finer leaves.
 */
const LEAF_SIZES: Record<Attribute, number> = {
  duration: 20,
  pause: 50,
  pitch: 100,
  intensity: 100,
};

const FEWEST_INSTANCES = 20;
const MOST_FEATURES = 16;
const STRENGTHS = [0, 10, 30, 100, 300, 1000, 3000, 10_000, 30_000];
/** Enough held-out instances to fit two numbers. */
const MOST_JUDGES = 30_000;

/** The smoothing under which held-out instances are likeliest, found one number at a time. */
function fitSmoothing(
  attribute: Attribute,
  tree: RegressionTree,
  judges: readonly { path: number[]; value: number }[],
): Smoothing {
  const likelihood = (smoothing: Smoothing): number =>
    judges.reduce((total, { path, value }) => {
      const { norm, deviation } = normOnPath(attribute, tree, path, smoothing);
      return total + logLikelihood((value - norm) / deviation, deviation);
    }, 0);
  let best: Smoothing = { mean: 100, variance: 100 };
  for (const moment of ['variance', 'mean', 'variance'] as const) {
    const candidates = STRENGTHS.map((strength) => ({ ...best, [moment]: strength }));
    const likelihoods = candidates.map(likelihood);
    best = candidates[likelihoods.indexOf(Math.max(...likelihoods))];
  }
  return best;
}

/** Chooses features and smoothing on held-out speakers, then grows the tree on everyone. */
export async function growNormTree(
  attribute: Attribute,
  instances: Instances,
  { signal, threads, onProgress }: WorkOptions,
): Promise<NormTree> {
  const { values } = instances;
  const heldOut = instances.heldOut();
  if (!heldOut || values.length < FEWEST_INSTANCES) {
    const need = `${FEWEST_INSTANCES} instances from two recordings`;
    const message = `too little speech for ${attribute} norms: they need at least ${need}; add narrations`;
    throw new HornbookError('CORPUS', message);
  }
  const limits = { minLeafRows: LEAF_SIZES[attribute], signal };
  const candidates = instances.columns();
  const stage = `choosing ${attribute} features`;
  const { baselineError, steps } = await selectFeatures(
    candidates.map(({ column }) => column),
    values,
    {
      ...limits,
      heldOut,
      threads,
      maxColumns: MOST_FEATURES,
      onProgress: (progress) => onProgress?.({ ...progress, stage }),
    },
  );
  const features = steps.map(({ column, error }) => {
    const { name, labels } = candidates[column];
    return { name, labels, error };
  });
  // Where no feature helps, a constant column leaves the tree at its root.
  const columns: Column[] =
    steps.length > 0
      ? steps.map(({ column }) => candidates[column].column)
      : [{ kind: 'numeric', values: new Uint8Array(values.length) }];

  const isKept = (_: number, row: number): boolean => heldOut[row] === 0;
  const keptColumns = columns.map(({ kind, values: cells }): Column => ({
    kind,
    values: (cells as Uint8Array).filter(isKept),
  }));
  const trial = await growRegressionTree(keptColumns, values.filter(isKept), limits);
  const heldRows = [...heldOut.keys()].filter((row) => heldOut[row] === 1);
  const stride = Math.ceil(heldRows.length / MOST_JUDGES);
  const judges = heldRows
    .filter((_, at) => at % stride === 0)
    .map((row) => ({ path: pathOf(trial, rowOf(columns, row)), value: values[row] }));
  const smoothing = fitSmoothing(attribute, trial, judges);

  const tree = await growRegressionTree(columns, values, limits);
  return new NormTree(attribute, tree, { features, baselineError, smoothing });
}
