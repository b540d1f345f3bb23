//! The plan, on a catalog in memory.

mod catalog;
mod fields;
mod walk;
