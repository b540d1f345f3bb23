//! Compiles many cases as the modules of one program, and runs it.

use std::collections::BTreeMap;
use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use cargo_metadata::Message;
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};

/// What became of one module: the lines that it printed, or its compile errors.
pub type Compiled = Result<Vec<String>, Vec<Diagnostic>>;

/// rustc, with the libraries that a case depends on.
pub struct Rustc {
    library_arguments: Vec<String>,
}

impl Rustc {
    /// Has Cargo build the libraries, in the workspace's own target folder.
    pub fn new() -> Self {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.current_dir(env!("CARGO_MANIFEST_DIR"));
        cargo.args(["build", "--message-format=json-render-diagnostics"]);
        cargo.args(["-p", "convgen", "-p", "differential-support"]);
        let output = succeed(&mut cargo);

        let mut library_arguments = Vec::new();
        for message in Message::parse_stream(output.stdout.as_slice()) {
            let Ok(Message::CompilerArtifact(artifact)) = message else {
                continue;
            };
            let name = &artifact.target.name;
            let file = &artifact.filenames[0];
            if name == "convgen" || name == "support" {
                library_arguments.push(format!("--extern={name}={file}"));
            } else if artifact.target.is_proc_macro() {
                library_arguments.push(format!("-Ldependency={}", file.with_file_name("")));
            }
        }
        Self { library_arguments }
    }

    /// Calls `runner::run` of each module, which is a folder in `src`.
    ///
    /// An error of one phase of rustc can hide those of the next. So the modules that have errors
    /// are taken out, and the rest are compiled again, until they build.
    pub fn run(&self, src: &Path, modules: &[String]) -> BTreeMap<String, Compiled> {
        let mut results = BTreeMap::new();
        let mut remaining = modules.to_vec();
        while !remaining.is_empty() {
            match self.compile(src, &remaining) {
                Ok(program) => {
                    let printed = run_program(&program);
                    results.extend(printed.into_iter().map(|(name, lines)| (name, Ok(lines))));
                    break;
                }
                Err(errors) => {
                    remaining.retain(|name| !errors.contains_key(name));
                    results.extend(errors.into_iter().map(|(name, errors)| (name, Err(errors))));
                }
            }
        }
        results
    }

    fn compile(
        &self,
        src: &Path,
        modules: &[String],
    ) -> Result<PathBuf, BTreeMap<String, Vec<Diagnostic>>> {
        fs::write(src.join("program.rs"), main_file(modules)).expect("a writable folder");
        let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
        rustc.current_dir(src).args(&self.library_arguments);
        rustc.args(["program.rs", "--edition=2024", "--error-format=json"]);
        rustc.args(["-Awarnings", "-Ccodegen-units=1"]);
        rustc.args(["-Cdebug-assertions=off", "-Cpanic=abort"]);
        let output = rustc.output().expect("rustc on the PATH");
        if output.status.success() {
            return Ok(src.join("program"));
        }
        let stderr = String::from_utf8_lossy(&output.stderr);
        let mut errors: BTreeMap<String, Vec<Diagnostic>> = BTreeMap::new();
        for line in stderr.lines() {
            if let Ok(diagnostic) = serde_json::from_str::<Diagnostic>(line)
                && diagnostic.level == DiagnosticLevel::Error
                && let Some(module) = module_of(&diagnostic, modules)
            {
                errors.entry(module.clone()).or_default().push(diagnostic);
            }
        }
        assert!(!errors.is_empty(), "rustc failed in no case:\n{stderr}");
        Err(errors)
    }
}

fn main_file(modules: &[String]) -> String {
    let mut declarations = Vec::new();
    let mut calls = Vec::new();
    for name in modules {
        declarations.push(format!("mod {name};\n"));
        calls.push(format!("    {name}::runner::run();\n"));
    }
    let declarations = declarations.concat();
    format!("{declarations}fn main() {{\n{}}}\n", calls.concat())
}

fn module_of<'a>(diagnostic: &Diagnostic, modules: &'a [String]) -> Option<&'a String> {
    let mut span = diagnostic.spans.iter().find(|span| span.is_primary)?;
    while let Some(expansion) = &span.expansion {
        span = &expansion.span;
    }
    let file = Path::new(&span.file_name);
    modules.iter().find(|name| file.starts_with(name))
}

/// Each line starts with the name of the module that printed it.
fn run_program(program: &Path) -> BTreeMap<String, Vec<String>> {
    let output = succeed(&mut Command::new(program));
    let mut printed: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for line in String::from_utf8_lossy(&output.stdout).lines() {
        let (module, rest) = line.split_once(' ').expect("a module's name");
        let lines = printed.entry(module.to_owned()).or_default();
        lines.push(rest.to_owned());
    }
    printed
}

fn succeed(command: &mut Command) -> Output {
    let output = command.output().expect("a program that starts");
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?} failed:\n{stderr}");
    output
}
