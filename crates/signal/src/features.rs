//! Cepstra, their rates of change, and power.

use std::array::from_fn;
use std::f64::consts::PI;
use std::ops::Range;
use std::sync::LazyLock;

use fearless_simd::{f32x16, prelude::*};
use hornbook_vector::level;

use crate::HOP;
use crate::filterbank::{Features, Filterbank};
use crate::lanes::sum;

const BANDS: usize = 24;
const CEPSTRA: usize = 12;
const LIFTER: f64 = 22.0;
/// 60 dB as a natural log. Bands further than this below a frame's strongest are raised to it, so
/// that one which a codec or a low sample rate has emptied cannot swamp the cepstra.
const DEPTH: f32 = 13.8;

pub const MFCC_DIMENSION: usize = CEPSTRA + 1;

struct Cepstra {
    filterbank: Filterbank,
    /// The cosine transform, with the lifter folded in.
    cosines: [[f32; BANDS]; CEPSTRA],
}

static MFCC: LazyLock<Cepstra> = LazyLock::new(|| Cepstra {
    filterbank: Filterbank::new(BANDS, 1.0),
    cosines: from_fn(|row| {
        let order = (row + 1) as f64;
        let lifter = 1.0 + LIFTER / 2.0 * (PI * order / LIFTER).sin();
        let scale = lifter * (2.0 / BANDS as f64).sqrt();
        from_fn(|band| (scale * (PI * order * (band as f64 + 0.5) / BANDS as f64).cos()) as f32)
    }),
});

impl Features for Cepstra {
    fn dimension(&self) -> usize {
        MFCC_DIMENSION
    }

    #[inline(always)]
    fn compute<S: Simd>(&self, bands: &mut [f32x16<S>], energy: f32x16<S>, out: &mut [f32x16<S>]) {
        let mut strongest = bands[0];
        for &band in bands.iter() {
            strongest = strongest.max(band);
        }
        for band in bands.iter_mut() {
            *band = (*band - strongest).max(-DEPTH);
        }
        for (cepstrum, cosines) in out.iter_mut().zip(&self.cosines) {
            *cepstrum = f32x16::splat(energy.simd, 0.0);
            for (&band, &cosine) in bands.iter().zip(cosines) {
                *cepstrum += band * cosine;
            }
        }
        out[CEPSTRA] = energy;
    }
}

/// Frames x 13: c1 to c12, then the natural log of the energy. Nothing is normalised.
pub fn mfcc(samples: &[f32], frames: Range<usize>) -> Vec<f32> {
    MFCC.filterbank.features(level(), &*MFCC, samples, frames, HOP)
}

/// Follows each frame of `statics` with its deltas and delta-deltas: slopes fitted over two frames
/// on each side, with the first and last frames repeated.
#[inline(always)]
pub fn with_deltas(statics: &[f32], dimension: usize) -> Vec<f32> {
    let frames = statics.len() / dimension;
    let width = 3 * dimension;
    let mut out = vec![0.0; frames * width];
    for (row, frame) in out.chunks_exact_mut(width).zip(statics.chunks_exact(dimension)) {
        row[..dimension].copy_from_slice(frame);
    }
    let mut slopes = vec![0.0; dimension];
    for from in [0, dimension] {
        for t in 0..frames {
            let at = |offset| {
                let frame = t.saturating_add_signed(offset).min(frames - 1);
                &out[frame * width + from..][..dimension]
            };
            let (far_back, back, ahead, far_ahead) = (at(-2), at(-1), at(1), at(2));
            for (d, slope) in slopes.iter_mut().enumerate() {
                *slope = (ahead[d] - back[d] + 2.0 * (far_ahead[d] - far_back[d])) * 0.1;
            }
            out[t * width + from + dimension..][..dimension].copy_from_slice(&slopes);
        }
    }
    out
}

/// The mean square of the samples of each frame.
pub fn power(samples: &[f32]) -> Vec<f32> {
    let (frames, _) = samples.as_chunks::<HOP>();
    frames.iter().map(|frame| sum(frame, |sample| sample * sample) / HOP as f32).collect()
}

#[cfg(test)]
mod tests {
    use fearless_simd::Level;

    use super::*;

    #[test]
    fn the_best_and_the_baseline_vectors_give_the_same_bits() {
        let samples: Vec<f32> = (0..8000u16).map(|i| (f32::from(i).powi(2) * 1e-4).sin()).collect();
        let baseline = MFCC.filterbank.features(Level::baseline(), &*MFCC, &samples, 0..50, HOP);
        assert_eq!(mfcc(&samples, 0..50), baseline);
    }
}
