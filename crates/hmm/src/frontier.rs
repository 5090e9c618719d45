//! The beam search that Viterbi and forward-backward share. They differ only in their `Ledger`:
//! where two hypotheses meet, one keeps the better and the other adds them up.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Error, Scorer, StateGraph};

/// A hypothesis: its score, and the ledger's cell that tells how it came about.
#[derive(Clone, Copy)]
pub(crate) struct Token {
    pub score: f32,
    pub cell: u32,
}

pub(crate) const NO_CELL: u32 = u32::MAX;
const DEAD: Token = Token { score: f32::NEG_INFINITY, cell: NO_CELL };

impl Token {
    #[inline(always)]
    fn plus(self, score: f32) -> Self {
        Self { score: self.score + score, ..self }
    }

    #[inline(always)]
    pub fn is_alive(self) -> bool {
        self.score > f32::NEG_INFINITY
    }
}

pub(crate) trait Ledger: Default {
    /// Two live hypotheses meet at a node.
    fn join(&mut self, held: Token, arriving: Token) -> Token;
    /// A frame is spent in `state`, by staying there or entering it. At least one token is alive.
    fn spend(&mut self, stay: Token, enter: Token, state: u32) -> Token;
    /// Called between frames, when the ledger may tidy up.
    fn end_frame(frontier: &mut Frontier<Self>);
}

#[derive(Clone)]
struct WordTokens {
    entry: Token,
    /// No token outside these states is alive.
    live: Range<u32>,
}

pub(crate) struct Frontier<L> {
    pub ledger: L,
    beam: f32,
    states: Vec<Token>,
    words: Vec<WordTokens>,
    live_words: Vec<u32>,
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
            states: vec![DEAD; graph.states.len()],
            words: vec![WordTokens { entry: DEAD, live: 0..0 }; graph.words.all.len()],
            live_words: Vec::new(),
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

    /// Spends one frame. `deadline` is each node's frames to finish, and the frames that are left.
    pub fn step(
        &mut self,
        graph: &StateGraph,
        scorer: &mut impl Scorer,
        frame: usize,
        deadline: Option<(&[usize], usize)>,
    ) {
        let (shift, threshold) = (self.best, self.best - self.beam);
        if shift == f32::NEG_INFINITY {
            return;
        }
        self.enter_words(graph, threshold);
        self.offset += f64::from(shift);
        let mut best = f32::NEG_INFINITY;
        let mut kept = 0;
        for at in 0..self.live_words.len() {
            let word = self.live_words[at] as usize;
            let (arc, tokens) = (&graph.words.all[word], &mut self.words[word]);
            let mut enter = std::mem::replace(&mut tokens.entry, DEAD);
            let first = if enter.is_alive() { arc.states.start } else { tokens.live.start };
            let end = (tokens.live.end.max(first) + 1).min(arc.states.end);
            let first_in_time = deadline.map_or(0, |(to_finish, left)| {
                (arc.states.end as usize)
                    .saturating_add(to_finish[arc.to as usize])
                    .saturating_sub(left)
            });
            let (mut low, mut high) = (u32::MAX, 0);
            let span = first as usize..end as usize;
            for ((token, state), index) in
                self.states[span.clone()].iter_mut().zip(&graph.states[span]).zip(first..)
            {
                let (stay, leave) = (token.plus(state.stay), token.plus(state.leave));
                *token = DEAD;
                if (stay.score >= threshold) | (enter.score >= threshold)
                    && index as usize >= first_in_time
                {
                    let emission = scorer.score(frame, state.id) - shift;
                    *token = self.ledger.spend(stay, enter, index).plus(emission);
                    best = if token.score > best { token.score } else { best };
                    (low, high) = (low.min(index), index + 1);
                }
                enter = leave;
            }
            tokens.live = low.min(high)..high;
            self.live_words[kept] = word as u32;
            kept += usize::from(high > 0);
            if high == arc.states.end {
                let last = high as usize - 1;
                let exit = self.states[last].plus(graph.states[last].leave);
                if exit.score >= best - self.beam {
                    self.reach(graph, arc.to, exit);
                }
            }
        }
        self.live_words.truncate(kept);
        self.best = best;
        self.follow_links(graph);
        L::end_frame(self);
    }

    fn enter_words(&mut self, graph: &StateGraph, threshold: f32) {
        for node in self.live_nodes.drain(..) {
            let token = std::mem::replace(&mut self.nodes[node as usize], DEAD);
            for word in graph.words.leaving(node) {
                let entry = token.plus(graph.words.all[word].weight);
                if entry.score >= threshold {
                    let tokens = &mut self.words[word];
                    if tokens.live.is_empty() {
                        self.live_words.push(word as u32);
                    }
                    tokens.entry = entry;
                }
            }
        }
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

    /// Visits every live token, with the ledger.
    pub fn for_each_token(&mut self, mut visit: impl FnMut(&mut Token, &mut L)) {
        for &word in &self.live_words {
            let live = &self.words[word as usize].live;
            let tokens = &mut self.states[live.start as usize..live.end as usize];
            tokens.iter_mut().filter(|t| t.is_alive()).for_each(|t| visit(t, &mut self.ledger));
        }
        for &node in &self.live_nodes {
            visit(&mut self.nodes[node as usize], &mut self.ledger);
        }
    }
}
