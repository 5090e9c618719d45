//! Clusters rows of Gaussian statistics, as tying the states of phones in context needs.

use std::collections::BinaryHeap;
use std::sync::atomic::AtomicBool;

use crate::grow::{Grower, Node};
use crate::histogram::{Statistic, add};
use crate::split::Rules;
use crate::table::Codes;
use crate::{Error, Limits, Table, ensure};

/// This share of the overall variance is added to every variance, so that a few frames that
/// happen to be alike do not look like a great gain.
const VARIANCE_FLOOR: f64 = 0.01;

pub struct Tying<'a> {
    /// For each row: its count, `dimension` sums and `dimension` sums of squares.
    pub statistics: &'a [f64],
    pub dimension: usize,
    /// Rows with different values never share a leaf.
    pub roots: &'a [u32],
    pub leaves: usize,
    pub min_count: f64,
    /// Sets of categories that may be asked of any column, beside single categories.
    pub questions: &'a [Vec<u8>],
}

struct Gaussian<'a> {
    statistics: &'a [f64],
    dimension: usize,
    floors: Vec<f64>,
}

impl<'a> Gaussian<'a> {
    fn new(statistics: &'a [f64], dimension: usize) -> Self {
        let mut all = vec![0.0; 1 + 2 * dimension];
        statistics.chunks_exact(all.len()).for_each(|row| add(&mut all, row));
        let floor = |at: usize| VARIANCE_FLOOR * variance(all[0], all[at], all[at + dimension]);
        let floors = (1..=dimension).map(|at| floor(at).max(1e-12)).collect();
        Self { statistics, dimension, floors }
    }
}

fn variance(count: f64, sum: f64, squares: f64) -> f64 {
    let scale = count.recip();
    (squares * scale - (sum * scale).powi(2)).max(0.0)
}

impl Statistic for Gaussian<'_> {
    type Sum = Vec<f64>;

    fn zero(&self) -> Vec<f64> {
        vec![0.0; self.width()]
    }

    fn width(&self) -> usize {
        1 + 2 * self.dimension
    }

    fn adder(&self, row: u32) -> impl Fn(&mut [f64]) {
        let row = &self.statistics[row as usize * self.width()..][..self.width()];
        move |sum| add(sum, row)
    }

    fn gain(&self, part: &[f64], whole: &[f64]) -> f64 {
        // One logarithm serves a product of this many ratios of variances.
        const RUN: usize = 16;
        let rest_count = whole[0] - part[0];
        let mut gain = 0.0;
        for (floors, first) in self.floors.chunks(RUN).zip((1..).step_by(RUN)) {
            let (mut part_ratio, mut rest_ratio) = (1.0, 1.0);
            for (floor, sum) in floors.iter().zip(first..) {
                let squares = sum + self.dimension;
                let before = floor + variance(whole[0], whole[sum], whole[squares]);
                let rest =
                    variance(rest_count, whole[sum] - part[sum], whole[squares] - part[squares]);
                part_ratio *= before / (floor + variance(part[0], part[sum], part[squares]));
                rest_ratio *= before / (floor + rest);
            }
            gain += part[0] * part_ratio.ln() + rest_count * rest_ratio.ln();
        }
        gain / 2.0
    }

    fn orderings(&self, _: &[f64]) -> impl AsRef<[usize]> {
        []
    }
}

/// Keeps the splits that growing the trees together, best split first, would make.
fn best_leaves(trees: &[Vec<Node>], leaves: usize) -> Vec<(usize, usize)> {
    // Gains are positive, so their bits sort as they do; a node that cannot split sorts last.
    let entry = |tree: usize, node: usize| {
        (trees[tree][node].branch.map_or(0, |(split, _)| split.gain.to_bits()), tree, node)
    };
    let mut frontier: BinaryHeap<_> = (0..trees.len()).map(|tree| entry(tree, 0)).collect();
    while frontier.len() < leaves
        && let Some(&(_, tree, node)) = frontier.peek()
        && let Some((_, child)) = trees[tree][node].branch
    {
        frontier.pop();
        frontier.extend([entry(tree, child), entry(tree, child + 1)]);
    }
    let mut leaves: Vec<_> = frontier.into_iter().map(|(_, tree, node)| (tree, node)).collect();
    leaves.sort_unstable();
    leaves
}

/// Each row's leaf, and the number of leaves. They are numbered from 0, root by root.
pub fn tie_states(
    table: &Table,
    tying: &Tying,
    cancelled: &AtomicBool,
) -> Result<(Vec<u32>, usize), Error> {
    let &Tying { statistics, dimension, roots, .. } = tying;
    let width = 1 + 2 * dimension;
    ensure(
        dimension > 0 && statistics.len() == table.rows * width && roots.len() == table.rows,
        "tying needs a root, a count, sums and sums of squares for each row",
    )?;
    ensure(
        statistics.iter().all(|value| value.is_finite())
            && statistics.iter().step_by(width).all(|&count| count >= 0.0),
        "tying needs finite statistics and no negative count",
    )?;
    let questions: Vec<Codes> =
        tying.questions.iter().map(|categories| categories.iter().copied().collect()).collect();
    let limits = Limits {
        min_split: 0.0,
        min_leaf: tying.min_count,
        max_depth: u32::MAX,
        min_category: 0.0,
    };
    let rules = Rules { questions: Some(&questions), ..limits.into() };
    let grower =
        Grower { table, statistic: &Gaussian::new(statistics, dimension), rules, cancelled };

    let mut rows = table.all_rows();
    rows.sort_by_key(|&row| roots[row as usize]);
    let mut groups: Vec<_> =
        rows.chunk_by_mut(|&one, &other| roots[one as usize] == roots[other as usize]).collect();
    let columns = table.all_columns();
    let trees = groups.iter_mut().map(|rows| grower.grow(&columns, rows));
    let trees = trees.collect::<Result<Vec<_>, _>>()?;

    let leaves = best_leaves(&trees, tying.leaves);
    let mut leaf_of_row = vec![0; table.rows];
    for (&(tree, node), leaf) in leaves.iter().zip(0..) {
        for &row in &groups[tree][trees[tree][node].rows.clone()] {
            leaf_of_row[row as usize] = leaf;
        }
    }
    Ok((leaf_of_row, leaves.len()))
}
