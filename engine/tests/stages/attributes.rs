//! Attributes become rules.

use convgen_engine::attributes;
use convgen_engine::problem::Problems;

use crate::support::messages;

/// The rules for `peer`, each as it would be pasted, and the messages.
fn read(item: &str, peer: &str) -> (Vec<String>, Vec<String>) {
    let mut problems = Problems::default();
    let attributes = attributes::read(&syn::parse_str(item).unwrap(), 0, &mut problems);
    let section = attributes.section(Some(&syn::parse_str(peer).unwrap()), &mut problems);
    let rules = section.rules.members.iter();
    (
        rules.map(|rule| rule.key.as_attribute(&rule.at)).collect(),
        messages(&problems),
    )
}

#[test]
fn each_key_becomes_one_rule_at_its_path() {
    let (rules, messages) = read(
        r#"
        #[convert(peer = New, skip_peer(a.b = 1), field(at = "x.y", required))]
        struct Old { #[convert(rename = "c.d", with = Flip::<Parsed>)] r#type: u8 }
        "#,
        "New",
    );
    assert_eq!(messages, [""; 0]);
    assert_eq!(
        rules,
        [
            "#[convert(skip_peer(a.b = 1))] on the type",
            r#"#[convert(field(at = "x.y", required))] on the type"#,
            r#"#[convert(rename = "c.d")] on `type`"#,
            "#[convert(with = Flip::<Parsed>)] on `type`",
        ]
    );
}

#[test]
fn the_path_of_a_payloads_field_starts_with_its_variant() {
    let (rules, _) = read(
        "#[convert(peer = New)] enum Old { Git(u8, #[convert(skip)] u8) }",
        "New",
    );
    assert_eq!(
        rules,
        [r#"#[convert(field(at = "Git.1", skip))] on the type"#]
    );
}

#[test]
fn a_rule_beside_a_peer_holds_for_that_peer_alone() {
    let item = "#[convert(peer = V1)] #[convert(peer = V3)] struct Hub { #[convert(peer = V3, skip)] a: u8 }";
    assert_eq!(read(item, "V1").0, [""; 0]);
    assert_eq!(read(item, "V3").0, ["#[convert(skip)] on `a`"]);
}

#[test]
fn every_mistake_is_reported_in_one_run() {
    let (_, messages) = read(
        r#"
        #[convert(peer = New, only = "to_peer")]
        #[convert(only = "from_peer")]
        struct Old { #[convert(skipp)] a: u8, #[convert(peer = Other, key = "a.b")] b: u8 }
        "#,
        "New",
    );
    assert_eq!(
        messages,
        [
            "unknown key `skipp`; did you mean `skip`?",
            "`key` names a field of the list's item, not a dotted path",
            "`Other` is not a peer of this type",
            "`only` has two values for one type",
        ]
    );
}
