//! One shard's part in a training pass over Gaussian mixtures.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use hornbook_hmm::{
    Context, DIMENSION, MixtureScores, PhoneGraph, StateGraph, Statistics, forward_backward,
};
use hornbook_signal::HOP;

use crate::features::Normaliser;
use crate::{Cache, Emissions, Error, Model};

/// In unscaled log-likelihood. It is the beam of Kaldi's alignment, and widens when it fails.
const BEAM: f32 = 100.0;
/// Posteriors up to this are not accumulated.
const LEAST_POSTERIOR: f32 = 1e-3;

/// A cached recording and what was said in it.
pub struct Transcribed {
    pub key: u128,
    pub graph: Vec<f32>,
}

/// Baum-Welch statistics. A recording too short for its graph adds nothing.
pub fn accumulate(
    model: &Model,
    cache: &Cache,
    recordings: &[Transcribed],
    cancelled: &AtomicBool,
) -> Result<Statistics, Error> {
    let mixtures = model.mixtures()?;
    let mut statistics = Statistics::new(mixtures);
    for recording in recordings {
        let graph = StateGraph::new(PhoneGraph(&recording.graph), &model.hmms, 1.0)?;
        let features = cache.features(recording.key)?;
        let mut scores = MixtureScores::new(Arc::clone(mixtures), &features);
        let frames = features.len() / DIMENSION;
        if let Some(posteriors) =
            forward_backward(&graph, &mut scores, frames, BEAM, LEAST_POSTERIOR, cancelled)?
        {
            statistics.add(&graph, &posteriors, &scores, &features, LEAST_POSTERIOR);
        }
    }
    Ok(statistics)
}

pub struct Alignment {
    features: Vec<f32>,
    /// For each frame, the phone and the position in it.
    pub(crate) frames: Vec<(Context, usize)>,
}

/// Forced alignment of a cached recording; `None` if it is too short for its graph.
pub fn align(
    model: &Model,
    cache: &Cache,
    recording: &Transcribed,
    cancelled: &AtomicBool,
) -> Result<Option<Alignment>, Error> {
    let (frames, features) = match model.emissions {
        Emissions::Mixtures(_) => {
            let features = cache.features(recording.key)?;
            (features.len() / DIMENSION, features)
        }
        Emissions::Network(_) => {
            let samples = cache.samples(recording.key)?;
            (samples.len() / HOP, Normaliser::default().bands(&samples))
        }
    };
    let graph = model.expand(&recording.graph)?;
    let path = model.score(&features, cancelled)?.best_path(&graph, 0..frames, BEAM, cancelled)?;
    let frames = path.map(|path| path.states.iter().map(|&state| graph.context(state)).collect());
    Ok(frames.map(|frames| Alignment { features, frames }))
}

/// For each state of each phone in each context: its frames' count, sums and sums of squares.
pub fn context_statistics(
    model: &Model,
    cache: &Cache,
    recordings: &[Transcribed],
    cancelled: &AtomicBool,
) -> Result<BTreeMap<(Context, usize), Vec<f64>>, Error> {
    model.mixtures()?;
    let mut statistics = BTreeMap::new();
    for recording in recordings {
        let Some(alignment) = align(model, cache, recording, cancelled)? else { continue };
        for (state, frame) in alignment.frames.iter().zip(alignment.features.chunks(DIMENSION)) {
            let moments = statistics.entry(*state).or_insert_with(|| vec![0.0; 1 + 2 * DIMENSION]);
            moments[0] += 1.0;
            for (feature, &value) in frame.iter().enumerate() {
                moments[1 + feature] += f64::from(value);
                moments[1 + DIMENSION + feature] += f64::from(value * value);
            }
        }
    }
    Ok(statistics)
}
