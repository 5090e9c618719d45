//! Scores of one recording under Gaussian mixtures, worked out as the search asks for them.

use std::sync::Arc;

use hornbook_vector::*;

use crate::mixtures::Block;
use crate::{DIMENSION, Mixtures, Scorer, StateId};

const UNSCORED: u32 = 0;

pub struct MixtureScores {
    pub(crate) mixtures: Arc<Mixtures>,
    pub(crate) blocks: Vec<Block>,
    states: usize,
    /// By block, then state: the place in `scores`.
    places: Vec<u32>,
    scores: Vec<Lanes>,
    parts: Vec<Lanes>,
}

impl MixtureScores {
    /// `features` holds one frame after another.
    pub fn new(mixtures: Arc<Mixtures>, features: &[f32]) -> Self {
        let frames = features.as_chunks::<DIMENSION>().0;
        let mut blocks = vec![[Lanes::default(); DIMENSION]; frames.len().div_ceil(LANES)];
        for (block, frames) in blocks.iter_mut().zip(frames.chunks(LANES)) {
            for (lane, frame) in (0..LANES).zip(frames) {
                block.iter_mut().zip(frame).for_each(|(line, &value)| line.0[lane] = value);
            }
        }
        let states = mixtures.states();
        let mut scores = Vec::with_capacity(blocks.len() * 16);
        scores.push(Lanes::default());
        Self {
            places: vec![UNSCORED; blocks.len() * states],
            parts: vec![Lanes::default(); mixtures.size()],
            scores,
            states,
            mixtures,
            blocks,
        }
    }

    #[cold]
    fn score_block(&mut self, block: usize, state: StateId) -> u32 {
        let (mixtures, frames, parts) = (&*self.mixtures, &self.blocks[block], &mut self.parts);
        let scores =
            dispatch!(mixtures.level, simd => mixtures.score(simd, frames, state, parts).1.into());
        let place = self.scores.len() as u32;
        self.scores.push(scores);
        self.places[block * self.states + state.index()] = place;
        place
    }
}

impl Scorer for MixtureScores {
    #[inline(always)]
    fn score(&mut self, frame: usize, state: StateId) -> f32 {
        let block = frame / LANES;
        let place = match self.places[block * self.states + state.index()] {
            UNSCORED => self.score_block(block, state),
            place => place,
        };
        self.scores[place as usize].0[frame % LANES]
    }
}
