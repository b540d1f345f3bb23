//! Makes the plan. Each of these calls only those after it.
//!
//! | Module | Plans |
//! |---|---|
//! | `walk` | the roots, and every pair that they reach |
//! | `pair` | one pair: pairs its fields, and plans each link |
//! | `transfer` | one link in one direction: which of the engine's steps apply |
//! | `conversion` | how one type becomes another |

mod access;
mod adapters;
mod containers;
mod context;
mod conversion;
mod failure;
mod lookup;
mod losses;
mod pair;
mod transfer;
mod walk;

pub use containers::{adapted_types, list_against_map};
pub use context::Request;
pub use walk::{plan, plan_revising};
