//! One direction of a kind's conversion, on JSON values.

use serde_json::Value;

use super::values::Shapes;
use crate::reflect::RustType;
use crate::{ConvertError, ErrorKind, Registry};

/// A version, as the kit knows it.
pub(super) struct Side<'a> {
    pub(super) name: &'a str,
    pub(super) api_version: String,
    pub(super) kind: &'a str,
    pub(super) rust: &'a RustType,
    pub(super) shapes: Shapes,
}

#[derive(Clone, Copy)]
pub(super) struct Route<'a> {
    pub(super) registry: &'a Registry,
    pub(super) from: &'a Side<'a>,
    pub(super) to: &'a Side<'a>,
}

impl Route<'_> {
    pub(super) fn back(self) -> Self {
        Self {
            from: self.to,
            to: self.from,
            ..self
        }
    }

    pub(super) fn bytes(self, object: &[u8]) -> Result<Vec<u8>, ConvertError> {
        self.registry.convert(object, self.to.name)
    }

    pub(super) fn convert(self, object: &Value) -> Result<Value, ConvertError> {
        read(&self.bytes(object.to_string().as_bytes())?)
    }

    /// Converts with no stash to read, and drops the one that is written.
    pub(super) fn plain(self, object: &Value) -> Result<Value, ConvertError> {
        self.convert(&self.without_stash(object.clone()))
            .map(|converted| self.without_stash(converted))
    }

    pub(super) fn has_stash(self) -> bool {
        self.registry.annotation().is_some()
    }

    pub(super) fn without_stash(self, mut object: Value) -> Value {
        if let Some(key) = self.registry.annotation()
            && let Some(metadata) = object.get_mut("metadata").and_then(Value::as_object_mut)
            && let Some(annotations) = metadata
                .get_mut("annotations")
                .and_then(Value::as_object_mut)
            && annotations.remove(key).is_some()
            && annotations.is_empty()
        {
            metadata.remove("annotations");
        }
        object
    }
}

pub(super) fn read(json: &[u8]) -> Result<Value, ConvertError> {
    serde_json::from_slice(json).map_err(|error| ConvertError::new(ErrorKind::Malformed, error))
}

/// Whether the error is one that a conversion may rightly give for a random value.
pub(super) fn is_refusal(error: &ConvertError) -> bool {
    matches!(error.kind(), ErrorKind::Invalid | ErrorKind::Conversion)
}
