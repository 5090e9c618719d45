//! Mixtures of diagonal Gaussians, scored on sixteen frames at once.
//!
//! Frames, not Gaussians, fill the lanes. So mixtures of any size use whole vectors, and the sum
//! over a mixture needs no step across lanes.

use std::f32::consts::TAU;

use hornbook_vector::*;

use crate::{Error, StateId};

pub const DIMENSION: usize = 39;
pub(crate) const MAX_GAUSSIANS: usize = 64;

/// Sixteen frames, one feature to a line.
pub(crate) type Block = [Lanes; DIMENSION];

/// By state, then Gaussian, then feature.
#[derive(Clone, Debug, PartialEq)]
pub struct MixtureParameters {
    pub weights: Vec<f32>,
    pub means: Vec<f32>,
    pub variances: Vec<f32>,
}

/// The log density is `constant - sum((x * scale + shift)^2)`.
struct Gaussian {
    terms: [(f32, f32); DIMENSION],
    constant: f32,
}

pub struct Mixtures {
    parameters: MixtureParameters,
    gaussians: Vec<Gaussian>,
    size: usize,
    pub(crate) level: Level,
}

impl Mixtures {
    pub fn new(states: usize, parameters: MixtureParameters, level: Level) -> Result<Self, Error> {
        let MixtureParameters { weights, means, variances } = &parameters;
        let size = weights.len() / states;
        if !(1..=MAX_GAUSSIANS).contains(&size)
            || weights.len() != size * states
            || [means.len(), variances.len()] != [weights.len() * DIMENSION; 2]
        {
            return Err(Error::Model("its states and Gaussians do not match"));
        }
        // Within these bounds no score overflows.
        if !(weights.iter().all(|w| (1e-30..=1.001).contains(w))
            && means.iter().all(|m| m.abs() < 1e6)
            && variances.iter().all(|v| (1e-12..1e12).contains(v)))
        {
            return Err(Error::Model("a Gaussian's weight, mean or variance is out of range"));
        }
        let rows =
            means.as_chunks::<DIMENSION>().0.iter().zip(variances.as_chunks::<DIMENSION>().0);
        let gaussians = rows.zip(weights).map(|((mean, variance), weight)| {
            let scales = variance.map(|v| (0.5 / v).sqrt());
            let volume =
                |part: &[f32]| part.iter().map(|&v| f64::from(TAU * v)).product::<f64>().ln();
            Gaussian {
                terms: std::array::from_fn(|d| (scales[d], -mean[d] * scales[d])),
                constant: weight.ln()
                    - 0.5 * variance.chunks(DIMENSION / 3).map(volume).sum::<f64>() as f32,
            }
        });
        Ok(Self { gaussians: gaussians.collect(), parameters, size, level })
    }

    pub fn parameters(&self) -> &MixtureParameters {
        &self.parameters
    }

    /// Gaussians in each state.
    pub fn size(&self) -> usize {
        self.size
    }

    pub fn states(&self) -> usize {
        self.gaussians.len() / self.size
    }

    /// Scores a block in a state. Leaves each Gaussian's relative likelihood in `parts`, and
    /// returns their sum and the log-likelihood.
    #[inline(always)]
    pub(crate) fn score<S: Simd>(
        &self,
        simd: S,
        block: &Block,
        state: StateId,
        parts: &mut [Lanes],
    ) -> (f32x16<S>, f32x16<S>) {
        let parts = &mut parts[..self.size];
        let gaussians = &self.gaussians[state.index() * self.size..][..self.size];
        // As many at a time as the registers hold, to keep both multipliers busy.
        let mut peak = f32x16::splat(simd, f32::MIN);
        if S::f32s::LEN == LANES && self.size.is_multiple_of(8) {
            log_densities::<S, 8>(simd, block, gaussians, parts, &mut peak);
        } else if self.size.is_multiple_of(4) {
            log_densities::<S, 4>(simd, block, gaussians, parts, &mut peak);
        } else {
            log_densities::<S, 1>(simd, block, gaussians, parts, &mut peak);
        }
        let mut total = f32x16::splat(simd, 0.0);
        for part in parts {
            let likelihood = exp(simd, part.load(simd) - peak);
            total += likelihood;
            *part = likelihood.into();
        }
        (total, peak + ln(simd, total))
    }
}

/// Fills `densities`, `N` Gaussians at a time, and raises `peak` to the highest.
#[inline(always)]
fn log_densities<S: Simd, const N: usize>(
    simd: S,
    block: &Block,
    gaussians: &[Gaussian],
    densities: &mut [Lanes],
    peak: &mut f32x16<S>,
) {
    for (gaussians, densities) in
        gaussians.as_chunks::<N>().0.iter().zip(densities.as_chunks_mut::<N>().0)
    {
        let mut distances = [f32x16::splat(simd, 0.0); N];
        for (feature, values) in block.iter().enumerate() {
            let values = values.load(simd);
            for (distance, gaussian) in distances.iter_mut().zip(gaussians) {
                let (scale, shift) = gaussian.terms[feature];
                let deviation = values.mul_add(scale, shift);
                *distance = deviation.mul_add(deviation, *distance);
            }
        }
        for at in 0..N {
            let density = f32x16::splat(simd, gaussians[at].constant) - distances[at];
            *peak = peak.max(density);
            densities[at] = density.into();
        }
    }
}
