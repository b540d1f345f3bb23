//! A place in an object, with what its Rust type says of each step, and how messages spell it.

use std::fmt::Write as _;

use convgen_schema::path::Quoted;

use super::edit::At;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Step {
    Field(String),
    /// A key of a map, where the keys are data.
    Entry(String),
    Index(usize),
    /// A place in a tuple, where each has its own type.
    Position(usize),
}

impl Step {
    pub(crate) fn as_at(&self) -> At<'_> {
        match self {
            Self::Field(key) | Self::Entry(key) => At::Key(key),
            Self::Index(index) | Self::Position(index) => At::Index(*index),
        }
    }
}

impl From<At<'_>> for Step {
    fn from(at: At<'_>) -> Self {
        match at {
            At::Key(key) => Self::Field(key.to_owned()),
            At::Index(index) => Self::Index(index),
        }
    }
}

/// Writes `spec.pools[2].labels["a.b"]`.
pub(crate) fn spell(path: &[Step]) -> String {
    let mut text = String::new();
    for step in path {
        append(&mut text, step);
    }
    text
}

/// A key of a map is always quoted, so that a reader can tell it from a field.
pub(crate) fn append(text: &mut String, step: &Step) {
    // Writing to a `String` cannot fail.
    let _ = match step {
        Step::Field(key) if is_word(key) && text.is_empty() => write!(text, "{key}"),
        Step::Field(key) if is_word(key) => write!(text, ".{key}"),
        Step::Field(key) | Step::Entry(key) => write!(text, "{}", Quoted(key)),
        Step::Index(index) | Step::Position(index) => write!(text, "[{index}]"),
    };
}

fn is_word(key: &str) -> bool {
    !key.is_empty()
        && key
            .chars()
            .all(|c| c.is_alphanumeric() || "_-$".contains(c))
}
