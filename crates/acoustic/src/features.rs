//! Features that do not depend on a recording's gain or on how much of it is silence.

use std::ops::Range;
use std::sync::LazyLock;

use hornbook_signal::{Filterbank, HOP, MFCC_DIMENSION, mfcc, with_deltas};

/// Mel bands that the network reads.
pub const BANDS: usize = 40;
/// A sound must last this many frames to set the level, so that a click does not.
const SUSTAIN: usize = 5;
/// No recording is taken to be fainter than this (a log energy), or digital silence would be loud.
const LEAST_LEVEL: f32 = -22.0;
/// How far below the level, in nats, energy is floored: 50 dB as in HTK, and 74 dB for a band.
const ENERGY_RANGE: f32 = 11.5;
const BAND_RANGE: f32 = 17.0;
/// Only frames this near the level count in the cepstral mean, so that silence does not move it.
const SPEECH_RANGE: f32 = 7.0;
/// The mean starts from that of read speech at large, which counts as this many frames. Otherwise
/// a clip of one steady sound would lose the sound itself.
const USUAL_CEPSTRA: [f64; ENERGY] = [0., -2., 6., -12., -8., -9., -7., -4., -3., -2., -3., -2.];
const USUAL_FRAMES: f64 = 100.0;
/// Energy's place in a frame.
pub const ENERGY: usize = MFCC_DIMENSION - 1;

static FILTERBANK: LazyLock<Filterbank> = LazyLock::new(|| Filterbank::new(BANDS, 1.0));

/// What has been heard so far. A whole recording is heard at once; a live one, piece by piece.
pub struct Normaliser {
    pub level: f32,
    cepstral_sums: [f64; ENERGY],
    frames: f64,
}

impl Default for Normaliser {
    fn default() -> Self {
        Self {
            level: LEAST_LEVEL,
            cepstral_sums: USUAL_CEPSTRA.map(|mean| mean * USUAL_FRAMES),
            frames: USUAL_FRAMES,
        }
    }
}

fn all_frames(samples: &[f32]) -> Range<usize> {
    0..samples.len() / HOP
}

impl Normaliser {
    /// MFCCs less their mean, and energy relative to the level. Deltas are still to be added.
    pub fn cepstra(&mut self, samples: &[f32]) -> Vec<f32> {
        let mut features = mfcc(samples, all_frames(samples));
        let frames = features.as_chunks_mut::<MFCC_DIMENSION>().0;
        self.raise_level(&frames.iter().map(|frame| frame[ENERGY]).collect::<Vec<_>>());
        for frame in frames.iter().filter(|frame| frame[ENERGY] > self.level - SPEECH_RANGE) {
            self.cepstral_sums.iter_mut().zip(frame).for_each(|(sum, &c)| *sum += f64::from(c));
            self.frames += 1.0;
        }
        let means = self.cepstral_sums.map(|sum| (sum / self.frames) as f32);
        for frame in frames {
            frame.iter_mut().zip(means).for_each(|(value, mean)| *value -= mean);
            frame[ENERGY] = (frame[ENERGY] - self.level).max(-ENERGY_RANGE);
        }
        features
    }

    /// Log mel energies relative to the level. No mean is removed: in a clip of one letter, the
    /// mean is the letter.
    pub fn bands(&mut self, samples: &[f32]) -> Vec<f32> {
        let mut energies = FILTERBANK.log_energies(samples, all_frames(samples), HOP);
        self.observe_bands(&energies);
        self.scale_bands(&mut energies);
        energies
    }

    pub fn observe_bands(&mut self, energies: &[f32]) {
        let peak = |frame: &[f32]| frame.iter().fold(f32::MIN, |peak, &band| peak.max(band));
        self.raise_level(&energies.chunks(BANDS).map(peak).collect::<Vec<_>>());
    }

    /// Brings the usual range to about -2 to 2.
    pub fn scale_bands(&self, energies: &mut [f32]) {
        for energy in energies {
            *energy = (*energy - self.level).max(-BAND_RANGE) / 3.5 + 2.0;
        }
    }

    fn raise_level(&mut self, energies: &[f32]) {
        let windows = energies.windows(SUSTAIN.min(energies.len()).max(1));
        let sustained = windows.map(|window| window.iter().copied().fold(f32::MAX, f32::min));
        self.level = sustained.fold(self.level, f32::max);
    }
}

pub fn add_deltas(cepstra: &[f32]) -> Vec<f32> {
    with_deltas(cepstra, MFCC_DIMENSION)
}
