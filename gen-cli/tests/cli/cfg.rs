//! `cfg` holds for gen-cli where it holds for rustc.

use std::fmt::Write;
use std::process::Command;

use crate::sandbox::{OUTPUT, Sandbox, api};

/// Both versions have a field `f0`, `f1` and so on under each condition.
fn fields_under(conditions: &[impl AsRef<str>]) -> Sandbox {
    let mut source = "pub struct Spec {\n".to_owned();
    for (number, condition) in conditions.iter().enumerate() {
        writeln!(source, "#[cfg({})] pub f{number}: u8,", condition.as_ref()).unwrap();
    }
    source.push('}');
    api(&source, &source)
}

#[track_caller]
fn generate_with(sandbox: &Sandbox, variables: &[(&str, &str)]) -> String {
    let mut command = sandbox.command(&[]);
    let output = command.envs(variables.iter().copied()).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    sandbox.read(OUTPUT)
}

/// The output would not compile with a field too few or too many.
#[test]
fn every_built_in_option_holds_as_it_does_for_rustc() {
    let printed = Command::new("rustc")
        .args(["--print", "cfg"])
        .output()
        .unwrap();
    let printed = String::from_utf8(printed.stdout).unwrap();
    let mut conditions: Vec<String> = printed.lines().map(String::from).collect();
    conditions.extend(printed.lines().map(|option| format!("not({option})")));
    conditions.extend(
        [
            r#"target_has_atomic = "128""#,
            r#"target_env = "sgx""#,
            "target_os",
        ]
        .map(String::from),
    );
    let sandbox = fields_under(&conditions);
    assert!(sandbox.generate().contains("f0"));
    sandbox.cargo(&["check"]);
}

#[test]
fn a_condition_may_use_all_of_rusts_syntax() {
    let sandbox = fields_under(&[
        "not(test,)",
        r#"any(panic = r"unwind", panic = "\x61bort")"#,
        "all(\n\t/* always */ true, not(été), r#debug_assertions)",
        "test",
    ]);
    assert!(sandbox.generate().contains("Spec { f0, f1, f2 }"));
}

#[test]
fn a_build_script_reads_the_source_for_cargos_target() {
    let sandbox = fields_under(&[
        "windows",
        "unix",
        r#"all(target_has_atomic = "16", target_abi = "")"#,
        "debug_assertions",
        "from_rustflags",
        r#"feature = "not_resolved""#,
    ]);
    let from_cargo = [
        ("TARGET", "x86_64-pc-windows-msvc"),
        ("CARGO_CFG_TARGET_ARCH", "x86_64"),
        ("CARGO_CFG_WINDOWS", ""),
        ("CARGO_CFG_TARGET_ABI", ""),
        ("CARGO_CFG_TARGET_HAS_ATOMIC", "8,16,ptr"),
        ("CARGO_CFG_FROM_RUSTFLAGS", ""),
        ("CARGO_CFG_FEATURE", "not_resolved"),
    ];
    assert!(generate_with(&sandbox, &from_cargo).contains("Spec { f0, f2, f4 }"));
}

#[test]
fn a_build_script_sees_the_dependencies_of_cargos_target() {
    let sandbox = Sandbox::new(
        r#"
        --- Cargo.toml
        [target.'cfg(target_arch = "wasm32")'.dependencies]
        dep.path = "dep"
        --- src/v1.rs
        pub struct Spec { pub size: u8 }
        --- src/v2.rs
        pub use dep::Spec;
        --- dep/src/lib.rs
        pub struct Spec { pub size: u8 }
        "#,
    );
    let from_cargo = [
        ("TARGET", "wasm32-wasip1"),
        ("CARGO_CFG_TARGET_ARCH", "wasm32"),
    ];
    assert!(generate_with(&sandbox, &from_cargo).contains("dep::Spec"));
}

#[test]
fn a_makefiles_target_is_not_cargos() {
    let sandbox = fields_under(&["debug_assertions"]);
    assert!(generate_with(&sandbox, &[("TARGET", "all")]).contains("Spec { f0 }"));
}

/// A compiler that runs `script` when gen-cli asks it, and is rustc when Cargo does.
#[cfg(unix)]
fn wrapped_rustc(sandbox: &Sandbox, script: &str) -> String {
    // A file that this process wrote could be open in another test's child, and so not run.
    let install = "cp rustc.txt rustc.sh && chmod +x rustc.sh";
    let wrapper = format!("#!/bin/sh\n[ \"$*\" = '--print cfg' ] || exec rustc \"$@\"\n{script}\n");
    sandbox.write("rustc.txt", wrapper);
    let mut shell = Command::new("sh");
    shell.args(["-c", install]).current_dir(sandbox.path(""));
    assert!(shell.status().unwrap().success());
    sandbox.path("rustc.sh").to_str().unwrap().to_owned()
}

#[cfg(unix)]
#[test]
fn rustc_names_the_compiler_to_ask() {
    let sandbox = fields_under(&["unix", r#"target_os = "plan9""#]);
    let rustc = wrapped_rustc(&sandbox, r#"echo 'target_os="plan9"'"#);
    assert!(generate_with(&sandbox, &[("RUSTC", &rustc)]).contains("Spec { f1 }"));
}

#[cfg(unix)]
#[test]
fn a_compiler_that_fails_is_an_error() {
    let sandbox = fields_under(&["unix"]);
    let rustc = wrapped_rustc(&sandbox, "echo 'no toolchain' >&2; exit 1");
    let output = sandbox.command(&[]).env("RUSTC", rustc).output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(
        stderr.contains("cannot run `rustc --print cfg`: no toolchain"),
        "{stderr}"
    );
    assert!(
        stderr.contains("put rustc on the PATH, or set RUSTC"),
        "{stderr}"
    );
}
