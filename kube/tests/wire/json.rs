//! How JSON is read into the tree and the user's types, and written again.

use std::collections::{BTreeMap, HashMap};

use convgen_kube::ErrorKind;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::support::{Convert, object, stash_text, unchanged};

/// The text of `spec` after a conversion to `version`.
fn respelt(spec: &str, version: &str) -> Result<String, ErrorKind> {
    let start = r#"{"apiVersion":"example.com/v1","kind":"Fleet","spec":"#;
    let json = unchanged::<Value>()
        .convert(format!("{start}{spec}}}").as_bytes(), version)
        .map_err(|error| error.kind())?;
    Ok(String::from_utf8(json).unwrap()[start.len()..]
        .strip_suffix('}')
        .unwrap()
        .to_owned())
}

#[test]
fn what_is_not_json_is_refused() {
    let texts = [
        "",
        "01",
        "-",
        "1.",
        ".5",
        "1e",
        "+1",
        "NaN",
        "tru",
        "nul",
        "'a'",
        "[1,]",
        "[1 2]",
        "[",
        "{\"a\"}",
        "{a:1}",
        "{\"a\":1,}",
        "1}{",
        "\"a",
        "\"\\x\"",
        "\"\\u12\"",
        "\"\\u+123\"",
        "\"\\u00é\"",
        "\"\\",
        "\"\n\"",
        "\"\\n\t\"",
        "é",
    ];
    for text in texts {
        assert_eq!(respelt(text, "v1"), Err(ErrorKind::Malformed), "{text}");
    }
}

#[test]
fn json_is_read_as_go_reads_it_and_written_one_way() {
    for (text, expected) in [
        (" { \"b\" :\r\n1,\t\"a\":[ ] } ", r#"{"a":[],"b":1}"#),
        (r#"{"a":1,"b":0,"a":2}"#, r#"{"a":2,"b":0}"#),
        (
            r#""\u00e9\/\ud83d\ude00\b\f\u003c\n""#,
            r#""é/😀\u0008\u000c<\n""#,
        ),
        (
            r#""\ud83d-\ude00\ud83d\u0041""#,
            "\"\u{fffd}-\u{fffd}\u{fffd}A\"",
        ),
        (
            "[18446744073709551615,-9223372036854775808,0.1,1e21]",
            "[18446744073709551615,-9223372036854775808,0.1,1e21]",
        ),
    ] {
        assert_eq!(respelt(text, "v2").as_deref(), Ok(expected));
    }
}

#[test]
fn a_number_that_passes_through_keeps_its_spelling() {
    for text in [
        "[1,1.50,-2,1E+2,3,0.10000000000000000001,-0.0]",
        "[123456789012345678901234567890,-9223372036854775809,9223372036854775808]",
        r#"{"1.5":"2.5\"3.5\\","a":4.50}"#,
        "[1e999,12345,1.0,-1E400]",
    ] {
        assert_eq!(respelt(text, "v1").as_deref(), Ok(text));
    }
    assert_eq!(respelt("[-0,1.0]", "v1").as_deref(), Ok("[0,1.0]"));
}

#[test]
fn half_a_surrogate_pair_changes_nothing_around_it() {
    let text = r#"{"\udc00":[1234,1.250,"\\ud83d","\ud83d\ud83d\ude00"]}"#;
    let expected = r#"{"?":[1234,1.250,"\\ud83d","?😀"]}"#.replace('?', "\u{fffd}");
    assert_eq!(respelt(text, "v1"), Ok(expected));
    assert_eq!(
        respelt(r#"["\ud83d",01234]"#, "v1"),
        Err(ErrorKind::Malformed)
    );
}

#[test]
fn a_key_that_is_special_to_serde_json_is_only_a_key() {
    for name in ["Number", "RawValue"] {
        let text = format!(r#"{{"$serde_json::private::{name}":"1"}}"#);
        assert_eq!(respelt(&text, "v1").as_ref(), Ok(&text));
        assert_eq!(respelt(&text.replace('$', r"\u0024"), "v1"), Ok(text));
    }
}

#[test]
fn a_special_character_is_found_at_every_offset() {
    for special in ['"', '\\', '\0', '\u{1f}', ' ', 'é', '\u{7f}'] {
        let texts: Vec<_> = (0..20)
            .flat_map(|before| {
                (0..10).map(move |after| {
                    format!("{}{special}{}", "#".repeat(before), "]".repeat(after))
                })
            })
            .collect();
        assert_eq!(
            unchanged::<Value>().to("v2", &object("v1", json!(texts))),
            object("v2", json!(texts))
        );
    }
}

#[test]
fn equal_numbers_need_no_stash_and_unequal_ones_get_it() {
    #[derive(Serialize, Deserialize)]
    struct Spec {
        float: f64,
        whole: u8,
    }
    let registry = unchanged::<Spec>();
    assert_eq!(
        stash_text(&registry.to("v2", &object("v1", json!({"float": 1, "whole": 1.0})))),
        None
    );
    registry.assert_round_trip(
        &object(
            "v1",
            json!({"float": 9_007_199_254_740_993_u64, "whole": 1}),
        ),
        "v2",
    );
}

#[test]
fn every_serde_shape_is_spelt_as_serde_json_spells_it() {
    #[derive(Serialize, Deserialize)]
    struct Spec {
        numbers: (u64, i8, f32, char),
        variants: Vec<Variant>,
        by_number: HashMap<i32, Option<Id>>,
        by_flag: BTreeMap<bool, ((), u8)>,
        by_id: BTreeMap<Id, Adjacent>,
        #[serde(flatten)]
        rest: BTreeMap<String, Value>,
    }
    #[derive(Serialize, Deserialize)]
    enum Variant {
        Unit,
        Newtype(Option<u8>),
        Tuple(u8, u8),
        Struct { a: u8 },
    }
    #[derive(Serialize, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
    struct Id(u8);
    #[derive(Serialize, Deserialize)]
    #[serde(tag = "t", content = "c")]
    enum Adjacent {
        Text(String),
    }

    let spec = json!({
        "numbers": [u64::MAX, -128, 0.1, "é"],
        "variants": ["Unit", {"Newtype": null}, {"Tuple": [1, 2]}, {"Struct": {"a": 1}}],
        "by_number": {"-1": null, "2": 3},
        "by_flag": {"true": [null, 1]},
        "by_id": {"1": {"t": "Text", "c": "a"}},
        "other": {"a": null, "kind": "b"},
    });
    assert_eq!(
        unchanged::<Spec>().to("v2", &object("v1", spec.clone())),
        object("v2", spec)
    );
}

#[test]
fn a_raw_value_passes_as_json() {
    let spec = json!({"a": [1, "b"]});
    let registry = unchanged::<Box<serde_json::value::RawValue>>();
    assert_eq!(
        registry.to("v2", &object("v1", spec.clone())),
        object("v2", spec)
    );
}
