//! Prints, as JSON, one core's peak and the Gaussian scoring kernel's rate in GFLOP/s, at each
//! vector level. Only the kernel's multiply-adds count as work; its logarithms are overhead.

use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use hornbook_hmm::{DIMENSION, MixtureParameters, MixtureScores, Mixtures, Scorer, StateId};
use hornbook_vector::*;

const STATES: usize = 102;
const GAUSSIANS: usize = 16;
const FRAMES: usize = 256;

/// Of the best of many short tries, so that other work on the machine matters little.
fn gigaflops<T>(multiply_adds: usize, prepare: impl Fn() -> T, work: impl Fn(T)) -> f64 {
    let tries = (0..300).map(|_| {
        let input = prepare();
        let start = Instant::now();
        work(input);
        start.elapsed().as_secs_f64()
    });
    2e-9 * multiply_adds as f64 / tries.fold(f64::MAX, f64::min)
}

/// Multiply-adds that touch no memory, in enough separate chains to fill the pipelines.
fn peak(level: Level) -> f64 {
    const CHAINS: usize = 12;
    const STEPS: usize = 100_000;
    #[inline(always)]
    fn spin<S: Simd>(simd: S) {
        let factor = S::f32s::splat(simd, black_box(0.5));
        let mut chains = black_box([factor; CHAINS]);
        for _ in 0..STEPS * LANES / S::f32s::LEN {
            for chain in &mut chains {
                *chain = chain.mul_add(factor, factor);
            }
        }
        black_box(chains);
    }
    gigaflops(STEPS * CHAINS * LANES, || (), |()| dispatch!(level, simd => spin(simd)))
}

fn kernel(level: Level) -> f64 {
    let wave = |length: usize| (0..length).map(|at| (at as f32).sin()).collect::<Vec<_>>();
    let parameters = MixtureParameters {
        weights: vec![1.0 / GAUSSIANS as f32; STATES * GAUSSIANS],
        means: wave(STATES * GAUSSIANS * DIMENSION),
        variances: vec![1.0; STATES * GAUSSIANS * DIMENSION],
    };
    let mixtures = Arc::new(Mixtures::new(STATES, parameters, level).unwrap());
    let features = wave(FRAMES * DIMENSION);
    let unscored = || MixtureScores::new(Arc::clone(&mixtures), &features);
    gigaflops(FRAMES * STATES * GAUSSIANS * DIMENSION * 2, unscored, |mut scores| {
        for frame in (0..FRAMES).step_by(LANES) {
            for state in 0..STATES as u16 {
                black_box(scores.score(frame, StateId(state)));
            }
        }
    })
}

fn main() {
    // The other levels have no fused multiply-add.
    let fused = levels().into_iter().filter(|(name, _)| !matches!(*name, "sse4.2" | "baseline"));
    let rows = fused.map(|(name, level)| {
        format!(r#"{{"level":"{name}","peak":{},"kernel":{}}}"#, peak(level), kernel(level))
    });
    println!("[{}]", rows.collect::<Vec<_>>().join(","));
}
