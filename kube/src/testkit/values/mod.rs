//! Random objects of a version: a [`Shapes`] is learned from its Rust type or read from its CRD, and a
//! [`Generator`] fills it.

mod generate;
mod opaque;
mod repair;
mod schema;
mod shape;
#[cfg(test)]
mod tests;
pub(super) mod text;
mod trace;

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::Value;

pub(super) use generate::{Generator, Given};
pub(super) use schema::shapes_of_crd;
pub(super) use shape::Shapes;

use super::path::{Path, Step};
use crate::reflect::RustType;

/// Learns the shapes of all of a kind's versions.
///
/// serde does not list the fields of a flattened struct or of a tagged enum, so the optional ones
/// must be guessed: from `samples`, from the other versions, and from what the types write unasked.
pub(super) fn shapes_of_types(types: &[&RustType], samples: &[Value]) -> Vec<Shapes> {
    const ROUNDS: usize = 4;
    let mut names: BTreeSet<String> = samples
        .iter()
        .flat_map(|sample| new_keys(sample, &Value::Null))
        .collect();
    let mut shapes = Vec::new();
    for _ in 0..ROUNDS {
        shapes = types
            .iter()
            .map(|rust| trace::shapes(rust, &names))
            .collect();
        let known = names.len();
        if shapes.iter().any(|shapes| shapes.has_unlisted_fields) {
            for (rust, shapes) in types.iter().zip(&shapes) {
                names.extend(shapes.field_names.iter().cloned());
                names.extend(written_unasked(rust, shapes));
            }
        }
        if names.len() == known {
            break;
        }
    }
    shapes
}

fn written_unasked(rust: &RustType, shapes: &Shapes) -> Vec<String> {
    let mut generator = Generator::new(shapes, &[], Rng::with_seed(0));
    let objects = (0..16).filter_map(|_| generator.object(1.0));
    objects
        .filter_map(|object| Some(new_keys(&rust.rewrite(&object)?, &object)))
        .flatten()
        .collect()
}

/// The names of the keys, at any depth, that `object` has and `before` lacks.
fn new_keys(object: &Value, before: &Value) -> Vec<String> {
    let paths = Path::body_of(object)
        .into_iter()
        .filter(|path| path.get(before).is_none());
    let keys = paths.filter_map(|mut path| match path.0.pop()? {
        Step::Key(key) => Some(key),
        Step::Index(_) => None,
    });
    keys.collect()
}
