//! The limits on one object.

/// The most bytes that an API server accepts in one object's annotations, keys included.
pub const ANNOTATION_LIMIT: usize = 256 * 1024;

/// The most levels of lists and objects in one object.
pub const MAX_DEPTH: usize = 128;

/// The most bytes of JSON in one object. An API server takes 3 MiB.
pub const MAX_OBJECT_BYTES: usize = 8 * 1024 * 1024;
