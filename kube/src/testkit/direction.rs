//! One direction of a kind's conversion, on JSON values.

use serde_json::Value;

use super::shape::Shapes;
use crate::reflect::RustType;
use crate::{ConvertError, ErrorKind, Registry};

/// A version, as the kit knows it.
pub(super) struct TestedVersion<'a> {
    pub(super) name: &'a str,
    pub(super) api_version: String,
    pub(super) kind: &'a str,
    pub(super) is_hub: bool,
    pub(super) rust: &'a RustType,
    pub(super) shapes: Shapes,
}

#[derive(Clone, Copy)]
pub(super) struct Direction<'a> {
    pub(super) registry: &'a Registry,
    pub(super) from: &'a TestedVersion<'a>,
    pub(super) to: &'a TestedVersion<'a>,
}

impl Direction<'_> {
    pub(super) fn back(self) -> Self {
        Self {
            from: self.to,
            to: self.from,
            ..self
        }
    }

    pub(super) fn is_opposite_of(self, other: Self) -> bool {
        self.from.name == other.to.name && self.to.name == other.from.name
    }

    pub(super) fn touches_hub(self) -> bool {
        self.from.is_hub || self.to.is_hub
    }

    pub(super) fn title(self) -> String {
        let Self { from, to, .. } = self;
        format!("{} {} to {} and back", from.kind, from.name, to.name)
    }

    pub(super) fn convert_to_bytes(self, object: &Value) -> Result<Vec<u8>, ConvertError> {
        let json = object.to_string();
        self.registry.convert(json.as_bytes(), self.to.name)
    }

    pub(super) fn convert(self, object: &Value) -> Result<Value, ConvertError> {
        parse(&self.convert_to_bytes(object)?)
    }

    /// Converts with no stash to read, and drops the one that is written.
    pub(super) fn convert_without_stash(self, object: &Value) -> Result<Value, ConvertError> {
        let converted = self.convert(&self.remove_stash(object.clone()))?;
        Ok(self.remove_stash(converted))
    }

    /// The error of converting the object, if it is a [refusal](is_refusal).
    pub(super) fn refusal(self, object: &Value) -> Option<ConvertError> {
        self.convert_to_bytes(object).err().filter(is_refusal)
    }

    pub(super) fn has_stash(self) -> bool {
        self.registry.annotation().is_some()
    }

    pub(super) fn remove_stash(self, mut object: Value) -> Value {
        if let Some(key) = self.registry.annotation()
            && let Some(Value::Object(metadata)) = object.get_mut("metadata")
            && let Some(Value::Object(annotations)) = metadata.get_mut("annotations")
            && annotations.remove(key).is_some()
            && annotations.is_empty()
        {
            metadata.remove("annotations");
        }
        object
    }
}

pub(super) fn parse(json: &[u8]) -> Result<Value, ConvertError> {
    serde_json::from_slice(json).map_err(|error| ConvertError::new(ErrorKind::Malformed, error))
}

/// Whether the error is one that a conversion may rightly give for a random value.
pub(super) fn is_refusal(error: &ConvertError) -> bool {
    matches!(error.kind(), ErrorKind::Invalid | ErrorKind::Conversion)
}
