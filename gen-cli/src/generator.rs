//! The commands as a library.

use std::env;
use std::fmt::{self, Display, Formatter};
use std::path::{Path, PathBuf};

use crate::Error;
use crate::commands::{explain, generate, suggest};
use crate::project::Project;
use crate::sources::shown;
use crate::workspace::{Features, Workspace};

/// Parsers recurse, and the index bounds their depth to what this stack holds.
pub(crate) const STACK_BYTES: usize = 256 << 20;

/// Generates this crate's conversions into `OUT_DIR`, from its build script.
///
/// Each output takes the file name that `conversion.toml` gives it. Cargo is told to run the
/// script again when a file that was read changes.
///
/// ```no_run
/// fn main() -> Result<(), gen_cli::Error> {
///     gen_cli::build()
/// }
/// ```
///
/// # Errors
///
/// As [`Generator::generate`], and outside a build script.
pub fn build() -> Result<(), Error> {
    let variable = |name: &str| {
        env::var_os(name).ok_or_else(|| {
            Error::new(format!(
                "`gen_cli::build` is for build scripts, but `{name}` is not set"
            ))
        })
    };
    let features = env::var("CARGO_CFG_FEATURE").unwrap_or_default();
    let summary = Generator::at(variable("CARGO_MANIFEST_DIR")?)
        .out_dir(variable("OUT_DIR")?)
        .features(features.split(',').filter(|feature| !feature.is_empty()))
        .default_features(false)
        .generate()?;
    // A line break in a path would start a new instruction to Cargo.
    for path in summary
        .read
        .iter()
        .filter_map(|path| path.to_str())
        .filter(|path| !path.contains(['\n', '\r']))
    {
        println!("cargo::rerun-if-changed={path}");
    }
    Ok(())
}

/// The commands of `gen-cli`, for one crate or a whole workspace.
///
/// ```no_run
/// // In a test, so that a stale output fails it.
/// gen_cli::Generator::at(env!("CARGO_MANIFEST_DIR")).check()?;
/// # Ok::<(), gen_cli::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Generator {
    dir: Option<PathBuf>,
    out_dir: Option<PathBuf>,
    features: Features,
}

/// The form of [`Generator::explain`]'s result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A table of the fields that change.
    Text,
    /// A table of every field.
    FullText,
    /// Every field, and the lossy paths that the test kit reads.
    Json,
}

/// What a run did. It displays as one line.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// The outputs that were written.
    pub written: Vec<PathBuf>,
    /// The outputs that were already up to date.
    pub unchanged: Vec<PathBuf>,
    /// Every file that the outputs depend on.
    pub read: Vec<PathBuf>,
    /// How many impls the outputs hold.
    pub conversions: usize,
    pub(crate) undeclared: Vec<PathBuf>,
}

impl Generator {
    /// For the crate whose `conversion.toml` is in `dir`.
    pub fn at(dir: impl Into<PathBuf>) -> Self {
        Self {
            dir: Some(dir.into()),
            ..Self::workspace()
        }
    }

    /// For every crate with a `conversion.toml` in the workspace around the current directory.
    pub fn workspace() -> Self {
        Self {
            dir: None,
            out_dir: None,
            features: Features::default(),
        }
    }

    /// Puts each output in `dir` under its file name, in a form for `include!`.
    pub fn out_dir(mut self, dir: impl Into<PathBuf>) -> Self {
        self.out_dir = Some(dir.into());
        self
    }

    /// Turns Cargo features on while reading the source.
    pub fn features(mut self, features: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.features
            .named
            .extend(features.into_iter().map(Into::into));
        self
    }

    /// Whether Cargo's default features are on, as they are unless told otherwise.
    pub fn default_features(mut self, on: bool) -> Self {
        self.features.without_defaults = !on;
        self
    }

    /// Writes each output that has changed.
    ///
    /// # Errors
    ///
    /// With every problem in the input. Nothing is written then.
    pub fn generate(&self) -> Result<Summary, Error> {
        generate::write(self.each_project(generate::draft)?)
    }

    /// Compares each output with what [`generate`](Self::generate) would write.
    ///
    /// # Errors
    ///
    /// With every problem in the input, or with a diff of each stale output.
    pub fn check(&self) -> Result<Summary, Error> {
        generate::check(self.each_project(generate::draft)?)
    }

    /// For each root, where each field goes and what each direction loses.
    ///
    /// # Errors
    ///
    /// With every problem in the input.
    pub fn explain(&self, format: Format) -> Result<String, Error> {
        let tables: Vec<explain::Table> = self
            .each_project(explain::tables)?
            .into_iter()
            .flatten()
            .collect();
        Ok(explain::render(&tables, format))
    }

    /// TOML to append, with a rule for every open field and variant.
    ///
    /// # Errors
    ///
    /// When the configuration or the source cannot be read. Open fields are no error.
    pub fn suggest(&self) -> Result<String, Error> {
        Ok(self.each_project(suggest::suggest)?.concat())
    }

    fn each_project<T: Send>(
        &self,
        command: fn(&mut Project<'_>) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        let run = || {
            let workspace = Workspace::load(self.dir.as_deref(), &self.features)?;
            let one = |dir: &Path| {
                command(&mut Project::open(
                    &workspace,
                    dir,
                    self.out_dir.as_deref(),
                )?)
            };
            Error::gather(workspace.configured.iter().map(|dir| one(dir)))
        };
        std::thread::scope(|scope| {
            let worker = std::thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, run);
            let worker =
                worker.map_err(|error| Error::new(format!("cannot start a thread: {error}")))?;
            worker
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }
}

impl Display for Summary {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let count = |number: usize, noun: &str| {
            format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
        };
        let list = |paths: &[PathBuf]| {
            paths
                .iter()
                .map(|path| shown(path))
                .collect::<Vec<String>>()
                .join(", ")
        };
        if self.written.is_empty() && self.unchanged.is_empty() {
            return f.write_str("the rules are sound; the build script writes the output");
        }
        if self.written.is_empty() {
            f.write_str("up to date")?;
        } else {
            write!(f, "wrote {}", list(&self.written))?;
        }
        let files = count(self.written.len() + self.unchanged.len(), "file");
        write!(f, ": {} in {files}", count(self.conversions, "conversion"))?;
        if !self.undeclared.is_empty() {
            write!(f, "; add a `mod` line for {}", list(&self.undeclared))?;
        }
        Ok(())
    }
}
