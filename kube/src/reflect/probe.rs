//! A deserializer over JSON that stops at one place in it, to see what the type there asks for or accepts.
//!
//! It stops before any parent can miss a field, so the JSON need hold nothing but the way to that place.

use std::any::type_name;
use std::cell::OnceCell;

use serde::de::{self, DeserializeSeed, Error, Expected, Unexpected, Visitor};
use serde_json::Value;

use super::complaint::ProbeError;
use super::request::Request;

/// The place where a probe stops, and what it saw there.
#[derive(Default)]
pub(super) struct Target {
    /// Whether to stop at the type's request, or to let it read the value.
    pub(super) stops_at_request: bool,
    /// Whether the place is the key of the last entry on the way, and not its value.
    pub(super) is_map_key: bool,
    pub(super) request: OnceCell<Request>,
    pub(super) is_accepted: OnceCell<bool>,
    /// The name of the `DeserializeSeed` that reads the place.
    pub(super) seed_name: OnceCell<&'static str>,
}

#[derive(Clone, Copy)]
pub(super) struct Probe<'a> {
    value: &'a Value,
    is_key: bool,
    /// The target, if it is here or below, and how many last children down from here it is.
    target: Option<(&'a Target, usize)>,
}

impl<'a> Probe<'a> {
    /// With no target, it is an ordinary deserializer.
    pub(super) fn new(value: &'a Value) -> Self {
        Self {
            value,
            is_key: false,
            target: None,
        }
    }

    pub(super) fn aimed_at(value: &'a Value, target: &'a Target, depth: usize) -> Self {
        Self {
            target: Some((target, depth)),
            ..Self::new(value)
        }
    }

