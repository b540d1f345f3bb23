//! A rule that cannot mean what it says is one error, at its line.

use insta::assert_snapshot;

use crate::sandbox::api;

#[test]
fn an_opt_out_of_no_real_field_is_an_error() {
    let sandbox = api(
        "pub struct Spec { pub size: u32 }",
        "pub struct Spec { pub size: u32 }",
    )
    .rules(
        "Spec",
        r#"
        fields.colour = { skip = true }
        skip_peer = ["weight"]
        "#,
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_misspelled_field_is_one_error() {
    let sandbox = api(
        "pub struct Spec { pub replicas: u32 }",
        "pub struct Spec { pub size: u32 }",
    )
    .rules("Spec", r#"fields.replcas = { rename = "size" }"#);
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_misspelled_peer_field_is_one_error() {
    let sandbox = api(
        "pub struct Spec { pub size: u32 }",
        "pub struct Spec { pub size: u32, pub weight: u8 }",
    )
    .rules("Spec", r#"skip_peer = ["wieght"]"#);
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_misspelled_target_is_one_error() {
    let sandbox = api(
        "pub struct Spec { pub size: u32, pub tags: Vec<String> }",
        "
        pub struct Spec { pub limits: Limits, pub tags: Vec<String> }
        pub struct Limits { pub size: u32 }
        ",
    )
    .rules("Spec", r#"fields.size = { rename = "limits.sise" }"#);
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_misspelled_type_is_one_error() {
    let sandbox = api(
        "pub struct Spec { pub replicas: u32 }",
        "pub struct Spec { pub size: u32 }",
    )
    .rules("Sepc", r#"fields.replicas = { rename = "size" }"#);
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_misspelled_peer_type_is_one_error() {
    let sandbox = api(
        "pub struct Spec { pub replicas: u32 }",
        "pub struct Spec { pub size: u32 }",
    )
    .rules(
        "Spec",
        r#"
        peer_types = ["Sepc"]
        fields.replicas = { rename = "size" }
        "#,
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_misspelled_variant_is_one_error() {
    let sandbox = api("pub enum Mode { Fast, Legacy }", "pub enum Mode { Fast }")
        .rules("Mode", r#"variants.Legcy = { fallback = "Fast" }"#);
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_misspelled_field_of_a_variant_is_one_error() {
    let sandbox = api(
        "pub enum Source { Git { depth: u8 } }",
        "pub enum Source { Git {} }",
    )
    .rules("Source", r#"fields."Git.dpeth" = { skip = true }"#);
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_rule_for_many_types_must_match_one() {
    let sandbox = api(
        "
        pub struct Spec { pub size: u32 }
        pub struct Status;
        ",
        "
        pub struct Spec { pub size: u32 }
        pub struct Status;
        ",
    )
    .rules(
        "S*",
        r#"
        fields.colour = { skip = true }
        skip_peer = ["weight"]
        "#,
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn rules_for_a_type_of_the_peer_are_an_error() {
    let sandbox = api(
        "
        pub struct Spec { pub inner: Old }
        pub struct Old;
        ",
        "
        pub struct Spec { pub inner: New }
        pub struct New;
        ",
    )
    .rules("New", "manual = true");
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_rule_on_a_skipped_type_has_no_effect() {
    let sandbox = api(
        "pub struct Spec { pub size: u32 }",
        "pub struct Spec { pub size: u32 }",
    )
    .rules(
        "Spec",
        "
        skip = true
        fields.size = { required = true }
        ",
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_skipped_type_in_a_field_needs_a_hook() {
    let sandbox = api(
        "
        pub struct Spec { pub inner: Inner }
        pub struct Inner;
        ",
        "
        pub struct Spec { pub inner: Inner }
        pub struct Inner;
        ",
    )
    .rules("Inner", "skip = true");
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn two_fields_cannot_feed_one() {
    let sandbox = api(
        "pub struct Spec { pub size: u32, pub count: u32 }",
        "pub struct Spec { pub size: u32 }",
    )
    .rules("Spec", r#"fields.count = { rename = "size" }"#);
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_field_that_is_fed_cannot_be_opted_out() {
    let sandbox = api(
        "pub struct Spec { pub size: u32 }",
        "pub struct Spec { pub size: u32 }",
    )
    .rules("Spec", r#"skip_peer = ["size"]"#);
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn skipping_a_shared_field_leaves_the_peers_open() {
    let sandbox = api(
        "pub struct Spec { pub size: u32 }",
        "pub struct Spec { pub size: u32 }",
    )
    .rules("Spec", "fields.size = { skip = true }");
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn one_key_cannot_have_two_values() {
    let sandbox = api(
        "pub struct Spec { pub size: u32 }",
        "pub struct Spec { pub size: u32 }",
    )
    .rules(
        "Spec",
        r#"
        only = "to_peer"
        fields.size = { default = 1 }
        "#,
    )
    .rules(
        "S*",
        r#"
        only = "from_peer"
        fields.size = { default = 2 }
        "#,
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn contradictory_keys_are_an_error() {
    let sandbox = api(
        "pub struct Spec { pub a: Option<u8>, pub b: Option<u8> }",
        "pub struct Spec { pub a: u8, pub b: u8 }",
    )
    .rules(
        "Spec",
        "
        fields.a = { default = 1, omit_empty = true }
        fields.b = { default = true, required = true }
        ",
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_move_passes_only_through_structs() {
    let sandbox = api(
        "pub struct Spec { pub size: u32, pub tags: Vec<String> }",
        "
        pub struct Spec { pub limits: Limits, pub tags: Vec<String> }
        pub struct Limits { pub size: u32 }
        ",
    )
    .rules(
        "Spec",
        r#"
        fields.size = { rename = "limits.size" }
        fields."tags.first" = { skip = true }
        "#,
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_move_leads_only_into_structs() {
    let sandbox = api(
        "pub struct Spec { pub size: u32 }",
        "pub struct Spec { pub limits: Vec<u32> }",
    )
    .rules("Spec", r#"fields.size = { rename = "limits.size" }"#);
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn an_opened_struct_takes_no_adapter() {
    let sandbox = api(
        "
        pub struct Spec { pub limits: Limits }
        pub struct Limits { pub size: u32 }
        ",
        "pub struct Spec { pub size: u32 }",
    )
    .rules(
        "Spec",
        r#"
        fields.limits = { with = "crate::Mine" }
        fields."limits.size" = { rename = "size" }
        "#,
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn moves_through_a_recursive_field_end() {
    let sandbox = api(
        "pub struct Node { pub next: Option<Box<Node>>, pub size: u8 }",
        "pub struct Node { pub next: Option<Box<Node>>, pub size: u8 }",
    )
    .rules("Node", r#"fields."next.size" = { default = true }"#);
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_key_needs_a_list_and_a_map() {
    let sandbox = api(
        "pub struct Spec { pub size: u32 }",
        "pub struct Spec { pub size: u32 }",
    )
    .rules("Spec", r#"fields.size = { key = "name" }"#);
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_key_is_a_field_of_the_item() {
    let sandbox = api(
        "
        pub struct Spec { pub zones: std::collections::HashMap<String, Zone> }
        pub struct Zone {}
        ",
        "
        pub struct Spec { pub zones: Vec<Named> }
        pub struct Named { pub name: String }
        ",
    )
    .rules("Spec", r#"fields.zones = { key = "nmae" }"#);
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_bare_word_is_a_variant() {
    let sandbox = api(
        "
        pub struct Spec { pub zone: Option<String>, pub mode: Option<Mode> }
        pub enum Mode { Fast }
        ",
        "
        pub struct Spec { pub zone: String, pub mode: Mode }
        pub enum Mode { Fast }
        ",
    )
    .rules(
        "Spec",
        r#"
        fields.zone = { default = "north" }
        fields.mode = { default = "Fats" }
        "#,
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_field_takes_no_fallback() {
    let sandbox = api(
        "pub struct Spec { pub size: u32 }",
        "pub struct Spec { pub size: u32 }",
    )
    .rules("Spec", r#"variants.size = { fallback = "Zero" }"#);
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_variant_takes_no_rule_of_a_field() {
    let sandbox = api(
        "pub enum Mode { Fast, Slow, Custom(u8) }",
        "pub enum Mode { Fast, Slow, Custom(u8) }",
    )
    .rules(
        "Mode",
        r#"
        fields.Fast = { required = true }
        variants.Slow = { rename = "Inner.Slow" }
        "#,
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_peer_variant_needs_its_fallback() {
    let sandbox =
        api("pub enum Mode { A }", "pub enum Mode { A, B }").rules("Mode", r#"skip_peer = ["B"]"#);
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_fallback_is_a_variant_without_a_payload() {
    let sandbox = api(
        "pub enum Mode { Fast, Custom(u8), Old, Older }",
        "pub enum Mode { Fast, Custom(u8) }",
    )
    .rules(
        "Mode",
        r#"
        variants.Old = { fallback = "Custom" }
        variants.Older = { fallback = "Fats" }
        "#,
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_variant_is_paired_once() {
    let sandbox = api("pub enum Mode { Fast, Quick }", "pub enum Mode { Fast }")
        .rules("Mode", r#"variants.Quick = { rename = "Fast" }"#);
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_misspelled_new_name_of_a_variant_is_one_error() {
    let sandbox = api("pub enum Mode { Quick }", "pub enum Mode { Fast }")
        .rules("Mode", r#"variants.Quick = { rename = "Fats" }"#);
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_key_settles_its_field_only_inside_its_list() {
    let sandbox = api(
        "
        pub struct Spec { pub zones: std::collections::BTreeMap<String, Zone>, pub main: Zone }
        pub struct Zone { pub weight: u8 }
        ",
        "
        pub struct Spec { pub zones: Vec<Zone>, pub main: Zone }
        pub struct Zone { pub name: String, pub weight: u8 }
        ",
    )
    .rules("Spec", r#"fields.zones = { key = "name" }"#);
    assert_snapshot!(sandbox.refusal());
    let settled = sandbox.rules("Zone", r#"skip_peer = ["name"]"#);
    assert!(settled.generate().contains("map_to_list"));
}
