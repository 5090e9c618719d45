//! Pitch from 60 to 600 Hz: peaks of the normalised cross-correlation, joined by a best path.

use std::array::from_fn;
use std::f32::consts::PI;

use fearless_simd::{dispatch, f32x16, prelude::*};
use hornbook_vector::level;

use crate::lanes::{LANES, copy_padded, load, sum};
use crate::{HOP, SAMPLE_RATE, power};

const LOWEST_HZ: f32 = 60.0;
const HIGHEST_HZ: f32 = 600.0;

/// The correlation runs at half the sample rate, on the band that holds the strong harmonics.
const RATE: f32 = SAMPLE_RATE as f32 / 2.0;
const STEP: usize = HOP / 2;
const CUTOFF_HZ: f32 = 1200.0;
const TAPS: usize = 32;
/// 20 ms are compared with the 20 ms one lag later.
const WINDOW: usize = 160;
const FIRST_LAG: usize = 10;
const LAGS: usize = 8 * LANES;
/// The samples that one frame reads.
const REACH: usize = WINDOW + FIRST_LAG + LAGS + LANES;
/// Frames filtered at a time, so that no copy of a long recording is made.
const BATCH: usize = 64;

/// Choices for a frame: unvoiced first, then the best peaks.
const CHOICES: usize = 6;
/// The correlation at which voiced and unvoiced are equally good.
const VOICING_THRESHOLD: f32 = 0.55;
/// Frames with less than this share of the loudest nearby frame's power lean towards unvoiced.
const QUIET_SHARE: f32 = 2e-3;
/// How far "nearby" reaches, in frames. One bang must not silence a whole recording.
const NEARBY: usize = 200;
/// Every multiple of a period correlates too, so each octave down costs a little.
const OCTAVE_COST: f32 = 0.03;
const OCTAVE_JUMP_COST: f32 = 0.5;
const VOICING_CHANGE_COST: f32 = 0.3;

#[derive(Clone, Copy)]
struct Choice {
    /// Below `HIGHEST_HZ`. The unvoiced choice ignores it.
    octaves: f32,
    merit: f32,
}

/// Hertz in each frame, or 0 where it is unvoiced. The recording's gain does not matter.
pub fn pitch(samples: &[f32]) -> Vec<f32> {
    let unvoiced = unvoiced_merits(samples);
    let mut path = BestPath::with_capacity(unvoiced.len());
    let mut filtered = vec![0.0; ((BATCH - 1) * STEP + REACH).next_multiple_of(LANES)];
    let (level, taps) = (level(), low_pass());
    for (batch, unvoiced) in unvoiced.chunks(BATCH).enumerate() {
        let start = (batch * BATCH * HOP + HOP / 2) as isize - REACH as isize;
        dispatch!(level, simd => decimate(simd, samples, start, &taps, &mut filtered));
        for (frame, &merit) in unvoiced.iter().enumerate() {
            let reach = &filtered[frame * STEP..][..REACH];
            path.push(choices(&dispatch!(level, simd => correlate(simd, reach)), merit));
        }
    }
    path.into_hertz()
}

fn unvoiced_merits(samples: &[f32]) -> Vec<f32> {
    let mut merits = power(samples);
    let loudest = |values: &[f32]| values.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    let peaks: Vec<f32> = merits.chunks(NEARBY).map(loudest).collect();
    for (index, block) in merits.chunks_mut(NEARBY).enumerate() {
        let nearby = &peaks[index.saturating_sub(1)..peaks.len().min(index + 2)];
        let quiet = loudest(nearby) * QUIET_SHARE;
        for value in block {
            *value = VOICING_THRESHOLD + (1.0 - (*value / quiet).sqrt()).max(0.0);
        }
    }
    merits
}

/// A Hann-windowed sinc. Its gain cancels in the correlation.
fn low_pass() -> [f32; TAPS] {
    from_fn(|tap| {
        let offset = tap as f32 - (TAPS - 1) as f32 / 2.0;
        let taper = (PI * offset / TAPS as f32).cos().powi(2);
        taper * (PI * offset * CUTOFF_HZ / RATE).sin() / offset
    })
}

/// Fills `out` with every second filtered sample from `start` on.
#[inline(always)]
fn decimate<S: Simd>(simd: S, samples: &[f32], start: isize, taps: &[f32; TAPS], out: &mut [f32]) {
    let mut input = vec![0.0; 2 * out.len() + TAPS];
    copy_padded(samples, start - TAPS as isize / 2, &mut input);
    for (index, out) in out.chunks_exact_mut(LANES).enumerate() {
        let input = &input[2 * LANES * index..][..2 * LANES + TAPS];
        let mut total = f32x16::splat(simd, 0.0);
        for (pair, taps) in taps.chunks_exact(2).enumerate() {
            let (low, high) = (load(simd, input, 2 * pair), load(simd, input, 2 * pair + LANES));
            let (even, odd) = low.deinterleave(high);
            total += even * taps[0] + odd * taps[1];
        }
        total.store_slice(out);
    }
}