    fn target_here(self) -> Option<&'a Target> {
        match self.target {
            Some((target, 0)) => Some(target),
            _ => None,
        }
    }

    /// Lets `seed` read the value here.
    pub(super) fn enter<'de, S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<S::Value, ProbeError> {
        if let Some(target) = self.target_here() {
            target.seed_name.get_or_init(type_name::<S>);
        }
        self.record_outcome(seed.deserialize(self))
    }

    /// At the target it gives an error in any case, which ends the run.
    fn record_outcome<T>(self, outcome: Result<T, ProbeError>) -> Result<T, ProbeError> {
        let Some(target) = self.target_here() else {
            return outcome;
        };
        target.is_accepted.get_or_init(|| outcome.is_ok());
        Err(ProbeError)
    }

    fn record_request(self, request: Request) -> Result<(), ProbeError> {
        match self.target_here() {
            Some(target) if target.stops_at_request => {
                target.request.get_or_init(|| request);
                Err(ProbeError)
            }
            _ => Ok(()),
        }
    }

    fn child<'b>(self, value: &'b Value, is_key: bool, is_last: bool) -> Probe<'b>
    where
        'a: 'b,
    {
        let target = self.target.and_then(|(target, depth)| {
            let depth = depth.checked_sub(1)?;
            let leads_through_key = depth == 0 && target.is_map_key;
            (is_last && is_key == leads_through_key).then_some((target, depth))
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

    fn mismatch(self, expected: &dyn Expected) -> ProbeError {
        let found = self
            .value
            .as_str()
            .map_or(Unexpected::Other("JSON"), Unexpected::Str);
        ProbeError::invalid_type(found, expected)
    }

    /// JSON writes a key that is a number or a flag as a text.
    fn unquoted_key(self, request: &Request) -> Option<Value> {
        match request {
            Request::Bool | Request::Integer(_) | Request::Float if self.is_key => {
                self.value.as_str()?.parse().ok()
            }
            _ => None,
        }
    }

    // The methods below each call few of a visitor's, which keeps down the code compiled for every type.

    fn scalar<'de, V: Visitor<'de>>(
        self,
        request: Request,
        visitor: V,
    ) -> Result<V::Value, ProbeError> {
        let unquoted = self.unquoted_key(&request);
        self.record_request(request)?;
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

    fn list<'de, V: Visitor<'de>>(
        self,
        request: Request,
        visitor: V,
    ) -> Result<V::Value, ProbeError> {
        self.record_request(request)?;
        if self.value.is_array() {
            visitor.visit_seq(self.children())
        } else {
            Err(self.mismatch(&visitor))
        }
    }

    fn map<'de, V: Visitor<'de>>(
        self,
        request: Request,
        visitor: V,
    ) -> Result<V::Value, ProbeError> {
        self.record_request(request)?;
        if self.value.is_object() {
            visitor.visit_map(self.children())
        } else {
            Err(self.mismatch(&visitor))
        }
    }

    fn fields<'de, V: Visitor<'de>>(
        self,
        visitor_name: Option<&'static str>,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ProbeError> {
        let expecting = match self.target_here() {
            Some(_) => (&visitor as &dyn Expected).to_string(),
            None => String::new(),
        };
        let request = Request::Struct {
            visitor: visitor_name,
            fields,
            expecting,
        };
        self.map(request, visitor)
    }
}

macro_rules! requests {
    ($($method:ident => $reader:ident($request:expr),)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ProbeError> {
            self.$reader($request, visitor)
        }
    )*};
}

fn between(min: impl Into<i64>, max: impl Into<i64>) -> Request {
    Request::Integer(min.into()..=max.into())
}

impl<'de> de::Deserializer<'de> for Probe<'_> {
    type Error = ProbeError;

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
        deserialize_map => map(Request::Map { visitor: type_name::<V>() }),
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ProbeError> {
        match self.value {
            Value::Array(_) => self.list(Request::Any, visitor),
            Value::Object(_) => self.map(Request::Any, visitor),
            _ => self.scalar(Request::Any, visitor),
        }
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ProbeError> {
        self.deserialize_any(visitor)
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ProbeError> {
        self.deserialize_any(visitor)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ProbeError> {
        self.record_request(Request::Ignored)?;
        visitor.visit_unit()
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ProbeError> {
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
    ) -> Result<V::Value, ProbeError> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, ProbeError> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, ProbeError> {
        let request = Request::Tuple {
            visitor: Some(type_name::<V>()),
            length,
        };
        self.list(request, visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, ProbeError> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ProbeError> {
        self.fields(Some(type_name::<V>()), fields, visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ProbeError> {
        self.record_request(Request::Enum {
            visitor: type_name::<V>(),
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

/// Hands a visitor the items of a list, or the entries of an object.
struct Children<'a> {
    parent: Probe<'a>,
    /// The next one is last.
    left: Vec<(&'a str, &'a Value)>,
}

impl<'de> de::SeqAccess<'de> for Children<'_> {
    type Error = ProbeError;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, ProbeError> {
        let Some((_, item)) = self.left.pop() else {
            return Ok(None);
        };
        self.parent
            .child(item, false, self.left.is_empty())
            .enter(seed)
            .map(Some)
    }
}

impl<'de> de::MapAccess<'de> for Children<'_> {
    type Error = ProbeError;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, ProbeError> {
        let Some(&(key, _)) = self.left.last() else {
            return Ok(None);
        };
        self.parent
            .child(&key.into(), true, self.left.len() == 1)
            .enter(seed)
            .map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<S::Value, ProbeError> {
        let (_, value) = self.left.pop().ok_or(ProbeError)?;
        self.parent
            .child(value, false, self.left.is_empty())
            .enter(seed)
    }
}

struct Variant<'a> {
    name: &'a str,
    payload: Probe<'a>,
}

impl<'de, 'a> de::EnumAccess<'de> for Variant<'a> {
    type Error = ProbeError;
    type Variant = Probe<'a>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Probe<'a>), ProbeError> {
        Ok((Probe::new(&self.name.into()).enter(seed)?, self.payload))
    }
}

impl<'de> de::VariantAccess<'de> for Probe<'_> {
    type Error = ProbeError;

    fn unit_variant(self) -> Result<(), ProbeError> {
        self.record_request(Request::UnitVariant)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<S::Value, ProbeError> {
        self.enter(seed)
    }

    fn tuple_variant<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, ProbeError> {
        let request = Request::Tuple {
            visitor: None,
            length,
        };
        self.record_outcome(self.list(request, visitor))
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ProbeError> {
        self.record_outcome(self.fields(None, fields, visitor))
    }
}
