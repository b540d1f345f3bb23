//! A version's Rust type, with its type parameter erased.

use std::marker::PhantomData;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::complaint::with_complaints;
use super::probe::Probe;

pub(crate) struct RustType {
    pub(crate) name: &'static str,
    pub(super) deserialize: fn(Probe<'_>),
    reserialize: fn(&Value) -> Option<Value>,
}

impl RustType {
    pub(crate) fn of<T: Serialize + DeserializeOwned>() -> Self {
        Self {
            name: std::any::type_name::<T>(),
            deserialize: |probe| drop(probe.enter(PhantomData::<T>)),
            reserialize: reserialize::<T>,
        }
    }

    /// The JSON as the type writes it after reading it, or `None` if the type refuses it.
    pub(crate) fn reserialize(&self, json: &Value) -> Option<Value> {
        let (written, _) = with_complaints(|| (self.reserialize)(json));
        written
    }

    pub(crate) fn accepts(&self, json: &Value) -> bool {
        self.reserialize(json).is_some()
    }
}

/// It reads through a probe too, so that each type's `deserialize` is compiled for one deserializer fewer.
fn reserialize<T: Serialize + DeserializeOwned>(json: &Value) -> Option<Value> {
    let typed = T::deserialize(Probe::new(json)).ok()?;
    serde_json::to_value(typed).ok()
}