/// Pearson's correlation between two windows either side of the frame's centre, for each lag.
#[inline(always)]
fn correlate<S: Simd>(simd: S, reach: &[f32]) -> [f32; LAGS] {
    let mean = sum(reach, |sample| sample) / REACH as f32;
    let mut centred = [0.0; REACH];
    let (mut sums, mut squares) = ([0.0; REACH + 1], [0.0; REACH + 1]);
    for i in 0..REACH {
        centred[i] = reach[i] - mean;
        sums[i + 1] = sums[i] + centred[i];
        squares[i + 1] = squares[i] + centred[i] * centred[i];
    }
    // Keeps rounding in the running sums from passing for a signal.
    let least = squares[REACH] * 1e-4 + f32::MIN_POSITIVE;
    let zero = f32x16::splat(simd, 0.0);
    let mut correlations = [0.0; LAGS];
    for (group, out) in correlations.chunks_exact_mut(LANES).enumerate() {
        let lag = FIRST_LAG + group * LANES;
        let early = (REACH - WINDOW - lag - LANES / 2) / 2;
        let late = early + lag;
        let mut products = [zero; 4];
        let pieces = centred[late..].windows(LANES + 3).step_by(4);
        for (first, second) in centred[early..][..WINDOW].chunks_exact(4).zip(pieces) {
            for (i, product) in products.iter_mut().enumerate() {
                *product += load(simd, second, i) * first[i];
            }
        }
        let product = (products[0] + products[1]) + (products[2] + products[3]);
        let early_sum = sums[early + WINDOW] - sums[early];
        let late_sum = load(simd, &sums, late + WINDOW) - load(simd, &sums, late);
        let early_square = squares[early + WINDOW] - squares[early];
        let late_square = load(simd, &squares, late + WINDOW) - load(simd, &squares, late);
        let early_spread = (early_square - early_sum * early_sum / WINDOW as f32).max(least).sqrt();
        let late_spread = (late_square - late_sum * late_sum / WINDOW as f32).max(least).sqrt();
        let covariance = product - late_sum * (early_sum / WINDOW as f32);
        (covariance / (late_spread * early_spread)).store_slice(out);
    }
    correlations
}

fn choices(correlations: &[f32; LAGS], unvoiced_merit: f32) -> [Choice; CHOICES] {
    let mut best = [Choice { octaves: 0.0, merit: f32::NEG_INFINITY }; CHOICES];
    best[0].merit = unvoiced_merit;
    for (index, around) in correlations.windows(3).enumerate() {
        let (before, peak, after) = (around[0], around[1], around[2]);
        if (peak <= VOICING_THRESHOLD / 2.0) | (peak <= before) | (peak < after) {
            continue;
        }
        // The top of the parabola through the three points.
        let shift = (after - before) / (2.0 * ((peak - before) + (peak - after)));
        let hertz = RATE / ((FIRST_LAG + index + 1) as f32 + shift);
        let octaves = (HIGHEST_HZ / hertz).log2();
        let merit = peak + (after - before) * shift / 4.0 - OCTAVE_COST * octaves;
        // The margin keeps a voice at either end of the range from being lost to rounding.
        if (LOWEST_HZ * 0.99..=HIGHEST_HZ * 1.01).contains(&hertz)
            && let Some(place) = (1..CHOICES).find(|&place| merit > best[place].merit)
        {
            best[place..].rotate_right(1);
            best[place] = Choice { octaves, merit };
        }
    }
    best
}

/// Viterbi over the frames' choices.
struct BestPath {
    /// The last frame's choices, each with the merit of the best path that ends in it.
    ends: [Choice; CHOICES],
    /// For each frame's choices: their octaves, and the choices before them.
    trail: Vec<([f32; CHOICES], [u8; CHOICES])>,
}

fn best_of(merits: [f32; CHOICES]) -> usize {
    (1..CHOICES).fold(0, |best, i| if merits[i] > merits[best] { i } else { best })
}

impl BestPath {
    fn with_capacity(frames: usize) -> Self {
        let ends = from_fn(|i| Choice { octaves: 0.0, merit: if i == 0 { 0.0 } else { f32::MIN } });
        Self { ends, trail: Vec::with_capacity(frames) }
    }

    fn push(&mut self, mut choices: [Choice; CHOICES]) {
        let mut before = [0; CHOICES];
        for (to, choice) in choices.iter_mut().enumerate() {
            let merits = from_fn(|from| {
                let end = self.ends[from];
                match (from, to) {
                    (0, 0) => end.merit,
                    (0, _) | (_, 0) => end.merit - VOICING_CHANGE_COST,
                    _ => end.merit - OCTAVE_JUMP_COST * (end.octaves - choice.octaves).abs(),
                }
            });
            let from = best_of(merits);
            before[to] = from as u8;
            choice.merit += merits[from];
        }
        // Merits are kept relative, so that they stay precise for hours.
        self.ends = choices.map(|end| Choice { merit: end.merit - choices[0].merit, ..end });
        self.trail.push((choices.map(|choice| choice.octaves), before));
    }

    fn into_hertz(self) -> Vec<f32> {
        let mut choice = best_of(self.ends.map(|end| end.merit));
        let mut hertz = vec![0.0; self.trail.len()];
        for (hertz, (octaves, before)) in hertz.iter_mut().zip(&self.trail).rev() {
            if choice != 0 {
                *hertz = HIGHEST_HZ / octaves[choice].exp2();
            }
            choice = before[choice].into();
        }
        hertz
    }
}
