//! The probe's error, and what it gives away about the type that raised it.

use std::cell::RefCell;
use std::fmt::{self, Display, Formatter};

use serde::de::{Error, Expected, Unexpected};

/// An error that a type raised, named after the method of [`serde::de::Error`] that made it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Complaint {
    MissingField(&'static str),
    DuplicateField(&'static str),
    UnknownField {
        known: &'static [&'static str],
    },
    UnknownVariant {
        found: String,
        known: &'static [&'static str],
    },
    /// An invalid type, value or length.
    Mismatch {
        found_text: Option<String>,
        expected: String,
    },
    Custom(String),
}

thread_local! {
    // An untagged enum throws its variants' errors away, so they are noted as they are made.
    static COMPLAINTS: RefCell<Vec<Complaint>> = const { RefCell::new(Vec::new()) };
}

/// Runs `work`, and returns every complaint made during it.
pub(super) fn with_complaints<R>(work: impl FnOnce() -> R) -> (R, Vec<Complaint>) {
    let result = work();
    (result, COMPLAINTS.take())
}

#[derive(Debug)]
pub(super) struct ProbeError;

impl ProbeError {
    fn noting(complaint: Complaint) -> Self {
        COMPLAINTS.with_borrow_mut(|complaints| complaints.push(complaint));
        Self
    }
}

impl Error for ProbeError {
    fn custom<T: Display>(message: T) -> Self {
        Self::noting(Complaint::Custom(message.to_string()))
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let found_text = match found {
            Unexpected::Str(text) => Some(text.to_owned()),
            _ => None,
        };
        Self::noting(Complaint::Mismatch {
            found_text,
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
        Self::noting(Complaint::UnknownVariant {
            found: found.to_owned(),
            known,
        })
    }

    fn unknown_field(_: &str, known: &'static [&'static str]) -> Self {
        Self::noting(Complaint::UnknownField { known })
    }

    fn missing_field(field: &'static str) -> Self {
        Self::noting(Complaint::MissingField(field))
    }

    fn duplicate_field(field: &'static str) -> Self {
        Self::noting(Complaint::DuplicateField(field))
    }
}

impl Display for ProbeError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("the value is refused")
    }
}

impl std::error::Error for ProbeError {}
