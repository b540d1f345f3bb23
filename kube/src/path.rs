//! Places in an object, as messages spell them and as users declare them.

use std::fmt::Write as _;

use crate::json::At;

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

pub(crate) fn append(text: &mut String, step: &Step) {
    let is_word = |key: &str| {
        !key.is_empty()
            && key
                .chars()
                .all(|c| c.is_alphanumeric() || "_-$".contains(c))
    };
    // Writing to a `String` cannot fail.
    let _ = match step {
        Step::Field(key) if is_word(key) && text.is_empty() => write!(text, "{key}"),
        Step::Field(key) if is_word(key) => write!(text, ".{key}"),
        Step::Field(key) | Step::Entry(key) => write!(text, "[{key:?}]"),
        Step::Index(index) | Step::Position(index) => write!(text, "[{index}]"),
    };
}

/// A declared place, such as `spec.zones.*.pools[].disks`. It is matched on keys alone, so `[]`
/// may be left out. `None` stands for any key.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Pattern(pub(crate) Vec<Option<String>>);

impl Pattern {
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let mistake = || {
            format!(
                r#"{text:?} is not a path like `spec.pools[].disks`, `spec.zones.*.disks` or `spec["a.b"]`"#
            )
        };
        let dotted = format!(".{text}");
        let mut rest = if text.starts_with("[\"") {
            text
        } else {
            &dotted
        };
        let mut keys = Vec::new();
        while !rest.is_empty() {
            if let Some(after) = rest.strip_prefix("[]") {
                rest = after;
            } else if let Some(quoted) = rest.strip_prefix("[\"") {
                let (key, after) = quoted.split_once("\"]").ok_or_else(mistake)?;
                keys.push(Some(key.to_owned()));
                rest = after;
            } else {
                let bare = rest.strip_prefix('.').ok_or_else(mistake)?;
                let (key, after) =
                    bare.split_at(bare.find(['.', '[', ']', '"', ' ']).unwrap_or(bare.len()));
                if key.is_empty() {
                    return Err(mistake());
                }
                keys.push((key != "*").then(|| key.to_owned()));
                rest = after;
            }
        }
        Ok(Self(keys))
    }

    pub(crate) fn matches<'k>(&self, mut keys: impl Iterator<Item = &'k str>) -> bool {
        let fits = |wanted: &Option<String>| {
            keys.next()
                .is_some_and(|key| wanted.as_deref().is_none_or(|wanted| wanted == key))
        };
        self.0.iter().all(fits) && keys.next().is_none()
    }
}
