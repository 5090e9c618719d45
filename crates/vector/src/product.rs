//! Matrix products. Every sum runs in one fixed order, so results repeat exactly.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

const TILE_ROWS: usize = 6;
const PANEL_DEPTH: usize = 128;
const PANEL_WIDTH: usize = 64;

/// A matrix whose rows start `stride` apart. They may overlap, which makes a product a convolution.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    pub data: &'a [f32],
    pub stride: usize,
}

/// The result is `rows` x `columns`, each a sum of `depth` terms. `columns` is a multiple of 64.
#[derive(Clone, Copy)]
pub struct Shape {
    pub rows: usize,
    pub depth: usize,
    pub columns: usize,
}

/// A slab of the right-hand matrix, copied so that it fits the first-level cache.
#[repr(align(64))]
struct Panel([[f32; PANEL_WIDTH]; PANEL_DEPTH]);

/// `sum += left * right`
pub fn add_product(level: Level, left: Rows, right: &[f32], sum: &mut [f32], shape: Shape) {
    dispatch!(level, simd => product::<_, false>(simd, left, right, sum, shape));
}

/// `sum += transpose(left) * right`
pub fn add_transposed_product(
    level: Level,
    left: Rows,
    right: &[f32],
    sum: &mut [f32],
    shape: Shape,
) {
    dispatch!(level, simd => product::<_, true>(simd, left, right, sum, shape));
}

#[inline(always)]
fn product<S: Simd, const TRANSPOSED: bool>(
    simd: S,
    left: Rows,
    right: &[f32],
    sum: &mut [f32],
    Shape { rows, depth, columns }: Shape,
) {
    assert!(columns.is_multiple_of(PANEL_WIDTH));
    let slab = depth.div_ceil(depth.div_ceil(PANEL_DEPTH).max(1)).max(1);
    let mut panel = Panel([[0.0; PANEL_WIDTH]; PANEL_DEPTH]);
    let mut factors = vec![[0.0; PANEL_DEPTH]; rows.next_multiple_of(TILE_ROWS)];
    for top in (0..depth).step_by(slab) {
        let terms = slab.min(depth - top);
        if TRANSPOSED {
            let slab = Rows { data: &left.data[top * left.stride..], ..left };
            transpose(slab, terms, rows, factors.as_flattened_mut(), PANEL_DEPTH);
        } else {
            for (row, line) in factors[..rows].iter_mut().enumerate() {
                line[..terms].copy_from_slice(&left.data[row * left.stride + top..][..terms]);
            }
        }
        for column in (0..columns).step_by(PANEL_WIDTH) {
            for (term, line) in panel.0[..terms].iter_mut().enumerate() {
                line.copy_from_slice(&right[(top + term) * columns + column..][..PANEL_WIDTH]);
            }
            let bands = sum[..rows * columns].chunks_mut(TILE_ROWS * columns);
            for (factors, band) in factors.as_chunks().0.iter().zip(bands) {
                let sum = &mut band[column..];
                // A tile is as wide as the registers allow: 32 of them with AVX-512, else 16.
                if S::f32s::LEN == 16 {
                    tile::<S, 4>(simd, factors, &panel, terms, sum, columns);
                } else {
                    tile::<S, 2>(simd, factors, &panel, terms, sum, columns);
                }
            }
        }
    }
}

/// Fills `columns` lines of `to`, which start `stride` apart, with `rows` values each.
#[inline(always)]
pub fn transpose(from: Rows, rows: usize, columns: usize, to: &mut [f32], stride: usize) {
    const BAND: usize = 16;
    let whole = rows / BAND * BAND;
    for top in (0..whole).step_by(BAND) {
        let band: [&[f32]; BAND] =
            std::array::from_fn(|row| &from.data[(top + row) * from.stride..][..columns]);
        for (column, line) in (0..columns).zip(to.chunks_exact_mut(stride)) {
            for (value, row) in line[top..top + BAND].iter_mut().zip(band) {
                *value = row[column];
            }
        }
    }
    for row in whole..rows {
        let values = &from.data[row * from.stride..][..columns];
        for (line, &value) in to.chunks_exact_mut(stride).zip(values) {
            line[row] = value;
        }
    }
}

#[inline(always)]
#[expect(clippy::needless_range_loop, reason = "plain indices unroll into registers")]
fn tile<S: Simd, const VECTORS: usize>(
    simd: S,
    factors: &[[f32; PANEL_DEPTH]; TILE_ROWS],
    panel: &Panel,
    terms: usize,
    sum: &mut [f32],
    columns: usize,
) {
    let lanes = S::f32s::LEN;
    for offset in (0..PANEL_WIDTH).step_by(VECTORS * lanes) {
        let mut totals = [[S::f32s::splat(simd, 0.0); VECTORS]; TILE_ROWS];
        for term in 0..terms.min(PANEL_DEPTH) {
            for row in 0..TILE_ROWS {
                let factor = S::f32s::splat(simd, factors[row][term]);
                for vector in 0..VECTORS {
                    let values = &panel.0[term][offset + vector * lanes..][..lanes];
                    totals[row][vector] =
                        factor.mul_add(S::f32s::from_slice(simd, values), totals[row][vector]);
                }
            }
        }
        for row in 0..TILE_ROWS {
            // The last tile may reach past the last row.
            let start = row * columns + offset;
            if let Some(line) = sum.get_mut(start..start + VECTORS * lanes) {
                for vector in 0..VECTORS {
                    let target = &mut line[vector * lanes..][..lanes];
                    (S::f32s::from_slice(simd, target) + totals[row][vector]).store_slice(target);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_level_agrees_with_three_loops() {
        let shape = Shape { rows: 13, depth: 150, columns: 128 };
        let wave = |length, rate: f32| (0..length).map(move |i| (i as f32 * rate).sin());
        let left: Vec<f32> = wave(150 * 150, 0.37).collect();
        let right: Vec<f32> = wave(150 * 128, 0.91).collect();
        let rows = Rows { data: &left, stride: 50 };
        for (name, level) in crate::levels() {
            let (mut plain, mut transposed) = (vec![1.0; 13 * 128], vec![1.0; 13 * 128]);
            add_product(level, rows, &right, &mut plain, shape);
            add_transposed_product(level, rows, &right, &mut transposed, shape);
            for at in 0..13 * 128 {
                let (i, j) = (at / 128, at % 128);
                let dot = |place: &dyn Fn(usize) -> usize| {
                    1.0 + (0..150).map(|k| left[place(k)] * right[k * 128 + j]).sum::<f32>()
                };
                assert!((plain[at] - dot(&|k| i * 50 + k)).abs() < 1e-3, "{name}");
                assert!((transposed[at] - dot(&|k| k * 50 + i)).abs() < 1e-3, "{name}");
            }
        }
    }
}
