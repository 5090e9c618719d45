//! The Node addon: conversions and jobs, no algorithms.

pub mod audio;
pub mod job;
pub mod tensors;
pub mod trees;

