//! Generates the conversions between API versions that a crate's `conversion.toml` describes.
//!
//! This is the library behind the `gen-cli` command. A build script needs one call:
//!
//! ```no_run
//! fn main() -> Result<(), gen_cli::Error> {
//!     gen_cli::build()
//! }
//! ```
//!
//! [`Generator`] offers each command as a method, and [`main`] the whole command line.

mod catalog;
mod cli;
mod commands;
mod config;
mod generator;
mod index;
mod output;
mod platform;
mod project;
mod remedies;
mod report;
mod roots;
mod sources;
mod workspace;

pub use cli::main;
pub use generator::{Format, Generator, Summary, build};
pub use report::Error;
