//! A deserializer over JSON that stops at one place in it, to see what the type there asks for or accepts.
//!
//! It stops before any parent can miss a field, so the JSON need hold nothing but the way to that place.

mod access;

use std::any::type_name;

use serde::de::{self, DeserializeSeed, Error, Expected, Unexpected, Visitor};
use serde_json::Value;

use super::question::{Answer, Question, Request};
use super::refusal::Refusal;
use access::{Children, Variant};

#[derive(Clone, Copy)]
pub(crate) struct Probe<'a> {
    value: &'a Value,
    is_key: bool,
    /// The question, and how many last children down from here its place is.
    target: Option<(&'a Question, usize)>,
}

impl<'a> Probe<'a> {
    pub(crate) fn plain(value: &'a Value) -> Self {
        Self {
            value,
            is_key: false,
            target: None,
        }
    }

    pub(crate) fn new(value: &'a Value, question: &'a Question, depth: usize) -> Self {
        Self {
            target: Some((question, depth)),
            ..Self::plain(value)
        }
    }

    pub(crate) fn enter<'de, S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Refusal> {
        if let Some((question, 0)) = self.target {
            question.seed.get_or_init(type_name::<S>);
        }
        self.judge(seed.deserialize(self))
    }

    fn judge<T>(self, outcome: Result<T, Refusal>) -> Result<T, Refusal> {
        let Some((question, 0)) = self.target else {
            return outcome;
        };
        question.answer.get_or_init(|| {
            if outcome.is_ok() {
                Answer::Accepted
            } else {
                Answer::Refused
            }
        });
        Err(Refusal)
    }

    fn note(self, request: Request) -> Result<(), Refusal> {
        match self.target {
            Some((question, 0)) if question.wants_request => {
                question.answer.get_or_init(|| Answer::Asked(request));
                Err(Refusal)
            }
            _ => Ok(()),
        }
    }

    fn child<'b>(self, value: &'b Value, is_key: bool, is_last: bool) -> Probe<'b>
    where
        'a: 'b,
    {
        let target = self.target.and_then(|(question, depth)| {
            let depth = depth.checked_sub(1)?;
            let leads_through_key = depth == 0 && question.is_about_key;
            (is_last && is_key == leads_through_key).then_some((question, depth))
        });
        Probe {
            value,
            is_key,
            target,
        }
    }

    fn children(self) -> Children<'a> {
        let mut left: Vec<_> = match self.value {
            Value::Array(items) => items.iter().map(|item| ("", item)).collect(),
            Value::Object(fields) => fields
                .iter()
                .map(|(key, field)| (key.as_str(), field))
                .collect(),
            _ => Vec::new(),
        };
        left.reverse();
        Children { parent: self, left }
    }

    fn mismatch(self, expected: &dyn Expected) -> Refusal {
        let found = self
            .value
            .as_str()
            .map_or(Unexpected::Other("JSON"), Unexpected::Str);
        Refusal::invalid_type(found, expected)
    }

    // The methods below each call few of a visitor's, which keeps down the code compiled for every type.

    fn scalar<'de, V: Visitor<'de>>(
        self,
        request: Request,
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        let is_quoted = self.is_key
            && matches!(
                request,
                Request::Bool | Request::Integer(_) | Request::Float
            );
        self.note(request)?;
        let unquoted = self
            .value
            .as_str()
            .filter(|_| is_quoted)
            .and_then(|key| key.parse::<Value>().ok());
        match unquoted.as_ref().unwrap_or(self.value) {
            Value::Null => visitor.visit_unit(),
            Value::Bool(flag) => visitor.visit_bool(*flag),
            Value::String(text) => visitor.visit_str(text),
            Value::Number(number) => match (number.as_u64(), number.as_i64()) {
                (Some(number), _) => visitor.visit_u64(number),
                (_, Some(number)) => visitor.visit_i64(number),
                _ => visitor.visit_f64(number.as_f64().unwrap_or_default()),
            },
            _ => Err(self.mismatch(&visitor)),
        }
    }

    fn list<'de, V: Visitor<'de>>(self, request: Request, visitor: V) -> Result<V::Value, Refusal> {
        self.note(request)?;
        if self.value.is_array() {
            visitor.visit_seq(self.children())
        } else {
            Err(self.mismatch(&visitor))
        }
    }

    fn map<'de, V: Visitor<'de>>(self, request: Request, visitor: V) -> Result<V::Value, Refusal> {
        self.note(request)?;
        if self.value.is_object() {
            visitor.visit_map(self.children())
        } else {
            Err(self.mismatch(&visitor))
        }
    }

    fn fields<'de, V: Visitor<'de>>(
        self,
        id: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        let expecting = self
            .target
            .map(|_| (&visitor as &dyn Expected).to_string())
            .unwrap_or_default();
        self.map(
            Request::Struct {
                id,
                fields,
                expecting,
            },
            visitor,
        )
    }
}

macro_rules! requests {
    ($($method:ident => $reader:ident($request:expr),)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
            self.$reader($request, visitor)
        }
    )*};
}

fn between(min: impl Into<i64>, max: impl Into<i64>) -> Request {
    Request::Integer(min.into()..=max.into())
}

impl<'de> de::Deserializer<'de> for Probe<'_> {
    type Error = Refusal;

    // An API server holds no integer outside `i64`.
    requests! {
        deserialize_bool => scalar(Request::Bool),
        deserialize_i8 => scalar(between(i8::MIN, i8::MAX)),
        deserialize_i16 => scalar(between(i16::MIN, i16::MAX)),
        deserialize_i32 => scalar(between(i32::MIN, i32::MAX)),
        deserialize_i64 => scalar(between(i64::MIN, i64::MAX)),
        deserialize_i128 => scalar(between(i64::MIN, i64::MAX)),
        deserialize_u8 => scalar(between(0, u8::MAX)),
        deserialize_u16 => scalar(between(0, u16::MAX)),
        deserialize_u32 => scalar(between(0, u32::MAX)),
        deserialize_u64 => scalar(between(0, i64::MAX)),
        deserialize_u128 => scalar(between(0, i64::MAX)),
        deserialize_f32 => scalar(Request::Float),
        deserialize_f64 => scalar(Request::Float),
        deserialize_char => scalar(Request::Char),
        deserialize_str => scalar(Request::Text),
        deserialize_string => scalar(Request::Text),
        deserialize_identifier => scalar(Request::FieldName),
        deserialize_unit => scalar(Request::Unit),
        deserialize_seq => list(Request::List),
        deserialize_map => map(Request::Map { id: type_name::<V>() }),
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        match self.value {
            Value::Array(_) => self.list(Request::Any, visitor),
            Value::Object(_) => self.map(Request::Any, visitor),
            _ => self.scalar(Request::Any, visitor),
        }
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        self.deserialize_any(visitor)
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        self.deserialize_any(visitor)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        self.note(Request::Ignored)?;
        visitor.visit_unit()
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        if self.value.is_null() {
            visitor.visit_none()
        } else {
            visitor.visit_some(self)
        }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        self.list(
            Request::Tuple {
                id: type_name::<V>(),
                length,
            },
            visitor,
        )
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        self.fields(type_name::<V>(), fields, visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        self.note(Request::Enum {
            id: type_name::<V>(),
            variants,
        })?;
        let (name, payload) = match (self.value, self.children().left.as_slice()) {
            (Value::String(name), _) => (name.as_str(), &Value::Null),
            (Value::Object(_), &[entry]) => entry,
            _ => return Err(self.mismatch(&visitor)),
        };
        visitor.visit_enum(Variant {
            name,
            payload: self.child(payload, false, true),
        })
    }
}
