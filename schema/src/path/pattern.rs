//! A path with wildcards.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use super::concrete::{Path, Step};
use super::syntax::{self, NotAPath, Part};
use super::wildcard::{self, Extent};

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

    /// The pattern without its `[]` and `[2]`, for [`matches_keys`](Self::matches_keys).
    #[must_use]
    pub fn keys_only(mut self) -> Self {
        self.parts
            .retain(|part| !matches!(part, Part::AnyItem | Part::Index(_)));
        self
    }

    /// Whether the pattern matches the path that has these keys and no other steps. It allocates nothing.
    ///
    /// ```
    /// use convgen_schema::path::Pattern;
    ///
    /// let pattern = "**.pools[].disks".parse::<Pattern>()?.keys_only();
    /// assert!(pattern.matches_keys(["spec", "pools", "disks"].into_iter()));
    /// # Ok::<(), convgen_schema::path::NotAPath>(())
    /// ```
    pub fn matches_keys<'k>(&self, keys: impl Iterator<Item = &'k str> + Clone) -> bool {
        wildcard::matches(&self.parts, keys, fits_key, Extent::Whole)
    }
}

fn fits_step(part: &Part, step: &Step) -> bool {
    match step {
        Step::Key(key) => fits_key(part, key),
        Step::Index(index) => *part == Part::AnyItem || *part == Part::Index(*index),
    }
}

fn fits_key(part: &Part, key: &str) -> bool {
    match part {
        Part::Key(wanted) => wanted == key,
        Part::AnyKey => true,
        Part::Glob(glob) => wildcard::glob_matches(glob, key),
        Part::Index(_) | Part::AnyItem | Part::AnyDepth => false,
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
        syntax::parse(text).map(|parts| Self { parts })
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
