//! The errors that the registry returns.

use std::fmt::{self, Display, Formatter};

use crate::json::ReadError;

/// A mistake in what was given to a [`Registry`](crate::Registry).
#[derive(Clone, PartialEq, Eq)]
pub struct SetupError(pub(crate) String);

impl Display for SetupError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

// `main` and `unwrap` print errors with `Debug`, which would escape the message's quotes.
impl fmt::Debug for SetupError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl std::error::Error for SetupError {}

/// Why an object did not convert.
///
/// It reads `Machine prod/web-0: spec.pools[2].size: 70000 does not fit in u16`. The message can
/// quote the object's values, so log [`kind`](Self::kind) and [`path`](Self::path) in its place.
///
/// If a conversion or a hook returned a [`convgen::Error`], that is this error's
/// [`source`](std::error::Error::source), with Rust's names in its path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConvertError {
    pub(crate) kind: ErrorKind,
    pub(crate) object: String,
    pub(crate) path: String,
    pub(crate) message: String,
    pub(crate) source: Option<convgen::Error>,
}

/// The cause of a [`ConvertError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is not a JSON object with `apiVersion` and `kind`, or is past a limit.
    Malformed,
    /// The object's group and kind are not registered.
    UnknownKind,
    /// The object's version, or the wanted one, is not registered for its kind.
    UnknownVersion,
    /// The object does not fit its version's Rust type.
    Invalid,
    /// The conversion returned an error.
    Conversion,
    /// A hook, a scope or a serde impl panicked.
    Panic,
    /// The stash does not fit in the object's annotations.
    Overflow,
}

impl ErrorKind {
    /// A name in `snake_case`, for logs and metrics.
    #[must_use]
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Malformed => "malformed",
            Self::UnknownKind => "unknown_kind",
            Self::UnknownVersion => "unknown_version",
            Self::Invalid => "invalid",
            Self::Conversion => "conversion",
            Self::Panic => "panic",
            Self::Overflow => "overflow",
        }
    }
}

impl ConvertError {
    pub(crate) fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self {
            kind,
            object: String::new(),
            path: String::new(),
            message: message.to_string(),
            source: None,
        }
    }

    pub(crate) fn in_object(self, object: String) -> Self {
        Self { object, ..self }
    }

    /// The cause.
    #[must_use]
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The object, as `Machine prod/web-0`. Empty if the input was no object.
    #[must_use]
    pub fn object(&self) -> &str {
        &self.object
    }

    /// The place in the object, as its JSON spells it. Empty for the object as a whole.
    #[must_use]
    pub fn path(&self) -> &str {
        &self.path
    }

    /// What went wrong, without the object and the path.
    #[must_use]
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl Display for ConvertError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for place in [&self.object, &self.path] {
            if !place.is_empty() {
                write!(f, "{place}: ")?;
            }
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for ConvertError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.source.as_ref()?)
    }
}

impl From<ReadError> for ConvertError {
    fn from(error: ReadError) -> Self {
        Self::new(ErrorKind::Malformed, error)
    }
}

/// A request body that is not a `ConversionReview`, so that no review can answer it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NotAReview(pub(crate) String);

impl Display for NotAReview {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "the body is not a ConversionReview: {}", self.0)
    }
}

impl std::error::Error for NotAReview {}

impl From<ReadError> for NotAReview {
    fn from(error: ReadError) -> Self {
        Self(error.to_string())
    }
}
