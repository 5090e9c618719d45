//! The beam search that Viterbi and forward-backward share.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use hornbook_vector::*;

use crate::ledger::{DEAD, Ledger, Moves, NO_CELL, Token, Tokens};
use crate::{Error, STATES_PER_PHONE, Scorer, StateGraph, StateId};

/// Each node's fewest frames to finish, and the frames that are left.
type Deadline<'a> = Option<(&'a [usize], usize)>;

#[derive(Clone)]
struct PhoneTokens {
    scores: [f32; 4],
    cells: [u32; 4],
    entry: Token,
    is_live: bool,
}

const IDLE: PhoneTokens =
    PhoneTokens { scores: [DEAD.score; 4], cells: [NO_CELL; 4], entry: DEAD, is_live: false };

pub(crate) struct Frontier<L> {
    pub ledger: L,
    beam: f32,
    phones: Vec<PhoneTokens>,
    live_phones: Vec<u32>,
    /// Room for a token out of each phone, with the node that it makes for.
    exits: Vec<(u32, Token)>,
    nodes: Vec<Token>,
    live_nodes: Vec<u32>,
    /// Nodes whose links are still to be followed, by rank.
    unfollowed: BinaryHeap<Reverse<(u32, u32)>>,
    /// The last frame's best score. It is moved into `offset`, to keep `f32` scores small.
    best: f32,
    offset: f64,
}

impl<L: Ledger> Frontier<L> {
    pub fn new(graph: &StateGraph, beam: f32) -> Self {
        let mut frontier = Self {
            ledger: L::default(),
            beam: beam.min(f32::MAX / 2.0),
            phones: vec![IDLE; graph.phones.all.len()],
            live_phones: Vec::new(),
            exits: vec![(0, DEAD); graph.phones.all.len()],
            nodes: vec![DEAD; graph.rank.len()],
            live_nodes: Vec::new(),
            unfollowed: BinaryHeap::new(),
            best: 0.0,
            offset: 0.0,
        };
        frontier.reach(graph, 0, Token { score: 0.0, cell: NO_CELL });
        frontier.follow_links(graph);
        frontier
    }

    /// Searches `frames` to the graph's end, widening a beam that proves too narrow. Gives the
    /// finished search, its last cell and its score, or `None` if no path is short enough.
    pub fn run(
        graph: &StateGraph,
        scorer: &mut impl Scorer,
        frames: Range<usize>,
        beam: f32,
        cancelled: &AtomicBool,
    ) -> Result<Option<(L, u32, f64)>, Error> {
        let mut frames_to_finish = None;
        // The last tries drop whatever cannot finish in time, so they succeed in linear time.
        for (widening, hurried) in [(1.0, false), (3.0, false), (9.0, true), (f32::INFINITY, true)]
        {
            let mut frontier = Self::new(graph, beam.max(f32::EPSILON) * widening);
            let deadline = frames_to_finish.as_deref().filter(|_| hurried);
            for frame in frames.clone() {
                if cancelled.load(Ordering::Relaxed) {
                    return Err(Error::Cancelled);
                }
                frontier.step(graph, scorer, frame, deadline.map(|d| (d, frames.end - frame)));
            }
            let last = frontier.nodes[graph.final_node as usize];
            if last.is_alive() {
                return Ok(Some((
                    frontier.ledger,
                    last.cell,
                    frontier.offset + f64::from(last.score),
                )));
            }
            if frames_to_finish.get_or_insert_with(|| graph.frames_to_finish())[0] > frames.len() {
                break;
            }
        }
        Ok(None)
    }

    /// Spends one frame.
    pub fn step(
        &mut self,
        graph: &StateGraph,
        scorer: &mut impl Scorer,
        frame: usize,
        deadline: Deadline,
    ) {
        if self.best == DEAD.score {
            return;
        }
        self.enter_phones(graph);
        self.offset += f64::from(self.best);
        let exits =
            dispatch!(level(), simd => self.advance_phones(simd, graph, scorer, frame, deadline));
        for at in 0..exits {
            let (node, exit) = self.exits[at];
            self.reach(graph, node, exit);
        }
        self.follow_links(graph);
        L::end_frame(self);
    }

    fn enter_phones(&mut self, graph: &StateGraph) {
        let threshold = self.best - self.beam;
        for node in self.live_nodes.drain(..) {
            let token = std::mem::replace(&mut self.nodes[node as usize], DEAD);
            for phone in graph.phones.leaving(node) {
                let entry = token.plus(graph.phones.all[phone].weight);
                if entry.score >= threshold {
                    let tokens = &mut self.phones[phone];
                    tokens.entry = entry;
                    push_if(&mut self.live_phones, phone as u32, !tokens.is_live);
                }
            }
        }
    }

