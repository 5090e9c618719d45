//! The Node addon: conversions and jobs, no algorithms.

pub mod job;
pub mod tensors;

