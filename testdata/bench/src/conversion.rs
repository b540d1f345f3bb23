//! convgen's Machine conversions, each beside its hand-written counterpart.

use std::fmt::Debug;

use convgen::{Error, convert_in};
use serde::de::DeserializeOwned;

use crate::by_hand::{own_types, published_types};
use crate::wire::sample;

/// A measurement of two conversions of one input.
pub trait Comparison {
    /// Measures `ours` against `by_hand`.
    fn compare<A: Clone, B>(
        &self,
        name: &str,
        input: &A,
        ours: impl Fn(A) -> B,
        by_hand: impl Fn(A) -> B,
    );
}

/// Compares each direction of the derived and of the generated conversion.
pub fn compare_all(comparison: &impl Comparison) {
    let namespace = Some("default".to_owned());
    let hooks = machine_api::Hooks {
        namespace: namespace.clone(),
    };
    compare(
        comparison,
        "derived, up",
        "v1beta1",
        |old| convert_in(old, &hooks),
        own_types::up,
    );
    compare(
        comparison,
        "derived, down",
        "v1beta2",
        |new| convert_in(new, &hooks),
        |new| own_types::down(new, &hooks),
    );
    let hooks = cluster_api_conversions::Hooks { namespace };
    compare(
        comparison,
        "generated, up",
        "v1beta1",
        |old| convert_in(old, &hooks),
        published_types::up,
    );
    compare(
        comparison,
        "generated, down",
        "v1beta2",
        |new| convert_in(new, &hooks),
        |new| published_types::down(new, &hooks),
    );
}

fn compare<A: Clone + DeserializeOwned, B: Debug + PartialEq>(
    comparison: &impl Comparison,
    name: &str,
    version: &str,
    ours: impl Fn(A) -> Result<B, Error>,
    by_hand: impl Fn(A) -> Result<B, Error>,
) {
    let input: A = serde_json::from_value(sample(version)).unwrap();
    assert_eq!(
        ours(input.clone()).unwrap(),
        by_hand(input.clone()).unwrap(),
        "{name} must do the same work"
    );
    comparison.compare(name, &input, ours, by_hand);
}
