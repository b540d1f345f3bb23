//! What a type asks a deserializer for: which `deserialize_*` method it calls, and with what.

use std::ops::RangeInclusive;

/// A `visitor` is the name of the visitor's type, by which a type is known again elsewhere. It is
/// `None` for the payload of a variant, since the visitors of an enum's variants share one name.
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
        visitor: Option<&'static str>,
        length: usize,
    },
    Map {
        visitor: &'static str,
    },
    Struct {
        visitor: Option<&'static str>,
        fields: &'static [&'static str],
        /// The visitor's own words for what it reads.
        expecting: String,
    },
    Enum {
        visitor: &'static str,
        variants: &'static [&'static str],
    },
    UnitVariant,
}
