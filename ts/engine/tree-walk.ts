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

export function leafOf(tree: Tree, row: Row): number {
  let node = 0;
  while (tree.child[node] !== 0) node = next(tree, node, row);
  return node;
}

/** The nodes that a row visits: the root first, its leaf last. */
export function pathOf(tree: Tree, row: Row): number[] {
  const path = [0];
  for (let node = 0; tree.child[node] !== 0; path.push(node)) node = next(tree, node, row);
  return path;
}
