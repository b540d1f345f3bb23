//! What gen-cli, the registry and the test kit must agree on: how a place in an object is written,
//! and what a CRD says about it.
//!
//! This crate does no I/O, and serves only the convgen crates of the same release.

pub mod crd;
pub mod path;
