//! Writes impls as tokens.
//!
//! From a plan comes plain code, as a person would write it. The derive has no plan of the peer's
//! types, and writes probes that rustc resolves to the same conversions.

mod expression;
mod plain;
pub(crate) mod probed;
mod record;

pub use plain::{Namer, plain};
