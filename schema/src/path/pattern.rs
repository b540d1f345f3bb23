//! A path with wildcards.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use super::concrete::Path;
use super::syntax::{self, NotAPath, Part};
use super::wildcard::{self, Extent, fits_step};

/// A path that may have [wildcards](super), such as `spec.pools[].labels.*` or `**.*Timeout`.
/// The root is written as no text at all.
///
/// ```
/// use convgen_schema::path::{Part, Pattern};
///
/// let pools = Pattern::root().key("spec").key("pools");
/// let zones = pools.join(Part::AnyItem).key("example.com/zones").join(Part::AnyKey);
/// assert_eq!(zones.to_string(), r#"spec.pools[]["example.com/zones"].*"#);
/// assert_eq!(zones.to_string().parse(), Ok(zones));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pattern {
    parts: Vec<Part>,
}

impl Pattern {
    /// The value as a whole.
    #[must_use]
    pub fn root() -> Self {
        Self::default()
    }

    /// The parts, from the root down.
    #[must_use]
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// This pattern, followed by `part`.
    #[must_use]
    pub fn join(&self, part: Part) -> Self {
        self.parts.iter().cloned().chain([part]).collect()
    }

    /// This pattern, followed by exactly this key. A `*` in it is no wildcard.
    #[must_use]
    pub fn key(&self, key: impl Into<String>) -> Self {
        self.join(Part::Key(key.into()))
    }

    /// Whether the pattern matches the whole of `path`.
    #[must_use]
    pub fn matches(&self, path: &Path) -> bool {
        wildcard::matches(&self.parts, path.steps().iter(), fits_step, Extent::Whole)
    }

    /// Whether the pattern matches `path` or one of its parents.
    #[must_use]
    pub fn covers(&self, path: &Path) -> bool {
        wildcard::matches(&self.parts, path.steps().iter(), fits_step, Extent::Start)
    }
}

impl FromIterator<Part> for Pattern {
    fn from_iter<I: IntoIterator<Item = Part>>(parts: I) -> Self {
        let parts = parts.into_iter().collect();
        Self { parts }
    }
}

impl FromStr for Pattern {
    type Err = NotAPath;

    fn from_str(text: &str) -> Result<Self, NotAPath> {
        let tokens = syntax::tokens(text)?;
        Ok(tokens.into_iter().map(|token| token.part).collect())
    }
}

impl Display for Pattern {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (position, part) in self.parts.iter().enumerate() {
            syntax::write_part(f, part, position == 0)?;
        }
        Ok(())
    }
}
