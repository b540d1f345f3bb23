//! The rule that an error offers settles it when pasted.

use crate::sandbox::{CONFIG, CONVERT, Sandbox, api};

/// Appends the TOML under each help that has one of `words`, which must all occur.
fn paste(sandbox: &Sandbox, words: &[&str]) {
    let errors = sandbox.refusal();
    let helps: Vec<&str> = errors.split("= help: ").skip(1).collect();
    for word in words {
        assert!(
            helps.iter().any(|help| help.contains(word)),
            "no `{word}` in {errors}"
        );
    }
    for help in helps
        .iter()
        .filter(|help| words.iter().any(|word| help.contains(word)))
    {
        for line in help.lines().skip(1).take_while(|line| !line.is_empty()) {
            let file = if help.starts_with("write the hook") {
                "src/lib.rs"
            } else {
                CONFIG
            };
            sandbox.append(file, &format!("{line}\n"));
        }
    }
}

#[test]
fn renames_opt_outs_defaults_and_adapters_work_as_pasted() {
    let sandbox = api("
        pub struct Spec { pub replica: u8, pub r#type: Mode, pub size: i64, pub on: Option<bool>, pub level: Option<Level> }
        pub enum Mode { Fast }
        pub enum Level { Low, Colour, Legacy }
        ", "
        pub struct Spec { pub replicas: u8, pub source: Source, pub size: u16, pub on: bool, pub level: Level }
        pub struct Source { pub url: String }
        pub enum Level { Low, Color, Extreme }
        ");
    let words = [
        "{ rename",
        "fields.type = ",
        "\"source = ",
        "{ with",
        "fields.on = { default",
        "fields.level = { default",
        "variants.Legacy",
        "\"Extreme = ",
    ];
    paste(&sandbox, &words);
    assert!(sandbox.compile().contains("replicas: replica"));
}

#[test]
fn a_rule_reaches_only_the_pair_that_it_is_for() {
    let sandbox = api(
        "
        pub struct Spec { pub a: Ref, pub b: Ref, pub c: other::Ref }
        pub struct Ref { pub uid: u8 }
        pub mod other { pub struct Ref { pub uid: u8 } }
        ",
        "
        pub struct Spec { pub a: Short, pub b: Long, pub c: Long }
        pub struct Short {}
        pub struct Long { pub uid: u8 }
        ",
    );
    paste(&sandbox, &["skip = true"]);
    assert_eq!(sandbox.generate().matches("uid: 0").count(), 1);
}

#[test]
fn a_rule_for_an_earlier_conversion_can_be_appended() {
    let sandbox = api(
        "pub struct Spec { pub size: u32, pub legacy: u8 }",
        "pub struct Spec { pub size: u32 }",
    )
    .code("pub mod v3 { pub struct Spec { pub size: u32 } }")
    .config(&CONVERT.replace("v1", "v3"));
    paste(&sandbox, &["skip = true"]);
    assert!(sandbox.generate().contains("legacy: 0"));
}

#[test]
fn a_hook_works_as_pasted() {
    let sandbox = api(
        "pub struct Spec { pub size: f32 }",
        "pub struct Spec { pub size: u32 }",
    );
    paste(&sandbox, &["write the hook"]);
    sandbox.append("src/lib.rs", "pub struct Hooks;");
    sandbox.append(CONFIG, r#"scope = "crate::Hooks""#);
    assert!(sandbox.generate().contains("convert_in(size, scope)"));
    sandbox.cargo(&["check"]);
}
