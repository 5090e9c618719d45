//! The power spectra of 16 frames at once. With a frame in each lane, the transform needs no shuffles.

use std::array::from_fn;
use std::f64::consts::TAU;
use std::sync::LazyLock;

use fearless_simd::{Simd, f32x16};

pub const SIZE: usize = 512;
/// The bins from 0 Hz up to, but without, the Nyquist frequency.
pub const BINS: usize = SIZE / 2;

/// The real and imaginary parts.
type Complex<S> = [f32x16<S>; 2];

/// exp(-2πik / SIZE) for each k.
static TWIDDLES: LazyLock<[[f32; 2]; SIZE]> = LazyLock::new(|| {
    from_fn(|k| {
        let (sin, cos) = (-TAU * k as f64 / SIZE as f64).sin_cos();
        [cos as f32, sin as f32]
    })
});

#[inline(always)]
fn rotate<S: Simd>([re, im]: Complex<S>, [cos, sin]: [f32; 2]) -> Complex<S> {
    [re * cos - im * sin, re * sin + im * cos]
}

#[inline(always)]
fn sum_and_difference<S: Simd>(a: Complex<S>, b: Complex<S>) -> (Complex<S>, Complex<S>) {
    ([a[0] + b[0], a[1] + b[1]], [a[0] - b[0], a[1] - b[1]])
}

/// One radix-4 pass of decimation in frequency, over groups of `4 * QUARTER` points.
#[inline(always)]
fn pass<S: Simd, const QUARTER: usize>(points: &mut [Complex<S>], twiddles: &[[f32; 2]; SIZE]) {
    for group in points.chunks_exact_mut(4 * QUARTER) {
        for i in 0..QUARTER {
            let (even_sum, even) = sum_and_difference(group[i], group[i + 2 * QUARTER]);
            let (odd_sum, odd) = sum_and_difference(group[i + QUARTER], group[i + 3 * QUARTER]);
            let (first, third) = sum_and_difference(even_sum, odd_sum);
            let second = [even[0] + odd[1], even[1] - odd[0]];
            let fourth = [even[0] - odd[1], even[1] + odd[0]];
            group[i] = first;
            for (n, point) in [(1, second), (2, third), (3, fourth)] {
                let twiddle = twiddles[n * i * SIZE / (4 * QUARTER)];
                group[i + n * QUARTER] = if QUARTER == 1 { point } else { rotate(point, twiddle) };
            }
        }
    }
}

/// Where the passes leave bin `k`: at its base-4 digits reversed.
#[inline(always)]
fn place(k: usize) -> usize {
    (k & 3) << 6 | (k & 12) << 2 | (k >> 2) & 12 | (k >> 6) & 3
}

/// Writes the squared magnitude of each bin. `signal` is used up as scratch space.
#[inline(always)]
pub fn power_spectrum<S: Simd>(signal: &mut [f32x16<S>; SIZE], power: &mut [f32x16<S>; BINS]) {
    let twiddles = &*TWIDDLES;
    // Pairs of real samples are transformed as complex points, and told apart afterwards.
    let (points, _) = signal.as_chunks_mut::<2>();
    pass::<S, 64>(points, twiddles);
    pass::<S, 16>(points, twiddles);
    pass::<S, 4>(points, twiddles);
    pass::<S, 1>(points, twiddles);
    for k in 0..=BINS / 2 {
        let mirror = (BINS - k) % BINS;
        let (a, b) = (points[place(k)], points[place(mirror)]);
        let even = [a[0] + b[0], a[1] - b[1]];
        let odd = rotate([a[1] + b[1], b[0] - a[0]], twiddles[k]);
        let (low, high) = sum_and_difference(even, odd);
        power[mirror] = (high[0] * high[0] + high[1] * high[1]) * 0.25;
        power[k] = (low[0] * low[0] + low[1] * low[1]) * 0.25;
    }
}
