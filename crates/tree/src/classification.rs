//! Trees that lower the entropy of a label.

use std::cmp::Reverse;
use std::sync::atomic::AtomicBool;

use crate::grow::Grower;
use crate::histogram::Statistic;
use crate::table::Codes;
use crate::{Error, Limits, Table, Tree, ensure};

/// With many classes no one order of the categories holds the best set, so try a few.
const ORDERINGS: usize = 2;

/// Sums a count, then a count for each label that occurs.
struct Entropy<'a> {
    labels: &'a [u8],
    place_of_label: [usize; 256],
    width: usize,
    n_log_n: Vec<f64>,
}

impl<'a> Entropy<'a> {
    fn new(labels: &'a [u8]) -> Self {
        let mut place_of_label = [0; 256];
        let mut width = 1;
        for label in labels.iter().copied().collect::<Codes>().iter() {
            place_of_label[usize::from(label)] = width;
            width += 1;
        }
        let n_log_n = (0..=labels.len()).map(|n| n as f64 * (n.max(1) as f64).ln()).collect();
        Self { labels, place_of_label, width, n_log_n }
    }

    /// The nats that it takes to say which of `whole` things are in `part`.
    fn mixing(&self, part: f64, whole: f64) -> f64 {
        let n_log_n = |n: f64| self.n_log_n[n as u32 as usize];
        n_log_n(whole) - n_log_n(part) - n_log_n(whole - part)
    }
}

impl Statistic for Entropy<'_> {
    type Sum = Vec<f64>;

    fn zero(&self) -> Vec<f64> {
        vec![0.0; self.width]
    }

    fn width(&self) -> usize {
        self.width
    }

    fn adder(&self, row: u32) -> impl Fn(&mut [f64]) {
        let place = self.place_of_label[usize::from(self.labels[row as usize])];
        move |sum| {
            sum[0] += 1.0;
            sum[place] += 1.0;
        }
    }

    fn gain(&self, part: &[f64], whole: &[f64]) -> f64 {
        let classes = part.iter().zip(whole).skip(1).filter(|(part, _)| **part > 0.0);
        let within: f64 = classes.map(|(&part, &whole)| self.mixing(part, whole)).sum();
        self.mixing(part[0], whole[0]) - within
    }

    fn orderings(&self, whole: &[f64]) -> impl AsRef<[usize]> {
        let mut commonest: Vec<usize> = (1..self.width).filter(|&at| whole[at] > 0.0).collect();
        commonest.sort_by_key(|&at| Reverse(whole[at] as u32));
        commonest.truncate(ORDERINGS.min(commonest.len() - 1));
        commonest
    }
}

/// The commonest label. A tie goes to `favourite`, then to the lowest.
fn commonest(labels: &[u8], rows: &[u32], favourite: u8) -> u8 {
    let mut counts = [0u32; 256];
    rows.iter().for_each(|&row| counts[usize::from(labels[row as usize])] += 1);
    (0..=u8::MAX).fold(favourite, |best, label| {
        if counts[usize::from(label)] > counts[usize::from(best)] { label } else { best }
    })
}

/// A classification tree, and the commonest label at each of its nodes.
pub fn grow_classification(
    table: &Table,
    labels: &[u8],
    limits: Limits,
    cancelled: &AtomicBool,
) -> Result<(Tree, Vec<u8>), Error> {
    ensure(labels.len() == table.rows, "a tree's labels and columns differ in length")?;
    let grower =
        Grower { table, statistic: &Entropy::new(labels), rules: limits.into(), cancelled };
    let mut rows = table.all_rows();
    let mut nodes = grower.grow(&table.all_columns(), &mut rows)?;

    let mut answers = vec![0; nodes.len()];
    for (at, node) in nodes.iter().enumerate() {
        answers[at] = commonest(labels, &rows[node.rows.clone()], answers[at]);
        if let Some((_, child)) = node.branch {
            // The children's favourite.
            (answers[child], answers[child + 1]) = (answers[at], answers[at]);
        }
    }
    for at in (0..nodes.len()).rev() {
        let agrees = |child: usize| nodes[child].branch.is_none() && answers[child] == answers[at];
        if nodes[at].branch.is_some_and(|(_, child)| agrees(child) && agrees(child + 1)) {
            nodes[at].branch = None;
        }
    }
    let (tree, order) = Tree::new(table, &nodes);
    Ok((tree, order.iter().map(|&node| answers[node]).collect()))
}
