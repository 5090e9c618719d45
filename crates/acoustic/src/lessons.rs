//! One shard's part in training the network: a teacher model aligns each clean recording, and the
//! network learns those states from an augmented copy.

use std::ops::Range;
use std::sync::atomic::AtomicBool;

use fastrand::Rng;
use hornbook_hmm::{BACKGROUND, Context, GARBAGE, Hmms};
use hornbook_net::{Example, Progress, Trainer};
use hornbook_signal::HOP;

use crate::augment::{Labelled, augment, noise_alone};
use crate::network_scores::class_of;
use crate::noise::{Surroundings, chance, uniform};
use crate::{Cache, Error, Model, Transcribed, align};

const FRAMES_PER_UPDATE: usize = 3500;
/// Longer recordings are taught in parts, so that each update hears several voices.
const LONGEST_EXAMPLE: usize = 700;
/// A clip shorter than this is cut tight, and always gets silence round it.
const SHORT_CLIP: usize = 130;
/// A phone cut out to stand alone must have lasted this many frames.
const LEAST_EXCERPT_FRAMES: usize = 6;
const FADE_SAMPLES: usize = 200;

pub struct Lessons {
    pub recordings: Vec<Transcribed>,
    /// Cached recordings of noise.
    pub noises: Vec<u128>,
    /// The share of examples that get noise.
    pub noisy_share: f32,
    /// The learning rate moves from the first to the second as the lessons go by.
    pub learning_rates: (f32, f32),
    pub seed: u64,
}

pub struct Taught {
    pub parameters: Vec<f32>,
    /// How many frames each class had.
    pub counts: Vec<f64>,
    pub progress: Progress,
}

pub fn teach(
    teacher: &Model,
    mut trainer: Trainer,
    cache: &Cache,
    mut lessons: Lessons,
    cancelled: &AtomicBool,
) -> Result<Taught, Error> {
    let random = &mut Rng::with_seed(lessons.seed);
    let noises = lessons.noises.iter().map(|&key| cache.samples(key));
    let mut around = Surroundings::new(noises.collect::<Result<_, _>>()?, lessons.noisy_share);
    random.shuffle(&mut lessons.recordings);
    for recording in lessons.recordings.iter().rev() {
        if around.wants_voices() {
            around.add_voice(&cache.samples(recording.key)?, random);
        }
    }
    let mut counts = vec![0.0; teacher.hmms.states()];
    let (first_rate, last_rate) = lessons.learning_rates;
    let mut waiting: Vec<Example> = Vec::new();
    for (at, recording) in lessons.recordings.iter().enumerate() {
        if let Some(alignment) = align(teacher, cache, recording, cancelled)? {
            let samples = cache.samples(recording.key)?;
            waiting.extend(examples(
                &teacher.hmms,
                &samples,
                &alignment.frames,
                &mut around,
                random,
            ));
        }
        let done = (at + 1) as f32 / lessons.recordings.len() as f32;
        // Some examples wait, so that the parts of one recording fall into different updates.
        while frames_in(&waiting) > if done < 1.0 { 3 * FRAMES_PER_UPDATE } else { 0 } {
            let mut batch = Vec::new();
            while frames_in(&batch) < FRAMES_PER_UPDATE && !waiting.is_empty() {
                batch.push(waiting.swap_remove(random.usize(..waiting.len())));
            }
            for &class in batch.iter().flat_map(|example| &example.classes) {
                counts[usize::from(class)] += 1.0;
            }
            let fullness = (frames_in(&batch) as f32 / FRAMES_PER_UPDATE as f32).min(1.0);
            trainer.learn(&batch, fullness * (first_rate + done * (last_rate - first_rate)));
        }
    }
    let progress = trainer.progress;
    Ok(Taught { parameters: trainer.into_parameters(), counts, progress })
}

fn frames_in(examples: &[Example]) -> usize {
    examples.iter().map(|example| example.classes.len()).sum()
}

