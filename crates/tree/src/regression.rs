//! Trees that lower the squared error of a number.

use std::sync::atomic::AtomicBool;

use crate::grow::{Grower, Node};
use crate::histogram::Statistic;
use crate::{Error, Limits, Table, Tree, ensure};

/// Sums a count and the target. The target is centred and rounded to whole numbers whose every
/// sum is exact, so that subtracting histograms loses nothing and equal rows never look unequal.
pub(crate) struct SquaredError(Vec<f64>);

impl SquaredError {
    pub fn new(target: &[f64]) -> Self {
        let mean = target.iter().sum::<f64>() / target.len() as f64;
        let spread: f64 = target.iter().map(|value| (value - mean).abs()).sum();
        let spread = spread.max(f64::MIN_POSITIVE);
        let whole = |value: &f64| ((value - mean) / spread * (1u64 << 52) as f64) as i64 as f64;
        Self(target.iter().map(whole).collect())
    }

    /// These rows in this order.
    pub fn extract(&self, rows: &[u32]) -> Self {
        Self(rows.iter().map(|&row| self.0[row as usize]).collect())
    }
}

impl Statistic for SquaredError {
    type Sum = [f64; 2];

    fn zero(&self) -> [f64; 2] {
        [0.0; 2]
    }

    fn width(&self) -> usize {
        2
    }

    fn adder(&self, row: u32) -> impl Fn(&mut [f64]) {
        let value = self.0[row as usize];
        move |sum| {
            let added = [sum[0] + 1.0, sum[1] + value];
            sum.copy_from_slice(&added);
        }
    }

    fn gain(&self, part: &[f64], whole: &[f64]) -> f64 {
        let excess = part[1] * whole[0] - whole[1] * part[0];
        excess * excess / (part[0] * (whole[0] - part[0]) * whole[0])
    }

    fn orderings(&self, _: &[f64]) -> impl AsRef<[usize]> {
        [1]
    }
}

pub(crate) fn check_target(table: &Table, target: &[f64]) -> Result<(), Error> {
    ensure(target.len() == table.rows, "a tree's target and columns differ in length")?;
    match target.iter().position(|&value| !(value as f32).is_finite()) {
        Some(row) => Err(Error::Input(format!("a tree's target is {} in row {row}", target[row]))),
        None => Ok(()),
    }
}

pub(crate) fn mean_of(target: &[f64], rows: &[u32]) -> f64 {
    rows.iter().map(|&row| target[row as usize]).sum::<f64>() / rows.len() as f64
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Moments {
    pub count: u32,
    pub mean: f64,
    /// The sum of squared distances from the mean.
    pub scatter: f64,
}

impl Moments {
    fn of(target: &[f64], rows: &[u32]) -> Self {
        let mean = mean_of(target, rows);
        let scatter = rows.iter().map(|&row| (target[row as usize] - mean).powi(2)).sum();
        Self { count: rows.len() as u32, mean, scatter }
    }

    fn merge(self, other: Self) -> Self {
        let count = self.count + other.count;
        let (gap, share) = (other.mean - self.mean, f64::from(other.count) / f64::from(count));
        let scatter = self.scatter + other.scatter + gap * gap * share * f64::from(self.count);
        Self { count, mean: self.mean + gap * share, scatter }
    }

    pub fn deviation(&self) -> f64 {
        (self.scatter / f64::from(self.count)).sqrt()
    }
}

pub(crate) fn moments_of(nodes: &[Node], target: &[f64], rows: &[u32]) -> Vec<Moments> {
    let mut moments = vec![Moments::default(); nodes.len()];
    for (at, node) in nodes.iter().enumerate().rev() {
        moments[at] = match node.branch {
            Some((_, child)) => moments[child].merge(moments[child + 1]),
            None => Moments::of(target, &rows[node.rows.clone()]),
        };
    }
    moments
}

/// A regression tree, and the target's moments at each of its nodes.
pub fn grow_regression(
    table: &Table,
    target: &[f64],
    limits: Limits,
    cancelled: &AtomicBool,
) -> Result<(Tree, Vec<Moments>), Error> {
    check_target(table, target)?;
    let statistic = &SquaredError::new(target);
    let grower = Grower { table, statistic, rules: limits.into(), cancelled };
    let mut rows = table.all_rows();
    let nodes = grower.grow(&table.all_columns(), &mut rows)?;
    let moments = moments_of(&nodes, target, &rows);
    let (tree, order) = Tree::new(table, &nodes);
    Ok((tree, order.iter().map(|&node| moments[node]).collect()))
}
