//! The best path through a graph, of a whole recording or of one that is still arriving.

use std::ops::Range;
use std::sync::atomic::AtomicBool;

use hornbook_vector::*;

use crate::frontier::Frontier;
use crate::ledger::{DEAD, Ledger, Moves, NO_CELL, Token, Tokens};
use crate::{Error, Scorer, StateGraph};

/// How many cells may gather before the dead ones are freed.
const SPARE_CELLS: usize = 1 << 17;

#[derive(Clone, Copy)]
struct Cell {
    previous: u32,
    state: u32,
}

/// A cell for each frame of each hypothesis, in order of time.
#[derive(Default)]
struct Traceback {
    cells: Vec<Cell>,
    /// Every hypothesis runs through this many first cells, one for each frame.
    settled: usize,
    /// How many cells outlived the last sweep.
    swept: usize,
}

impl Ledger for Traceback {
    #[inline(always)]
    fn join(&mut self, held: Token, arriving: Token) -> Token {
        std::hint::select_unpredictable(arriving.score > held.score, arriving, held)
    }

    #[inline(always)]
    fn spend<S: Simd>(&mut self, Moves { stay, enter, first, .. }: Moves<S>) -> Tokens<S> {
        let previous = enter.scores.simd_gt(stay.scores).select(enter.cells, stay.cells);
        let cells = u32x4::load_array(previous.simd, [0, 1, 2, 3]) + self.cells.len() as u32;
        let cell = |at: u32| Cell { previous: previous[at as usize], state: first + at };
        self.cells.extend_from_slice(&[cell(0), cell(1), cell(2)]);
        Tokens { scores: stay.scores.max(enter.scores), cells }
    }

    fn end_frame(frontier: &mut Frontier<Self>) {
        let Self { cells, settled, swept } = &frontier.ledger;
        if cells.len() > swept + SPARE_CELLS.max(swept - settled) {
            sweep(frontier);
        }
    }
}

impl Traceback {
    /// The states of the last `frames` frames before `cell`, in order.
    fn trace(&self, graph: &StateGraph, cell: u32, frames: usize) -> Vec<u32> {
        let cells = std::iter::successors(self.cells.get(cell as usize), |cell| {
            self.cells.get(cell.previous as usize)
        });
        let mut states: Vec<u32> = cells.take(frames).map(|cell| cell.state).collect();
        states.reverse();
        graph.resolve(&mut states);
        states
    }
}

/// Frees the cells that no live hypothesis runs through, and settles those that all do.
fn sweep(frontier: &mut Frontier<Traceback>) {
    let base = frontier.ledger.settled;
    let unsettled = |cell: u32| (cell as usize).checked_sub(base).filter(|_| cell != NO_CELL);
    let mut moved = vec![NO_CELL; frontier.ledger.cells.len() - base];
    frontier.for_each_token(|_, &mut mut cell, ledger| {
        while let Some(at) = unsettled(cell).filter(|&at| moved[at] == NO_CELL) {
            moved[at] = 0;
            cell = ledger.cells[cell as usize].previous;
        }
    });
    let Traceback { cells, settled, swept } = &mut frontier.ledger;
    *swept = base;
    for at in 0..moved.len() {
        if moved[at] != NO_CELL {
            let Cell { previous, state } = cells[base + at];
            cells[*swept] =
                Cell { previous: unsettled(previous).map_or(previous, |p| moved[p]), state };
            moved[at] = *swept as u32;
            *swept += 1;
        }
    }
    cells.truncate(*swept);
    // A cell is alone in its frame when the next one follows from it.
    while cells.get(*settled + 1).is_some_and(|next| next.previous as usize == *settled) {
        *settled += 1;
    }
    frontier.for_each_token(|_, cell, _| *cell = unsettled(*cell).map_or(*cell, |at| moved[at]));
}

pub struct BestPath {
    /// A state of the graph for each frame.
    pub states: Vec<u32>,
    pub score: f64,
}

/// The best path over `frames`, or `None` if they are too few for any path.
pub fn best_path(
    graph: &StateGraph,
    scorer: &mut impl Scorer,
    frames: Range<usize>,
    beam: f32,
    cancelled: &AtomicBool,
) -> Result<Option<BestPath>, Error> {
    let found = Frontier::<Traceback>::run(graph, scorer, frames.clone(), beam, cancelled)?;
    Ok(found.map(|(cells, last, score)| BestPath {
        states: cells.trace(graph, last, frames.len()),
        score,
    }))
}

/// The same search, fed a few frames at a time.
pub struct Viterbi {
    graph: StateGraph,
    frontier: Frontier<Traceback>,
    frames: usize,
}

impl Viterbi {
    pub fn new(graph: StateGraph, beam: f32) -> Self {
        Self { frontier: Frontier::new(&graph, beam), graph, frames: 0 }
    }

    pub fn graph(&self) -> &StateGraph {
        &self.graph
    }

    pub fn frames(&self) -> usize {
        self.frames
    }

    /// How many first frames of the path can no longer change, but for which word a shared
    /// beginning turns out to belong to.
    pub fn settled(&self) -> usize {
        self.frontier.ledger.settled
    }

    /// Takes the scorer's `frames` as the next ones.
    pub fn advance(&mut self, scorer: &mut impl Scorer, frames: Range<usize>) {
        self.frames += frames.len();
        frames.for_each(|frame| self.frontier.step(&self.graph, scorer, frame, None));
        sweep(&mut self.frontier);
    }

    /// The states of the best hypothesis so far, from `frame` on.
    pub fn states_since(&mut self, frame: usize) -> Vec<u32> {
        let mut best = DEAD;
        self.frontier.for_each_token(|score, &mut cell, ledger| {
            best = ledger.join(best, Token { score, cell })
        });
        self.frontier.ledger.trace(&self.graph, best.cell, self.frames - frame)
    }
}
