//! The command line over a registry.

mod convert;
mod crd;
mod logged;
#[cfg(feature = "server")]
mod serve;

use std::fmt::Write as _;
use std::io::{self, IsTerminal, Write as _};
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::Registry;
use crate::manifest::{self, Document};

/// How a command ends. Each line of an error that is not indented is printed as one error.
pub(crate) type Outcome = Result<(), Box<dyn std::error::Error>>;

/// Converts Kubernetes objects between API versions
#[derive(Parser)]
#[command(arg_required_else_help = true)]
struct Program {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Convert(convert::Convert),
    Crd(crd::Crd),
    #[cfg(feature = "server")]
    Serve(serve::Serve),
}

/// Runs the process's command line over a registry. `--help` lists its commands.
///
/// The exit code is 0 on success, 1 after an error and 2 for a wrong command line.
///
/// ```no_run
/// use std::process::ExitCode;
///
/// use convgen_kube::{Kind, Registry, SetupError};
/// # #[derive(serde::Serialize, serde::Deserialize)]
/// # struct Widget {}
///
/// fn main() -> Result<ExitCode, SetupError> {
///     let widget = Kind::hub::<Widget>("example.com", "Widget", "v2");
///     Ok(convgen_kube::run(Registry::new().register(widget)?))
/// }
/// ```
#[must_use]
#[cfg_attr(
    not(feature = "server"),
    expect(clippy::needless_pass_by_value, reason = "`serve` takes the registry")
)]
pub fn run(registry: Registry) -> ExitCode {
    let matches = Program::command()
        .after_help(kinds(&registry))
        .get_matches();
    let program = Program::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let outcome = match program.command {
        Command::Convert(command) => command.run(&registry),
        Command::Crd(command) => command.run(&registry),
        #[cfg(feature = "server")]
        Command::Serve(command) => command.run(registry),
    };
    let Err(error) = outcome else {
        return ExitCode::SUCCESS;
    };
    for line in error.to_string().lines() {
        report(if line.starts_with(' ') { "" } else { "error: " }, line);
    }
    ExitCode::FAILURE
}

fn kinds(registry: &Registry) -> String {
    let mut text = String::from("Kinds, each with its hub first:");
    for kind in registry.kinds() {
        let versions = kind.versions().collect::<Vec<_>>().join(", ");
        let _ = write!(text, "\n  {} ({}): {versions}", kind.kind(), kind.group());
    }
    text
}

/// Writes to standard output. A reader that has seen enough, such as `head`, is no error.
pub(crate) fn print(text: &str) -> Outcome {
    let mut out = io::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot write the output: {error}").into())
        }
        _ => Ok(()),
    }
}

/// The documents of a file, or of standard input for `-`.
fn read(file: &Path) -> Result<Vec<Document>, String> {
    if file == Path::new("-") && io::stdin().is_terminal() {
        warn("reading from the terminal; name a FILE to read that instead");
    }
    manifest::read(file)
}

/// Writes a warning to standard error.
pub(crate) fn warn(message: &str) {
    for line in message.lines() {
        report(
            if line.starts_with(' ') {
                ""
            } else {
                "warning: "
            },
            line,
        );
    }
}

/// Messages quote the user's files, whose control characters must not reach a terminal.
fn report(label: &str, line: &str) {
    let mut text = String::from(label);
    for c in line.chars() {
        if c.is_control() {
            text.extend(c.escape_default());
        } else {
            text.push(c);
        }
    }
    // `eprintln!` would panic on a closed pipe.
    let _ = writeln!(io::stderr(), "{text}");
}
