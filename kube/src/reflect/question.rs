//! What a probe is sent to find out, and what it finds.

use std::cell::OnceCell;
use std::ops::RangeInclusive;

/// What a type asks a deserializer for. An `id` is the name of its visitor.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Request {
    Any,
    Ignored,
    Unit,
    Bool,
    Integer(RangeInclusive<i64>),
    Float,
    Char,
    Text,
    FieldName,
    List,
    Tuple {
        id: &'static str,
        length: usize,
    },
    Map {
        id: &'static str,
    },
    Struct {
        id: &'static str,
        fields: &'static [&'static str],
        expecting: String,
    },
    Enum {
        id: &'static str,
        variants: &'static [&'static str],
    },
    UnitVariant,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Answer {
    Asked(Request),
    Accepted,
    Refused,
}

pub(crate) struct Question {
    /// Whether to stop at the type's request, or to let it read the value.
    pub(crate) wants_request: bool,
    /// Whether the place is the key of the last entry on the way, and not its value.
    pub(crate) is_about_key: bool,
    pub(crate) answer: OnceCell<Answer>,
    /// The name of the seed that reads the place.
    pub(crate) seed: OnceCell<&'static str>,
}
