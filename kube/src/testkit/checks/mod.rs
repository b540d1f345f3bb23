//! The checks: what they are, how each is made on one object, and which ones each object gets.

mod check;
mod checker;
mod runner;

pub use check::Check;
pub(super) use checker::Checker;
pub(super) use runner::{Counterexample, Runner};
