//! Helpers for kernels that give each vector lane a frame or a lag of its own.

use fearless_simd::{f32x16, i32x16, prelude::*};

pub const LANES: usize = 16;

/// Fills `out` with the samples from `start` on, and with zeros where there are none.
pub fn copy_padded(samples: &[f32], start: isize, out: &mut [f32]) {
    let before = (-start).clamp(0, out.len() as isize) as usize;
    let available = samples.get(start.max(0) as usize..).unwrap_or_default();
    let count = available.len().min(out.len() - before);
    out[..before].fill(0.0);
    out[before..before + count].copy_from_slice(&available[..count]);
    out[before + count..].fill(0.0);
}

#[inline(always)]
pub fn load<S: Simd>(simd: S, values: &[f32], at: usize) -> f32x16<S> {
    f32x16::from_slice(simd, &values[at..at + LANES])
}

/// Four perfect shuffles of a 16 x 16 matrix transpose it.
#[inline(always)]
pub fn transpose<S: Simd>(mut rows: [f32x16<S>; LANES]) -> [f32x16<S>; LANES] {
    for _ in 0..LANES.ilog2() {
        let old = rows;
        for i in 0..LANES / 2 {
            (rows[2 * i], rows[2 * i + 1]) = old[i].interleave(old[i + LANES / 2]);
        }
    }
    rows
}

/// The natural logarithm of positive, normal numbers, to about seven digits.
#[inline(always)]
pub fn ln<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    const MANTISSA_BITS: u32 = f32::MANTISSA_DIGITS - 1;
    // Split x into 2^exponent * mantissa, with the mantissa between 1/√2 and √2.
    let bits: i32x16<S> = x.bitcast();
    let exponent = (bits - std::f32::consts::FRAC_1_SQRT_2.to_bits() as i32) >> MANTISSA_BITS;
    let mantissa: f32x16<S> = (bits - (exponent << MANTISSA_BITS)).bitcast();
    // ln m = 2 artanh((m - 1) / (m + 1)), whose series converges fast there.
    let z = (mantissa - 1.0) / (mantissa + 1.0);
    let z2 = z * z;
    let series = ((z2 * (2.0 / 7.0) + 2.0 / 5.0) * z2 + 2.0 / 3.0) * z2 + 2.0;
    exponent.to_float::<f32x16<S>>() * std::f32::consts::LN_2 + z * series
}

/// The sum of `term` over pairs of values, in an order that the compiler can vectorise.
#[inline(always)]
pub fn sum_pairs(a: &[f32], b: &[f32], term: impl Fn(f32, f32) -> f32) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..LANES {
            sums[lane] += term(a[lane], b[lane]);
        }
    }
    let rest = a_rest.iter().zip(b_rest).map(|(&a, &b)| term(a, b));
    sums.into_iter().chain(rest).sum()
}

#[inline(always)]
pub fn sum(values: &[f32], term: impl Fn(f32) -> f32) -> f32 {
    sum_pairs(values, values, |value, _| term(value))
}
