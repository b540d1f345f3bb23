//! What serde shows of a version's Rust type, for the test kit.
//!
//! It stands below the registry, because only `Kind::hub` and `Kind::spoke` can name the type.
//!
//! `Deserialize` has no way to list what a type holds. But a type tells a deserializer what it wants
//! next, and complains about what it gets. So a [`Place`] runs the type's `deserialize` on a made-up
//! object, and watches one spot in it. `testkit::infer` has a worked example.

mod complaint;
mod place;
mod probe;
mod request;
mod rust_type;

pub(crate) use complaint::Complaint;
pub(crate) use place::{Place, Reply, key_text};
pub(crate) use request::Request;
pub(crate) use rust_type::RustType;
