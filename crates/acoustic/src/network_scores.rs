//! A network's class probabilities as scores of states: each is divided by its state's prior.

use std::sync::atomic::AtomicBool;

use hornbook_hmm::{STATES_PER_PHONE, Scorer, StateId};
use hornbook_net::{Network, STRIDE};

use crate::{BANDS, Error, check_cancelled};

/// Scores are kept as 16-bit integers, which holds an hour's in 150 MB.
const UNITS_PER_NAT: f32 = 256.0;
/// No frame counts against a state by more than this, since the network's far tail means little.
const LEAST_LOG_PROBABILITY: f32 = -20.0;
/// The network is never taken to be surer than this that a frame holds no speech.
const LEAST_SPEECH: f32 = 1e-6;
const STEPS_AT_ONCE: usize = 480;

/// The network has one class for all of the background, and none for garbage.
pub(crate) fn class_of(state: StateId) -> u16 {
    if state.index() < StateId::FIRST_SPEECH { 0 } else { state.0 }
}

pub struct NetworkScorer {
    network: Network,
    log_priors: Vec<f32>,
}

impl NetworkScorer {
    /// `priors` has each class's share of the training frames; `prior_scale` softens them.
    pub fn new(network: Network, priors: &[f32], prior_scale: f32) -> Option<Self> {
        let layout = network.layout();
        let fits = layout.features == BANDS && priors.len() == layout.classes;
        if !(fits
            && priors.iter().all(|&p| p > 0.0 && p < 1.0)
            && (0.0..=1.0).contains(&prior_scale))
        {
            return None;
        }
        let mut log_priors: Vec<f32> =
            priors.iter().map(|prior| prior_scale * prior.ln()).collect();
        log_priors[..STATES_PER_PHONE].fill(prior_scale * priors[0].ln());
        // Garbage is the mean of the speech states' scores, each weighted by its softened prior.
        let speech: f32 = log_priors[StateId::FIRST_SPEECH..].iter().map(|prior| prior.exp()).sum();
        log_priors[STATES_PER_PHONE..StateId::FIRST_SPEECH].fill(speech.max(LEAST_SPEECH).ln());
        Some(Self { network, log_priors })
    }

    pub(crate) fn score(
        &self,
        features: &[f32],
        cancelled: &AtomicBool,
    ) -> Result<NetworkScores, Error> {
        let lead = lead_frames(features);
        let features = &[&features[..BANDS.min(features.len())].repeat(lead), features].concat();
        let (steps, states) = (self.network.steps(features), self.log_priors.len());
        let mut scores = Vec::with_capacity(steps * states);
        for first in (0..steps).step_by(STEPS_AT_ONCE) {
            check_cancelled(cancelled)?;
            let mut rows =
                self.network.log_probabilities(features, first..steps.min(first + STEPS_AT_ONCE));
            for row in rows.chunks_exact_mut(self.network.layout().outputs()) {
                let background = row[0];
                row[..STATES_PER_PHONE].fill(background);
                let speech = (-background.exp_m1()).max(LEAST_SPEECH);
                row[STATES_PER_PHONE..StateId::FIRST_SPEECH].fill(speech.ln());
                scores.extend(row.iter().zip(&self.log_priors).map(
                    |(log_probability, log_prior)| {
                        ((log_probability.max(LEAST_LOG_PROBABILITY) - log_prior) * UNITS_PER_NAT)
                            as i16
                    },
                ));
            }
        }
        Ok(NetworkScores { scores, states, lead, last_step: steps.saturating_sub(1) })
    }
}

/// How many frames to put in front so that a step starts at the loudest frame. Steps then fall on
/// the same audio however a recording is padded.
fn lead_frames(features: &[f32]) -> usize {
    let loudness = features.chunks(BANDS).map(|frame| frame.iter().sum::<f32>());
    let loudest = loudness.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(at, _)| at);
    loudest.next_multiple_of(STRIDE) - loudest
}

pub(crate) struct NetworkScores {
    scores: Vec<i16>,
    states: usize,
    lead: usize,
    last_step: usize,
}

impl NetworkScores {
    /// A step is centred on its middle frame; the other two lean towards the neighbouring step.
    #[inline(always)]
    fn rows(&self, frame: usize) -> (usize, usize) {
        let frame = frame + self.lead;
        let neighbour =
            ((frame + frame % STRIDE * 2).saturating_sub(2) / STRIDE).min(self.last_step);
        (frame / STRIDE * self.states, neighbour * self.states)
    }

    pub fn best(&self, frame: usize) -> f32 {
        let (own, neighbour) = self.rows(frame);
        let pairs = self.scores[own..][..self.states].iter().zip(&self.scores[neighbour..]);
        pairs.map(|(&own, &neighbour)| blend(own, neighbour)).max().unwrap_or(0) as f32 * BLEND_UNIT
    }
}

const BLEND_UNIT: f32 = 1.0 / (3.0 * UNITS_PER_NAT);

#[inline(always)]
fn blend(own: i16, neighbour: i16) -> i32 {
    2 * i32::from(own) + i32::from(neighbour)
}

impl Scorer for NetworkScores {
    #[inline(always)]
    fn score(&mut self, frame: usize, state: StateId) -> f32 {
        let (own, neighbour) = self.rows(frame);
        blend(self.scores[own + state.index()], self.scores[neighbour + state.index()]) as f32
            * BLEND_UNIT
    }
}
