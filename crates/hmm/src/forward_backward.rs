//! The probability of each state at each frame, summed over all paths.
//!
//! The forward pass notes every sum of two hypotheses. The backward pass walks those notes in
//! reverse, handing each sum's probability back to its two parts in proportion.

use std::sync::LazyLock;
use std::sync::atomic::AtomicBool;

use hornbook_vector::*;

use crate::frontier::Frontier;
use crate::ledger::{Ledger, Moves, NO_CELL, Token, Tokens};
use crate::{Error, STATES_PER_PHONE, Scorer, StateGraph};

const AT_NODE: u32 = u32::MAX;
const TABLE_STEPS_PER_NAT: f32 = 128.0;
/// Past this gap the smaller term is lost in `f32` anyway.
const TABLE_NATS: f32 = 17.0;

/// `ln(1 + e^-gap)` and its slope, for interpolation.
static LOG_ADD: LazyLock<Vec<(f32, f32)>> = LazyLock::new(|| {
    let exact = |step: u32| (-f64::from(step) / f64::from(TABLE_STEPS_PER_NAT)).exp().ln_1p();
    let steps = 0..=(TABLE_NATS * TABLE_STEPS_PER_NAT) as u32;
    steps.map(|step| (exact(step) as f32, (exact(step + 1) - exact(step)) as f32)).collect()
});

struct Sum {
    first: u32,
    second: u32,
    /// The second part's log score less the first's.
    gap: f32,
    state: u32,
}

struct Tape {
    sums: Vec<Sum>,
    /// How many sums there were when each frame ended.
    frame_ends: Vec<usize>,
    log_add: &'static [(f32, f32)],
}

impl Default for Tape {
    fn default() -> Self {
        Self { sums: Vec::new(), frame_ends: Vec::new(), log_add: &LOG_ADD }
    }
}

impl Ledger for Tape {
    #[inline(always)]
    fn join(&mut self, held: Token, arriving: Token) -> Token {
        self.add(held, arriving, AT_NODE)
    }

    #[inline(always)]
    fn spend<S: Simd>(&mut self, Moves { stay, enter, wanted, first }: Moves<S>) -> Tokens<S> {
        let mut sums = stay;
        for at in 0..STATES_PER_PHONE {
            if wanted & (1 << at) != 0 {
                let Token { score, cell } = self.add(stay.at(at), enter.at(at), first + at as u32);
                (sums.scores[at], sums.cells[at]) = (score, cell);
            }
        }
        sums
    }

    fn end_frame(frontier: &mut Frontier<Self>) {
        frontier.ledger.frame_ends.push(frontier.ledger.sums.len());
    }
}

impl Tape {
    #[inline(always)]
    fn add(&mut self, stay: Token, enter: Token, state: u32) -> Token {
        let gap = enter.score - stay.score;
        let place = gap.abs().min(TABLE_NATS) * TABLE_STEPS_PER_NAT;
        let step = place as u32;
        let (value, slope) = self.log_add[step as usize];
        let larger = if enter.score > stay.score { enter.score } else { stay.score };
        self.sums.push(Sum { first: stay.cell, second: enter.cell, gap, state });
        Token {
            score: larger + (value + slope * (place - step as f32)),
            cell: self.sums.len() as u32 - 1,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Occupancy {
    pub frame: u32,
    /// A state of the graph.
    pub state: u32,
    pub probability: f32,
    /// The part of `probability` that was in the same state a frame earlier.
    pub stayed: f32,
}

pub struct Posteriors {
    pub log_likelihood: f64,
    /// From the last frame to the first.
    pub occupancies: Vec<Occupancy>,
}

/// Leaves out occupancies of `least` or less. `None` if the frames are too few for any path.
pub fn forward_backward(
    graph: &StateGraph,
    scorer: &mut impl Scorer,
    frames: usize,
    beam: f32,
    least: f32,
    cancelled: &AtomicBool,
) -> Result<Option<Posteriors>, Error> {
    if graph.has_link_cycle {
        return Err(Error::Graph("a graph to train on cannot have a loop that takes no time"));
    }
    let found = Frontier::<Tape>::run(graph, scorer, 0..frames, beam, cancelled)?;
    let Some((tape, last, log_likelihood)) = found else { return Ok(None) };
    let mut shares = vec![0.0f32; tape.sums.len()];
    let give = |shares: &mut [f32], cell: u32, share: f32| {
        if cell != NO_CELL {
            shares[cell as usize] += share;
        }
    };
    give(&mut shares, last, 1.0);
    let mut occupancies = Vec::with_capacity(3 * frames);
    for frame in (0..frames).rev() {
        let start = frame.checked_sub(1).map_or(0, |before| tape.frame_ends[before]);
        for at in (start..tape.frame_ends[frame]).rev() {
            let probability = shares[at];
            if probability > least {
                let Sum { first, second, gap, state } = tape.sums[at];
                let stayed = probability / (1.0 + gap.exp());
                // A sliver too small to follow stays with the other part, so that frames sum to 1.
                let stayed = match stayed {
                    sliver if sliver <= least => 0.0,
                    most if probability - most <= least => probability,
                    part => part,
                };
                give(&mut shares, first, stayed);
                give(&mut shares, second, probability - stayed);
                if state != AT_NODE {
                    occupancies.push(Occupancy { frame: frame as u32, state, probability, stayed });
                }
            }
        }
    }
    Ok(Some(Posteriors { log_likelihood, occupancies }))
}
