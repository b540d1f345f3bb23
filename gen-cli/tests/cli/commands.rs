//! The command line: `check`, the summary, help and colour.

use insta::assert_snapshot;

use crate::sandbox::{CONVERT, OUTPUT, Sandbox, api};

fn plain() -> Sandbox {
    api(
        "pub struct Spec { pub size: u32 }",
        "pub struct Spec { pub size: u32 }",
    )
}

#[test]
fn the_summary_is_one_line() {
    let sandbox = plain().with("src/lib.rs", "pub mod v1;\npub mod v2;");
    let summary = |command| sandbox.succeed(&[command]).stderr;
    assert_eq!(
        summary("generate"),
        "wrote src/generated.rs: 2 conversions in 1 file; add a `mod` line for src/generated.rs\n"
    );
    sandbox.append("src/lib.rs", "mod generated;");
    assert_eq!(summary("generate"), "up to date: 2 conversions in 1 file\n");
    assert_eq!(summary("check"), "up to date: 2 conversions in 1 file\n");
}

#[test]
fn check_fails_on_a_missing_or_stale_output_and_writes_nothing() {
    let sandbox = plain();
    let missing = sandbox.fail(&["check"]);
    assert!(!sandbox.path(OUTPUT).exists());
    let stale = sandbox
        .generate()
        .replacen("Self { size }", "Self { size: 0 }", 1);
    sandbox.write(OUTPUT, &stale);
    assert_snapshot!(missing + &sandbox.fail(&["check"]));
    assert_eq!(sandbox.read(OUTPUT), stale);
}

#[test]
fn without_a_folder_every_crate_of_the_workspace_is_generated() {
    let sandbox = plain().with("other/src/lib.rs", "mod generated;").with(
        "other/conversion.toml",
        &CONVERT.replace("crate::", "app::"),
    );
    let manifest = sandbox.read("Cargo.toml");
    sandbox.write(
        "other/Cargo.toml",
        manifest
            .replace("app", "other")
            .replace("[workspace]\nexclude = []", "app.path = '..'"),
    );
    sandbox.append("Cargo.toml", "members = ['other']");
    sandbox.succeed(&["generate", "conversion.toml"]);
    assert!(!sandbox.path("other/src/generated.rs").exists());
    assert!(
        sandbox
            .succeed(&[])
            .stderr
            .starts_with("wrote other/src/generated.rs: 2 conversions in 2 files")
    );
}

#[test]
fn help_has_examples_and_version_a_number() {
    let sandbox = plain();
    assert_snapshot!(sandbox.succeed(&["--help"]).stdout);
    assert_eq!(
        sandbox.succeed(&["--version"]).stdout,
        format!("gen-cli {}\n", env!("CARGO_PKG_VERSION"))
    );
    assert_eq!(sandbox.run(&["explain", "--format", "xml"]).code, Some(2));
}

#[test]
fn a_misspelled_command_is_not_taken_for_a_folder() {
    let sandbox = plain();
    assert_snapshot!(sandbox.fail(&["chek"]));
}

#[test]
fn colour_is_off_in_a_pipe_and_with_no_color() {
    let sandbox = plain().config("unknown = 1");
    let has_colour = |variables: &[&str]| {
        let variables = variables.iter().map(|name| (name, "1"));
        sandbox
            .command(&[])
            .envs(variables)
            .output()
            .unwrap()
            .stderr
            .contains(&0x1b)
    };
    assert!(!has_colour(&[]));
    assert!(has_colour(&["CLICOLOR_FORCE"]));
    assert!(!has_colour(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn the_call_for_build_scripts_fails_elsewhere() {
    assert_snapshot!(gen_cli::build().unwrap_err());
}
