//! One document of a manifest file, and its place there.

use std::fmt::{self, Display, Formatter};

use serde_json::Value;

/// One YAML document or top-level JSON value.
#[derive(Debug)]
#[cfg_attr(
    not(feature = "cli"),
    expect(dead_code, reason = "the test kit needs only the value")
)]
pub(crate) struct Document {
    pub(crate) place: Place,
    /// Null for a document of nothing but comments.
    pub(crate) value: Value,
    /// What the text holds and the value does not, such as a repeated key.
    pub(crate) warnings: Vec<String>,
    /// The YAML that the value was read from, if kubectl could read it again as it is.
    pub(super) source: Option<String>,
    /// Whether the value is no longer the one that was read.
    pub(super) is_changed: bool,
}

#[cfg(feature = "cli")]
impl Document {
    /// Gives the document another value. An equal one is no change.
    pub(crate) fn replace(&mut self, value: Value) {
        if value != self.value {
            self.value = value;
            self.is_changed = true;
        }
    }
}

/// A line of a file, and the document that it belongs to. Both are counted from 1.
#[derive(Debug)]
pub(crate) struct Place {
    pub(super) file: String,
    pub(super) line: usize,
    pub(super) document: usize,
}

impl Display for Place {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: document {}", self.file, self.line, self.document)
    }
}
