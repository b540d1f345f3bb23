//! What kubectl makes of a YAML scalar: YAML 1.1's booleans, Go's numbers, and timestamps left as text.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Value;

#[derive(Debug, PartialEq)]
pub(super) enum Scalar {
    Null,
    Bool(bool),
    Integer(i128),
    Float(f64),
    Text(String),
}

impl Scalar {
    /// The meaning of a scalar that has neither quotes nor a tag.
    pub(super) fn plain(text: &str) -> Self {
        match text {
            "" | "~" | "null" | "Null" | "NULL" => Self::Null,
            "y" | "Y" | "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => {
                Self::Bool(true)
            }
            "n" | "N" | "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off"
            | "OFF" => Self::Bool(false),
            ".nan" | ".NaN" | ".NAN" => Self::Float(f64::NAN),
            ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => Self::Float(f64::INFINITY),
            "-.inf" | "-.Inf" | "-.INF" => Self::Float(f64::NEG_INFINITY),
            _ => number(text).unwrap_or_else(|| Self::Text(text.to_owned())),
        }
    }

    /// The meaning of a scalar with the tag `!!name`.
    pub(super) fn tagged(name: &str, text: &str) -> Result<Self, String> {
        match (name, Self::plain(text)) {
            ("null", scalar @ Self::Null)
            | ("bool", scalar @ Self::Bool(_))
            | ("int" | "float", scalar @ Self::Integer(_))
            | ("float", scalar @ Self::Float(_)) => Ok(scalar),
            ("null" | "bool" | "int" | "float", _) => Err(format!("{text:?} is not a !!{name}")),
            ("binary", _) => {
                let bytes = BASE64_STANDARD.decode(text.replace(char::is_whitespace, ""));
                let text = bytes.ok().and_then(|bytes| String::from_utf8(bytes).ok());
                text.map(Self::Text)
                    .ok_or_else(|| "a !!binary value must be UTF-8 text in base64; remove the tag to keep the base64".into())
            }
            _ => Ok(Self::Text(text.to_owned())),
        }
    }

    pub(super) fn into_value(self) -> Result<Value, String> {
        Ok(match self {
            Self::Null => Value::Null,
            Self::Bool(flag) => flag.into(),
            Self::Integer(number) => serde_json::Number::from_i128(number).into(),
            Self::Float(number) if number.is_finite() => float_value(number),
            Self::Float(_) => {
                return Err("JSON has no infinity and no NaN; put the value in quotes".into());
            }
            Self::Text(text) => text.into(),
        })
    }

    pub(super) fn into_key(self) -> Result<String, String> {
        Ok(match self {
            Self::Null => return Err("a key cannot be null; put it in quotes".into()),
            Self::Bool(flag) => flag.to_string(),
            Self::Integer(number) => number.to_string(),
            Self::Float(number) => float_key(number),
            Self::Text(text) => text,
        })
    }
}

fn number(text: &str) -> Option<Scalar> {
    let is_digit = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_digit);
    let bytes = text.as_bytes();
    let may_be_number = match bytes[0] {
        b'+' | b'-' | b'0'..=b'9' => true,
        // After a leading dot, and only there, an underscore must stand between digits.
        b'.' => text
            .match_indices('_')
            .all(|(at, _)| is_digit(bytes.get(at - 1)) && is_digit(bytes.get(at + 1))),
        _ => false,
    };
    let text = may_be_number.then(|| text.replace('_', ""))?;
    let float = || text.parse().ok().filter(|number: &f64| number.is_finite());
    integer(&text)
        .map(Scalar::Integer)
        .or_else(|| float().map(Scalar::Float))
}

fn integer(text: &str) -> Option<i128> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    if digits.starts_with(['+', '-']) {
        // Go's reader takes a sign here in one case.
        let binary = text.strip_prefix("0b")?;
        return i64::from_str_radix(binary, 2).ok().map(i128::from);
    }
    let size = i128::from(u64::from_str_radix(digits, radix).ok()?);
    let number = if text.starts_with('-') { -size } else { size };
    (number >= i64::MIN.into()).then_some(number)
}

/// kubectl sends `3.0` as `3`, so an integer field accepts it.
fn float_value(number: f64) -> Value {
    let whole = (number.fract() == 0.0).then(|| number.to_string().parse::<i64>().ok());
    whole.flatten().map_or_else(|| number.into(), Value::from)
}

pub(super) fn make_whole_numbers_integers(value: &mut Value) {
    match value {
        Value::Number(number) if number.is_f64() => {
            *value = number.as_f64().map_or(Value::Null, float_value);
        }
        Value::Array(items) => items.iter_mut().for_each(make_whole_numbers_integers),
        Value::Object(fields) => fields.values_mut().for_each(make_whole_numbers_integers),
        _ => {}
    }
}

/// Go's `%g` of the nearest 32-bit float.
fn float_key(number: f64) -> String {
    #[expect(
        clippy::cast_possible_truncation,
        reason = "kubectl narrows a key in the same way"
    )]
    let number = number as f32;
    let scientific = format!("{number:e}");
    let parts = scientific.split_once('e');
    match parts.and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
        Some((_, -4..6)) => number.to_string(),
        Some((digits, exponent)) => format!("{digits}e{exponent:+03}"),
        None => scientific
            .to_lowercase()
            .replace("inf", ".inf")
            .replace("nan", ".nan"),
    }
}
