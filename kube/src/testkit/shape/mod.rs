//! The JSON that a version allows, and random values of it.

mod from_crd;
mod generate;
mod model;
pub(super) mod text;

pub(super) use from_crd::shapes_of_schema;
pub(super) use generate::{Generator, GivenValues};
pub(super) use model::{ANY_LENGTH, Field, Shape, Shapes};
