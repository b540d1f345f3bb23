use std::collections::BTreeMap;
use std::error::Error as _;

use convgen::Error;
use convgen_kube::{ConvertError, ErrorKind, Kind};
use serde_json::{Value, json};

use crate::fleet::{self, Fleet, fleet, registry};
use crate::review::request;
use crate::support::{Convert, kind_of, object, registry_of, stash_text, unchanged};

#[test]
fn an_error_names_the_object_and_the_json_path() {
    let new = fleet("v2", json!({"nodePools": [{"size": 1}, {"size": 70000}]}));
    let error = registry().try_to("v1", &new).unwrap_err();
    assert_eq!(
        error.to_string(),
        "Fleet prod/web: spec.nodePools[1].size: 70000 does not fit in u16"
    );
    assert_eq!(error.kind(), ErrorKind::Conversion);
}

#[test]
fn a_value_of_the_wrong_type_has_its_path() {
    let error = unchanged::<BTreeMap<String, Vec<u8>>>()
        .try_to("v2", &object("v1", json!({"a.b": [1, "x"]})))
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        r#"Fleet prod/web: spec["a.b"][1]: expected u8, found string "x""#
    );
    assert_eq!(error.kind(), ErrorKind::Invalid);
}

#[test]
fn rust_names_become_the_objects_keys() {
    fn path(spec: Value, fail: fn(Value) -> Result<Value, Error>) -> String {
        let error = registry_of(kind_of(fail, Ok))
            .try_to("v2", &object("v1", spec))
            .unwrap_err();
        error.path().to_owned()
    }
    fn at(path: &'static str) -> Error {
        Error::msg("\"bad\" is no good").at_field(path)
    }
    assert_eq!(
        path(json!({"providerID": 1}), |_| Err(at("provider_id"))),
        "spec.providerID"
    );
    assert_eq!(
        path(json!({"x-max-size": 1}), |_| Err(at("x_max_size"))),
        "spec.x-max-size"
    );
    assert_eq!(
        path(json!({}), |_| Err(at("absent_parent.max_size"))),
        "spec.absentParent.maxSize"
    );
    assert_eq!(
        path(json!({"size": 1}), |_| Err(at("flattened.size"))),
        "spec.size"
    );
    assert_eq!(
        path(json!({"git": {"url": 1}}), |_| Err(at("Git.0.url"))),
        "spec.git.url"
    );
    assert_eq!(
        path(json!({"type": "Git", "url": 1}), |_| Err(at("Git.url"))),
        "spec.url"
    );
    assert_eq!(
        path(json!({"a": {"size": 1}, "b": {}}), |_| Err(at(
            "renamed.size"
        ))),
        "spec.a.size"
    );
    assert_eq!(
        path(json!({"a": "good", "b": "bad"}), |_| Err(at("renamed"))),
        "spec.b"
    );
    assert_eq!(
        path(json!({"m": {"a\"b": {"X": 1}}}), |_| Err(at("x")
            .at_key("a\"b")
            .at_field("m"))),
        r#"spec.m["a\"b"].X"#
    );
    assert_eq!(
        path(json!({"7": 1}), |_| Err(Error::msg("").at_key(&7))),
        r#"spec["7"]"#
    );
}

#[test]
fn an_error_on_the_second_hop_says_whose_path_it_has() {
    let new = registry().to("v3", &fleet("v2", json!({"nodePools": [{"size": 70000}]})));
    let error = registry().try_to("v1", &new).unwrap_err();
    assert!(
        error
            .message()
            .ends_with("(on the way through v2, whose path this is)"),
        "{error}"
    );
}

fn source_of(error: &ConvertError) -> Option<String> {
    Some(error.source()?.downcast_ref::<Error>()?.to_string())
}

#[test]
fn a_conversions_own_error_is_the_source_however_the_object_came() {
    let registry = registry();
    let whole = fleet("v2", json!({"nodePools": [{"size": 70000}]}));
    let partial = object("v2", json!({"nodePools": [{"size": 70000}]}));
    let two_hops_away = registry.to("v3", &whole);
    for sent in [whole, partial, two_hops_away] {
        let json = sent.to_string();
        let review = request("example.com/v1", &format!("[{json}]"));
        for error in [
            registry.convert(json.as_bytes(), "v1").unwrap_err(),
            registry.convert_lossy(json.as_bytes(), "v1").unwrap_err(),
            registry.review(review.as_bytes()).unwrap().failure.unwrap(),
        ] {
            assert_eq!(
                source_of(&error.clone()).as_deref(),
                Some("spec.node_pools[0].size: 70000 does not fit in u16"),
                "{error}"
            );
        }
    }
}

#[test]
fn an_error_that_no_conversion_returned_has_no_source() {
    for (sent, kind) in [
        (json!([]), ErrorKind::Malformed),
        (object("v9", json!({})), ErrorKind::UnknownVersion),
        (object("v1", json!({"image": 1})), ErrorKind::Invalid),
        (
            object("v1", json!({"image": "panic", "replicas": 1})),
            ErrorKind::Panic,
        ),
    ] {
        let error = registry().try_to("v2", &sent).unwrap_err();
        assert_eq!(error.kind(), kind);
        assert!(error.source().is_none(), "{error}");
    }
}

#[test]
fn a_failing_way_back_fails_no_conversion() {
    let registry = registry_of(kind_of::<Value, Value>(Ok, |_| {
        Err(Error::msg("one way only"))
    }));
    let new = registry.to("v2", &object("v1", json!({"a": 1})));
    assert_eq!((&new["spec"], stash_text(&new)), (&json!({"a": 1}), None));
}

#[test]
fn a_panic_in_a_scope_is_an_error() {
    let kind = Kind::hub::<Fleet<fleet::v2::Spec>>("example.com", "Fleet", "v2")
        .scope(|metadata| assert_eq!(metadata.label("team"), Some("a")))
        .spoke::<Fleet<fleet::v1::Spec>>("v1");
    let error = registry_of(kind)
        .try_to("v2", &fleet("v1", json!({})))
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Panic);
}

#[test]
fn what_is_no_object_is_malformed() {
    let mut listed_annotations = fleet("v1", json!({}));
    listed_annotations["metadata"]["annotations"] = json!([]);
    for json in [
        json!([]),
        json!({"kind": "Fleet"}),
        json!({"apiVersion": "example.com/v1", "kind": "Fleet", "metadata": 1}),
        listed_annotations,
    ] {
        assert_eq!(
            registry().try_to("v2", &json).unwrap_err().kind(),
            ErrorKind::Malformed,
            "{json}"
        );
    }
}
