/** Trees in model files. */

import { HornbookError } from '../errors.js';
import type { Tensor } from './model-file.js';
import type { ClassificationTree, RegressionTree, Tree } from './tree-walk.js';

interface Kinds {
  regression: RegressionTree;
  classification: ClassificationTree;
}

const TESTS = {
  child: Uint32Array,
  column: Uint16Array,
  threshold: Float32Array,
  categoriesEnd: Uint32Array,
  categories: Uint8Array,
};

const ARRAYS = {
  regression: { ...TESTS, count: Uint32Array, mean: Float32Array, deviation: Float32Array },
  classification: { ...TESTS, label: Uint8Array },
};

/** The tree's arrays as `name.child`, `name.column` and so on. */
export function treeToTensors(tree: Kinds[keyof Kinds], name: string): Record<string, Tensor> {
  return Object.fromEntries(Object.entries(tree).map(([key, array]) => [`${name}.${key}`, array]));
}

/** Why a walk could loop, leave the arrays or meet nonsense, or null if it cannot. */
function faultOf(tree: Tree & Partial<RegressionTree>, columns: number): string | null {
  const { categories, ...byNode } = tree;
  const nodes = tree.child.length;
  if (nodes === 0 || Object.values(byNode).some((array) => array.length !== nodes)) {
    return 'its arrays differ in length';
  }
  let categoriesStart = 0;
  for (let node = 0; node < nodes; node++) {
    const child = tree.child[node];
    if (child !== 0 && (child <= node || child + 1 >= nodes)) return `node ${node} leads nowhere`;
    if (child !== 0 && tree.column[node] >= columns) return `node ${node} tests an unknown column`;
    const end = tree.categoriesEnd[node];
    if (end < categoriesStart || end > categories.length) return `node ${node} has no valid test`;
    categoriesStart = end;
  }
  for (const values of [tree.threshold, tree.mean, tree.deviation]) {
    if (values && !values.every(Number.isFinite)) return 'a value is not a number';
  }
  if (tree.count?.includes(0) || tree.deviation?.some((deviation) => deviation < 0)) {
    return 'a count or a deviation is impossible';
  }
  return null;
}

/** The tree stored under `name` in the model file at `path`, checked for rows of `columns` values. */
export function treeFromTensors<Kind extends keyof Kinds>(
  kind: Kind,
  tensors: Record<string, Tensor>,
  { name, columns, path }: { name: string; columns: number; path: string },
): Kinds[Kind] {
  const damaged = (fault: string): HornbookError =>
    new HornbookError('MODEL', `${path} has a damaged tree "${name}": ${fault}`);
  const arrays = Object.entries(ARRAYS[kind]).map(([key, type]) => {
    const array = tensors[`${name}.${key}`];
    if (!(array instanceof type)) throw damaged(`it has no ${type.name} "${key}"`);
    return [key, array];
  });
  const tree = Object.fromEntries(arrays) as Kinds[Kind];
  const fault = faultOf(tree, columns);
  if (fault) throw damaged(fault);
  return tree;
}
