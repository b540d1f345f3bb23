//! The paths where a round trip without the stash may differ.

use serde_json::Value;

use super::compare::is_blank;
use super::path::{Path, Pattern};

#[derive(Default)]
pub(super) struct Lossy {
    /// Anything may change here and below.
    anything: Vec<Pattern>,
    /// The field may appear or vanish as a whole.
    presence: Vec<Pattern>,
}

impl Lossy {
    pub(super) fn add(&mut self, path: &str) -> Result<(), String> {
        match path.strip_suffix('?') {
            Some(path) => self.presence.push(Pattern::parse(path)?),
            None => self.anything.push(Pattern::parse(path)?),
        }
        Ok(())
    }

    /// Whether an object may differ at `path` between `before` and `after`.
    pub(super) fn allows(&self, path: &Path, before: &Value, after: &Value) -> bool {
        let appears_or_vanishes = |field: Path| {
            field.is_any_of(&self.presence)
                && [before, after]
                    .iter()
                    .any(|object| field.get(object).is_none_or(is_blank))
        };
        self.anything.iter().any(|pattern| pattern.covers(path))
            || path.and_parents().any(appears_or_vanishes)
    }
}
