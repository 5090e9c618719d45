//! A search that keeps up with audio as it arrives.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use hornbook_hmm::{Segment, Viterbi};
use hornbook_signal::{HOP, Resampler, check_samples};

use crate::features::Normaliser;
use crate::{Error, Model};

/// A frame is scored once this many more have arrived, and with this many before it in view.
const LOOKAHEAD: usize = 16;
const HISTORY: usize = 33;
/// Fewer new frames than this wait for the next piece, since each turn scores the history again.
const LEAST_TURN: usize = 3;

pub struct Live {
    model: Arc<Model>,
    resampler: Resampler,
    normaliser: Normaliser,
    search: Viterbi,
    /// The recent samples, and the frame that they start at.
    samples: Vec<f32>,
    first_frame: usize,
    /// The path before this frame has been reported as settled.
    reported: usize,
}

pub struct LiveUpdate {
    /// Whole arcs that can no longer change, not reported before.
    pub settled: Vec<Segment>,
    pub tentative: Vec<Segment>,
    pub frames: usize,
}

impl Live {
    pub fn new(
        model: Arc<Model>,
        graph: &[f32],
        sample_rate: u32,
        beam: f32,
        garbage_bonus: f32,
    ) -> Result<Self, Error> {
        Ok(Self {
            search: Viterbi::new(
                model.expand_with(graph, garbage_bonus)?,
                beam / model.acoustic_scale,
            ),
            resampler: Resampler::new(sample_rate)?,
            normaliser: Normaliser::default(),
            samples: Vec::new(),
            first_frame: 0,
            reported: 0,
            model,
        })
    }

    pub fn push(&mut self, samples: &[f32], cancelled: &AtomicBool) -> Result<LiveUpdate, Error> {
        check_samples(samples)?;
        self.resampler.push(samples, &mut self.samples);
        let done = self.search.frames() - self.first_frame;
        let ready = (self.samples.len() / HOP).saturating_sub(LOOKAHEAD);
        if ready >= done + LEAST_TURN {
            let features = self.model.features(&self.samples, &mut self.normaliser);
            self.model.score(&features, cancelled)?.advance(&mut self.search, done..ready);
            let spent = ready.saturating_sub(HISTORY);
            self.samples.drain(..spent * HOP);
            self.first_frame += spent;
        }
        let states = self.search.states_since(self.reported);
        let mut settled = self.search.graph().segments(&states, self.reported);
        let opens_settled_arc =
            |s: &Segment| s.place == 0 && s.frames.start < self.search.settled();
        let tentative = settled.split_off(settled.iter().rposition(opens_settled_arc).unwrap_or(0));
        self.reported = tentative.first().map_or(self.reported, |segment| segment.frames.start);
        Ok(LiveUpdate { settled, tentative, frames: self.search.frames() })
    }
}
