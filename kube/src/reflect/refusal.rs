//! The probe's error, and what it gives away about the type that raised it.

use std::cell::RefCell;
use std::fmt::{self, Display, Formatter};

use serde::de::{Error, Expected, Unexpected};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Hint {
    Missing(&'static str),
    Repeated(&'static str),
    UnknownField {
        known: &'static [&'static str],
    },
    UnknownVariant {
        found: String,
        known: &'static [&'static str],
    },
    /// `found` is the value, if that was a text.
    Wrong {
        found: Option<String>,
        expected: String,
    },
    Other(String),
}

thread_local! {
    // An untagged enum throws its variants' errors away, so they are noted as they are made.
    static HINTS: RefCell<Vec<Hint>> = const { RefCell::new(Vec::new()) };
}

/// Runs `work`, and returns the hints of all refusals during it.
pub(crate) fn with_hints<R>(work: impl FnOnce() -> R) -> (R, Vec<Hint>) {
    let result = work();
    (result, HINTS.take())
}

#[derive(Debug)]
pub(crate) struct Refusal;

impl Refusal {
    fn with(hint: Hint) -> Self {
        HINTS.with_borrow_mut(|hints| hints.push(hint));
        Self
    }
}

impl Error for Refusal {
    fn custom<T: Display>(message: T) -> Self {
        Self::with(Hint::Other(message.to_string()))
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let found = match found {
            Unexpected::Str(text) => Some(text.to_owned()),
            _ => None,
        };
        Self::with(Hint::Wrong {
            found,
            expected: expected.to_string(),
        })
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::invalid_type(found, expected)
    }

    fn invalid_length(_: usize, expected: &dyn Expected) -> Self {
        Self::invalid_type(Unexpected::Seq, expected)
    }

    fn unknown_variant(found: &str, known: &'static [&'static str]) -> Self {
        Self::with(Hint::UnknownVariant {
            found: found.to_owned(),
            known,
        })
    }

    fn unknown_field(_: &str, known: &'static [&'static str]) -> Self {
        Self::with(Hint::UnknownField { known })
    }

    fn missing_field(field: &'static str) -> Self {
        Self::with(Hint::Missing(field))
    }

    fn duplicate_field(field: &'static str) -> Self {
        Self::with(Hint::Repeated(field))
    }
}

impl Display for Refusal {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("the value is refused")
    }
}

impl std::error::Error for Refusal {}
