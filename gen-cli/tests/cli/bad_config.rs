//! A `conversion.toml` that cannot be used is refused, at the line that is wrong.

use insta::assert_snapshot;

use crate::sandbox::{CONFIG, CONVERT, Sandbox, api};

#[test]
fn broken_toml_is_one_error() {
    let sandbox = api(
        "pub struct Spec { pub size: u32 }",
        "pub struct Spec { pub size: u32 }",
    )
    .config(
        r#"
        scope = "crate::Hooks
        only = = 3
        "#,
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_pasted_space_is_named() {
    let sandbox = api(
        "pub struct Spec { pub size: u32 }",
        "pub struct Spec { pub size: u32 }",
    )
    .config("only =\u{a0}'to_peer'");
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn an_empty_file_is_shown_an_example() {
    let sandbox = api(
        "pub struct Spec { pub size: u32 }",
        "pub struct Spec { pub size: u32 }",
    )
    .with(CONFIG, "# Nothing yet.");
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_table_names_what_it_lacks() {
    let sandbox = api(
        "pub struct Spec { pub size: u32 }",
        "pub struct Spec { pub size: u32 }",
    )
    .with(
        CONFIG,
        r#"
        [[convert]]
        module = "crate::v1"
        "#,
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn tables_need_double_brackets() {
    let sandbox = api(
        "pub struct Spec { pub size: u32 }",
        "pub struct Spec { pub size: u32 }",
    )
    .with(
        CONFIG,
        r#"
        [convert]
        module = "crate::v1"
        "#,
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn unknown_keys_are_errors_at_every_level() {
    let sandbox = api(
        "pub struct Spec { pub size: u32 }",
        "pub struct Spec { pub size: u32 }",
    )
    .config(r#"root = ["Spec"]"#)
    .rules(
        "Spec",
        r#"
        colour = 1
        fields.size = { renmae = "count" }
        [settings]
        "#,
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn values_of_the_wrong_kind_are_errors() {
    let sandbox = api(
        "pub struct Spec { pub size: u32 }",
        "pub struct Spec { pub size: u32 }",
    )
    .config(
        r#"
        only = "up"
        scope = "crate::"
        roots = [1]
        "#,
    )
    .rules(
        "Spec",
        r#"
        manual = "yes"
        skip_peer = ["a = ("]
        fields.a = true
        fields.b = { default = false }
        fields.c = { default = nan }
        fields.d = { rename = "a-b" }
        fields.e = { key = "a.b" }
        "#,
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn rules_name_their_types() {
    let sandbox = api(
        "pub struct Spec { pub size: u32 }",
        "pub struct Spec { pub size: u32 }",
    )
    .config(
        "
        [[convert.rules]]
        manual = true
        ",
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn the_output_is_a_rust_file() {
    let sandbox = api(
        "pub struct Spec { pub size: u32 }",
        "pub struct Spec { pub size: u32 }",
    )
    .with(
        CONFIG,
        r#"
        [[convert]]
        module = "crate::v1"
        peer = "crate::v2"
        output = "src"
        "#,
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn unknown_modules_are_errors() {
    let sandbox = api(
        "pub struct Spec { pub size: u32 }",
        "pub struct Spec { pub size: u32 }",
    )
    .with(
        CONFIG,
        r#"
        [[convert]]
        module = "crate::v11"
        peer = "my_api::v2"
        output = "src/generated.rs"
        "#,
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_version_is_a_module() {
    let sandbox = api(
        "pub struct Spec { pub size: u32 }",
        "pub struct Spec { pub size: u32 }",
    )
    .with(
        CONFIG,
        r#"
        [[convert]]
        module = "crate::v1::Spec"
        peer = "crate::v2"
        output = "src/generated.rs"
        "#,
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn the_two_versions_differ() {
    let sandbox = api(
        "pub struct Spec { pub size: u32 }",
        "pub struct Spec { pub size: u32 }",
    )
    .with(
        CONFIG,
        r#"
        [[convert]]
        module = "crate::v1"
        peer = "crate::v1"
        output = "src/generated.rs"
        "#,
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_module_behind_a_feature_says_so() {
    let sandbox = api(
        "pub struct Spec { pub size: u32 }",
        "pub struct Spec { pub size: u32 }",
    )
    .code(
        r#"
        #[cfg(feature = "next")]
        pub mod v3;
        "#,
    )
    .with(
        CONFIG,
        r#"
        [[convert]]
        module = "crate::v1"
        peer = "crate::v3"
        output = "src/generated.rs"
        "#,
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn versions_with_nothing_in_common_are_an_error() {
    let sandbox = api("pub struct Spec { pub size: u32 }", "pub struct Other;");
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_root_is_a_pair_of_concrete_types() {
    let sandbox = api(
        "
        pub struct Spec { pub size: u32 }
        pub struct Page<T>(pub T);
        pub enum Mode {}
        ",
        "
        pub struct Spec { pub size: u32 }
        pub struct Page<T>(pub T);
        pub struct Mode;
        ",
    )
    .config(r#"roots = ["Sepc", "Page", "Mode", "crate::v1::Spec"]"#);
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_scope_is_a_type() {
    let sandbox = api(
        "pub struct Spec { pub size: u32 }",
        "pub struct Spec { pub size: u32 }",
    )
    .config(r#"scope = "crate::v1""#);
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn the_crate_depends_on_convgen() {
    let sandbox = api(
        "pub struct Spec { pub size: u32 }",
        "pub struct Spec { pub size: u32 }",
    )
    .with(
        "Cargo.toml",
        r#"
        [package]
        name = "app"
        edition = "2024"
        [workspace]
        "#,
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn control_codes_do_not_reach_the_terminal() {
    let sandbox = api(
        "pub struct Spec { pub size: u32 }",
        "pub struct Spec { pub size: u32 }",
    )
    .rules("Spec", r#""\u001b[31m" = 1"#);
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_file_in_another_encoding_is_refused() {
    let sandbox = api(
        "pub struct Spec { pub size: u32 }",
        "pub struct Spec { pub size: u32 }",
    );
    sandbox.write(CONFIG, b"\xff\xfe[\0[\0");
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_file_past_the_size_limit_is_refused() {
    let sandbox = api(
        "pub struct Spec { pub size: u32 }",
        "pub struct Spec { pub size: u32 }",
    );
    let file = std::fs::File::create(sandbox.path(CONFIG)).unwrap();
    file.set_len(65 << 20).unwrap();
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn nesting_past_the_limits_is_refused() {
    let sandbox = api(
        "pub struct Spec { pub size: u32 }",
        "pub struct Spec { pub size: u32 }",
    );
    let rule = "[[convert.rules]]\ntypes = 'Spec'\nfields";
    let deep =
        |open: &str, close: &str| format!("{}x{}", open.repeat(50_000), close.repeat(50_000));
    for (text, expected) in [
        (format!("roots = {}", deep("[", "]")), "not valid TOML"),
        (
            format!("scope = '{}'", deep("Vec<", ">")),
            "nests more than 128",
        ),
        (
            format!("{rule}.size.default = '{}'", deep("(", ")")),
            "nests more than 128",
        ),
        (
            format!("{rule}.size.default = '{}'", deep("x = ", "")),
            "more than 2000 tokens",
        ),
        (
            format!("{rule}.size.rename = '{}'", deep("x.", "")),
            "at most 32 parts",
        ),
        (format!("{rule}.{} = 1", deep("x.", "")), "not valid TOML"),
    ] {
        sandbox.write(CONFIG, format!("{CONVERT}{text}"));
        let errors = sandbox.refusal();
        assert!(
            errors.contains(expected) && errors.len() < 2_000,
            "{expected}: {errors}"
        );
    }
}

#[test]
fn a_folder_without_the_file_is_an_error() {
    let sandbox = api(
        "pub struct Spec { pub size: u32 }",
        "pub struct Spec { pub size: u32 }",
    );
    std::fs::remove_file(sandbox.path(CONFIG)).unwrap();
    assert_snapshot!(sandbox.refusal() + &sandbox.fail(&["generate", "src"]));
}

#[test]
fn the_file_belongs_to_a_crate() {
    let sandbox = Sandbox::new("--- api/src/lib.rs").with(
        "Cargo.toml",
        r#"
        [workspace]
        members = ["api"]
        resolver = "3"
        "#,
    );
    assert_snapshot!(sandbox.fail(&["."]));
}

#[test]
fn a_broken_manifest_gives_cargos_reason() {
    let sandbox = api(
        "pub struct Spec { pub size: u32 }",
        "pub struct Spec { pub size: u32 }",
    )
    .with("Cargo.toml", "[package");
    let errors = sandbox.refusal();
    assert!(
        errors.starts_with("error: Cargo cannot read the workspace")
            && errors.contains("Cargo.toml:1"),
        "{errors}"
    );
}

#[test]
fn a_missing_cargo_is_an_error() {
    let sandbox = api(
        "pub struct Spec { pub size: u32 }",
        "pub struct Spec { pub size: u32 }",
    );
    let output = sandbox
        .command(&[])
        .env("CARGO", sandbox.path("absent"))
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_snapshot!(String::from_utf8_lossy(&output.stderr));
}
