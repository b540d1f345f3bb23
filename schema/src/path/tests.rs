use serde_json::json;

use super::{KeyPattern, Part, Path, Pattern, Step};

fn pattern(text: &str) -> Pattern {
    text.parse().unwrap()
}

fn path(text: &str) -> Path {
    text.parse().unwrap()
}

#[test]
fn a_pattern_covers_what_it_matches_and_all_below() {
    let text = r#"spec.pools[2].labels["a.b"].drainTimeout"#;
    assert_eq!(path(text).to_string(), text);
    for covering in [
        text,
        "spec",
        "spec.pools[]",
        "spec.pools[*].labels.*",
        "**.*Timeout",
        "spec.**.labels",
        "**.spec",
    ] {
        assert!(pattern(covering).covers(&path(text)), "{covering}");
    }
    for other in [
        "spec.pool",
        "pools",
        "spec.pools[1]",
        "spec.pools.*",
        "spec.pools.labels",
        "spec.*.labels",
        "**.drain",
        "**.*Timeout.x",
    ] {
        assert!(!pattern(other).covers(&path(text)), "{other}");
    }
}

#[test]
fn malformed_text_is_refused() {
    for text in [
        "", ".spec", "spec.", "a..b", "a[", "a[x]", "a[]b", "a]", r#"a["b]"#, r#"a["]"#,
    ] {
        let error = text.parse::<Pattern>().unwrap_err().to_string();
        assert!(error.starts_with(&format!("{text:?} is not a path")));
    }
    for wildcard in ["a.*", "a*", "a[]", "**"] {
        assert!(wildcard.parse::<Path>().is_err(), "{wildcard}");
    }
}

