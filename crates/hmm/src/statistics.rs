//! What a Baum-Welch pass gathers. It is one flat array, so that shards' statistics simply add.

use hornbook_vector::*;

use crate::{
    DIMENSION, Error, GARBAGE, MixtureScores, Mixtures, Occupancy, Posteriors, STATES_PER_PHONE,
    StateGraph, StateId,
};

/// A frame's moments are 1, its features, their squares, and a zero that fills the last vector.
const MOMENTS: usize = 2 * DIMENSION + 2;
const MOMENT_VECTORS: usize = MOMENTS / LANES;
/// The frame count and the log-likelihood come first.
const HEADER: usize = 2;

/// The header, then each state's count of stays, then each Gaussian's summed moments.
pub struct Statistics {
    values: Vec<f64>,
    states: usize,
}

pub(crate) struct Moments<'a> {
    pub count: f64,
    pub sums: &'a [f64],
    pub squares: &'a [f64],
}

impl Statistics {
    pub fn new(mixtures: &Mixtures) -> Self {
        let states = mixtures.states();
        Self { values: vec![0.0; HEADER + states * (1 + mixtures.size() * MOMENTS)], states }
    }

    pub fn from_values(mixtures: &Mixtures, values: Vec<f64>) -> Result<Self, Error> {
        let empty = Self::new(mixtures);
        if values.len() != empty.values.len() {
            return Err(Error::Model("the statistics belong to another model"));
        }
        Ok(Self { values, ..empty })
    }

    pub fn into_values(self) -> Vec<f64> {
        self.values
    }

    pub fn log_likelihood(&self) -> f64 {
        self.values[1]
    }

    pub(crate) fn stays(&self, state: usize) -> f64 {
        self.values[HEADER + state]
    }

    pub(crate) fn moments(&self, gaussian: usize) -> Moments<'_> {
        let values = &self.values[HEADER + self.states + gaussian * MOMENTS..];
        Moments {
            count: values[0],
            sums: &values[1..][..DIMENSION],
            squares: &values[1 + DIMENSION..][..DIMENSION],
        }
    }

    /// Adds one recording. Every speech frame also trains the garbage model. A Gaussian's share of
    /// a frame is left out if it is `least` or less.
    pub fn add(
        &mut self,
        graph: &StateGraph,
        posteriors: &Posteriors,
        scores: &MixtureScores,
        features: &[f32],
        least: f32,
    ) {
        let frames = features.as_chunks::<DIMENSION>().0;
        self.values[0] += frames.len() as f64;
        self.values[1] += posteriors.log_likelihood;
        let (stays, sums) = self.values[HEADER..].split_at_mut(self.states);
        let sums = sums.as_chunks_mut::<MOMENTS>().0;
        let mixtures = &*scores.mixtures;
        let mut parts = vec![Lanes::default(); mixtures.size()];
        let mut occupied = Occupied {
            lanes: vec![Lanes::default(); self.states],
            states: Vec::new(),
            is_listed: vec![false; self.states],
        };
        let mut moments = [[0.0; MOMENTS]; LANES];
        let block_of = |occupancy: &Occupancy| occupancy.frame as usize / LANES;
        for occupancies in posteriors.occupancies.chunk_by(|a, b| block_of(a) == block_of(b)) {
            let block = block_of(&occupancies[0]);
            for occupancy in occupancies {
                let id = graph.state_id(occupancy.state);
                occupied.add(id, occupancy, stays);
                if id.index() >= StateId::FIRST_SPEECH {
                    let position = occupancy.state as usize % STATES_PER_PHONE;
                    let garbage = usize::from(GARBAGE.0) * STATES_PER_PHONE + position;
                    occupied.add(StateId(garbage as u16), occupancy, stays);
                }
            }
            dispatch!(mixtures.level, simd => {
                for (moments, frame) in moments.iter_mut().zip(&frames[block * LANES..]) {
                    moments[0] = 1.0;
                    for (feature, &value) in frame.iter().enumerate() {
                        moments[1 + feature] = value;
                        moments[1 + DIMENSION + feature] = value * value;
                    }
                }
                for state in occupied.states.drain(..) {
                    occupied.is_listed[state.index()] = false;
                    let occupancy = std::mem::take(&mut occupied.lanes[state.index()]);
                    let (total, _) = mixtures.score(simd, &scores.blocks[block], state, &mut parts);
                    let scale = occupancy.load(simd) / total;
                    for (part, sums) in parts.iter().zip(&mut sums[state.index() * mixtures.size()..]) {
                        add_moments(simd, part.load(simd) * scale, least, &moments, sums);
                    }
                }
            });
        }
    }
}

/// One block's occupancies, summed by model state.
struct Occupied {
    lanes: Vec<Lanes>,
    /// The states that the block has met.
    states: Vec<StateId>,
    is_listed: Vec<bool>,
}

impl Occupied {
    #[inline(always)]
    fn add(&mut self, id: StateId, occupancy: &Occupancy, stays: &mut [f64]) {
        if !std::mem::replace(&mut self.is_listed[id.index()], true) {
            self.states.push(id);
        }
        self.lanes[id.index()].0[occupancy.frame as usize % LANES] += occupancy.probability;
        stays[id.index()] += f64::from(occupancy.stayed);
    }
}

#[inline(always)]
fn add_moments<S: Simd>(
    simd: S,
    shares: f32x16<S>,
    least: f32,
    moments: &[[f32; MOMENTS]; LANES],
    sums: &mut [f64; MOMENTS],
) {
    let mut lanes = shares.simd_gt(least).to_bitmask();
    if lanes == 0 {
        return;
    }
    let shares = shares.to_array();
    let mut totals = [f32x16::splat(simd, 0.0); MOMENT_VECTORS];
    while lanes != 0 {
        let lane = lanes.trailing_zeros() as usize % LANES;
        lanes &= lanes - 1;
        for (total, values) in totals.iter_mut().zip(moments[lane].as_chunks::<LANES>().0) {
            *total = f32x16::load_array_ref(simd, values).mul_add(shares[lane], *total);
        }
    }
    for (sums, total) in sums.as_chunks_mut::<LANES>().0.iter_mut().zip(totals) {
        for (sum, value) in sums.iter_mut().zip(total.to_array()) {
            *sum += f64::from(value);
        }
    }
}
