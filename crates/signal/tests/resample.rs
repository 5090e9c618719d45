use std::f64::consts::TAU;

use hornbook_signal::Resampler;

fn tone(hertz: f64, rate: u32) -> Vec<f32> {
    (0..rate).map(|i| (TAU * hertz * f64::from(i) / f64::from(rate)).sin() as f32).collect()
}

fn resample(samples: &[f32], rate: u32, piece: usize) -> Vec<f32> {
    let (mut resampler, mut out) = (Resampler::new(rate).unwrap(), Vec::new());
    samples.chunks(piece).for_each(|piece| resampler.push(piece, &mut out));
    resampler.finish(&mut out);
    out
}

fn peak(samples: impl Iterator<Item = f32>) -> f32 {
    samples.map(f32::abs).fold(0.0, f32::max)
}

#[test]
fn a_tone_keeps_its_length_level_and_phase() {
    let expected = tone(200.0, 16_000);
    for rate in [8_000, 11_025, 16_000, 22_050, 44_100, 44_101, 48_000, 96_000] {
        let actual = resample(&tone(200.0, rate), rate, 1000);
        assert_eq!(actual.len(), 16_000);
        // Half a sample's shift is 0.04.
        let error = peak((500..15_500).map(|i| actual[i] - expected[i]));
        assert!(error < 0.06, "{rate} Hz: {error}");
    }
}

#[test]
fn passes_what_the_filterbank_reads_and_stops_what_would_alias() {
    for rate in [22_050, 44_100, 48_000] {
        let level = |hertz| peak(resample(&tone(hertz, rate), rate, 999).drain(1000..15_000));
        assert!(level(7510.0) > 0.95, "{rate} Hz");
        assert!(level(8200.0) < 1e-4, "{rate} Hz");
    }
}

#[test]
fn the_size_of_the_pieces_does_not_matter() {
    let samples = tone(440.0, 44_100);
    let whole = resample(&samples, 44_100, samples.len());
    for piece in [1, 128, 1764, 5000] {
        assert_eq!(resample(&samples, 44_100, piece), whole);
    }
}

#[test]
fn an_offset_makes_no_click_at_the_ends() {
    let out = resample(&[0.25; 4800], 48_000, 480);
    assert!(peak(out.iter().map(|x| x - 0.25)) < 1e-4);
}

#[test]
fn takes_next_to_nothing_but_no_absurd_rate() {
    assert!(resample(&[], 48_000, 1).is_empty());
    assert_eq!(resample(&[0.1; 4], 48_000, 1).len(), 1);
    assert!(Resampler::new(0).is_err() && Resampler::new(u32::MAX).is_err());
}
