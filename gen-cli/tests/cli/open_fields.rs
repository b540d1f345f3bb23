//! What the two versions leave open is an error, with the rule that settles it.

use insta::assert_snapshot;

use crate::sandbox::{Sandbox, api};

#[test]
fn a_field_that_the_peer_gains_is_one_error_and_the_old_output_stays() {
    let sandbox = api(
        "pub struct Spec { pub size: u32 }",
        "pub struct Spec { pub size: u32 }",
    );
    sandbox.generate();
    sandbox.write(
        "src/v2.rs",
        "pub struct Spec { pub size: u32, pub zone: String }",
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_field_that_only_the_own_side_has_is_an_error() {
    let sandbox = api(
        "pub struct Spec { pub size: u32, pub legacy: bool }",
        "pub struct Spec { pub size: u32 }",
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_likely_rename_is_one_error() {
    let sandbox = api(
        "pub struct Spec { pub replica: u32 }",
        "pub struct Spec { pub replicas: u32 }",
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_likely_rename_of_a_variant_is_one_error() {
    let sandbox = api(
        "pub enum Mode { Fast, Colour }",
        "pub enum Mode { Fast, Color }",
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn every_problem_of_every_type_comes_in_one_run() {
    let sandbox = api(
        "
        pub struct Spec { pub old: u8, pub inner: Inner }
        pub struct Inner { pub port: i64 }
        ",
        "
        pub struct Spec { pub inner: Renamed }
        pub struct Renamed { pub port: u16, pub host: String }
        ",
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_field_without_a_default_is_offered_a_value() {
    let sandbox = api(
        "
        pub struct Spec { pub mode: Mode }
        pub enum Mode { Fast, Unknown }
        ",
        "pub struct Spec { pub at: std::time::Instant }",
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn narrowing_a_number_needs_a_rule() {
    let sandbox = api(
        "pub struct Spec { pub size: i64 }",
        "pub struct Spec { pub size: i32 }",
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn map_keys_of_different_types_need_a_rule() {
    let sandbox = api(
        "pub struct Spec { pub ports: std::collections::BTreeMap<String, bool> }",
        "pub struct Spec { pub ports: std::collections::BTreeMap<u16, bool> }",
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn an_option_against_a_value_needs_a_rule() {
    let sandbox = api(
        "pub struct Spec { pub on: bool }",
        "pub struct Spec { pub on: Option<bool> }",
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_list_against_a_map_is_offered_its_key() {
    let sandbox = api(
        "
        pub struct Spec { pub zones: std::collections::HashMap<String, Zone> }
        pub struct Zone { pub up: bool }
        ",
        "
        pub struct Spec { pub zones: Vec<Named> }
        pub struct Named { pub name: String, pub up: bool }
        ",
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_variant_that_the_peer_gains_needs_a_fallback() {
    let sandbox = api("pub enum Mode { A }", "pub enum Mode { A, B }");
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_variant_that_only_the_own_side_has_needs_a_fallback() {
    let sandbox = api(
        "pub enum Source { Git(u8), Empty }",
        "pub enum Source { Git(u8) }",
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_field_of_a_variant_is_named_with_it() {
    let sandbox = api(
        "pub enum Source { Git { url: String } }",
        "pub enum Source { Git { url: String, depth: u8 } }",
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_private_field_is_an_error() {
    let sandbox = api(
        "pub struct Spec { size: u32 }",
        "pub struct Spec { pub size: u32 }",
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_foreign_non_exhaustive_struct_cannot_be_built() {
    let sandbox = Sandbox::new(
        "
        --- src/v1.rs
        pub struct Spec { pub size: u32 }
        --- src/v2.rs
        pub use dep::Spec;
        --- dep/src/lib.rs
        #[non_exhaustive]
        pub struct Spec { pub size: u32 }
        ",
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_type_of_an_indirect_dependency_needs_a_direct_one() {
    let sandbox = Sandbox::new(
        r#"
        --- Cargo.toml
        dep.path = "dep"
        --- src/v1.rs
        pub struct Spec { pub inner: Inner }
        pub struct Inner;
        --- src/v2.rs
        pub use dep::Spec;
        --- dep/Cargo.toml
        deep.path = "../deep"
        --- dep/src/lib.rs
        pub struct Spec { pub inner: deep::Inner }
        --- deep/src/lib.rs
        pub struct Inner;
        "#,
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_type_that_the_output_cannot_name_is_an_error() {
    let sandbox = api(
        "
        pub struct Spec { pub inner: Inner }
        pub struct Inner(pub u8);
        ",
        "
        pub struct Spec { pub inner: hidden::Inner }
        mod hidden { pub struct Inner(pub u8); }
        ",
    );
    assert_snapshot!(sandbox.refusal());
}
