//! The one place that knows a version's Rust type.

use serde::Serialize;
use serde::de::DeserializeOwned;

/// One registered version of a kind.
pub(crate) struct Version {
    pub(crate) name: String,
    #[cfg(feature = "testkit")]
    pub(crate) rust: crate::testkit::RustType,
}

impl Version {
    pub(crate) fn of<T: Serialize + DeserializeOwned + 'static>(name: String) -> Self {
        Self {
            name,
            #[cfg(feature = "testkit")]
            rust: crate::testkit::RustType::of::<T>(),
        }
    }
}
