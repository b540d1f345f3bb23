//! A number's value, whatever its spelling.

use std::fmt::{self, Display, Formatter};

/// `1`, `1.0` and `1e0` are all `Whole(1)`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Number {
    Whole(i128),
    Float(f64),
}

impl Number {
    pub(super) fn parse(spelling: &str) -> Option<Self> {
        match spelling.parse() {
            Ok(whole) => Some(Self::Whole(whole)),
            Err(_) => spelling.parse().ok().map(Self::from_float),
        }
    }

    #[expect(
        clippy::cast_possible_truncation,
        reason = "the value is whole and in range"
    )]
    fn from_float(value: f64) -> Self {
        // From 1e21 on, Go and serde_json both write an exponent.
        if value.fract() == 0.0 && value.abs() < 1e21 {
            Self::Whole(value as i128)
        } else {
            Self::Float(value)
        }
    }
}

/// The spelling that hashes use, so it is part of the stash's format.
impl Display for Number {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole(value) => write!(f, "{value}"),
            Self::Float(value) => write!(f, "{value:e}"),
        }
    }
}
