use convgen_kube::Registry;
use serde_json::{Value, json};

use crate::fleet::{self, fleet, registry};
use crate::support::{Convert, items, parts, registry_of};

fn pools(pools: impl Into<Value>) -> Value {
    fleet("v2", json!({"nodePools": pools.into()}))
}

fn zones_after(registry: &Registry, new: &Value, edit: impl FnOnce(&mut Vec<Value>)) -> Value {
    let mut spec = registry.after_edit(new, "v1", |spec| edit(items(&mut spec["nodePools"])));
    items(&mut spec["nodePools"])
        .iter()
        .map(|pool| pool["zone"].clone())
        .collect()
}

#[test]
fn data_follows_an_item_by_key_or_by_content() {
    for field in ["name", "class"] {
        let new = pools(
            json!([{field: "a", "size": 1, "zone": "A"}, {field: "b", "size": 1, "zone": "B"}]),
        );
        let zones = |edit: &dyn Fn(&mut Vec<Value>)| zones_after(&registry(), &new, edit);
        assert_eq!(zones(&|pools| _ = pools.remove(0)), json!(["B"]));
        assert_eq!(zones(&|pools| pools.swap(0, 1)), json!(["B", "A"]));
        assert_eq!(
            zones(&|pools| pools.insert(0, json!({field: "c", "size": 1}))),
            json!([null, "A", "B"])
        );
        assert_eq!(
            zones(&|pools| pools[0][field] = json!("c")),
            json!([null, "B"])
        );
    }
}

#[test]
fn an_edited_item_keeps_its_data_only_if_it_has_a_key() {
    let edited = |registry: Registry, field: &str| {
        let new = pools(
            json!([{field: "a", "size": 1, "zone": "A"}, {field: "b", "size": 1, "zone": "B"}]),
        );
        zones_after(&registry, &new, |pools| pools[1]["size"] = json!(9))
    };
    assert_eq!(edited(registry(), "name"), json!(["A", "B"]));
    assert_eq!(edited(registry(), "class"), json!(["A", null]));
    assert_eq!(
        edited(
            registry_of(fleet::kind().list_keys("spec.nodePools", &["class"])),
            "class"
        ),
        json!(["A", "B"])
    );
    assert_eq!(
        edited(
            registry_of(fleet::kind().list_keys("*.nodePools[]", &["class", "name"])),
            "class"
        ),
        json!(["A", "B"])
    );

    let crd = |version: &str| {
        let list = json!({"type": "array", "x-kubernetes-list-map-keys": ["class"], "items": {}});
        let schema = json!({"properties": {"spec": {"properties": {"nodePools": list}}}});
        let versions = json!([{"name": version, "schema": {"openAPIV3Schema": schema}}]);
        json!({"spec": {"group": "example.com", "names": {"kind": "Fleet"}, "versions": versions}})
    };
    assert_eq!(
        edited(
            registry_of(fleet::kind().list_keys_from_crd(&crd("v2"))),
            "class"
        ),
        json!(["A", "B"])
    );
    assert_eq!(
        edited(
            registry_of(fleet::kind().list_keys_from_crd(&crd("v1"))),
            "class"
        ),
        json!(["A", null])
    );
}

#[test]
fn a_stash_outlives_a_change_of_list_keys() {
    let new = pools(json!([{"name": "a", "class": "x", "size": 1, "zone": "A"}]));
    let by_class = registry_of(fleet::kind().list_keys("spec.nodePools", &["class"]));
    assert_eq!(by_class.to("v2", &registry().to("v1", &new)), new);
    assert_eq!(registry().to("v2", &by_class.to("v1", &new)), new);
}

#[test]
fn identical_items_keep_their_data_only_while_their_number_stays() {
    let new = pools(json!([{"size": 1, "zone": "A"}, {"size": 1, "zone": "B"}]));
    assert_eq!(
        zones_after(&registry(), &new, |pools| pools
            .insert(0, json!({"size": 2}))),
        json!([null, "A", "B"])
    );
    assert_eq!(
        zones_after(&registry(), &new, |pools| _ = pools.remove(0)),
        json!([null])
    );
}

#[test]
fn a_key_that_comes_to_be_repeated_gets_no_data() {
    let new = pools(json!([{"name": "a", "size": 1, "zone": "A"}]));
    assert_eq!(
        zones_after(&registry(), &new, |pools| pools
            .insert(0, json!({"name": "a", "size": 2}))),
        json!([null, null])
    );
}

#[test]
fn a_list_against_a_map_returns_all_items_in_order() {
    let env = json!([{"name": "b", "value": "1"}, {"name": "a", "value": "2"}, {"name": "b", "value": "3"}]);
    let old = fleet("v1", json!({"env": env}));
    assert_eq!(
        registry().assert_round_trip(&old, "v2")["spec"]["env"],
        json!({"a": "2", "b": "3"})
    );

    let spec = registry().after_edit(&old, "v2", |spec| {
        spec["env"]["a"] = json!("9");
        spec["env"]["0"] = json!("new");
    });
    let names: Vec<_> = spec["env"]
        .as_array()
        .unwrap()
        .iter()
        .map(|item| {
            (
                item["name"].as_str().unwrap(),
                item["value"].as_str().unwrap(),
            )
        })
        .collect();
    assert_eq!(names, [("b", "1"), ("a", "9"), ("b", "3"), ("0", "new")]);
}

#[test]
fn a_list_against_a_single_value_returns_all_items_in_order() {
    let old = fleet("v1", json!({"hosts": ["a", "b"]}));
    assert_eq!(
        registry().assert_round_trip(&old, "v2")["spec"]["host"],
        "a"
    );
    assert_eq!(
        registry().after_edit(&old, "v2", |spec| spec["host"] = json!("c"))["hosts"],
        json!(["c", "b"])
    );
    assert_eq!(
        registry()
            .after_edit(&old, "v2", |spec| spec["host"] = Value::Null)
            .get("hosts"),
        None
    );
}

#[test]
fn items_without_keys_are_paired_by_content_when_the_conversion_sorts_them() {
    let registry = registry_of(fleet::kind().list_keys("spec.env", &["none"]));
    let env: Vec<_> = (0..100)
        .rev()
        .map(|n| json!({"name": format!("n{n:03}"), "value": "same", "secret": n}))
        .collect();
    let old = fleet("v1", json!({"env": env}));
    let new = registry.assert_round_trip(&old, "v2");
    assert!(!parts(&new).to_string().contains(".name"), "{new}");
}
