use convgen_kube::{ANNOTATION_LIMIT, DEFAULT_ANNOTATION, ErrorKind, Overflow, Registry, Settings};
use serde_json::{Value, json};

use crate::fleet::{fleet, registry, registry_with};
use crate::support::{Convert, parts, stash_text, with_parts};

fn dropping() -> Registry {
    registry_with(Settings::new().overflow(Overflow::DropLargest))
}

fn with_own_annotation(bytes: usize) -> Value {
    let mut new = fleet("v2", json!({"paused": true}));
    new["metadata"]["annotations"] = json!({"own": "x".repeat(bytes - "own".len())});
    new
}

#[test]
fn a_large_shared_field_stays_out_of_the_stash() {
    let new = fleet(
        "v2",
        json!({"description": "x".repeat(300_000), "paused": true}),
    );
    let old = registry().assert_round_trip(&new, "v1");
    assert_eq!(
        parts(&old),
        json!({"v2": {".spec": {".paused": {"v": true}}}})
    );
}

#[test]
fn a_stash_past_the_limit_fails_and_names_its_largest_paths() {
    let error = registry()
        .try_to(
            "v1",
            &fleet("v2", json!({"notes": "x".repeat(300_000), "paused": true})),
        )
        .unwrap_err();
    assert_eq!(
        (error.kind(), error.object()),
        (ErrorKind::Overflow, "Fleet prod/web")
    );
    assert!(
        error
            .message()
            .contains("are spec.notes (300017 bytes), spec.paused"),
        "{error}"
    );
}

#[test]
fn dropping_keeps_the_smaller_paths() {
    let old = dropping().to(
        "v1",
        &fleet("v2", json!({"notes": "x".repeat(300_000), "paused": true})),
    );
    assert_eq!(
        dropping().to("v2", &old),
        fleet("v2", json!({"paused": true}))
    );
}

#[test]
fn the_objects_own_annotations_count_to_the_byte() {
    let stash = stash_text(&registry().to("v1", &with_own_annotation(10)))
        .unwrap()
        .len();
    let room = ANNOTATION_LIMIT - DEFAULT_ANNOTATION.len() - stash;
    registry().assert_round_trip(&with_own_annotation(room), "v1");

    let full = with_own_annotation(room + 1);
    assert_eq!(
        registry().try_to("v1", &full).unwrap_err().kind(),
        ErrorKind::Overflow
    );
    assert_eq!(dropping().to("v1", &full)["metadata"], full["metadata"]);
}

#[test]
fn whatever_is_dropped_the_rest_fits_and_returns() {
    let env: Vec<_> = (0..20)
        .rev()
        .map(|n| json!({"name": format!("n{n:02}"), "value": "", "more": "x".repeat(n)}))
        .collect();
    let old = fleet("v1", json!({"env": env, "addr": "db"}));
    for limit in (150..1500).step_by(10) {
        let registry = registry_with(
            Settings::new()
                .overflow(Overflow::DropLargest)
                .annotation_limit(limit),
        );
        let new = registry.to("v2", &old);
        assert!(DEFAULT_ANNOTATION.len() + stash_text(&new).unwrap().len() <= limit);
        assert_eq!(registry.to("v1", &new)["spec"]["addr"], "db", "{new}");
    }
}

#[test]
fn a_part_for_an_unknown_version_is_carried_until_it_is_in_the_way() {
    let carried = |bytes| {
        let unknown = json!({"v9": {".spec": {".a": {"v": "x".repeat(bytes)}}}});
        let new = with_parts(fleet("v2", json!({"notes": "x".repeat(100_000)})), &unknown);
        parts(&registry().to("v1", &new)).get("v9").is_some()
    };
    assert!(carried(100_000));
    assert!(!carried(200_000));
}
