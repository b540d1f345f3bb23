//! What the benchmarks share: their inputs, and a way to compare two pieces of work.

mod ratio;
pub mod wire;

pub use ratio::{heading, is_measuring, memory_ratio, time_ratio};
