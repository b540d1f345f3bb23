use convgen_kube::{Registry, Settings};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::fleet::{self, fleet, registry, registry_with};
use crate::support::{
    Convert, kind_of, object, parts, registry_of, remove, stash_text, without_stash,
};

#[test]
fn a_field_that_one_version_lacks_survives_in_each_direction() {
    let new = fleet(
        "v2",
        json!({"nodePools": [{"name": "a", "size": 1, "zone": "east"}]}),
    );
    let old = registry().assert_round_trip(&new, "v1");
    assert_eq!(old["spec"]["nodePools"], json!([{"name": "a", "size": 1}]));

    let new = registry().assert_round_trip(&fleet("v1", json!({"addr": "db:5432"})), "v2");
    assert_eq!(without_stash(new), fleet("v2", json!({})));
}

#[test]
fn spelling_returns_while_unedited() {
    for (text, seconds) in [("90m", 5400), ("1500ms", 1)] {
        let new = registry().assert_round_trip(&fleet("v1", json!({"timeout": text})), "v2");
        assert_eq!(new["spec"]["timeoutSeconds"], seconds);
    }
}

#[test]
fn unknown_fields_nulls_and_empty_values_return() {
    let mut old = fleet(
        "v1",
        json!({"future": {"a": [1.5, null]}, "memory": null, "hosts": [], "probe": {}}),
    );
    old["status"] = json!({"ready": true});
    registry().assert_round_trip(&old, "v2");
    registry().assert_round_trip(&old, "v3");
}

#[test]
fn a_round_trip_is_judged_on_json_and_not_on_typed_values() {
    #[derive(Serialize, Deserialize)]
    struct Old {
        tags: Option<Vec<String>>,
    }
    #[derive(Serialize, Deserialize)]
    struct New {
        #[serde(skip_serializing_if = "is_empty")]
        tags: Option<Vec<String>>,
    }
    #[expect(clippy::ref_option, reason = "serde passes a reference")]
    fn is_empty(tags: &Option<Vec<String>>) -> bool {
        tags.as_ref().is_none_or(Vec::is_empty)
    }
    let kind = kind_of(
        |Old { tags }| Ok(New { tags }),
        |New { tags }| Ok(Old { tags }),
    );
    let new = registry_of(kind).assert_round_trip(&object("v1", json!({"tags": []})), "v2");
    assert_eq!(new["spec"], json!({}));
}

#[test]
fn nothing_is_written_when_nothing_is_lost() {
    let new = registry().to("v2", &fleet("v1", json!({"timeout": "5s"})));
    assert_eq!(new, fleet("v2", json!({"timeoutSeconds": 5})));
}

#[test]
fn the_stash_never_grows() {
    let registry = registry();
    let first = registry.to("v1", &fleet("v2", json!({"paused": true})));
    let mut old = first.clone();
    for trip in 0..100 {
        let through = ["v2", "v3"][trip % 2];
        old = registry.to("v1", &registry.to(through, &old));
        assert_eq!(old, first);
    }
}

#[test]
fn each_of_three_versions_gets_its_own_back() {
    let registry = registry();
    let own = |version| match version {
        "v1" => ("addr", json!("db:1")),
        "v2" => ("notes", json!("hub")),
        _ => ("addr", json!({"host": "cache", "port": 2})),
    };
    let mut object = fleet("v1", json!({}));
    for version in ["v1", "v2", "v3"] {
        object = registry.to(version, &object);
        let (field, value) = own(version);
        assert_eq!(object["spec"].get(field), None);
        object["spec"][field] = value;
    }
    // This walk takes each of the six directions.
    for version in ["v1", "v2", "v3", "v2", "v1", "v3"] {
        object = registry.to(version, &object);
        let (field, value) = own(version);
        assert_eq!(
            object["spec"],
            fleet(version, json!({field: value}))["spec"]
        );
        assert_eq!(parts(&object).get(version), None);
    }
}