    /// Moves each live phone's three states on at once, and gives the count of `exits`. Which
    /// tokens survive is too hard for the processor to predict, so nothing here branches on it.
    #[inline(always)]
    fn advance_phones<S: Simd>(
        &mut self,
        simd: S,
        graph: &StateGraph,
        scorer: &mut impl Scorer,
        frame: usize,
        deadline: Deadline,
    ) -> usize {
        let (shift, least) = (self.best, self.best - self.beam);
        let threshold = f32x4::load_array(simd, [least, least, least, f32::INFINITY]);
        let (live, phones, exits) =
            (&mut self.live_phones[..], &mut self.phones[..], &mut self.exits[..]);
        let dead = f32x4::splat(simd, DEAD.score);
        let (mut best, mut kept) = (dead, 0);
        for at in 0..live.len() {
            let phone = live[at];
            let (arc, held) = (&graph.phones.all[phone as usize], &mut phones[phone as usize]);
            let (chain, entry) = (&arc.chain, held.entry);
            let scores = f32x4::load_array(simd, held.scores);
            let leave = f32x4::load_array(simd, chain.leave);
            let cells = u32x4::load_array(simd, held.cells);
            let stay = Tokens { scores: scores + f32x4::load_array(simd, chain.stay), cells };
            let enter = Tokens {
                scores: (scores + leave).shift_elements_right::<1>(entry.score),
                cells: cells.shift_elements_right::<1>(entry.cell),
            };
            let mut alive = stay.scores.max(enter.scores).simd_ge(threshold);
            if let Some((to_finish, left)) = deadline {
                let needed = to_finish[arc.to as usize].saturating_add(STATES_PER_PHONE);
                let first_in_time = needed.saturating_sub(left) as f32;
                alive &= f32x4::load_array(simd, [0.0, 1.0, 2.0, 3.0]).simd_ge(first_in_time);
            }
            let wanted = alive.to_bitmask();
            // Scores are worked out on demand, so a dead state asks for the background's instead.
            let mut score = |at: usize| {
                scorer.score(
                    frame,
                    select_unpredictable(wanted & (1 << at) != 0, chain.ids[at], StateId(0)),
                )
            };
            let emissions = f32x4::load_array(simd, [score(0), score(1), score(2), 0.0]);
            let Tokens { scores, cells } =
                self.ledger.spend(Moves { stay, enter, wanted, first: chain.first });
            let scores = alive.select(scores + (emissions - shift), dead);
            best = best.max(scores);
            *held = PhoneTokens {
                scores: scores.to_array(),
                cells: cells.to_array(),
                entry: DEAD,
                is_live: wanted != 0,
            };
            exits[at] = (arc.to, Tokens { scores: scores + leave, cells }.at(STATES_PER_PHONE - 1));
            live[kept] = phone;
            kept += usize::from(wanted != 0);
        }
        self.best = best.reduce_max();
        let (least, mut leaving) = (self.best - self.beam, 0);
        for at in 0..live.len() {
            let (node, exit) = exits[at];
            exits[leaving] = (node, exit);
            leaving += usize::from(exit.score > least);
        }
        self.live_phones.truncate(kept);
        leaving
    }

    #[inline]
    fn reach(&mut self, graph: &StateGraph, node: u32, arriving: Token) {
        let held = self.nodes[node as usize];
        let joined = if held.is_alive() {
            self.ledger.join(held, arriving)
        } else {
            self.live_nodes.push(node);
            arriving
        };
        self.nodes[node as usize] = joined;
        // Without cycles a node is followed once, after all that leads to it.
        let changed = !held.is_alive() || (graph.has_link_cycle && joined.score > held.score);
        if changed && !graph.links.leaving(node).is_empty() {
            self.unfollowed.push(Reverse((graph.rank[node as usize], node)));
        }
    }

    fn follow_links(&mut self, graph: &StateGraph) {
        while let Some(Reverse((_, node))) = self.unfollowed.pop() {
            let token = self.nodes[node as usize];
            for link in &graph.links.all[graph.links.leaving(node)] {
                if token.score + link.weight >= self.best - self.beam {
                    self.reach(graph, link.to, token.plus(link.weight));
                }
            }
        }
    }

    /// Visits every live token's score and cell, with the ledger.
    pub fn for_each_token(&mut self, mut visit: impl FnMut(f32, &mut u32, &mut L)) {
        for &phone in &self.live_phones {
            let PhoneTokens { scores, cells, .. } = &mut self.phones[phone as usize];
            for (&score, cell) in scores.iter().zip(cells).filter(|token| *token.0 > DEAD.score) {
                visit(score, cell, &mut self.ledger);
            }
        }
        for &node in &self.live_nodes {
            let Token { score, cell } = &mut self.nodes[node as usize];
            visit(*score, cell, &mut self.ledger);
        }
    }
}

/// A push without a branch.
#[inline(always)]
fn push_if(list: &mut Vec<u32>, item: u32, wanted: bool) {
    list.push(item);
    list.truncate(list.len() - usize::from(!wanted));
}
