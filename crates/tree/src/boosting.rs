//! Gradient boosting on squared error.

use std::sync::atomic::AtomicBool;

use crate::grow::{Grower, Node, leaf_of};
use crate::regression::{Moments, SquaredError, check_target, mean_of, moments_of};
use crate::split::Rules;
use crate::{Error, Limits, Table, Tree, ensure};

pub struct Boosting {
    pub rounds: u32,
    pub shrinkage: f64,
    pub row_share: f64,
    pub column_share: f64,
    pub seed: u64,
    /// For each column: 1 if a larger number may never lower the prediction, -1 if never raise it.
    pub monotone: Vec<i8>,
}

/// A prediction is the sum of the leaves' values. The first tree is one leaf: the target's mean.
#[derive(Debug, Default, PartialEq)]
pub struct Forest {
    pub trees: Tree,
    pub roots: Vec<u32>,
    pub values: Vec<f32>,
}

impl Forest {
    fn push(&mut self, table: &Table, nodes: &[Node], values: &[f64]) {
        self.roots.push(self.values.len() as u32);
        self.values.extend(self.trees.append(table, nodes).iter().map(|&node| values[node] as f32));
    }
}

/// Each node's mean, held on its own side of every monotone split above it.
fn bounded_means(nodes: &[Node], moments: &[Moments], monotone: &[i8]) -> Vec<f64> {
    let mut bounds = vec![(f64::MIN, f64::MAX); nodes.len()];
    for (at, node) in nodes.iter().enumerate() {
        let Some((split, child)) = node.branch else { continue };
        let (low, high) = bounds[at];
        let middle = moments[child].mean.midpoint(moments[child + 1].mean).clamp(low, high);
        (bounds[child], bounds[child + 1]) = match monotone[split.column] {
            1 => ((low, middle), (middle, high)),
            -1 => ((middle, high), (low, middle)),
            _ => ((low, high), (low, high)),
        };
    }
    moments.iter().zip(bounds).map(|(node, (low, high))| node.mean.clamp(low, high)).collect()
}

fn sample<T: Ord>(mut all: Vec<T>, share: f64, random: &mut fastrand::Rng) -> Vec<T> {
    random.shuffle(&mut all);
    all.truncate((all.len() as f64 * share).ceil() as usize);
    all.sort_unstable();
    all
}

pub fn grow_boosted(
    table: &Table,
    target: &[f64],
    limits: Limits,
    boosting: &Boosting,
    cancelled: &AtomicBool,
) -> Result<Forest, Error> {
    let &Boosting { shrinkage, row_share, column_share, ref monotone, .. } = boosting;
    check_target(table, target)?;
    ensure(
        [shrinkage, row_share, column_share].iter().all(|&share| share > 0.0 && share <= 1.0),
        "the shrinkage and the shares of rows and columns must be above 0 and at most 1",
    )?;
    let fits = |(&sign, column): (&i8, &crate::Column)| {
        sign == 0 || (matches!(sign, -1 | 1) && column.cuts.is_some())
    };
    ensure(
        monotone.len() == table.columns.len() && monotone.iter().zip(&table.columns).all(fits),
        "monotone needs -1, 0 or 1 for each numeric column, and 0 for each categorical one",
    )?;

    let mean = mean_of(target, &table.all_rows());
    let mut residuals: Vec<f64> = target.iter().map(|value| value - mean).collect();
    let mut forest = Forest::default();
    forest.push(table, &[Node { rows: 0..table.rows, branch: None }], &[mean]);
    let mut random = fastrand::Rng::with_seed(boosting.seed);
    let rules = Rules { monotone, ..limits.into() };
    for _ in 0..boosting.rounds {
        let mut rows = sample(table.all_rows(), row_share, &mut random);
        let columns = sample(table.all_columns(), column_share, &mut random);
        let grower = Grower { table, statistic: &SquaredError::new(&residuals), rules, cancelled };
        let nodes = grower.grow(&columns, &mut rows)?;
        let mut values = bounded_means(&nodes, &moments_of(&nodes, &residuals, &rows), monotone);
        values.iter_mut().for_each(|value| *value *= shrinkage);
        for (residual, row) in residuals.iter_mut().zip(0..) {
            *residual -= values[leaf_of(&nodes, table.row(row))];
        }
        forest.push(table, &nodes, &values);
    }
    Ok(forest)
}
