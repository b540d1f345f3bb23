//! Keys that are known are compared with what serde really writes.

use convgen_engine::model::JsonKeys;
use serde::ser::{SerializeMap, SerializeStruct, SerializeStructVariant};
use serde::{Serialize, Serializer};
use serde_json::Value;

use super::{FieldKeys, derived, handwritten};

/// Declares a type, and gives the keys that are read from its source.
macro_rules! declare {
    ($keys:ident = $item:item) => {
        #[derive(Serialize)]
        $item
        let $keys = derived(&syn::parse_str(stringify!($item)).unwrap());
    };
    ($keys:ident = $item:item impl Serialize for $name:ident $body:tt) => {
        $item
        impl Serialize for $name $body
        let $keys = handwritten(&syn::parse_str(stringify!($item)).unwrap(), stringify!($body));
    };
}

/// The keys of `field` or of `Variant.field`.
fn keys_of(keys: &FieldKeys, field: &str) -> JsonKeys {
    match field.split_once('.') {
        Some((variant, name)) => keys.get(Some(&syn::parse_str(variant).unwrap()), name),
        None => keys.get(None, field),
    }
}

/// Asserts that the fields hold 1, 2, 3 and so on in the JSON of `value`.
#[track_caller]
fn assert_written(keys: &FieldKeys, value: impl Serialize, fields: &[&str]) {
    let json = serde_json::to_value(value).unwrap();
    for (number, field) in (1..).zip(fields) {
        let JsonKeys::At(path) = keys_of(keys, field) else {
            panic!("{field} is {:?}", keys_of(keys, field));
        };
        let found = path.iter().fold(&json, |json, key| &json[key]);
        assert_eq!(*found, Value::from(number), "{field} at {path:?} of {json}");
    }
}

fn path(keys: &[&str]) -> Vec<String> {
    keys.iter().map(ToString::to_string).collect()
}

fn read_derived(source: &str) -> FieldKeys {
    derived(&syn::parse_str(source).unwrap())
}

fn read_statements(statements: &str) -> FieldKeys {
    let syntax = syn::parse_quote!(
        struct Job {
            name: u8,
            retries: u8,
            cache: u8,
        }
    );
    handwritten(
        &syntax,
        &format!("{{ fn serialize(&self, out: S) {{ {statements} }} }}"),
    )
}

