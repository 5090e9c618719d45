//! Makes a labelled recording sound like another speaker, in another room, on another microphone.

use std::f32::consts::{LN_10, PI};
use std::ops::Range;

use fastrand::Rng;
use hornbook_net::Example;
use hornbook_signal::{Filterbank, HOP};

use crate::BANDS;
use crate::features::Normaliser;
use crate::noise::{Surroundings, chance, uniform};

const NATS_PER_DB: f32 = LN_10 / 10.0;
/// Adults become children at the top of this range.
const WARPS: Range<f32> = 0.86..1.34;
/// The background's class.
const QUIET: u16 = 0;

/// Samples with a class for each 10 ms.
pub struct Labelled {
    pub samples: Vec<f32>,
    pub classes: Vec<u16>,
}

impl Labelled {
    /// Adds frames of digital silence at both ends.
    pub fn padded(self, before: usize, after: usize) -> Self {
        Self {
            samples: [vec![0.0; before * HOP], self.samples, vec![0.0; after * HOP]].concat(),
            classes: [vec![QUIET; before], self.classes, vec![QUIET; after]].concat(),
        }
    }
}

/// `tempo` below 1 slows the speech down.
pub fn augment(
    mut speech: Labelled,
    tempo: f32,
    around: &mut Surroundings,
    random: &mut Rng,
) -> Example {
    if chance(random, around.noisy_share / 3.0) {
        let echo_db = uniform(random, -18.0..2.0);
        around.reverberate(&mut speech.samples, echo_db, random);
    }
    let hop = (HOP as f32 * tempo) as usize;
    let frames = (speech.samples.len() / hop).max(1);
    let class_at = |frame: usize| {
        speech.classes[((frame * hop + hop / 2) / HOP).min(speech.classes.len() - 1)]
    };
    let classes: Vec<u16> = (0..frames).map(class_at).collect();
    let warp = if chance(random, 0.2) { 1.0 } else { uniform(random, WARPS) };
    let mut energies = Filterbank::new(BANDS, warp).log_energies(&speech.samples, 0..frames, hop);
    colour(&mut energies, random);
    if chance(random, around.noisy_share) {
        add_noise(&mut energies, &classes, around, random);
    }
    if chance(random, 0.08) {
        narrow(&mut energies, random);
    }
    finish(energies, classes, random)
}

/// Noise with nobody reading, which normalisation makes as loud as speech.
pub fn noise_alone(around: &Surroundings, random: &mut Rng) -> Example {
    let frames = random.usize(60..200);
    finish(noise_energies(frames, around, random).0, vec![QUIET; frames], random)
}

fn finish(mut energies: Vec<f32>, classes: Vec<u16>, random: &mut Rng) -> Example {
    let mut normaliser = Normaliser::default();
    normaliser.observe_bands(&energies);
    // In a long recording, most sentences lie some way below the loudest.
    normaliser.level += 3.5 * random.f32().powi(3) - 0.5 * random.f32();
    normaliser.scale_bands(&mut energies);
    Example { features: energies, classes }
}

fn noise_energies(
    frames: usize,
    around: &Surroundings,
    random: &mut Rng,
) -> (Vec<f32>, Range<f32>) {
    // A frame more on each side, so that the noise does not fade in and out.
    let (noise, ratios) = around.noise((frames + 2) * HOP, random);
    let mut energies =
        Filterbank::new(BANDS, uniform(random, 1.0..1.3)).log_energies(&noise, 1..frames + 1, HOP);
    colour(&mut energies, random);
    (energies, ratios)
}

/// Mixes in the mel domain, so that voice and noise can each have their own warp and colour.
fn add_noise(energies: &mut [f32], classes: &[u16], around: &Surroundings, random: &mut Rng) {
    let (mut noise, ratios) = noise_energies(classes.len(), around, random);
    energies.iter_mut().chain(&mut noise).for_each(|energy| *energy = (*energy / 2.0).exp());
    let power = |amplitudes: &[f32]| amplitudes.iter().map(|a| a * a).sum::<f32>();
    let spoken = energies.chunks(BANDS).zip(classes).filter(|&(_, &class)| class != QUIET);
    let (voice, frames) =
        spoken.fold((0.0, 0.0f32), |(sum, n), (frame, _)| (sum + power(frame), n + 1.0));
    let ratio = (uniform(random, ratios) * NATS_PER_DB).exp();
    let gain = (voice / frames.max(1.0) / ratio / (power(&noise) / classes.len() as f32)).sqrt();
    for (voice, noise) in energies.iter_mut().zip(noise) {
        // Two sounds in one band also interfere, with a random phase.
        let (noise, coherence) = (gain * noise, uniform(random, -0.4..0.4));
        *voice = (*voice * *voice + noise * noise + 2.0 * coherence * *voice * noise)
            .max(f32::MIN_POSITIVE)
            .ln();
    }
}

/// A random microphone: a smooth response, at times with no bass or no treble.
fn colour(energies: &mut [f32], random: &mut Rng) {
    let ripples = [7.0, 5.0, 3.0, 2.0].map(|db| uniform(random, -db..db));
    let bass_bands = if chance(random, 0.25) { uniform(random, 0.0..6.0) } else { 0.0 };
    filter(energies, |band| {
        let ripple =
            |(db, turns): (&f32, u8)| db * (PI * f32::from(turns) * band / BANDS as f32).cos();
        ripples.iter().zip(1..).map(ripple).sum::<f32>() - 5.0 * (bass_bands - band).max(0.0)
    });
    if chance(random, 0.15) {
        narrow(energies, random);
    }
}

/// Cuts the treble from somewhere between 3.3 and 6.5 kHz, most often where a telephone does.
fn narrow(energies: &mut [f32], random: &mut Rng) {
    let edge = uniform(random, 27.5..37.5).min(uniform(random, 29.0..40.0));
    let (slope, depth) = (uniform(random, 10.0..35.0), uniform(random, 25.0..70.0));
    filter(energies, |band| -(slope * (band - edge)).clamp(0.0, depth));
}

fn filter(energies: &mut [f32], decibels: impl Fn(f32) -> f32) {
    let gains: [f32; BANDS] = std::array::from_fn(|band| decibels(band as f32) * NATS_PER_DB);
    for frame in energies.chunks_mut(BANDS) {
        frame.iter_mut().zip(gains).for_each(|(energy, gain)| *energy += gain);
    }
}
