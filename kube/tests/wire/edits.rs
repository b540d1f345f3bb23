use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::fleet::{fleet, registry};
use crate::support::{Convert, kind_of, object, registry_of, remove};

#[test]
fn an_edited_value_is_never_respelt_as_before() {
    let registry = registry();
    let mut new = registry.to("v2", &fleet("v1", json!({"memory": "2Gi"})));
    assert_eq!(new["spec"]["memoryMib"], 2048);
    new["spec"]["memoryMib"] = json!(4096);
    let old = registry.to("v1", &new);
    assert_eq!(old, fleet("v1", json!({"memory": "4096Mi"})));

    let spec = registry.after_edit(&old, "v2", |spec| spec["memoryMib"] = json!(2048));
    assert_eq!(spec["memory"], "2048Mi");
}

#[test]
fn an_unrelated_edit_cancels_nothing() {
    let old = fleet(
        "v1",
        json!({"memory": "2Gi", "timeout": "1m", "addr": "db:1"}),
    );
    let spec = registry().after_edit(&old, "v2", |spec| {
        spec["timeoutSeconds"] = json!(5);
        spec["paused"] = json!(true);
    });
    assert_eq!(
        spec,
        fleet(
            "v1",
            json!({"memory": "2Gi", "timeout": "5s", "addr": "db:1"})
        )["spec"]
    );
}

#[test]
fn a_deleted_parent_stays_deleted() {
    let new = fleet("v2", json!({"network": {"port": 80, "mtu": 1400}}));
    assert_eq!(
        registry()
            .after_edit(&new, "v1", |spec| remove(spec, "network"))
            .get("network"),
        None
    );
}

#[test]
fn a_deleted_parent_with_another_name_stays_deleted() {
    let new = fleet("v2", json!({"healthCheck": {"port": 80, "mtu": 1400}}));
    assert_eq!(
        registry()
            .after_edit(&new, "v1", |spec| remove(spec, "probe"))
            .get("healthCheck"),
        None
    );
}

#[test]
fn a_deleted_spec_stays_deleted() {
    let mut old = registry().to("v1", &fleet("v2", json!({"paused": true})));
    remove(&mut old, "spec");
    assert_eq!(registry().to("v2", &old).get("spec"), None);
}

#[test]
fn a_grouping_that_the_client_never_saw_is_made_again() {
    let new = fleet("v2", json!({"deletion": {"drain": true, "force": true}}));
    assert_eq!(
        registry().after_edit(&new, "v1", |spec| remove(spec, "drain"))["deletion"],
        json!({"force": true})
    );
}

#[test]
fn a_grouping_is_not_made_again_without_its_required_fields() {
    #[derive(Serialize, Deserialize)]
    struct Old {
        target: Option<String>,
    }
    #[derive(Serialize, Deserialize)]
    struct New {
        link: Option<Link>,
    }
    #[derive(Serialize, Deserialize)]
    struct Link {
        name: String,
        uid: Option<String>,
    }
    let registry = registry_of(kind_of(
        |Old { target }| {
            Ok(New {
                link: target.map(|name| Link { name, uid: None }),
            })
        },
        |New { link }| {
            Ok(Old {
                target: link.map(|link| link.name),
            })
        },
    ));
    let new = object("v2", json!({"link": {"name": "db", "uid": "1"}}));
    assert_eq!(
        registry.after_edit(&new, "v1", |spec| remove(spec, "target")),
        json!({})
    );
}

#[test]
fn a_saved_object_merges_with_one_that_the_edit_made() {
    let new = fleet("v2", json!({"deletion": {"force": true}}));
    let spec = registry().after_edit(&new, "v1", |spec| spec["drain"] = json!(false));
    assert_eq!(spec["deletion"], json!({"drain": false, "force": true}));
}

/// The way back ignores `limit`, so only its guard can tell that the saved one is outdated.
#[test]
fn a_guard_alone_stops_a_value_that_the_way_back_cannot_see() {
    #[derive(Serialize, Deserialize)]
    struct Old {
        size: usize,
    }
    #[derive(Serialize, Deserialize)]
    struct New {
        size: usize,
        limit: String,
    }
    let registry = registry_of(kind_of(
        |Old { size }| {
            Ok(New {
                size,
                limit: "x".repeat(size),
            })
        },
        |New { size, .. }| Ok(Old { size }),
    ));
    // A long guard is saved as its hash.
    for size in [2, 200] {
        let new = object("v2", json!({"size": size, "limit": "own"}));
        assert_eq!(registry.after_edit(&new, "v1", |_| ())["limit"], "own");
        assert_eq!(
            registry.after_edit(&new, "v1", |spec| spec["size"] = json!(3))["limit"],
            "xxx"
        );
    }
}

/// A lost item has no guard, so only the way back can tell that it would undo the deletion.
#[test]
fn the_way_back_alone_stops_a_deleted_key_from_returning() {
    let env = json!([{"name": "a", "value": "1"}, {"name": "b", "value": "2"}, {"name": "a", "value": "3"}]);
    let old = fleet("v1", json!({"env": env, "addr": "db:1", "memory": "2Gi"}));
    let spec = registry().after_edit(&old, "v2", |spec| remove(&mut spec["env"], "a"));
    let expected = json!({"env": [{"name": "b", "value": "2"}], "addr": "db:1", "memory": "2Gi"});
    assert_eq!(spec, fleet("v1", expected)["spec"]);
}