#[test]
fn metadata_passes_through() {
    let mut old = fleet("v1", json!({"addr": "db:1"}));
    old["metadata"] = json!({
        "name": "web",
        "annotations": {"team": "a"},
        "creationTimestamp": null,
        "future": [1],
        "managedFields": [{"apiVersion": "example.com/v1", "fieldsV1": {"f:spec": {"k:{\"a\":1}": {}}}}],
    });
    let mut new = registry().assert_round_trip(&old, "v2");
    remove(
        &mut new["metadata"]["annotations"],
        convgen_kube::DEFAULT_ANNOTATION,
    );
    assert_eq!(new["metadata"], old["metadata"]);
}

#[test]
fn absent_and_empty_metadata_return_as_they_were() {
    for metadata in [None, Some(json!({})), Some(json!({"annotations": {}}))] {
        let mut old = fleet("v1", json!({"addr": "db:1"}));
        remove(&mut old, "metadata");
        if let Some(metadata) = metadata {
            old["metadata"] = metadata;
        }
        registry().assert_round_trip(&old, "v2");
    }
}

#[test]
fn an_object_in_the_wanted_version_passes_unchanged() {
    let mut invalid = object("v1", json!({"replicas": "many"}));
    invalid["metadata"]["annotations"] = json!({convgen_kube::DEFAULT_ANNOTATION: "{{"});
    assert_eq!(registry().to("v1", &invalid), invalid);
}

#[test]
fn a_hash_map_gives_the_same_bytes_every_time() {
    let env: Vec<_> = (0..20)
        .map(|n| json!({"name": format!("n{n}"), "value": ""}))
        .collect();
    let old = fleet("v1", json!({"env": env})).to_string();
    let convert = || registry().convert(old.as_bytes(), "v2").unwrap();
    assert_eq!(convert(), convert());
}

#[test]
fn the_annotation_key_is_a_setting() {
    let registry = registry_with(Settings::new().annotation("example.com/saved"));
    let new = registry.assert_round_trip(&fleet("v1", json!({"addr": "db:1"})), "v2");
    assert!(new["metadata"]["annotations"]["example.com/saved"].is_string());
    assert_eq!(stash_text(&new), None);
}

#[test]
fn with_the_stash_off_none_is_read_or_written() {
    let off = registry_with(Settings::new().stash(false));
    let old = fleet("v1", json!({"addr": "db:1"}));
    assert_eq!(off.annotation(), None);
    assert_eq!(off.to("v2", &old), fleet("v2", json!({})));

    let stashed = registry().to("v2", &old);
    let back = off.to("v1", &stashed);
    assert_eq!(
        (back["spec"].get("addr"), &back["metadata"]),
        (None, &stashed["metadata"])
    );
}

fn lossy(registry: &Registry, version: &str, object: &Value) -> (Value, Vec<String>) {
    let lossy = registry
        .convert_lossy(object.to_string().as_bytes(), version)
        .unwrap();
    (serde_json::from_slice(&lossy.json).unwrap(), lossy.lost)
}

#[test]
fn a_lossy_conversion_names_what_it_loses() {
    let pools = json!([{"name": "a", "size": 1}, {"name": "b", "size": 1, "zone": "east"}]);
    let (old, lost) = lossy(
        &registry(),
        "v1",
        &fleet("v2", json!({"nodePools": pools, "paused": false})),
    );
    assert_eq!(stash_text(&old), None);
    assert_eq!(lost, ["spec.nodePools[1].zone", "spec.paused"]);

    let (_, lost) = lossy(&registry(), "v3", &fleet("v1", json!({"timeout": "1s"})));
    assert_eq!(lost, ["spec.timeout"]);
}

#[test]
fn a_lossy_conversion_uses_up_the_stash_that_came() {
    let registry = registry_of(fleet::kind());
    let old = fleet("v1", json!({"addr": "db:1"}));
    let new = registry.to("v2", &old);
    assert_eq!(lossy(&registry, "v1", &new), (old, vec![]));
    for version in ["v2", "v3"] {
        assert_eq!(
            lossy(&registry, version, &new),
            (
                fleet(version, json!({})),
                vec!["spec.addr (in v1)".to_owned()]
            )
        );
    }
}