fn examples(
    hmms: &Hmms,
    samples: &[f32],
    frames: &[(Context, usize)],
    around: &mut Surroundings,
    random: &mut Rng,
) -> Vec<Example> {
    let mut examples = Vec::new();
    let cut = |part: Range<usize>| Labelled {
        samples: samples[part.start * HOP..part.end * HOP].to_vec(),
        classes: frames[part]
            .iter()
            .map(|&(context, at)| class_of(hmms.state(context, at)))
            .collect(),
    };
    // Garbage says nothing of which state was spoken, so only the stretches between it teach.
    let mut end = 0;
    for stretch in frames.chunk_by(|a, b| (a.0.phone == GARBAGE) == (b.0.phone == GARBAGE)) {
        let start = end;
        end += stretch.len();
        if stretch[0].0.phone == GARBAGE {
            continue;
        }
        let spoken = |frame: &(Context, usize)| frame.0.phone != BACKGROUND;
        let lead = stretch.iter().position(spoken).unwrap_or(0);
        let tail = stretch.iter().rev().position(spoken).unwrap_or(0);
        // Silence at the ends teaches little for its cost, but its clicks and breaths must be met.
        let silence =
            |random: &mut Rng| if chance(random, 0.2) { usize::MAX } else { random.usize(..30) };
        let kept = start + lead.saturating_sub(silence(random))
            ..end - tail.saturating_sub(silence(random));
        let size = kept.len().div_ceil(kept.len().div_ceil(LONGEST_EXAMPLE));
        for first in kept.clone().step_by(size) {
            let part = first..kept.end.min(first + size);
            let mut padding = |at_edge: bool| {
                if at_edge && (size < SHORT_CLIP || chance(random, 0.4)) {
                    random.usize(..40)
                } else {
                    0
                }
            };
            let (before, after) =
                (padding(part.start == kept.start), padding(part.end == kept.end));
            let tempo = uniform(random, 0.72..1.22);
            examples.push(augment(cut(part).padded(before, after), tempo, around, random));
        }
        if lead >= 35 && chance(random, 0.1) {
            examples.push(augment(cut(start..start + lead - 5), 1.0, around, random));
        }
    }
    for phones in [1, 2] {
        let Some(alone) = excerpt(hmms, samples, frames, phones, random) else { continue };
        let tempo = uniform(random, 0.45..1.0);
        let mut padding = || (random.usize(5..40) as f32 * tempo) as usize;
        examples.push(augment(alone.padded(padding(), padding()), tempo, around, random));
    }
    if chance(random, 0.08) {
        examples.push(noise_alone(around, random));
    }
    examples
}

/// `count` phones cut out and labelled as a word of their own. Corpora hold few isolated sounds
/// and syllables, above all from children, yet letters and sounding out consist of them.
fn excerpt(
    hmms: &Hmms,
    samples: &[f32],
    frames: &[(Context, usize)],
    count: usize,
    random: &mut Rng,
) -> Option<Labelled> {
    let phones: Vec<_> = frames.chunk_by(|a, b| a.0 == b.0 && a.1 <= b.1).collect();
    let is_clear = |phone: &&[(Context, usize)]| {
        phone[0].0.phone > GARBAGE && phone.len() >= LEAST_EXCERPT_FRAMES
    };
    let places: Vec<_> =
        phones.windows(count).enumerate().filter(|(_, run)| run.iter().all(is_clear)).collect();
    let (at, run) = random.choice(places)?;
    let phone_at = |place: usize| run.get(place).map_or(BACKGROUND, |phone| phone[0].0.phone);
    let classes = (0..count).flat_map(|place| {
        let context = Context {
            phone: phone_at(place),
            left: phone_at(place.wrapping_sub(1)),
            right: phone_at(place + 1),
        };
        run[place].iter().map(move |&(_, position)| class_of(hmms.state(context, position)))
    });
    let classes: Vec<u16> = classes.collect();
    let first: usize = phones[..at].iter().map(|phone| phone.len()).sum();
    let mut samples = samples[first * HOP..][..classes.len() * HOP].to_vec();
    let (length, fade_out) = (samples.len(), random.usize(FADE_SAMPLES..4 * FADE_SAMPLES));
    for (at, sample) in samples.iter_mut().enumerate() {
        *sample *=
            (at as f32 / FADE_SAMPLES as f32).min((length - at) as f32 / fade_out as f32).min(1.0);
    }
    Some(Labelled { samples, classes })
}
