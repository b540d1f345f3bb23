//! `conditions` changes from one external crate's type to another's, and `ready` moves.
//!
//! The old version is here twice, as two steps of one migration: [`opted_out`] leaves the field
//! out, and [`hooked`] converts it with the hook in `hooks.rs`.
#![expect(missing_docs, reason = "the fields are examples")]

mod generated;
pub mod hooked;
mod hooks;
pub mod opted_out;
pub mod v2;

pub use hooks::Hooks;
