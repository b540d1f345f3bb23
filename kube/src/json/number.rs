use std::fmt::{self, Display, Formatter};

use super::Json;

/// A number's value, whatever its spelling.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Number {
    Whole(i128),
    Float(f64),
}

impl Json<'_> {
    pub(super) fn number(self) -> Option<Number> {
        match self {
            Self::Int(value) => Some(Number::Whole(value.into())),
            Self::Number(text) => match text.parse() {
                Ok(whole) => Some(Number::Whole(whole)),
                Err(_) => text.parse().ok().map(Number::from_float),
            },
            _ => None,
        }
    }
}

impl Number {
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
