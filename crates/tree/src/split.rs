//! Finds a node's best split from its histogram.

use crate::histogram::{Layout, Statistic, add};
use crate::table::{Codes, Table};

/// Subtracting fractional counts can leave this much in a bin that is really empty.
const EMPTY: f64 = 1e-6;

/// A split must beat the best so far by this factor, so that rounding never decides a tie.
const MARGIN: f64 = 1.0 + 1e-9;

#[derive(Clone, Copy)]
pub struct Limits {
    /// A node with a smaller count is not split.
    pub min_split: f64,
    /// No split leaves a smaller count on either side.
    pub min_leaf: f64,
    pub max_depth: u32,
    /// Where a node's categories average a smaller count, they are only split off one at a time:
    /// the best of all their sets would mostly fit noise.
    pub min_category: f64,
}

impl Limits {
    pub(crate) fn allow_split(&self, count: f64, depth: u32) -> bool {
        count >= self.min_split.max(2.0 * self.min_leaf) && depth < self.max_depth
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Rules<'a> {
    pub limits: Limits,
    /// Sets of categories to ask about. If given, these and single categories are asked as they
    /// stand; otherwise an unseen category goes to the larger side.
    pub questions: Option<&'a [Codes]>,
}

impl From<Limits> for Rules<'_> {
    fn from(limits: Limits) -> Self {
        Self { limits, questions: None }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Split {
    pub column: usize,
    /// The codes that go to the first child, and the count that they take there.
    pub passing: Codes,
    pub passing_count: f64,
    pub gain: f64,
}

/// The search for one node's split. Of equal splits it keeps the first.
pub(crate) struct Search<'a, S> {
    statistic: &'a S,
    rules: &'a Rules<'a>,
    histogram: &'a [f64],
    best: Option<Split>,
    bar: f64,
}

impl<'a, S: Statistic> Search<'a, S> {
    pub fn new(statistic: &'a S, rules: &'a Rules, histogram: &'a [f64]) -> Self {
        Self { statistic, rules, histogram, best: None, bar: 0.0 }
    }

    /// The best split, if it gains more than `bar`.
    pub fn best_above(mut self, bar: f64, table: &Table, layout: &Layout) -> Option<Split> {
        self.bar = bar * MARGIN;
        let width = self.statistic.width();
        let (mut codes, mut keys) = ([0; 256], [0; 256]);
        for slot in &layout.slots {
            let column = &table.columns[slot.column];
            let sums = &self.histogram[slot.start * width..][..column.bins * width];
            let mut found = 0;
            for (code, sum) in sums.chunks_exact(width).enumerate() {
                codes[found % 256] = code as u8;
                found += usize::from(sum[0] > EMPTY);
            }
            let bins = Bins { column: slot.column, sums, seen: &codes[..found] };
            match column.cuts {
                _ if found < 2 => {}
                Some(_) => self.try_thresholds(&bins),
                None => self.try_categories(&bins, &mut keys[..found]),
            }
        }
        self.best
    }

    fn whole(&self) -> &'a [f64] {
        &self.histogram[..self.statistic.width()]
    }

    fn sum<'b>(&self, bins: &Bins<'b>, code: u8) -> &'b [f64] {
        let width = self.statistic.width();
        &bins.sums[usize::from(code) * width..][..width]
    }

    fn is_better(&self, gain: f64, count: f64) -> bool {
        let min_leaf = self.rules.limits.min_leaf;
        gain > self.bar && count >= min_leaf && self.whole()[0] - count >= min_leaf
    }

    fn keep(&mut self, bins: &Bins, passing: Codes, passing_count: f64, gain: f64) {
        self.bar = gain * MARGIN;
        self.best = Some(Split { column: bins.column, passing, passing_count, gain });
    }

    fn keep_categories(&mut self, bins: &Bins, part: Codes, count: f64, gain: f64) {
        let rest_count = self.whole()[0] - count;
        if count <= rest_count || self.rules.questions.is_some() {
            self.keep(bins, part, count, gain);
        } else {
            let rest = bins.seen.iter().copied().filter(|&code| !part.contains(code));
            self.keep(bins, rest.collect(), rest_count, gain);
        }
    }

    /// The length, count and gain of the best prefix of `order`, if it beats the best split so far.
    fn best_prefix(
        &mut self,
        bins: &Bins,
        order: impl Iterator<Item = u8>,
    ) -> Option<(usize, f64, f64)> {
        let mut part = self.statistic.zero();
        let (part, whole) = (part.as_mut(), self.whole());
        let mut best = None;
        for (length, code) in (1..bins.seen.len()).zip(order) {
            add(part, self.sum(bins, code));
            let gain = self.statistic.gain(part, whole);
            if self.is_better(gain, part[0]) {
                self.bar = gain * MARGIN;
                best = Some((length, part[0], gain));
            }
        }
        best
    }

    fn try_thresholds(&mut self, bins: &Bins) {
        if let Some((length, count, gain)) = self.best_prefix(bins, bins.seen.iter().copied()) {
            let last = bins.seen[length - 1].midpoint(bins.seen[length] - 1);
            self.keep(bins, (0..=last).collect(), count, gain);
        }
    }

    fn try_categories(&mut self, bins: &Bins, keys: &mut [u64]) {
        // No set of categories gains more than all the single ones added up.
        let mut ceiling = 0.0;
        for &code in bins.seen {
            let sum = self.sum(bins, code);
            let gain = self.statistic.gain(sum, self.whole());
            ceiling += gain;
            if self.is_better(gain, sum[0]) {
                self.keep_categories(bins, Codes::from_iter([code]), sum[0], gain);
            }
        }
        if ceiling <= self.bar {
            return;
        }
        for &question in self.rules.questions.unwrap_or_default() {
            self.try_question(bins, question);
        }
        let categories = bins.seen.len() as f64;
        if categories > 3.0 && self.whole()[0] >= categories * self.rules.limits.min_category {
            for &place in self.statistic.orderings(self.whole()).as_ref() {
                self.try_ordering(bins, place, keys);
            }
        }
    }

    fn try_question(&mut self, bins: &Bins, question: Codes) {
        let asked = || bins.seen.iter().filter(|&&code| question.contains(code));
        if !(2..bins.seen.len()).contains(&asked().count()) {
            return;
        }
        let mut part = self.statistic.zero();
        let part = part.as_mut();
        asked().for_each(|&code| add(part, self.sum(bins, code)));
        let gain = self.statistic.gain(part, self.whole());
        if self.is_better(gain, part[0]) {
            self.keep(bins, question, part[0], gain);
        }
    }

    /// For squared error, and for two classes, the best set is a prefix of this order.
    fn try_ordering(&mut self, bins: &Bins, place: usize, keys: &mut [u64]) {
        for (key, &code) in keys.iter_mut().zip(bins.seen) {
            let sum = self.sum(bins, code);
            *key = sortable(sum[place] / sum[0]) & !0xff | u64::from(code);
        }
        keys.sort_unstable();
        let order = keys.iter().map(|&key| key as u8);
        if let Some((length, count, gain)) = self.best_prefix(bins, order.clone()) {
            self.keep_categories(bins, order.take(length).collect(), count, gain);
        }
    }
}

/// One column's part of a histogram.
struct Bins<'a> {
    column: usize,
    sums: &'a [f64],
    /// The codes that the node's rows have, in rising order.
    seen: &'a [u8],
}

/// Bits that sort as the number does. Integers sort faster, and have room for a code.
fn sortable(number: f64) -> u64 {
    let bits = number.to_bits();
    bits ^ ((bits as i64 >> 63) as u64 | 1 << 63)
}
