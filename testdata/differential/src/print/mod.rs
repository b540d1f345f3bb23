//! Spells a case as Rust and as TOML. Neither printer knows any rule by name.

pub mod rust;
pub mod toml;
