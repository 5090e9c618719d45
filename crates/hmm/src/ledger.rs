//! Hypotheses, and the record of how they came about. Viterbi and forward-backward differ only
//! here: where two hypotheses meet, one keeps the better and the other adds them up.

use hornbook_vector::*;

use crate::frontier::Frontier;

/// A hypothesis: its score, and the ledger's cell that tells how it came about.
#[derive(Clone, Copy)]
pub(crate) struct Token {
    pub score: f32,
    pub cell: u32,
}

pub(crate) const NO_CELL: u32 = u32::MAX;
pub(crate) const DEAD: Token = Token { score: f32::NEG_INFINITY, cell: NO_CELL };

impl Token {
    #[inline(always)]
    pub fn plus(self, score: f32) -> Self {
        Self { score: self.score + score, ..self }
    }

    #[inline(always)]
    pub fn is_alive(self) -> bool {
        self.score > DEAD.score
    }
}

/// A token for each state of a phone. The fourth lane is spare.
#[derive(Clone, Copy)]
pub(crate) struct Tokens<S: Simd> {
    pub scores: f32x4<S>,
    pub cells: u32x4<S>,
}

impl<S: Simd> Tokens<S> {
    #[inline(always)]
    pub fn at(self, position: usize) -> Token {
        Token { score: self.scores[position], cell: self.cells[position] }
    }
}

/// The two ways to spend a frame in each state of a phone: by staying there, or by entering it.
pub(crate) struct Moves<S: Simd> {
    pub stay: Tokens<S>,
    pub enter: Tokens<S>,
    /// A bit for each state that is within the beam. What comes of the others is ignored.
    pub wanted: u64,
    /// The graph's number for the first state.
    pub first: u32,
}

pub(crate) trait Ledger: Default {
    /// Two live hypotheses meet at a node.
    fn join(&mut self, held: Token, arriving: Token) -> Token;
    /// A frame is spent in a phone.
    fn spend<S: Simd>(&mut self, moves: Moves<S>) -> Tokens<S>;
    /// Called between frames, when the ledger may tidy up.
    fn end_frame(frontier: &mut Frontier<Self>);
}
