use std::f64::consts::TAU;

use hornbook_signal::pitch;

/// One second of harmonics up to 4 kHz that follow `hertz`, a function of time.
fn voice(hertz: impl Fn(f64) -> f64, strength: impl Fn(f64) -> f64) -> Vec<f32> {
    let mut phase = 0.0;
    let sample = |i: u32| {
        let hertz = hertz(f64::from(i) / 16e3);
        phase += TAU * hertz / 16e3;
        let harmonics = (1..=(4000.0 / hertz) as u32).map(f64::from);
        0.1 * harmonics.map(|n| strength(n) * (n * phase).sin()).sum::<f64>() as f32
    };
    (0..16_000).map(sample).collect()
}

#[track_caller]
fn assert_follows(samples: &[f32], hertz: impl Fn(f64) -> f64) {
    let track = pitch(samples);
    assert_eq!(track.len(), 100);
    for (frame, &actual) in track.iter().enumerate().take(96).skip(4) {
        let expected = hertz((frame as f64 + 0.5) / 100.0);
        assert!(
            (f64::from(actual) / expected - 1.0).abs() < 0.01,
            "{frame}: {actual} != {expected}"
        );
    }
}

#[test]
fn finds_steady_voices_across_the_range() {
    for hertz in [60.0, 85.0, 133.0, 220.0, 310.0, 445.0, 555.0, 600.0] {
        assert_follows(&voice(|_| hertz, f64::recip), |_| hertz);
    }
}

#[test]
fn follows_a_glide_without_lag() {
    let glide = |time: f64| 140.0 * 4f64.powf(time);
    assert_follows(&voice(glide, f64::recip), glide);
}

#[test]
fn is_not_misled_by_a_weak_or_missing_fundamental() {
    assert_follows(&voice(|_| 150.0, |n| if n == 1.0 { 0.0 } else { 1.0 / n }), |_| 150.0);
    assert_follows(&voice(|_| 250.0, |n| if n == 2.0 { 2.0 } else { 0.6 / n }), |_| 250.0);
}

#[test]
fn ignores_gain_and_offset() {
    let samples = voice(|_| 300.0, f64::recip);
    for (gain, offset) in [(1e-6, 0.0), (32_768.0, 0.0), (0.1, 0.3)] {
        assert_follows(&samples.iter().map(|x| x * gain + offset).collect::<Vec<_>>(), |_| 300.0);
    }
}

#[test]
fn silence_and_noise_are_unvoiced() {
    let states = std::iter::successors(Some(1u32), |state| {
        Some(state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223))
    });
    let noise: Vec<f32> = states.take(160_000).map(|state| state as i32 as f32 / 4e9).collect();
    assert_eq!(pitch(&noise), [0.0; 1000]);
    assert_eq!(pitch(&[0.0; 1600]), [0.0; 10]);
    assert!(pitch(&[0.1; 159]).is_empty());
}