#[test]
fn any_key_is_written_so_that_it_reads_back() {
    for (key, written) in [
        ("zone", "a.zone"),
        ("größe/x-1", "a.größe/x-1"),
        ("example.com/zone", r#"a["example.com/zone"]"#),
        ("", r#"a[""]"#),
        ("*", r#"a["*"]"#),
        ("**", r#"a["**"]"#),
        ("ready?", r#"a["ready?"]"#),
        ("it's so", r#"a["it's so"]"#),
        ("\"]\\", r#"a["\"]\\"]"#),
        ("\n\u{1b}\u{202e}", r#"a["\n\u001b\u202e"]"#),
        (".\u{e0001}", r#"a[".\udb40\udc01"]"#),
    ] {
        let place = Path::root().key("a").key(key);
        assert_eq!(place.to_string(), written);
        assert_eq!(path(written), place);
        assert_eq!(pattern(written), Pattern::root().key("a").key(key));
        assert_eq!(pattern(written).to_string(), written);
    }
}

#[test]
fn a_quoted_key_that_is_no_json_string_stands_as_it_is() {
    assert_eq!(
        pattern(r#"["a\d"].b"#),
        Pattern::root().key(r"a\d").key("b")
    );
    assert_eq!(pattern(r#"["a"b"]"#), Pattern::root().key(r#"a"b"#));
}

#[test]
fn every_wildcard_is_written_as_it_was_read() {
    let text = "**.a*b.*[][3].**";
    assert_eq!(pattern(text).to_string(), text);
}

#[test]
fn a_star_is_any_part_of_one_key() {
    for (glob, key, expected) in [
        ("node*Timeout", "nodeTimeout", true),
        ("node*Timeout", "nodeDrainTimeout", true),
        ("node*Timeout", "nodeDrainTimeouts", false),
        ("a*a", "a", false),
        ("*a*ab", "aab", true),
        ("*ab*ab", "aab", false),
        ("ö**", "öl", true),
    ] {
        assert_eq!(pattern(glob).matches(&path(key)), expected, "{glob} {key}");
    }
}

/// Every sequence of up to `length` of the items.
fn sequences<T: Clone>(items: &[T], length: usize) -> Vec<Vec<T>> {
    let mut all = vec![Vec::new()];
    if length > 0 {
        for rest in sequences(items, length - 1) {
            for item in items {
                all.push([std::slice::from_ref(item), &rest].concat());
            }
        }
    }
    all
}

/// What matching means, with no thought for time.
fn matches_by_definition(parts: &[Part], steps: &[Step]) -> bool {
    match (parts, steps) {
        ([], []) => true,
        ([Part::AnyDepth, later @ ..], _) => {
            (0..=steps.len()).any(|taken| matches_by_definition(later, &steps[taken..]))
        }
        ([Part::Key(wanted), later @ ..], [Step::Key(key), rest @ ..]) => {
            wanted == key && matches_by_definition(later, rest)
        }
        ([Part::AnyKey, later @ ..], [Step::Key(_), rest @ ..])
        | ([Part::AnyItem, later @ ..], [Step::Index(_), rest @ ..]) => {
            matches_by_definition(later, rest)
        }
        _ => false,
    }
}

#[test]
fn every_short_pattern_matches_as_defined() {
    let parts = pattern("a.b.*[].**");
    let steps = path("a.b[0]");
    for parts in sequences(parts.parts(), 4) {
        let pattern = Pattern::from_iter(parts.clone());
        for steps in sequences(steps.steps(), 4) {
            let path = Path::from_iter(steps.clone());
            let matches = matches_by_definition(&parts, &steps);
            let covers = (0..=steps.len()).any(|end| matches_by_definition(&parts, &steps[..end]));
            assert_eq!(pattern.matches(&path), matches, "{pattern} {path}");
            assert_eq!(pattern.covers(&path), covers, "{pattern} {path}");
        }
    }
}

#[test]
fn many_wildcards_do_not_multiply_the_work() {
    let deep = path(&["a"; 100].join("."));
    assert!(!pattern(&format!("{}b", "**.a.".repeat(40))).matches(&deep));
    let long = path(&"a".repeat(100));
    assert!(!pattern(&format!("{}b", "*a".repeat(40))).matches(&long));
}

#[test]
fn a_value_is_set_or_removed_only_where_its_parent_is() {
    let object = json!({"a": [1, 2]});
    let replaced = path("a[1]").set_in(&object, json!(3));
    assert_eq!(replaced, Some(json!({"a": [1, 3]})));
    assert_eq!(path("a[0]").removed_from(&object), Some(json!({"a": [2]})));
    let added = path("b").set_in(&object, json!(3));
    assert_eq!(added, Some(json!({"a": [1, 2], "b": 3})));
    assert_eq!(path("b").removed_from(&object), None);
    for absent in ["b.c", "a[2]", "a.b", "[0]"] {
        assert_eq!(path(absent).set_in(&object, json!(3)), None);
        assert_eq!(path(absent).removed_from(&object), None);
    }
}

#[test]
fn a_key_pattern_passes_over_lists() {
    let keys = ["spec", "pools", "a b"];
    for (text, expected) in [
        (r#"spec.pools["a b"]"#, true),
        (r#"spec.pools[][*]["a b"][]"#, true),
        ("spec.*.a*", true),
        ("**.pools.**", true),
        ("spec.*", false),
        ("spec.pools.*.*", false),
    ] {
        let pattern: KeyPattern = text.parse().unwrap();
        assert_eq!(pattern.matches(keys.into_iter()), expected, "{text}");
    }
}

#[test]
fn a_key_pattern_refuses_a_likely_slip_with_its_remedy() {
    for (text, remedy) in [
        ("spec.pools[0].disks", "write [] in place of the index"),
        ("[].spec", "start with a key"),
        ("spec.a, spec.b", r#"spec["a b"]"#),
        (r#"spec."a""#, r#"spec["a b"]"#),
    ] {
        let error = text.parse::<KeyPattern>().unwrap_err().to_string();
        assert!(error.contains(remedy), "{error}");
    }
}
