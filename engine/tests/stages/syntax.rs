//! Paths, names and pieces of Rust.

use convgen_engine::syntax::{Code, FieldPath, nearest};

#[test]
fn a_path_is_rust_names_or_positions() {
    assert_eq!(
        FieldPath::parse("r#type.0.größe").unwrap().to_string(),
        "type.0.größe"
    );
    for text in ["", "a.", "a b", "self", "01", "a-b", &["a"; 33].join(".")] {
        assert!(FieldPath::parse(text).is_err(), "{text:?}");
    }
}

#[test]
fn code_is_written_as_a_person_would() {
    for text in [
        "Some(scope.name.clone())",
        "Vec::<u8>::new()",
        "-1",
        "a + 1",
        "Limit { max: [1, 2] }",
    ] {
        let expression: syn::Expr = syn::parse_str(text).unwrap();
        assert_eq!(Code::new(&expression).to_string(), text);
    }
}

#[test]
fn only_a_slip_has_a_nearest_name() {
    assert_eq!(
        nearest("providerID", ["provider", "provider_id"]),
        Some("provider_id")
    );
    assert_eq!(nearest("zone", ["size", "name"]), None);
}
