import { pathOf, type RegressionTree } from '../engine/trees.js';
import { FEATURES } from './features.js';
import type { Comparison } from './normed.js';
import type { Site } from './sites.js';

export const ATTRIBUTES = ['duration', 'pause', 'pitch', 'intensity'] as const;

export type Attribute = (typeof ATTRIBUTES)[number];

/** The least deviation of each attribute. Alignments move in steps of 0.01 s. */
const FLOORS: Record<Attribute, number> = { duration: 0.01, pause: 0.03, pitch: 0.5, intensity: 1 };

/** A code that no label has, so that a tree sends it to the larger side. */
export const UNKNOWN_LABEL = 255;

/**
 * Deleted interpolation. A split counts fully only when its node has far more instances than
 * these numbers, which are fitted on held-out speakers. Zeros give the bare leaves.
 */
export interface Smoothing {
  mean: number;
  variance: number;
}

export interface ChosenFeature {
  name: string;
  /** The label of each code; absent for a count. */
  labels?: string[];
  /** The held-out root mean squared error once this feature had entered. */
  error: number;
}

export interface TreeSettings {
  /** In order of entry, which is also the order of the tree's columns. */
  features: ChosenFeature[];
  /** The held-out error with no feature. */
  baselineError: number;
  smoothing: Smoothing;
}

/** A weighted mean of `valueAt` over a path. The weights are positive, since counts only fall. */
function interpolate(
  { count }: RegressionTree,
  path: readonly number[],
  strength: number,
  valueAt: (node: number) => number,
): number {
  let value = valueAt(path[0]);
  for (let step = 1; step < path.length; step++) {
    const parent = path[step - 1];
    const trust = count[parent] / (count[parent] + strength);
    value += trust * (valueAt(path[step]) - valueAt(parent));
  }
  return value;
}

/** The norm at the end of a path from the root. */
export function normOnPath(
  attribute: Attribute,
  tree: RegressionTree,
  path: readonly number[],
  smoothing: Smoothing,
): { norm: number; deviation: number } {
  const norm = interpolate(tree, path, smoothing.mean, (node) => tree.mean[node]);
  const variance = interpolate(tree, path, smoothing.variance, (node) => tree.deviation[node] ** 2);
  return { norm, deviation: Math.sqrt(Math.max(FLOORS[attribute] ** 2, variance)) };
}

/** The norms of one attribute. */
export class NormTree {
  readonly #columns: ((site: Site) => number)[];

  constructor(
    readonly attribute: Attribute,
    readonly tree: RegressionTree,
    readonly settings: TreeSettings,
  ) {
    const { mean, variance } = settings.smoothing;
    if (![mean, variance].every((strength) => Number.isFinite(strength) && strength >= 0)) {
      throw new Error('its smoothing is out of range');
    }
    this.#columns = settings.features.map(({ name, labels }) => {
      const feature = FEATURES.get(name);
      if (!feature) throw new Error(`it asks about the unknown feature "${name}"`);
      if (feature.kind === 'numeric') return feature.of;
      const codes = new Map(labels?.map((label, code) => [label, code]));
      return (site) => codes.get(feature.of(site)) ?? UNKNOWN_LABEL;
    });
  }

  compare(site: Site, value: number): Comparison {
    const row = this.#columns.map((column) => column(site));
    const path = pathOf(this.tree, row);
    const { norm, deviation } = normOnPath(
      this.attribute,
      this.tree,
      path,
      this.settings.smoothing,
    );
    return { norm, deviation, zScore: (value - norm) / deviation };
  }
}
