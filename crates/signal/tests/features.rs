//! The vector kernels against the textbook formulas, in double precision.

use std::f64::consts::{PI, TAU};

use hornbook_signal::{ENERGY_FLOOR, Filterbank, HOP, mfcc, power, with_deltas};

/// Two tones in noise, on an offset.
fn sound(length: usize) -> Vec<f32> {
    let mut state = 1u32;
    let sample = |i: usize| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let noise = f64::from(state) / f64::from(u32::MAX) - 0.5;
        (0.05 + 0.3 * (0.11 * i as f64).sin() + 0.1 * (1.3 * i as f64).sin() + 0.1 * noise) as f32
    };
    (0..length).map(sample).collect()
}

fn tone(hertz: f64) -> Vec<f32> {
    (0..1600).map(|i| (TAU * hertz * f64::from(i) / 16e3).sin() as f32).collect()
}

/// One frame's log band energies and log energy, by a direct Fourier sum.
fn reference(samples: &[f32], centre: usize, bands: usize, warp: f64) -> (Vec<f64>, f64) {
    let at = |i: usize| (centre + i).checked_sub(200).and_then(|i| samples.get(i));
    let frame: Vec<f64> = (0..400).map(|i| at(i).map_or(0.0, |&x| x.into())).collect();
    let mean = frame.iter().sum::<f64>() / 400.0;
    let frame: Vec<f64> = frame.iter().map(|x| x - mean).collect();
    let bin_power = |bin: usize| {
        let (mut re, mut im) = (0.0, 0.0);
        for i in 0..400 {
            let taper = 0.54 - 0.46 * (TAU * i as f64 / 399.0).cos();
            let x = (frame[i] - 0.97 * frame[i.saturating_sub(1)]) * taper;
            let (sin, cos) = (TAU * (bin * i) as f64 / 512.0).sin_cos();
            (re, im) = (re + x * cos, im + x * sin);
        }
        re * re + im * im
    };
    let spectrum: Vec<f64> = (0..256).map(bin_power).collect();
    let mel = |hertz: f64| 2595.0 * (1.0 + hertz / 700.0).log10();
    let spacing = (mel(7600.0) - mel(40.0)) / (bands + 1) as f64;
    let band = |number: usize| {
        let peak = mel(40.0) + number as f64 * spacing;
        let weight = |bin: usize| 1.0 - (mel(warp * 31.25 * bin as f64) - peak).abs() / spacing;
        let energy: f64 = (0..256).map(|bin| weight(bin).max(0.0) * spectrum[bin]).sum();
        energy.max(ENERGY_FLOOR.into()).ln()
    };
    ((1..=bands).map(band).collect(), frame.iter().map(|x| x * x).sum::<f64>().ln())
}

#[track_caller]
fn assert_close(actual: &[f32], expected: &[f64], tolerance: f64) {
    assert_eq!(actual.len(), expected.len());
    for (i, (&actual, expected)) in actual.iter().zip(expected).enumerate() {
        assert!((f64::from(actual) - expected).abs() < tolerance, "{i}: {actual} != {expected}");
    }
}

#[test]
fn log_energies_match_a_direct_transform_at_any_warp_and_hop() {
    let samples = sound(3000);
    for (bands, warp, hop) in [(40, 1.0, 160), (40, 0.8, 133), (24, 1.4, 190)] {
        let actual = Filterbank::new(bands, warp).log_energies(&samples, 0..21, hop);
        let frame = |t| reference(&samples, t * hop + hop / 2, bands, warp.into()).0;
        assert_close(&actual, &(0..21).flat_map(frame).collect::<Vec<_>>(), 2e-3);
    }
}

#[test]
fn cepstra_match_the_liftered_cosine_transform() {
    let samples = sound(3200);
    let frame = |t| {
        let (bands, energy) = reference(&samples, t * HOP + HOP / 2, 24, 1.0);
        let cepstrum = move |order: f64| {
            let cosine = |band: usize| (PI * order * (band as f64 + 0.5) / 24.0).cos();
            let sum: f64 = (0..24).map(|band| bands[band] * cosine(band)).sum();
            sum * (2.0f64 / 24.0).sqrt() * (1.0 + 11.0 * (PI * order / 22.0).sin())
        };
        (1..=12).map(f64::from).map(cepstrum).chain([energy])
    };
    assert_close(&mfcc(&samples, 0..20), &(0..20).flat_map(frame).collect::<Vec<_>>(), 5e-3);
}

#[test]
fn frames_do_not_depend_on_the_range_asked_for() {
    let samples = sound(8000);
    assert_eq!(mfcc(&samples, 7..45), mfcc(&samples, 0..50)[7 * 13..45 * 13]);
    assert!(mfcc(&samples, 3..3).is_empty());
}

#[test]
fn gain_moves_only_the_energy() {
    let loud = sound(3200);
    let quiet: Vec<f32> = loud.iter().map(|x| x * 1e-6).collect();
    let shift =
        |(i, &x): (usize, &f32)| f64::from(x) + if i % 13 == 12 { 1e-12f64.ln() } else { 0.0 };
    let expected: Vec<f64> = mfcc(&loud, 0..20).iter().enumerate().map(shift).collect();
    assert_close(&mfcc(&quiet, 0..20), &expected, 5e-3);
}

#[test]
fn digital_silence_gets_the_floor() {
    let mut expected = [0.0; 13];
    expected[12] = f64::from(ENERGY_FLOOR).ln();
    assert_close(&mfcc(&[0.0; 160], 0..1), &expected, 1e-4);
}

#[test]
fn warp_multiplies_frequencies() {
    let strongest = |hertz, warp| {
        let bands = Filterbank::new(40, warp).log_energies(&tone(hertz), 5..6, HOP);
        (0..40).max_by(|&a, &b| bands[a].total_cmp(&bands[b]))
    };
    assert_eq!(strongest(1000.0, 1.2), strongest(1200.0, 1.0));
    assert!(strongest(1000.0, 1.2) > strongest(1000.0, 1.0));
}

#[test]
fn deltas_of_a_parabola_are_its_derivatives() {
    let statics: Vec<f32> = (0..11).flat_map(|t| [(t * t) as f32, 7.0]).collect();
    let features = with_deltas(&statics, 2);
    assert_close(&features[5 * 6..6 * 6], &[25.0, 7.0, 10.0, 0.0, 2.0, 0.0], 1e-5);
    // The first frame is repeated: (1 - 0 + 2 * (4 - 0)) / 10.
    assert_close(&features[2..3], &[0.9], 1e-6);
    assert!(with_deltas(&[], 2).is_empty());
}

#[test]
fn power_is_the_mean_square_of_whole_frames() {
    assert_close(&power(&tone(1000.0)[..500]), &[0.5; 3], 1e-5);
}
