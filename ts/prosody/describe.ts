import { testOf } from '../engine/trees.js';
import { type Attribute, normOnPath, type NormTree, type Smoothing } from './norm-tree.js';

const DEPTH_SHOWN = 3;

const UNITS: Record<Attribute, string> = {
  duration: 's',
  pause: 's',
  pitch: 'semitones',
  intensity: 'dB',
};

export interface NodeSummary {
  count: number;
  norm: number;
  deviation: number;
  /** Absent at a leaf, and below the levels that are shown. */
  split?: { question: string; yes: NodeSummary; no: NodeSummary };
}

export interface TreeSummary {
  attribute: Attribute;
  unit: string;
  leaves: number;
  /** Root mean squared errors on held-out speakers: with no feature, then as each one entered. */
  baselineError: number;
  features: { name: string; error: number }[];
  smoothing: Smoothing;
  top: NodeSummary;
}

function describeNode(norms: NormTree, path: number[]): NodeSummary {
  const { attribute, tree, settings } = norms;
  const node = path.at(-1)!;
  const summary = {
    count: tree.count[node],
    ...normOnPath(attribute, tree, path, settings.smoothing),
  };
  const test = path.length <= DEPTH_SHOWN ? testOf(tree, node) : null;
  if (!test) return summary;
  const { name, labels = [] } = settings.features[test.column];
  const answers = 'oneOf' in test ? Array.from(test.oneOf, (code) => labels[code]) : [];
  const question =
    'atMost' in test
      ? `${name} is at most ${Math.floor(test.atMost)}`
      : `${name} is ${answers.length > 1 ? 'one of ' : ''}${answers.toSorted().join(' ')}`;
  const [yes, no] = [0, 1].map((side) => describeNode(norms, [...path, tree.child[node] + side]));
  return { ...summary, split: { question, yes, no } };
}

/** The chosen features of a tree, and its first levels. */
export function describeTree(norms: NormTree): TreeSummary {
  const { attribute, tree, settings } = norms;
  return {
    attribute,
    unit: UNITS[attribute],
    leaves: tree.child.filter((child) => child === 0).length,
    baselineError: settings.baselineError,
    features: settings.features.map(({ name, error }) => ({ name, error })),
    smoothing: settings.smoothing,
    top: describeNode(norms, [0]),
  };
}
