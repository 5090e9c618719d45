//! The one grower.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::Error;
use crate::histogram::{Layout, Statistic};
use crate::split::{Rules, Search, Split};
use crate::table::Table;

pub(crate) struct Node {
    /// The node's stretch of the rows, in the order that growing leaves them.
    pub rows: Range<usize>,
    /// The split and the first of its two children, which always come after their parent.
    pub branch: Option<(Split, usize)>,
}

pub(crate) fn leaf_of(nodes: &[Node], codes: &[u8]) -> usize {
    let mut node = 0;
    while let Some((split, child)) = &nodes[node].branch {
        node = child + usize::from(!split.passing.contains(codes[split.column]));
    }
    node
}

/// Moves the rows that pass to the front, keeping their order, and counts them.
pub(crate) fn divide(table: &Table, split: &Split, rows: &mut [u32], spare: &mut [u32]) -> usize {
    let codes = &table.columns[split.column].codes;
    let mut passed = 0;
    // Writing to both sides spares a branch that cannot be predicted.
    for at in 0..rows.len() {
        let row = rows[at];
        rows[passed] = row;
        spare[at - passed] = row;
        passed += usize::from(split.passing.contains(codes[row as usize]));
    }
    let failed = rows.len() - passed;
    rows[passed..].copy_from_slice(&spare[..failed]);
    passed
}

pub(crate) struct Grower<'a, S> {
    pub table: &'a Table,
    pub statistic: &'a S,
    pub rules: Rules<'a>,
    pub cancelled: &'a AtomicBool,
}

impl<S: Statistic> Grower<'_, S> {
    pub fn check_cancelled(&self) -> Result<(), Error> {
        if self.cancelled.load(Ordering::Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }

    pub fn best_split(&self, layout: &Layout, histogram: &[f64], bar: f64) -> Option<Split> {
        Search::new(self.statistic, &self.rules, histogram).best_above(bar, self.table, layout)
    }

    pub fn grow(&self, columns: &[usize], rows: &mut [u32]) -> Result<Vec<Node>, Error> {
        self.grow_from(0, &Layout::new(self.table, columns), rows)
    }

    /// Grows a tree whose root is already at `depth`, and sorts `rows` leaf by leaf.
    pub fn grow_from(
        &self,
        depth: u32,
        layout: &Layout,
        rows: &mut [u32],
    ) -> Result<Vec<Node>, Error> {
        let limits = self.rules.limits;
        let mut nodes = vec![Node { rows: 0..rows.len(), branch: None }];
        let mut spare_rows = vec![0; rows.len()];
        let mut spare_histograms = Vec::new();
        let mut histogram = Vec::new();
        layout.fill(&mut histogram, self.table, self.statistic, rows.iter().copied());
        let mut open = vec![(0, depth, histogram)];
        while let Some((node, depth, mut histogram)) = open.pop() {
            self.check_cancelled()?;
            let count = histogram[0];
            let allowed = limits.allow_split(count, depth);
            let Some(split) = allowed.then(|| self.best_split(layout, &histogram, 0.0)).flatten()
            else {
                spare_histograms.push(histogram);
                continue;
            };
            let Range { start, end } = nodes[node].rows;
            let middle = start + divide(self.table, &split, &mut rows[start..end], &mut spare_rows);
            let child = nodes.len();
            nodes[node].branch = Some((split, child));
            nodes.extend([start..middle, middle..end].map(|rows| Node { rows, branch: None }));
            if !limits.allow_split(split.passing_count.max(count - split.passing_count), depth + 1)
            {
                spare_histograms.push(histogram);
                continue;
            }
            // Only the smaller child's rows are summed: the larger one's sums are what is left.
            // Taking the smaller first keeps few histograms waiting.
            let (small, large) = if middle - start <= end - middle {
                (child, child + 1)
            } else {
                (child + 1, child)
            };
            let mut part = spare_histograms.pop().unwrap_or_default();
            let small_rows = rows[nodes[small].rows.clone()].iter().copied();
            layout.fill(&mut part, self.table, self.statistic, small_rows);
            histogram.iter_mut().zip(&part).for_each(|(whole, part)| *whole -= part);
            open.extend([(large, depth + 1, histogram), (small, depth + 1, part)]);
        }
        Ok(nodes)
    }
}
