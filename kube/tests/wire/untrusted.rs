use convgen_kube::{ANNOTATION_LIMIT, MAX_DEPTH};
use serde_json::{Value, json};

use crate::fleet::{fleet, registry};
use crate::support::{Convert, stash_text, with_parts, with_stash};

#[track_caller]
fn assert_restores_nothing(old: &Value) {
    assert_eq!(registry().to("v2", old), fleet("v2", json!({})));
}

fn forged(part: &Value) -> Value {
    with_parts(fleet("v1", json!({})), &json!({"v2": part}))
}

#[test]
fn another_objects_stash_restores_nothing() {
    let paused = |change: fn(&mut Value)| {
        let mut old = registry().to("v1", &fleet("v2", json!({"paused": true})));
        change(&mut old["metadata"]);
        registry().to("v2", &old)["spec"].get("paused").is_some()
    };
    assert!(!paused(|metadata| metadata["name"] = json!("other")));
    assert!(!paused(|metadata| metadata["namespace"] = json!("other")));
    assert!(paused(|metadata| metadata["namespace"] = Value::Null));

    let old = registry().to("v1", &fleet("v2", json!({"paused": true})));
    for other in ["example.com/Ship", "example.org/Fleet"] {
        let stash = stash_text(&old)
            .unwrap()
            .replace("example.com/Fleet", other);
        assert_restores_nothing(&with_stash(old.clone(), stash));
    }
}

#[test]
fn a_stash_written_before_the_object_had_a_name_is_its_own() {
    let mut new = fleet("v2", json!({"paused": true}));
    new["metadata"] = json!({"generateName": "web-"});
    let mut old = registry().to("v1", &new);
    old["metadata"]["name"] = json!("web-x7k2p");
    assert_eq!(registry().to("v2", &old)["spec"]["paused"], true);
}

#[test]
fn a_malformed_stash_restores_nothing() {
    let good = stash_text(&forged(&json!({".spec": {".paused": {"v": true}}})))
        .unwrap()
        .to_owned();
    let texts = [
        String::new(),
        "{{".to_owned(),
        "[]".to_owned(),
        "[".repeat(100_000),
        good.replace(r#""v":1"#, r#""v":2"#),
        format!("{good}{}", " ".repeat(ANNOTATION_LIMIT)),
    ];
    for stash in texts
        .into_iter()
        .map(Value::from)
        .chain([json!(7), json!(null)])
    {
        assert_restores_nothing(&with_stash(fleet("v1", json!({})), stash));
    }
    let nodes = [
        json!({}),
        json!(1),
        json!({"v": 1, "x": 1}),
        json!({"i": ["=a"], "o": [0, 0]}),
        json!({"i": ["=a"], "o": [1]}),
        json!({"o": []}),
    ];
    for node in nodes {
        assert_restores_nothing(&forged(
            &json!({".spec": {".paused": {"v": true}, ".other": node}}),
        ));
    }
}

#[test]
fn a_saved_value_of_the_wrong_type_is_dropped() {
    assert_restores_nothing(&forged(&json!({".spec": {".paused": {"v": "yes"}}})));
}

#[test]
fn a_stash_never_reaches_metadata() {
    for field in [".metadata", ".kind", ".apiVersion"] {
        assert_restores_nothing(&forged(
            &json!({field: {"v": {"labels": {"admin": "true"}}}}),
        ));
    }
    let spec = &fleet("v2", json!({}))["spec"];
    assert_restores_nothing(&forged(
        &json!({"g": {"spec": spec}, "v": {"spec": spec, "metadata": {}}}),
    ));
}

#[test]
fn a_stash_never_overrides_what_the_client_can_see() {
    for spec in [
        json!({".replicas": {"g": 2, "v": 99}}),
        json!({".image": {"g": "nginx"}}),
        json!({".description": {"v": "added"}}),
        json!({".deletion": {"m": 1, ".drain": {"v": true}}}),
        json!({"g": {"image": "nginx", "replicas": 2}}),
    ] {
        assert_restores_nothing(&forged(&json!({".spec": spec})));
    }
}

#[test]
fn bad_entries_do_not_take_good_ones_with_them() {
    let mut spec = json!({".replicas": {"g": 2, "v": 99}, ".description": {"v": "added"}});
    let mut expected = json!({});
    for n in 0..500 {
        spec[format!(".p{n}")] = json!({"v": n});
        expected[format!("p{n}")] = json!(n);
    }
    assert_eq!(
        registry().to("v2", &forged(&json!({".spec": spec}))),
        fleet("v2", expected)
    );
}

#[test]
fn a_stash_cannot_nest_an_object_too_deeply_to_convert_again() {
    let registry = registry();
    let restores = |depth: usize| {
        let part = forged(&json!({".spec": {".deep": {"v": "HERE"}}})).to_string();
        let old = part.replace(
            r#"\"HERE\""#,
            &format!("{}{}", "[".repeat(depth), "]".repeat(depth)),
        );
        let new = registry.convert(old.as_bytes(), "v2").unwrap();
        assert_eq!(
            registry
                .convert(&registry.convert(&new, "v1").unwrap(), "v2")
                .unwrap(),
            new
        );
        String::from_utf8(new).unwrap().contains("deep")
    };
    assert!(restores(MAX_DEPTH - 2));
    assert!(!restores(MAX_DEPTH - 1));
}
