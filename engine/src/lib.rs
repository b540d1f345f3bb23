//! The engine behind convgen's derive and CLI. It does no I/O.
//!
//! Data flows one way. A front end reads [`rules`] and describes types in the [`model`]. Pairing
//! decides which field feeds which. With both types in sight, the [`plan`] then chooses each
//! field's conversion, and goes on to [`emit`], [`explain`] or [`suggest`]. Without sight of the
//! peer, [`derive`](mod@derive) leaves that choice to rustc.
//!
//! This crate's API serves those two front ends only, and changes with them.

pub mod derive;
pub mod emit;
pub mod explain;
pub mod model;
mod pairing;
pub mod plan;
pub mod problem;
pub mod rules;
pub mod side;
pub mod suggest;
pub mod syntax;
