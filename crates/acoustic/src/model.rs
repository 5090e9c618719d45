//! HMMs together with whatever scores their states.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use hornbook_hmm::{GARBAGE, Hmms, MixtureScores, Mixtures, PhoneGraph, StateGraph};
use hornbook_signal::HOP;

use crate::features::{Normaliser, add_deltas};
use crate::scores::Scores;
use crate::{Error, FrameScores, NetworkScorer};

pub enum Emissions {
    Mixtures(Arc<Mixtures>),
    Network(NetworkScorer),
}

pub struct Model {
    pub hmms: Hmms,
    pub emissions: Emissions,
    /// Frame scores times this stand beside a graph's log probabilities.
    pub acoustic_scale: f32,
}

impl Model {
    /// Takes the samples, so as to free them before the scores are made.
    pub fn hear(
        self: &Arc<Self>,
        samples: Vec<f32>,
        cancelled: &AtomicBool,
    ) -> Result<FrameScores, Error> {
        let frames = samples.len() / HOP;
        let features = self.features(&samples, &mut Normaliser::default());
        drop(samples);
        Ok(FrameScores {
            model: Arc::clone(self),
            scores: self.score(&features, cancelled)?,
            frames,
        })
    }

    pub fn mixtures(&self) -> Result<&Arc<Mixtures>, Error> {
        match &self.emissions {
            Emissions::Mixtures(mixtures) => Ok(mixtures),
            Emissions::Network(_) => {
                Err(hornbook_hmm::Error::Model("the model has no Gaussians").into())
            }
        }
    }

    pub(crate) fn features(&self, samples: &[f32], normaliser: &mut Normaliser) -> Vec<f32> {
        match self.emissions {
            Emissions::Mixtures(_) => add_deltas(&normaliser.cepstra(samples)),
            Emissions::Network(_) => normaliser.bands(samples),
        }
    }

    pub(crate) fn score(&self, features: &[f32], cancelled: &AtomicBool) -> Result<Scores, Error> {
        Ok(match &self.emissions {
            Emissions::Mixtures(mixtures) => {
                Scores::Mixtures(MixtureScores::new(Arc::clone(mixtures), features))
            }
            Emissions::Network(network) => Scores::Network(network.score(features, cancelled)?),
        })
    }

    /// As `expand`, with a log weight added to each frame of garbage.
    pub(crate) fn expand_with(
        &self,
        graph: &[f32],
        garbage_bonus: f32,
    ) -> Result<StateGraph, Error> {
        let mut graph = self.expand(graph)?;
        graph.favour(GARBAGE, garbage_bonus / self.acoustic_scale);
        Ok(graph)
    }

    /// The graph as states, with its weights on the scale of frame scores.
    pub(crate) fn expand(&self, graph: &[f32]) -> Result<StateGraph, Error> {
        Ok(StateGraph::new(PhoneGraph(graph), &self.hmms, self.acoustic_scale.recip())?)
    }
}
