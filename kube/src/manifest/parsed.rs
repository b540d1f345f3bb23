//! What the JSON and YAML readers return. Lines count from 1, in the text that a reader was given.

use serde_json::Value;

/// A top-level value.
pub(super) struct Parsed {
    pub(super) line: usize,
    pub(super) value: Value,
    pub(super) warnings: Vec<Diagnostic>,
}

/// An error or a warning.
pub(super) struct Diagnostic {
    pub(super) line: usize,
    pub(super) message: String,
}
