//! What a run of the kit tells its user.

use std::collections::HashMap;
use std::fmt::{self, Debug, Display, Formatter, Write};

use serde_json::Value;

use super::trials::Finding;

const MAX_DIFFERENCES_SHOWN: usize = 8;

/// One of the things that the kit checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Check {
    /// There and back gives the same JSON. It does not apply to a registry without a stash.
    ExactRoundTrip,
    /// Without the stash, there and back differs only at lossy paths. It applies between the hub and a spoke.
    RoundTripWithoutStash,
    /// A change made to the converted object is not undone by converting it back.
    Edits,
    /// An object that lacks a field converts, gains no zero value in its place, and comes back as it was.
    PartialObjects,
    /// The same object converts to the same bytes.
    StableBytes,
}

impl Check {
    pub(super) const ALL: [Self; 5] = [
        Self::ExactRoundTrip,
        Self::RoundTripWithoutStash,
        Self::Edits,
        Self::PartialObjects,
        Self::StableBytes,
    ];

    fn remedy(self) -> &'static str {
        match self {
            Self::ExactRoundTrip => "Whatever a conversion writes, the opposite one must accept.",
            Self::RoundTripWithoutStash => {
                "Fix the conversion, or list the path with `.lossy(..)` if the other version cannot hold it."
            }
            Self::Edits => {
                "Convert from the field that a client can edit, never from a saved copy of it."
            }
            Self::PartialObjects => {
                "Server-side apply sends such objects. Let hooks accept zero values, or name the field with `.always_sent(..)`."
            }
            Self::StableBytes => {
                "Sort what comes out of a `HashMap` or `HashSet`, and use no clock or random number."
            }
        }
    }
}

impl Display for Check {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::ExactRoundTrip => "exact round trip",
            Self::RoundTripWithoutStash => "round trip without the stash",
            Self::Edits => "edits",
            Self::PartialObjects => "partial objects",
            Self::StableBytes => "stable bytes",
        })
    }
}

/// What a successful run checked. It prints as one line for each direction.
#[derive(Clone, Debug)]
pub struct Report {
    pub(super) seed: u64,
    pub(super) directions: Vec<Direction>,
}

#[derive(Clone, Debug)]
pub(super) struct Direction {
    pub(super) title: String,
    pub(super) objects: usize,
    pub(super) paths: usize,
    pub(super) refusals: usize,
    pub(super) held: HashMap<Check, usize>,
}

impl Report {
    /// How often a check was made, in all directions together.
    #[must_use]
    pub fn count(&self, check: Check) -> usize {
        self.directions
            .iter()
            .filter_map(|direction| direction.held.get(&check))
            .sum()
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for Direction {
            title,
            objects,
            paths,
            refusals,
            held,
        } in &self.directions
        {
            write!(
                f,
                "{title}: {objects} objects, {paths} paths, {refusals} values refused"
            )?;
            for check in Check::ALL {
                write!(f, "; {check} {}", held.get(&check).unwrap_or(&0))?;
            }
            writeln!(f)?;
        }
        write!(f, "seed {}", self.seed)
    }
}

/// A check that failed, or a reason why the kit could not check enough.
#[derive(Clone)]
pub struct Failure {
    text: String,
    check: Option<Check>,
    path: Option<String>,
    object: Option<Box<Value>>,
}

impl Failure {
    pub(super) fn new(text: String) -> Self {
        Self {
            text,
            check: None,
            path: None,
            object: None,
        }
    }

    pub(super) fn of_finding(title: &str, finding: Finding) -> Self {
        let Finding {
            check,
            fault,
            object,
        } = finding;
        let show = |value: &Option<Value>| {
            value
                .as_ref()
                .map_or_else(|| "nothing".to_owned(), Value::to_string)
        };
        let mut text = format!("{title}: {check}: {}\n", fault.what);
        for difference in fault.differences.iter().take(MAX_DIFFERENCES_SHOWN) {
            let (expected, found) = (show(&difference.expected), show(&difference.found));
            let _ = writeln!(
                text,
                "  {}: expected {expected}, found {found}",
                difference.path
            );
        }
        let _ = write!(
            text,
            "The smallest object that shows it:\n  {object}\n{}",
            check.remedy()
        );
        Self {
            text,
            check: Some(check),
            path: fault
                .differences
                .first()
                .map(|difference| difference.path.to_string()),
            object: Some(Box::new(object)),
        }
    }

    pub(super) fn with_seed(mut self, seed: u64) -> Self {
        let _ = write!(self.text, "\nRun it again with CONVGEN_SEED={seed}");
        self
    }

    /// The check that failed. `None` if the kit's settings were wrong, or it had too few values.
    #[must_use]
    pub fn check(&self) -> Option<Check> {
        self.check
    }

    /// The first path that differs, such as `spec.pools[0].size`.
    #[must_use]
    pub fn path(&self) -> Option<&str> {
        self.path.as_deref()
    }

    /// The smallest object found that fails the check.
    #[must_use]
    pub fn object(&self) -> Option<&Value> {
        self.object.as_deref()
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

// `unwrap` prints an error with `Debug`, which would put it all on one line.
impl Debug for Failure {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl std::error::Error for Failure {}
