use std::sync::{Arc, Mutex};

use convgen_kube::{Kind, Registry, Settings};
use serde_json::json;

use crate::fleet::{self, Fleet, fleet, registry, v1, v2, v3};
use crate::support::{Convert, registry_of, with_stash};

fn hub(group: &str, kind: &str, version: &str) -> Kind<Fleet<v2::Spec>> {
    Kind::hub(group, kind, version)
}

#[track_caller]
fn assert_refused<Hub, Scope>(kind: Kind<Hub, Scope>, expected: &str) {
    let error = Registry::new().register(kind).unwrap_err().to_string();
    assert!(
        error.starts_with("cannot register ") && error.contains(expected),
        "{error}"
    );
}

#[test]
fn a_registry_lists_its_kinds_and_is_shared_between_threads() {
    let registry = registry();
    let versions = std::thread::scope(|scope| {
        let list = || {
            registry
                .kinds()
                .flat_map(|kind| {
                    kind.versions()
                        .map(|version| (kind.group(), kind.kind(), version))
                })
                .collect::<Vec<_>>()
        };
        scope.spawn(list).join().unwrap()
    });
    assert_eq!(
        versions,
        ["v2", "v1", "v3"].map(|version| ("example.com", "Fleet", version))
    );
}

#[test]
fn mistakes_in_a_kind_are_named() {
    assert_refused(
        hub("Fleet", "example.com", "v2"),
        r#""Fleet" is not a group like "example.com"; "example.com" is not a kind"#,
    );
    assert_refused(
        hub("example.com", "Fleet", "example.com/v2"),
        "is not a version",
    );
    assert_refused(
        fleet::kind().spoke::<Fleet<v1::Spec>>("v2"),
        "version v2 is given twice",
    );
    assert_refused(
        fleet::kind().scope(|_| 1),
        "call `scope` before the first `spoke`",
    );
    assert_refused(
        fleet::kind().list_keys("spec.a", &[]),
        "needs from 1 to 16 key fields",
    );
    assert_refused(
        fleet::kind()
            .list_keys("spec.a", &["b"])
            .list_keys("spec.a[]", &["c"]),
        "declared twice",
    );
    assert_refused(fleet::kind().placeholders("spec.a", 1, 1), "must differ");
    assert_refused(
        fleet::kind().list_keys_from_crd(&json!({})),
        "a CRD must have `spec.group`",
    );
    let other =
        json!({"spec": {"group": "example.com", "names": {"kind": "Ship"}, "versions": []}});
    assert_refused(
        fleet::kind().list_keys_from_crd(&other),
        "that of Ship.example.com",
    );
    for path in [
        "", ".spec", "spec.", "spec..a", "spec[0]", "spec[", "spec[\"a", "spec[]a", "[]",
        "spec.a b",
    ] {
        assert_refused(fleet::kind().list_keys(path, &["name"]), "is not a path");
    }
}

#[test]
fn a_kind_is_registered_once() {
    let error = registry().register(fleet::kind()).unwrap_err();
    assert!(
        error
            .to_string()
            .starts_with("cannot register Fleet.example.com twice")
    );
    assert_eq!(
        registry()
            .register(hub("example.org", "Fleet", "v1"))
            .unwrap()
            .kinds()
            .count(),
        2
    );
}

#[test]
fn settings_that_cannot_work_are_refused() {
    let long = format!("example.com/{}", "a".repeat(64));
    for key in [
        "",
        "a/b/c",
        "/a",
        "a/",
        "a b",
        "-a",
        "a..b/c",
        &long,
        "cluster.x-k8s.io/conversion-data",
    ] {
        assert!(
            Registry::with_settings(Settings::new().annotation(key)).is_err(),
            "{key}"
        );
    }
    assert!(
        Registry::with_settings(
            Settings::new()
                .stash(false)
                .read_cluster_api_annotation(true)
        )
        .is_err()
    );
}

#[test]
fn the_scope_is_built_once_from_metadata_without_the_stash() {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let record = Arc::clone(&seen);
    let kind = hub("example.com", "Fleet", "v2")
        .scope(move |metadata| {
            let (labels, annotations): (Vec<_>, Vec<_>) = (
                metadata.labels().collect(),
                metadata.annotations().collect(),
            );
            record.lock().unwrap().push(json!([
                metadata.namespace(),
                metadata.name(),
                labels,
                annotations,
                metadata.annotation("own")
            ]));
        })
        .spoke::<Fleet<v1::Spec>>("v1")
        .spoke::<Fleet<v3::Spec>>("v3");
    let mut old = with_stash(fleet("v1", json!({})), "{}");
    old["metadata"]["labels"] = json!({"team": "a"});
    old["metadata"]["annotations"]["own"] = json!("b");
    registry_of(kind).to("v3", &old);
    assert_eq!(
        *seen.lock().unwrap(),
        [json!(["prod", "web", [["team", "a"]], [["own", "b"]], "b"])]
    );
}
