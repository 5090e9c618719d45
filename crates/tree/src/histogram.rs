//! What a node sums, for each code of each column.

use crate::table::Table;

/// What tells one kind of tree from another. A sum is `width()` numbers, the first a count.
pub(crate) trait Statistic {
    /// Room for one sum. An array of fixed size stays in registers.
    type Sum: AsMut<[f64]>;

    fn zero(&self) -> Self::Sum;

    fn width(&self) -> usize;

    /// A function that adds this row to a sum.
    fn adder(&self, row: u32) -> impl Fn(&mut [f64]);

    /// How much better `part` and the rest of `whole` are described apart than together.
    fn gain(&self, part: &[f64], whole: &[f64]) -> f64;

    /// The places in a sum by whose means it is worth ordering a node's categories.
    fn orderings(&self, whole: &[f64]) -> impl AsRef<[usize]>;
}

pub(crate) fn add(sum: &mut [f64], other: &[f64]) {
    sum.iter_mut().zip(other).for_each(|(sum, other)| *sum += other);
}

/// A column's place in a histogram, in bins.
#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub column: usize,
    pub start: usize,
}

/// A histogram is a run of sums: the whole node's, then the bins of each column in turn.
pub(crate) struct Layout {
    pub slots: Vec<Slot>,
    bins: usize,
}

impl Layout {
    pub fn new(table: &Table, columns: &[usize]) -> Self {
        let mut bins = 1;
        let slots = columns.iter().map(|&column| {
            let start = bins;
            bins += table.columns[column].bins;
            Slot { column, start }
        });
        Self { slots: slots.collect(), bins }
    }

    pub fn fill(
        &self,
        histogram: &mut Vec<f64>,
        table: &Table,
        statistic: &impl Statistic,
        rows: impl Iterator<Item = u32>,
    ) {
        let width = statistic.width();
        histogram.clear();
        histogram.resize(self.bins * width, 0.0);
        let sums = histogram.as_mut_slice();
        let mut whole = statistic.zero();
        for row in rows {
            let (codes, add_row) = (table.row(row), statistic.adder(row));
            add_row(whole.as_mut());
            for slot in &self.slots {
                let bin = slot.start + usize::from(codes[slot.column]);
                add_row(&mut sums[bin * width..][..width]);
            }
        }
        sums[..width].copy_from_slice(whole.as_mut());
    }
}
