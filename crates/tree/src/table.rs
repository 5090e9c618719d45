//! Columns as one byte a value.

use crate::{Error, ensure};

const MAX_CODES: usize = 256;

/// A set of a column's codes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Codes([u64; 4]);

impl Codes {
    pub fn contains(&self, code: u8) -> bool {
        self.0[usize::from(code / 64)] >> (code % 64) & 1 == 1
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = u8> {
        (0..=u8::MAX).filter(move |&code| self.contains(code))
    }
}

impl FromIterator<u8> for Codes {
    fn from_iter<I: IntoIterator<Item = u8>>(codes: I) -> Self {
        let mut words = [0; 4];
        for code in codes {
            words[usize::from(code / 64)] |= 1 << (code % 64);
        }
        Self(words)
    }
}

pub struct Column {
    pub(crate) codes: Vec<u8>,
    /// One more than the largest code.
    pub(crate) bins: usize,
    /// Numeric columns only: numbers up to `cuts[code]` have at most that code.
    pub(crate) cuts: Option<Vec<f32>>,
}

impl Column {
    pub fn categorical(codes: Vec<u8>) -> Self {
        let bins = usize::from(codes.iter().copied().fold(0, u8::max)) + 1;
        Self { codes, bins, cuts: None }
    }

    /// Whole numbers small enough to be their own codes.
    pub fn ordinal(codes: Vec<u8>) -> Self {
        let column = Self::categorical(codes);
        Self { cuts: Some((1..column.bins).map(|code| code as f32 - 0.5).collect()), ..column }
    }

    /// More than 256 distinct numbers are grouped by quantile. NaN counts as the largest.
    pub fn numeric(numbers: &[f32]) -> Self {
        let finite = |number: f32| match number.is_nan() {
            true => f32::MAX,
            false => number.clamp(f32::MIN, f32::MAX),
        };
        let mut sorted: Vec<f32> = numbers.iter().copied().map(finite).collect();
        sorted.sort_unstable_by(f32::total_cmp);
        let mut rises: Vec<usize> =
            (1..sorted.len()).filter(|&at| sorted[at - 1] < sorted[at]).collect();
        if rises.len() >= MAX_CODES {
            let quantile = |at: usize| at * MAX_CODES / sorted.len();
            rises.dedup_by_key(|at| quantile(*at));
            rises.retain(|&at| quantile(at) > 0);
        }
        let cuts: Vec<f32> = rises.iter().map(|&at| between(sorted[at - 1], sorted[at])).collect();
        let code = |&number| cuts.partition_point(|&cut| cut < finite(number)) as u8;
        Self { codes: numbers.iter().map(code).collect(), bins: cuts.len() + 1, cuts: Some(cuts) }
    }
}

/// A number from `low` up to, but never at, `high`.
fn between(low: f32, high: f32) -> f32 {
    let middle = low.midpoint(high);
    if middle < high { middle } else { low }
}

/// The codes twice over: dividing rows reads one column, and summing them reads whole rows.
pub struct Table {
    pub(crate) columns: Vec<Column>,
    pub(crate) rows: usize,
    by_row: Vec<u8>,
}

impl Table {
    pub fn new(columns: Vec<Column>) -> Result<Self, Error> {
        let width = columns.len();
        ensure((1..=usize::from(u16::MAX)).contains(&width), "a tree needs 1 to 65,535 columns")?;
        let rows = columns[0].codes.len();
        ensure(rows > 0 && u32::try_from(rows).is_ok(), "a tree needs 1 to 4 billion rows")?;
        ensure(
            columns.iter().all(|column| column.codes.len() == rows),
            "a tree's columns differ in length",
        )?;
        // Blocks keep the rows being written in the first-level cache.
        const BLOCK: usize = 256;
        let mut by_row = vec![0; rows * width];
        for (block, first) in by_row.chunks_mut(BLOCK * width).zip((0..).step_by(BLOCK)) {
            for (at, column) in columns.iter().enumerate() {
                for (row, &code) in block.chunks_exact_mut(width).zip(&column.codes[first..]) {
                    row[at] = code;
                }
            }
        }
        Ok(Self { columns, rows, by_row })
    }

    pub(crate) fn row(&self, row: u32) -> &[u8] {
        &self.by_row[row as usize * self.columns.len()..][..self.columns.len()]
    }

    /// One column, with these rows in this order.
    pub(crate) fn extract(&self, column: usize, rows: &[u32]) -> Self {
        let Column { codes, bins, cuts } = &self.columns[column];
        let codes: Vec<u8> = rows.iter().map(|&row| codes[row as usize]).collect();
        let column = Column { codes: codes.clone(), bins: *bins, cuts: cuts.clone() };
        Self { columns: vec![column], rows: rows.len(), by_row: codes }
    }

    pub(crate) fn all_rows(&self) -> Vec<u32> {
        (0..self.rows as u32).collect()
    }

    pub(crate) fn all_columns(&self) -> Vec<usize> {
        (0..self.columns.len()).collect()
    }
}
