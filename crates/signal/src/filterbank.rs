//! Log energies in mel-spaced bands.

use std::array::from_fn;
use std::f64::consts::TAU;
use std::ops::Range;
use std::sync::LazyLock;

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use crate::SAMPLE_RATE;
use crate::fft::{self, BINS};
use crate::lanes::{LANES, copy_padded, ln, load, transpose};

/// Samples in a frame's window: 25 ms.
pub const WINDOW: usize = 400;
/// The least energy reported, which digital silence gets. It is far below any recorded sound.
pub const ENERGY_FLOOR: f32 = 1e-20;

const PRE_EMPHASIS: f32 = 0.97;
const LOWEST_HZ: f32 = 40.0;
/// Above this, resamplers and codecs differ in what they keep.
const HIGHEST_HZ: f32 = 7600.0;

static HAMMING: LazyLock<[f32; WINDOW]> = LazyLock::new(|| {
    from_fn(|i| (0.54 - 0.46 * (TAU * i as f64 / (WINDOW - 1) as f64).cos()) as f32)
});

/// A triangle over neighbouring bins of the power spectrum.
struct Band {
    first_bin: usize,
    weights: Vec<f32>,
}

pub struct Filterbank {
    bands: Vec<Band>,
}

/// Turns the log energies of 16 frames into their features.
pub(crate) trait Features {
    fn dimension(&self) -> usize;
    /// `energy` is that of the whole window. `bands` may be overwritten.
    fn compute<S: Simd>(&self, bands: &mut [f32x16<S>], energy: f32x16<S>, out: &mut [f32x16<S>]);
}

impl Features for Filterbank {
    fn dimension(&self) -> usize {
        self.bands.len()
    }

    #[inline(always)]
    fn compute<S: Simd>(&self, bands: &mut [f32x16<S>], _: f32x16<S>, out: &mut [f32x16<S>]) {
        out.copy_from_slice(bands);
    }
}

fn mel(hertz: f32) -> f32 {
    1127.0 * (hertz / 700.0).ln_1p()
}

impl Filterbank {
    /// `warp` multiplies the voice's frequencies: at 1.2, a tone of 1,000 Hz reads as 1,200 Hz.
    pub fn new(bands: usize, warp: f32) -> Self {
        let spacing = (mel(HIGHEST_HZ) - mel(LOWEST_HZ)) / (bands + 1) as f32;
        let bin_hertz = warp * SAMPLE_RATE as f32 / fft::SIZE as f32;
        // On this scale, band b rises from b, peaks at b + 1 and ends at b + 2.
        let places: [f32; BINS] =
            from_fn(|bin| (mel(bin as f32 * bin_hertz) - mel(LOWEST_HZ)) / spacing);
        let band = |peak: f32| {
            let first_bin = places.partition_point(|&place| place <= peak - 1.0);
            let weights = places[first_bin..].iter().map(|place| 1.0 - (place - peak).abs());
            Band { first_bin, weights: weights.take_while(|&weight| weight > 0.0).collect() }
        };
        Self { bands: (1..=bands).map(|peak| band(peak as f32)).collect() }
    }

    /// Natural logs, frames x bands. Frame `t` is centred on samples `t * hop..(t + 1) * hop`, and
    /// zeros are assumed outside `samples`.
    pub fn log_energies(&self, samples: &[f32], frames: Range<usize>, hop: usize) -> Vec<f32> {
        self.features(hornbook_vector::level(), self, samples, frames, hop)
    }

    pub(crate) fn features(
        &self,
        level: Level,
        features: &impl Features,
        samples: &[f32],
        frames: Range<usize>,
        hop: usize,
    ) -> Vec<f32> {
        dispatch!(level, simd => self.analyse(simd, features, samples, frames, hop))
    }

    #[inline(always)]
    fn analyse<S: Simd>(
        &self,
        simd: S,
        features: &impl Features,
        samples: &[f32],
        frames: Range<usize>,
        hop: usize,
    ) -> Vec<f32> {
        let zero = f32x16::splat(simd, 0.0);
        let dimension = features.dimension();
        let mut out = vec![0.0; frames.len() * dimension];
        let mut stretch = vec![0.0; (LANES - 1) * hop + WINDOW];
        let (mut signal, mut power) = ([zero; fft::SIZE], [zero; BINS]);
        let (mut bands, mut columns) = (vec![zero; self.bands.len()], vec![zero; dimension]);
        for (first, rows) in frames.step_by(LANES).zip(out.chunks_mut(LANES * dimension)) {
            let start = (first * hop + hop / 2) as isize - WINDOW as isize / 2;
            copy_padded(samples, start, &mut stretch);
            let energy = window(simd, &stretch, hop, &mut signal);
            fft::power_spectrum(&mut signal, &mut power);
            for (band, log_energy) in self.bands.iter().zip(&mut bands) {
                let mut sum = zero;
                for (&bin, &weight) in power[band.first_bin..].iter().zip(&band.weights) {
                    sum += bin * weight;
                }
                *log_energy = ln(sum.max(ENERGY_FLOOR));
            }
            features.compute(&mut bands, ln(energy.max(ENERGY_FLOOR)), &mut columns);
            for (lane, row) in rows.chunks_exact_mut(dimension).enumerate() {
                for (value, column) in row.iter_mut().zip(&columns) {
                    *value = column[lane];
                }
            }
        }
        out
    }
}

/// Puts a frame in each lane: centred on zero, pre-emphasised, tapered and padded.
/// Returns the frames' energies before pre-emphasis.
#[inline(always)]
fn window<S: Simd>(
    simd: S,
    stretch: &[f32],
    hop: usize,
    signal: &mut [f32x16<S>; fft::SIZE],
) -> f32x16<S> {
    let zero = f32x16::splat(simd, 0.0);
    let (frame, padding) = signal.split_at_mut(WINDOW);
    padding.fill(zero);
    let mut sum = zero;
    for (index, tile) in frame.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
        let mut rows = [zero; LANES];
        for (lane, row) in rows.iter_mut().enumerate() {
            *row = load(simd, stretch, lane * hop + index * LANES);
        }
        *tile = transpose(rows);
        for &sample in tile.iter() {
            sum += sample;
        }
    }
    let mean = sum / WINDOW as f32;
    let (mut energy, mut previous) = (zero, frame[0] - mean);
    for (sample, &taper) in frame.iter_mut().zip(&*HAMMING) {
        let centred = *sample - mean;
        energy += centred * centred;
        *sample = (centred - previous * PRE_EMPHASIS) * taper;
        previous = centred;
    }
    energy
}
