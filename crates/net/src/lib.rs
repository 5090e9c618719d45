//! A small time-delay neural network that classifies frames, and its training.
//!
//! It takes one step for every three frames. A linear layer reads nine frames; residual blocks
//! each normalise, rectify and convolve three steps; a last layer gives the classes' logits.

mod activation;
mod layout;
mod network;
mod training;

pub use layout::{Layout, STRIDE};
pub use network::Network;
pub use training::{Example, Progress, Trainer};
