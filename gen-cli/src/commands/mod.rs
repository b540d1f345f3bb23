//! What each command does with a project.

pub mod explain;
pub mod generate;
pub mod suggest;
