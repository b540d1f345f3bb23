use serde_json::{Value, json};

use super::{Bound, Crd, ListType, NotACrd, Schema, Type};

fn crd(versions: &Value) -> Value {
    json!({"spec": {"group": "example.com", "names": {"kind": "Pool"}, "versions": versions}})
}

#[test]
fn a_crd_names_its_group_its_kind_and_each_version() {
    for (value, error) in [
        (json!([]), NotACrd::Group),
        (json!({"spec": {"group": "example.com"}}), NotACrd::Kind),
        (crd(&Value::Null), NotACrd::Versions),
        (crd(&json!([{"name": "v1"}, {}])), NotACrd::Versions),
    ] {
        assert_eq!(Crd::read(&value), Err(error));
    }
}

#[test]
fn a_version_may_have_no_schema() {
    let v2 = json!({"name": "v2", "schema": {"openAPIV3Schema": {"type": "object"}}});
    let crd = Crd::read(&crd(&json!([{"name": "v1"}, v2]))).unwrap();
    assert!(crd.name.is("example.com", "Pool"));
    assert_eq!(crd.schema("v1"), None);
    assert_eq!(crd.schema("v2").unwrap().ty, Some(Type::Object));
    assert_eq!(crd.schema("v3"), None);
}

#[test]
fn limits_are_read_with_their_defaults() {
    let schema = Schema::read(&json!({
        "minimum": 1, "maximum": 2.5, "exclusiveMaximum": true,
        "minLength": 3, "maxItems": 4, "minProperties": 5, "maxProperties": 6,
        "x-kubernetes-list-type": "set",
    }));
    let minimum = Bound {
        value: 1.into(),
        is_exclusive: false,
    };
    assert_eq!(schema.minimum, Some(minimum));
    assert!(schema.maximum.unwrap().is_exclusive);
    assert_eq!(schema.length, 3..=usize::MAX);
    assert_eq!(schema.item_count, 0..=4);
    assert_eq!(schema.property_count, 5..=6);
    assert_eq!(schema.list_type, ListType::Set);
}

#[test]
fn a_keyword_of_the_wrong_type_is_absent() {
    let odd = json!({
        "type": ["string", "null"], "minimum": "1", "maxLength": -1, "required": "a",
        "items": [{}], "properties": [], "additionalProperties": false, "oneOf": {},
    });
    assert_eq!(Schema::read(&odd), Schema::read(&json!({})));
}

#[test]
fn each_descendant_has_the_path_of_its_values() {
    let schema = Schema::read(&json!({"properties": {
        "*": {"additionalProperties": true},
        "zones": {"additionalProperties": {"items": {"properties": {"a.b": {}}}}},
    }}));
    let descendants = schema.descendants();
    let paths = descendants.iter().map(|(path, _)| path.to_string());
    assert_eq!(
        paths.collect::<Vec<_>>(),
        [
            "",
            r#"["*"]"#,
            r#"["*"].*"#,
            "zones",
            "zones.*",
            "zones.*[]",
            r#"zones.*[]["a.b"]"#
        ]
    );
}
