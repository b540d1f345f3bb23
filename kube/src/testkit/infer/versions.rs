//! Learns the shapes of all of a kind's versions together, since each suggests field names to the others.

use std::collections::BTreeSet;

use convgen_schema::path::Step;
use fastrand::Rng;
use serde_json::Value;

use super::trace;
use crate::reflect::RustType;
use crate::testkit::paths::body_paths;
use crate::testkit::shape::{Generator, Shapes};

/// A field that one round finds may hold further fields for the next.
const MAX_ROUNDS: usize = 4;
const OBJECTS_WRITTEN: usize = 16;

/// serde does not list the fields of a flattened struct or of a tagged enum, so the optional ones
/// must be guessed: from `samples`, from the other versions, and from what the types write unasked.
pub(in crate::testkit) fn shapes_of_types(types: &[&RustType], samples: &[Value]) -> Vec<Shapes> {
    let mut guesses: BTreeSet<String> = samples
        .iter()
        .flat_map(|sample| added_keys(&Value::Null, sample))
        .collect();
    let mut versions = Vec::new();
    for _ in 0..MAX_ROUNDS {
        versions = types
            .iter()
            .map(|rust| trace::shapes(rust, &guesses))
            .collect();
        let guesses_before = guesses.len();
        if versions.iter().any(|shapes| shapes.has_unlisted_fields) {
            for (rust, shapes) in types.iter().zip(&versions) {
                guesses.extend(shapes.field_names.iter().cloned());
                guesses.extend(keys_written_unasked(rust, shapes));
            }
        }
        if guesses.len() == guesses_before {
            break;
        }
    }
    versions
}

/// Such as that of an `Option` which is written as `null`.
fn keys_written_unasked(rust: &RustType, shapes: &Shapes) -> Vec<String> {
    let mut generator = Generator::new(shapes, Rng::with_seed(0));
    let mut keys = Vec::new();
    for _ in 0..OBJECTS_WRITTEN {
        if let Some(object) = generator.object(1.0)
            && let Some(written) = rust.reserialize(&object)
        {
            keys.extend(added_keys(&object, &written));
        }
    }
    keys
}

/// The names of the keys, at any depth, that `after` has and `before` lacks.
fn added_keys(before: &Value, after: &Value) -> Vec<String> {
    let mut keys = Vec::new();
    for path in body_paths(after) {
        if path.get(before).is_none()
            && let Some(Step::Key(key)) = path.steps().last()
        {
            keys.push(key.clone());
        }
    }
    keys
}
