//! Rules in `#[convert(...)]`, for gen-cli and for the derive.

use insta::assert_snapshot;

use crate::sandbox::{api, impls};

#[test]
fn attributes_give_the_same_output_as_toml() {
    let sandbox = api(
        r#"
        #[derive(Convert)]
        #[convert(cli, skip_peer(zone = NORTH))]
        pub struct Spec {
            #[convert(rename = "size", with = Checked)]
            pub count: i64,
        }
        use convgen::adapt::Checked;
        pub const NORTH: u8 = 1;
        "#,
        "pub struct Spec { pub size: u32, pub zone: u8 }",
    );
    let by_toml = api(
        "
        pub struct Spec { pub count: i64 }
        pub const NORTH: u8 = 1;
        ",
        "pub struct Spec { pub size: u32, pub zone: u8 }",
    )
    .rules(
        "Spec",
        r#"
        fields.count = { rename = "size", with = "convgen::adapt::Checked" }
        skip_peer = ["zone = crate::v1::NORTH"]
        "#,
    );
    assert_eq!(sandbox.generate(), by_toml.compile());
}

#[test]
fn an_annotated_type_is_offered_attributes() {
    let sandbox = api(
        "
        #[derive(Convert)]
        #[convert(cli)]
        pub struct Spec { pub legacy: bool }
        ",
        "pub struct Spec { pub size: u32 }",
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_misspelled_attribute_is_one_error() {
    let sandbox = api(
        "
        #[derive(Convert)]
        #[convert(cli)]
        pub struct Spec {
            #[convert(skpi)]
            pub legacy: bool,
        }
        ",
        "pub struct Spec {}",
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn attributes_name_real_fields() {
    let sandbox = api(
        r#"
        #[convert(cli, skip_peer(wieght), field(at = "sise", required))]
        pub struct Spec { pub size: u32 }
        "#,
        "pub struct Spec { pub size: u32, pub weight: u8 }",
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn attributes_name_real_variants() {
    let sandbox = api(
        "
        #[convert(cli, skip_peer(Slwo = Fast))]
        pub enum Mode { Fast }
        ",
        "pub enum Mode { Fast, Slow }",
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn misplaced_keys_are_errors() {
    let sandbox = api(
        r#"
        #[convert(cli, peer = crate::v2::Spec, by_hook_peer(a = 1))]
        #[convert(field(skip, peer = crate::v2::Spec))]
        pub struct Spec {
            #[convert(at = "size", peer = v2::Spec)]
            pub size: u32,
        }
        "#,
        "pub struct Spec { pub size: u32 }",
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn attributes_and_toml_cannot_disagree() {
    let sandbox = api(
        "
        #[derive(Convert)]
        #[convert(cli)]
        pub struct Spec {
            #[convert(default = 1)]
            pub size: Option<u32>,
        }
        ",
        "pub struct Spec { pub size: u32 }",
    )
    .rules("Spec", "fields.size = { default = 2 }");
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn rules_on_the_peer_are_an_error() {
    let sandbox = api(
        "pub struct Spec { pub size: u32 }",
        "
        #[derive(Convert)]
        #[convert(cli)]
        pub struct Spec {
            #[convert(skip)]
            pub size: u32,
        }
        ",
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn rules_on_a_type_that_is_never_converted_are_an_error() {
    let sandbox = api(
        "
        pub struct Spec { pub size: u32 }
        #[derive(Convert)]
        #[convert(cli)]
        pub struct Forgotten {
            #[convert(skip)]
            pub size: u32,
        }
        ",
        "pub struct Spec { pub size: u32 }",
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_peer_may_have_rules_for_its_own_conversion() {
    let sandbox = api(
        "pub struct Spec { pub size: u32 }",
        "
        #[convert(cli, skip_peer(zone))]
        pub struct Spec { pub size: u32 }
        ",
    )
    .code("pub mod v3 { pub struct Spec { pub size: u32, pub zone: u8 } }")
    .config(
        r#"
        [[convert]]
        module = "crate::v2"
        peer = "crate::v3"
        output = "src/generated.rs"
        "#,
    );
    assert!(sandbox.generate().contains("zone: 0"));
}

#[test]
fn a_derive_is_called_and_not_repeated() {
    let sandbox = api(
        r#"
        pub struct Spec { pub inner: Inner }
        #[derive(Convert)]
        #[convert(peer = crate::v2::Inner)]
        pub struct Inner {
            #[convert(rename = "size")]
            count: u32,
        }
        "#,
        "
        pub struct Spec { pub inner: Inner }
        pub struct Inner { pub size: u32 }
        ",
    );
    let output = sandbox.generate();
    assert!(output.contains("inner: convert(inner)"), "{output}");
    assert_eq!(
        impls(&output),
        [
            "<S> ConvertFrom<v1::Spec, S> for v2::Spec",
            "<S> ConvertFrom<v2::Spec, S> for v1::Spec"
        ]
    );
    assert!(sandbox.succeed(&["explain"]).stdout.contains("inner.count"));
}
