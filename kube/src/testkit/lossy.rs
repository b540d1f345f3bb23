//! The paths where a round trip without the stash may differ.

use convgen_schema::path::{NotAPath, Path, Pattern};
use serde_json::Value;

use super::compare::is_blank;
use super::paths::matches_any;

#[derive(Clone, Default)]
pub(super) struct LossyPaths {
    /// Anything may change here and below.
    anything: Vec<Pattern>,
    /// The field may appear or vanish as a whole.
    presence: Vec<Pattern>,
}

impl LossyPaths {
    pub(super) fn add(&mut self, path: &str) -> Result<(), NotAPath> {
        match path.strip_suffix('?') {
            Some(path) => self.presence.push(path.parse()?),
            None => self.anything.push(path.parse()?),
        }
        Ok(())
    }

    /// Whether an object may differ at `path` between `before` and `after`.
    pub(super) fn allows(&self, path: &Path, before: &Value, after: &Value) -> bool {
        if self.anything.iter().any(|pattern| pattern.covers(path)) {
            return true;
        }
        path.ancestors()
            .filter(|field| matches_any(&self.presence, field))
            .any(|field| lacks(before, &field) || lacks(after, &field))
    }
}

fn lacks(object: &Value, field: &Path) -> bool {
    field.get(object).is_none_or(is_blank)
}
