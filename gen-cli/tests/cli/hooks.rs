//! Hooks are found by their types, and their absence is an error.

use insta::assert_snapshot;

use crate::sandbox::{Sandbox, api, impls};

const LIMITS: &str = "
        --- src/v1.rs
        pub struct Spec { pub limits: Vec<dep_a::Limit> }
        --- src/v2.rs
        pub struct Spec { pub limits: Vec<dep_b::Limit> }
        --- dep_a/src/lib.rs
        pub struct Limit { pub cores: u32 }
        --- dep_b/src/lib.rs
        pub struct Limit { pub millis: u32 }
        ";

const AROUND_INNER: &str = "
        impl<S> convgen::ConvertFrom<v1::Inner, S> for v2::Inner {
            fn convert_from(source: v1::Inner, scope: &S) -> Result<Self, convgen::Error> {
                convgen::AutoConvertFrom::auto_convert_from(source, scope)
            }
        }
        ";

fn nested() -> Sandbox {
    api(
        "
        pub struct Spec { pub inner: Inner }
        pub struct Inner { pub size: u32 }
        ",
        "
        pub struct Spec { pub inner: Inner }
        pub struct Inner { pub size: u32 }
        ",
    )
}

#[test]
fn without_a_hook_one_error_names_the_field_and_both_foreign_types() {
    let sandbox = Sandbox::new(LIMITS);
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_hook_in_a_third_crate_is_used() {
    let sandbox = Sandbox::new(
        r#"
        --- src/v1.rs
        pub struct Spec { pub limits: Vec<dep_a::Limit> }
        --- src/v2.rs
        pub struct Spec { pub limits: Vec<dep_b::Limit> }
        --- dep_a/src/lib.rs
        pub struct Limit { pub cores: u32 }
        --- dep_b/src/lib.rs
        pub struct Limit { pub millis: u32 }
        --- glue/Cargo.toml
        dep_a.path = "../dep_a"
        dep_b.path = "../dep_b"
        --- glue/src/lib.rs
        use convgen::{ConvertFrom as Hook, Error};
        pub struct Glue;
        impl Hook<dep_a::Limit, Glue> for dep_b::Limit {
            fn convert_from(limit: dep_a::Limit, _: &Glue) -> Result<Self, Error> {
                Ok(Self { millis: limit.cores * 1000 })
            }
        }
        --- src/main.rs
        fn main() {
            let old = app::v1::Spec { limits: vec![dep_a::Limit { cores: 2 }] };
            let new: app::v2::Spec = convgen::convert_in(old, &glue::Glue).unwrap();
            print!("{}", new.limits[0].millis);
        }
        "#,
    )
    .config(
        r#"
        scope = "glue::Glue"
        only = "to_peer"
        "#,
    );
    sandbox.generate();
    assert_eq!(sandbox.cargo(&["run"]), "2000");
}

#[test]
fn a_scope_may_borrow() {
    let sandbox = Sandbox::new(LIMITS).config(r#"
        scope = "crate::Hooks"
        only = "to_peer"
        "#).code("
        pub struct Hooks<'a> { pub factor: &'a u32 }
        impl<'b> convgen::ConvertFrom<dep_a::Limit, Hooks<'b>> for dep_b::Limit {
            fn convert_from(limit: dep_a::Limit, scope: &Hooks<'b>) -> Result<Self, convgen::Error> {
                Ok(Self { millis: limit.cores * scope.factor })
            }
        }
        ");
    assert_eq!(
        impls(&sandbox.compile()),
        ["ConvertFrom<v1::Spec, Hooks<'_>> for v2::Spec"]
    );
}

#[test]
fn a_hook_for_another_scope_names_that_scope() {
    let sandbox = Sandbox::new(LIMITS).config(r#"only = "to_peer""#).code(
        "
        pub struct Hooks;
        impl convgen::ConvertFrom<dep_a::Limit, Hooks> for dep_b::Limit {}
        ",
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_type_above_a_scoped_type_needs_its_scope() {
    let sandbox = nested()
        .code("pub struct Hooks;")
        .rules("Inner", r#"scope = "crate::Hooks""#);
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn only_the_direction_without_a_hook_is_asked_for() {
    let sandbox = api(
        "pub struct Spec { pub size: u32 }",
        "
        pub struct Spec { pub size: Size }
        pub struct Size(u32);
        ",
    )
    .code("impl convgen::ConvertFrom<u32> for v2::Size {}");
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_field_that_a_manual_type_gains_is_still_an_error() {
    let sandbox = nested()
        .config(r#"only = "to_peer""#)
        .rules("Inner", "manual = true")
        .code(AROUND_INNER);
    assert!(sandbox.compile().contains("AutoConvertFrom<v1::Inner, S>"));
    sandbox.write(
        "src/v2.rs",
        sandbox
            .read("src/v2.rs")
            .replace("u32", "u32, pub zone: String"),
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_hook_replaces_only_its_direction() {
    let sandbox = nested().code(AROUND_INNER);
    assert_eq!(
        impls(&sandbox.generate()),
        [
            "<S> ConvertFrom<v2::Inner, S> for v1::Inner",
            "<S> ConvertFrom<v1::Spec, S> for v2::Spec",
            "<S> ConvertFrom<v2::Spec, S> for v1::Spec"
        ]
    );
    assert!(
        sandbox
            .succeed(&["explain"])
            .stdout
            .contains("generated only from_peer")
    );
}

#[test]
fn a_rule_on_a_type_with_a_hook_has_no_effect() {
    let sandbox = nested()
        .config(r#"only = "to_peer""#)
        .code(AROUND_INNER)
        .rules("Inner", "fields.size = { required = true }");
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_move_cannot_bypass_a_hook() {
    let sandbox = nested()
        .code(AROUND_INNER)
        .rules("Spec", r#"fields."inner.size" = { default = true }"#);
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn two_foreign_types_get_a_scope_from_the_output() {
    let sandbox = Sandbox::new(
        r#"
        --- src/lib.rs
        pub mod generated;
        impl convgen::ConvertFrom<u8, generated::Scope> for char {
            fn convert_from(byte: u8, _: &generated::Scope) -> Result<Self, convgen::Error> {
                Ok(byte.into())
            }
        }
        --- api/src/lib.rs
        pub mod v1 { pub struct Spec { pub grade: u8 } }
        pub mod v2 { pub struct Spec { pub grade: char } }
        --- conversion.toml
        [[convert]]
        module = "api::v1"
        peer = "api::v2"
        output = "src/generated.rs"
        only = "to_peer"
        "#,
    );
    assert_snapshot!(sandbox.compile());
}

#[test]
fn an_adapter_with_many_result_types_decides_whether_a_parent_is_built() {
    let sandbox = api(
        "pub struct Spec { pub size: u8 }",
        "
        pub struct Spec { pub limits: Option<Limits> }
        pub struct Limits { pub size: Option<u8> }
        ",
    )
    .rules(
        "Spec",
        r#"fields.size = { rename = "limits.size", with = "crate::Reset" }"#,
    )
    .code(
        "
        pub struct Reset;
        impl<Own: Default, Peer: Default> convgen::Adapter<Own, Peer> for Reset {
            fn to_peer(_: Own, (): &()) -> Result<Peer, convgen::Error> { Ok(Peer::default()) }
            fn from_peer(_: Peer, (): &()) -> Result<Own, convgen::Error> { Ok(Own::default()) }
        }
        ",
    )
    .rules("Spec", r#"only = "to_peer""#);
    let output = sandbox.compile();
    assert!(output.contains("if size.is_some()"), "{output}");
}
