//! Which states each phone passes through, and how long it stays in them.

use crate::Error;

pub const STATES_PER_PHONE: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Phone(pub u8);

/// Non-speech. It also stands for the edge of a word in a phone's context.
pub const BACKGROUND: Phone = Phone(0);
/// Any speech.
pub const GARBAGE: Phone = Phone(1);

/// A state of the model, which many phones in many graphs may share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct StateId(pub u16);

impl StateId {
    /// Background and garbage own the first states of every model; speech has the rest.
    pub const FIRST_SPEECH: usize = 2 * STATES_PER_PHONE;

    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// A phone between its neighbours in the word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Context {
    pub phone: Phone,
    pub left: Phone,
    pub right: Phone,
}

#[derive(Clone, Debug)]
pub struct Hmms {
    phones: usize,
    /// By phone, then left and right neighbour if states depend on them, then position.
    tying: Vec<u16>,
    stay: Vec<f32>,
    log_transitions: Vec<(f32, f32)>,
}

impl Hmms {
    /// `stay` is each state's probability of lasting one more frame.
    pub fn new(phones: usize, tying: Vec<u16>, stay: Vec<f32>) -> Result<Self, Error> {
        if !(2..=256).contains(&phones) {
            return Err(Error::Model("a model has from 2 to 256 phones"));
        }
        if ![phones, phones.pow(3)].map(|n| n * STATES_PER_PHONE).contains(&tying.len())
            || stay.len() < StateId::FIRST_SPEECH
            || tying.iter().any(|&state| usize::from(state) >= stay.len())
        {
            return Err(Error::Model("its phones and states do not match"));
        }
        if !stay.iter().all(|&p| p > 0.0 && p < 1.0) {
            return Err(Error::Model("a transition probability is out of range"));
        }
        let log_transitions = stay.iter().map(|p| (p.ln(), (1.0 - p).ln())).collect();
        Ok(Self { phones, tying, stay, log_transitions })
    }

    pub fn phones(&self) -> usize {
        self.phones
    }

    pub fn states(&self) -> usize {
        self.stay.len()
    }

    pub fn stay(&self) -> &[f32] {
        &self.stay
    }

    /// The log probabilities of staying in a state and of leaving it.
    pub fn log_transitions(&self, state: StateId) -> (f32, f32) {
        self.log_transitions[state.index()]
    }

    pub fn state(&self, context: Context, position: usize) -> StateId {
        let [phone, left, right] =
            [context.phone, context.left, context.right].map(|p| usize::from(p.0));
        let row = if self.tying.len() == self.phones * STATES_PER_PHONE {
            phone
        } else {
            (phone * self.phones + left) * self.phones + right
        };
        StateId(self.tying[row * STATES_PER_PHONE + position])
    }
}
