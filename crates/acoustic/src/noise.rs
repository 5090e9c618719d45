//! Rooms and background noise to train in.

use std::ops::Range;

use fastrand::Rng;
use hornbook_signal::{HOP, SAMPLE_RATE, power};
use realfft::RealFftPlanner;

const SECOND: usize = SAMPLE_RATE as usize;
/// How much speech babble is cut from, and how much of it one recording may give.
const CHATTER_SAMPLES: usize = 120 * SECOND;
const SAMPLES_FROM_ONE_VOICE: usize = 3 * SECOND;

pub fn uniform(random: &mut Rng, range: Range<f32>) -> f32 {
    range.start + random.f32() * (range.end - range.start)
}

pub fn chance(random: &mut Rng, probability: f32) -> bool {
    random.f32() < probability
}

pub struct Surroundings {
    /// The share of examples that get noise. A third as many get a room.
    pub noisy_share: f32,
    planner: RealFftPlanner<f32>,
    /// Reverberant speech of many voices, end to end and equally loud.
    chatter: Vec<f32>,
    recorded: Vec<Vec<f32>>,
}

impl Surroundings {
    pub fn new(recorded: Vec<Vec<f32>>, noisy_share: f32) -> Self {
        let recorded = recorded.into_iter().filter(|noise| !noise.is_empty()).collect();
        Self { noisy_share, planner: RealFftPlanner::new(), chatter: Vec::new(), recorded }
    }

    pub fn wants_voices(&self) -> bool {
        self.chatter.len() < CHATTER_SAMPLES
    }

    pub fn add_voice(&mut self, samples: &[f32], random: &mut Rng) {
        let powers = power(samples);
        let audible = powers.iter().fold(0.0f32, |peak, &p| peak.max(p)) / 100.0;
        let Some(first) = powers.iter().position(|&p| p > audible) else { return };
        let last = powers.iter().rposition(|&p| p > audible).unwrap_or(first);
        let speech = &samples[first * HOP..(last + 1) * HOP];
        let mut speech = speech[..speech.len().min(SAMPLES_FROM_ONE_VOICE)].to_vec();
        let echo_db = uniform(random, -8.0..10.0);
        self.reverberate(&mut speech, echo_db, random);
        let rms = (speech.iter().map(|s| s * s).sum::<f32>() / speech.len() as f32).sqrt();
        self.chatter.extend(speech.iter().map(|sample| sample / rms.max(f32::MIN_POSITIVE)));
    }

    /// Convolves with a random room: the direct sound, then decaying noise `echo_db` louder.
    pub fn reverberate(&mut self, samples: &mut [f32], echo_db: f32, random: &mut Rng) {
        let decay_samples = uniform(random, 0.2..0.8) * SECOND as f32;
        let (delay, length) = (random.usize(30..240), (decay_samples * 0.7) as usize);
        let size = (samples.len() + delay + length).next_power_of_two();
        let mut room = vec![0.0; size];
        let (fading, mut amplitude) = (0.001f32.powf(decay_samples.recip()), 1.0);
        room[delay..delay + length].fill_with(|| {
            amplitude *= fading;
            amplitude * uniform(random, -1.0..1.0)
        });
        let gain = (10f32.powf(echo_db / 10.0) / room.iter().map(|r| r * r).sum::<f32>()).sqrt();
        room.iter_mut().for_each(|reflection| *reflection *= gain);
        room[0] = 1.0;

        let (forward, inverse) =
            (self.planner.plan_fft_forward(size), self.planner.plan_fft_inverse(size));
        let mut sound = samples.to_vec();
        sound.resize(size, 0.0);
        let (mut spectrum, mut response) = (forward.make_output_vec(), forward.make_output_vec());
        forward.process(&mut sound, &mut spectrum).expect("the sizes are the plan's");
        forward.process(&mut room, &mut response).expect("the sizes are the plan's");
        spectrum
            .iter_mut()
            .zip(response)
            .for_each(|(bin, response)| *bin *= response / size as f32);
        inverse.process(&mut spectrum, &mut sound).expect("the spectrum is a real signal's");
        samples.copy_from_slice(&sound[..samples.len()]);
    }

    /// Some noise, and the range of signal-to-noise ratios in decibels to mix it at.
    pub fn noise(&self, length: usize, random: &mut Rng) -> (Vec<f32>, Range<f32>) {
        let mut noise = vec![0.0; length];
        let kind = random.f32();
        let ratios = if kind < 0.6 && !self.chatter.is_empty() {
            let voices = random.usize(2..14);
            (0..voices).for_each(|_| add_from(&self.chatter, &mut noise, random));
            // Two or three voices are words, not babble, and must be clearly behind the reader.
            if voices < 4 { 12.0..28.0 } else { 2.0..20.0 }
        } else if kind < 0.72 && !self.recorded.is_empty() {
            add_from(&self.recorded[random.usize(..self.recorded.len())], &mut noise, random);
            3.0..25.0
        } else {
            // From white to rumbling.
            let (smoothing, mut last) = (random.f32().sqrt() * 0.99, 0.0);
            noise.fill_with(|| {
                last = smoothing * last + uniform(random, -1.0..1.0);
                last
            });
            8.0..50.0
        };
        (noise, ratios)
    }
}

/// Adds `source`, looped from a random place.
fn add_from(source: &[f32], mut sum: &mut [f32], random: &mut Rng) {
    let (gain, mut from) = (uniform(random, 0.5..1.0), &source[random.usize(..source.len())..]);
    while !sum.is_empty() {
        let (part, rest) = sum.split_at_mut(from.len().min(sum.len()));
        part.iter_mut().zip(from).for_each(|(sum, sample)| *sum += gain * sample);
        (sum, from) = (rest, source);
    }
}
