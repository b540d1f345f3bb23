//! The rules that errors and `suggest` offer, spelled so that they work as they are pasted.

pub mod likely;
mod selector;
pub mod toml;
pub mod values;

pub use selector::Selector;