#[test]
fn every_casing_is_serdes() {
    macro_rules! check {
        ($($case:literal)*) => {$({
            declare! { keys =
                #[serde(rename_all = $case, rename_all_fields = $case)]
                enum Route { IPv6Host { host_i_p: u8, x509_cert: u8, r#type: u8, a_b_: u8 } }
            }
            let route = Route::IPv6Host { host_i_p: 1, x509_cert: 2, r#type: 3, a_b_: 4 };
            let fields = ["IPv6Host.host_i_p", "IPv6Host.x509_cert", "IPv6Host.type", "IPv6Host.a_b_"];
            assert_written(&keys, route, &fields);
        })*};
    }
    check!("lowercase" "UPPERCASE" "PascalCase" "camelCase" "snake_case");
    check!("SCREAMING_SNAKE_CASE" "kebab-case" "SCREAMING-KEBAB-CASE");
}

#[test]
fn the_name_for_serializing_counts() {
    declare! { keys =
        #[serde(rename_all(serialize = "kebab-case", deserialize = "camelCase"))]
        struct Job {
            #[serde(rename(deserialize = "in"))]
            max_age: u8,
            #[serde(rename(deserialize = "in"))]
            #[serde(rename(serialize = "a.b/c"))]
            zone: u8,
            #[serde(skip_deserializing)]
            age: u8,
        }
    }
    let job = Job {
        max_age: 1,
        zone: 2,
        age: 3,
    };
    assert_written(&keys, job, &["max_age", "zone", "age"]);
}

#[test]
fn every_tagging_is_serdes() {
    macro_rules! check {
        ($($tagging:meta),*) => {$({
            declare! { keys =
                #[$tagging]
                enum Source {
                    #[serde(rename = "git", rename_all = "UPPERCASE")]
                    Git { depth: u8 },
                    #[serde(untagged)]
                    Size(u8),
                }
            }
            assert_written(&keys, Source::Git { depth: 1 }, &["Git.depth"]);
            assert_written(&keys, Source::Size(1), &["Size.0"]);
        })*};
    }
    check!(
        serde(),
        serde(untagged),
        serde(tag = "t"),
        serde(tag = "t", content = "c")
    );
}

#[test]
fn a_newtype_adds_no_key() {
    declare! { newtype = struct Count(#[serde(rename = "ignored")] u8); }
    assert_written(&newtype, Count(1), &["0"]);
}

#[test]
fn transparent_and_flatten_add_no_key() {
    declare! { transparent = #[serde(transparent)] struct Size { bytes: u8 } }
    assert_written(&transparent, Size { bytes: 1 }, &["bytes"]);

    let flattened = read_derived("struct Job { #[serde(flatten)] common: Common }");
    assert_eq!(keys_of(&flattened, "common"), JsonKeys::At(path(&[])));
}

#[test]
fn what_has_no_plain_key_says_so() {
    let keys = read_derived(
        r#"enum Source {
            Git { #[serde(skip)] a: u8, #[serde(skip_serializing)] b: u8, #[serde(with = "m")] c: u8 },
            Range(u8, u8),
            #[serde(skip)] Cached(u8),
            #[serde(serialize_with = "f")] Odd { a: u8 },
        }"#,
    );
    for skipped in ["Git.a", "Git.b", "Cached.0"] {
        assert_eq!(keys_of(&keys, skipped), JsonKeys::Skipped);
    }
    assert_eq!(
        keys_of(&keys, "Git.c"),
        JsonKeys::Custom(path(&["Git", "c"]))
    );
    assert_eq!(
        keys_of(&keys, "Range.1"),
        JsonKeys::ItemOf(path(&["Range"]))
    );
    assert_eq!(keys_of(&keys, "Odd.a"), JsonKeys::Unknown);
}

#[test]
fn a_type_that_serde_replaces_or_refuses_is_unknown() {
    let deep = "Vec<".repeat(100_000);
    for source in [
        r#"#[serde(into = "String")] struct Job { name: u8 }"#,
        r#"#[serde(rename_all = "Train-Case")] struct Job { name: u8 }"#,
        r#"#[serde(rename_all = "camelCase")] struct Job { name: u8, été: u8 }"#,
        r#"#[serde(rename_all = "camelCase")] struct Job { name: u8, __: u8 }"#,
        &format!("#[serde(from = {deep:?})] struct Job {{ name: u8 }}"),
    ] {
        assert_eq!(keys_of(&read_derived(source), "name"), JsonKeys::Unknown);
    }
}

#[test]
fn a_handwritten_struct_is_followed_through_its_variables() {
    declare! { keys =
        struct Port { number: u8, host_ip: Option<u8>, name: Option<u8> }
        impl Serialize for Port {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let mut state = serializer.serialize_struct("Port", 3)?;
                state.serialize_field("port", &self.number)?;
                if let Some(value) = &self.host_ip {
                    SerializeStruct::serialize_field(&mut state, "hostIP", value)?;
                }
                let Self { name: label, .. } = self;
                match label.as_ref() {
                    Some(value) if *value > 0 => state.serialize_field("label", value)?,
                    _ => state.skip_field("label")?,
                }
                state.end()
            }
        }
    }
    let port = Port {
        number: 1,
        host_ip: Some(2),
        name: Some(3),
    };
    assert_written(&keys, port, &["number", "host_ip", "name"]);
}

#[test]
fn a_handwritten_enum_is_followed_through_its_arms() {
    declare! { keys =
        enum Source { Git { depth: u8 }, Image(u8), Url(u8), Size(u8) }
        impl Serialize for Source {
            fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                match self {
                    Self::Git { depth } => {
                        let mut state = out.serialize_struct_variant("Source", 0, "git", 1)?;
                        state.serialize_field("d", depth)?;
                        state.end()
                    }
                    Self::Image(value) => out.serialize_newtype_variant("Source", 1, "oci", value),
                    Self::Url(value) => {
                        let mut map = out.serialize_map(None)?;
                        map.serialize_entry("url", value)?;
                        map.end()
                    }
                    Source::Size(value) => value.serialize(out),
                }
            }
        }
    }
    assert_written(&keys, Source::Git { depth: 1 }, &["Git.depth"]);
    assert_written(&keys, Source::Image(1), &["Image.0"]);
    assert_written(&keys, Source::Url(1), &["Url.0"]);
    assert_written(&keys, Source::Size(1), &["Size.0"]);
}

#[test]
fn a_handwritten_impl_may_transform_a_field_or_leave_it_out() {
    let keys = read_statements(
        r#"let text = encode(&self.name)?; state.serialize_field("n", &text)?;
        state.serialize_field(RETRIES, &self.retries)?;"#,
    );
    assert_eq!(keys_of(&keys, "name"), JsonKeys::Custom(path(&["n"])));
    assert_eq!(keys_of(&keys, "retries"), JsonKeys::Unknown);
    assert_eq!(keys_of(&keys, "cache"), JsonKeys::Skipped);
}

#[test]
fn what_the_reader_cannot_follow_is_unknown() {
    for statements in [
        r#"state.serialize_field("r", &self.retries)?; self.write_rest(&mut state)"#,
        r#"state.serialize_field("a", &self.name)?; state.serialize_field("b", &self.name)"#,
        r#"state.serialize_field("sum", &(self.name + self.retries))"#,
        r#"let v = &self.name; for v in 0..1 { state.serialize_field("n", v)?; }"#,
        r#"json!({ "n": self.name }).serialize(out)"#,
        "Stored { n: self.name }.serialize(out)",
        "Stored::from(self).serialize(out)",
        "out.collect_str(self)",
        "not Rust",
    ] {
        let found = keys_of(&read_statements(statements), "name");
        assert_eq!(found, JsonKeys::Unknown, "{statements}");
    }
}
