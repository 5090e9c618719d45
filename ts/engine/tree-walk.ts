/** The shapes of grown trees, and how to walk them. */

/**
 * One entry a node in each array; node 0 is the root. A row that passes a node's test goes to
 * `child[node]`, and any other row to `child[node] + 1`. `testOf` spells a test out.
 */
export interface Tree {
  /** The first of the node's two children, or 0 at a leaf. */
  child: Uint32Array;
  column: Uint16Array;
  threshold: Float32Array;
  /** Where the node's stretch of `categories` ends. The stretch is empty if the test is numeric. */
  categoriesEnd: Uint32Array;
  categories: Uint8Array;
}

/** The training rows' count, mean and deviation (dividing by the count) at every node. */
export interface RegressionTree extends Tree {
  count: Uint32Array;
  mean: Float32Array;
  deviation: Float32Array;
}

/** The commonest class at every node. */
export interface ClassificationTree extends Tree {
  label: Uint8Array;
}

/** Many trees in one set of arrays. A prediction is the sum of their leaves' values. */
export interface BoostedTrees extends Tree {
  roots: Uint32Array;
  value: Float32Array;
}

/** One value for each column that the tree was grown on, in the same order. */
export type Row = ArrayLike<number>;

export type Test = { column: number; atMost: number } | { column: number; oneOf: Uint8Array };

function categoriesStart(tree: Tree, node: number): number {
  return node === 0 ? 0 : tree.categoriesEnd[node - 1];
}

/** What a row must satisfy to go to the node's first child, or null at a leaf. */
export function testOf(tree: Tree, node: number): Test | null {
  if (tree.child[node] === 0) return null;
  const column = tree.column[node];
  const oneOf = tree.categories.subarray(categoriesStart(tree, node), tree.categoriesEnd[node]);
  return oneOf.length > 0 ? { column, oneOf } : { column, atMost: tree.threshold[node] };
}

function passes(tree: Tree, node: number, row: Row): boolean {
  const value = row[tree.column[node]];
  const start = categoriesStart(tree, node);
  const end = tree.categoriesEnd[node];
  if (start === end) return Math.fround(value) <= tree.threshold[node];
  for (let at = start; at < end; at++) if (tree.categories[at] === value) return true;
  return false;
}

function next(tree: Tree, node: number, row: Row): number {
  return tree.child[node] + (passes(tree, node, row) ? 0 : 1);
}

export function leafOf(tree: Tree, row: Row, root = 0): number {
  let node = root;
  while (tree.child[node] !== 0) node = next(tree, node, row);
  return node;
}

/** The nodes that a row visits: the root first, its leaf last. */
export function pathOf(tree: Tree, row: Row, root = 0): number[] {
  const path = [root];
  for (let node = root; tree.child[node] !== 0; path.push(node)) node = next(tree, node, row);
  return path;
}

export function predictBoosted(trees: BoostedTrees, row: Row): number {
  return trees.roots.reduce((sum, root) => sum + trees.value[leafOf(trees, row, root)], 0);
}

/** A prediction as a baseline plus how far the tests on each column moved it. */
export function explainBoosted(
  trees: BoostedTrees,
  row: Row,
): { baseline: number; byColumn: Float64Array } {
  const byColumn = new Float64Array(row.length);
  let baseline = 0;
  for (const root of trees.roots) {
    baseline += trees.value[root];
    const path = pathOf(trees, row, root);
    for (let step = 1; step < path.length; step++) {
      const parent = path[step - 1];
      byColumn[trees.column[parent]] += trees.value[path[step]] - trees.value[parent];
    }
  }
  return { baseline, byColumn };
}
