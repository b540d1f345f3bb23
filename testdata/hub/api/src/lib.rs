//! Three versions of one kind. `backup-conversions` converts them, so this crate needs no convgen.
#![expect(missing_docs, reason = "the fields are examples")]

pub mod v1;
pub mod v2;
pub mod v3;
