//! What serde shows of a version's Rust type, for the test kit.
//!
//! It stands below the registry, because only `Kind::hub` and `Kind::spoke` can name the type.

mod probe;
mod question;
mod refusal;

use std::marker::PhantomData;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub(crate) use probe::Probe;
pub(crate) use question::{Answer, Question, Request};
pub(crate) use refusal::{Hint, with_hints};

/// What the test kit needs of a version's Rust type.
pub(crate) struct RustType {
    pub(crate) name: &'static str,
    pub(crate) probe: fn(Probe<'_>),
    rewrite: fn(&Value) -> Option<Value>,
}

impl RustType {
    pub(crate) fn of<T: Serialize + DeserializeOwned>() -> Self {
        Self {
            name: std::any::type_name::<T>(),
            probe: |probe| drop(probe.enter(PhantomData::<T>)),
            rewrite: |json| serde_json::to_value(T::deserialize(Probe::plain(json)).ok()?).ok(),
        }
    }

    /// The JSON as the type writes it after reading it, or `None` if the type refuses it.
    pub(crate) fn rewrite(&self, json: &Value) -> Option<Value> {
        refusal::with_hints(|| (self.rewrite)(json)).0
    }
}
