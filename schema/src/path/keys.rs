//! A pattern that sees only keys.

use std::str::FromStr;

use super::pattern::Pattern;
use super::syntax::{self, NotAPath, Part, Token};
use super::wildcard::{self, Extent};

/// A [`Pattern`] for a setting that holds for every item of each list on the way, as the registry's do.
///
/// Lists are passed over, so `spec.pools.disks` is the same as `spec.pools[].disks`.
///
/// ```
/// use convgen_schema::path::KeyPattern;
///
/// let pattern: KeyPattern = "**.pools[].disks".parse()?;
/// assert!(pattern.matches(["spec", "pools", "disks"].into_iter()));
/// assert!("spec.pools[0].disks".parse::<KeyPattern>().is_err());
/// # Ok::<(), convgen_schema::path::NotAPath>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyPattern {
    parts: Vec<Part>,
}

impl KeyPattern {
    /// Whether the pattern matches a path that has these keys. It allocates nothing.
    pub fn matches<'k>(&self, keys: impl Iterator<Item = &'k str> + Clone) -> bool {
        wildcard::matches(&self.parts, keys, wildcard::fits_key, Extent::Whole)
    }
}

impl From<&Pattern> for KeyPattern {
    fn from(pattern: &Pattern) -> Self {
        let mut parts = pattern.parts().to_vec();
        parts.retain(|part| !matches!(part, Part::AnyItem | Part::Index(_)));
        Self { parts }
    }
}

impl FromStr for KeyPattern {
    type Err = NotAPath;

    fn from_str(text: &str) -> Result<Self, NotAPath> {
        let tokens = syntax::tokens(text)?;
        if let Some(remedy) = tokens.iter().enumerate().find_map(remedy) {
            return Err(NotAPath::new(text, remedy));
        }
        let pattern: Pattern = tokens.into_iter().map(|token| token.part).collect();
        Ok(Self::from(&pattern))
    }
}

/// A setting whose path matches nothing goes unnoticed, so what looks like a slip is refused.
fn remedy((position, token): (usize, &Token<'_>)) -> Option<&'static str> {
    let is_bare = !token.text.starts_with('[');
    match token.part {
        Part::Index(_) => Some("it must hold for every item, so write [] in place of the index"),
        Part::AnyItem if position == 0 => Some("an object is no list, so start with a key"),
        _ if is_bare && token.text.contains([' ', '"']) => {
            Some(r#"write a key with a space or a quote as in spec["a b"]"#)
        }
        _ => None,
    }
}
