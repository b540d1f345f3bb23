//! Kubernetes objects on the wire: exact round trips between API versions.

mod erased;
mod error;
mod kind;
mod metadata;
mod registry;
mod review;
mod settings;
mod typed;

pub use error::{ConvertError, ErrorKind, NotAReview, SetupError};
pub use kind::{Kind, RegisteredKind};
pub use metadata::Metadata;
pub use registry::{Lossy, Registry};
pub use review::{ObjectOutcome, Reviewed};
pub use settings::{ANNOTATION_LIMIT, DEFAULT_ANNOTATION, Overflow, Settings};
