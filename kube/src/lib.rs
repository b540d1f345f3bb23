//! Kubernetes objects on the wire: exact round trips between API versions.

mod erased;
mod error;
mod kind;
#[cfg(any(feature = "cli", feature = "testkit"))]
mod manifest;
mod metadata;
#[cfg(feature = "cli")]
mod program;
mod reference;
mod registry;
mod review;
#[cfg(feature = "server")]
pub mod server;
mod settings;
#[cfg(feature = "testkit")]
pub mod testkit;
mod typed;

pub use error::{ConvertError, ErrorKind, NotAReview, SetupError};
pub use kind::{Kind, RegisteredKind};
pub use metadata::Metadata;
#[cfg(feature = "cli")]
pub use program::run;
pub use reference::{GroupKind, Reference};
pub use registry::{Lossy, Registry};
pub use review::{ObjectOutcome, Reviewed};
pub use settings::{ANNOTATION_LIMIT, DEFAULT_ANNOTATION, Overflow, Settings};
