//! Checks a registered kind in every direction, on random objects that it makes itself.
//!
//! A stash makes any conversion round-trip, a broken one too. So the kit also converts without the
//! stash, and there allows a difference only at the paths that the test lists as lossy.
//!
//! ```
//! use convgen::{ConvertFrom, Error};
//! use convgen_kube::testkit::Kit;
//! use convgen_kube::{Kind, Registry};
//! use serde::{Deserialize, Serialize};
//!
//! #[derive(Serialize, Deserialize)]
//! struct Old { size: u32 }
//!
//! #[derive(Serialize, Deserialize)]
//! struct New { replicas: u32, paused: Option<bool> }
//!
//! impl ConvertFrom<Old> for New {
//!     fn convert_from(old: Old, _: &()) -> Result<Self, Error> {
//!         Ok(Self { replicas: old.size, paused: None })
//!     }
//! }
//!
//! impl ConvertFrom<New> for Old {
//!     fn convert_from(new: New, _: &()) -> Result<Self, Error> {
//!         Ok(Self { size: new.replicas })
//!     }
//! }
//!
//! let widget = Kind::hub::<New>("example.com", "Widget", "v2").spoke::<Old>("v1");
//! let registry = Registry::new().register(widget)?;
//!
//! Kit::new(&registry, "Widget").lossy("v2", "v1", ["paused"]).check();
//!
//! let failure = Kit::new(&registry, "Widget").try_check().unwrap_err();
//! assert_eq!(failure.path(), Some("paused"));
//! # Ok::<(), convgen_kube::SetupError>(())
//! ```

mod checks;
mod compare;
mod explain;
mod files;
mod lossy;
mod path;
mod report;
mod route;
mod run;
mod shrink;
mod supply;
#[cfg(test)]
mod tests;
mod trials;
mod values;

use std::cell::Cell;
use std::collections::HashMap;
use std::path::Path;

use serde_json::Value;

pub use report::{Check, Failure, Report};

use crate::{RegisteredKind, Registry};
use files::{manifests_at, objects_in};
use lossy::Lossy;
use path::Pattern;
use values::Given;

const DEFAULT_CASES: usize = 64;

/// The test of one kind.
///
/// A path is spelled as in the JSON: `spec.pools[].labels["a.b"]`. In it `[]` is every item of a
/// list, `*` is any part of one key, and `**` is any number of steps.
///
/// A mistake in a setting is reported by [`check`](Self::check).
#[must_use = "nothing is checked until `check` is called"]
pub struct Kit<'a> {
    registry: &'a Registry,
    /// Or the first mistake in the settings.
    kind: Result<&'a RegisteredKind, String>,
    /// By version, and version gone through.
    lossy: HashMap<(String, String), Lossy>,
    given: Vec<Given>,
    crd: Option<Value>,
    samples: Vec<Value>,
    always_sent: Vec<Pattern>,
    skipped: Vec<Check>,
    cases: usize,
    seed: u64,
}

impl<'a> Kit<'a> {
    /// Starts the test of `Machine`, or of `Machine.example.com` if two groups have that kind.
    pub fn new(registry: &'a Registry, kind: &str) -> Self {
        let full_name = |known: &RegisteredKind| format!("{}.{}", known.kind(), known.group());
        let named: Vec<_> = registry
            .kinds()
            .filter(|known| known.kind() == kind || full_name(known) == kind)
            .collect();
        let kind = if let [known] = named[..] {
            Ok(known)
        } else {
            let known: Vec<_> = registry.kinds().map(full_name).collect();
            Err(format!(
                "{kind:?} does not name one registered kind; they are {}",
                known.join(", ")
            ))
        };
        Self {
            registry,
            kind,
            lossy: HashMap::new(),
            given: Vec::new(),
            crd: None,
            samples: Vec::new(),
            always_sent: Vec::new(),
            skipped: Vec::new(),
            cases: DEFAULT_CASES,
            seed: 0,
        }
    }

    /// Lets an object of `version` differ at `paths`, and below them, after going to `through` and back
    /// without the stash. One of the two versions is the hub.
    ///
    /// A path that ends in `?` may only appear or vanish as a whole.
    pub fn lossy(
        self,
        version: &str,
        through: &str,
        paths: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        self.set(|kit, kind| {
            let is_spoke = |name: &str| name != kind.hub() && kind.versions().any(|known| known == name);
            if !(version == kind.hub() && is_spoke(through) || through == kind.hub() && is_spoke(version)) {
                let versions = kind.versions().collect::<Vec<_>>().join(", ");
                return Err(format!("lossy paths lie between the hub and a spoke, not {version} and {through}; hub first, the versions are {versions}"));
            }
            let lossy = kit.lossy.entry((version.to_owned(), through.to_owned())).or_default();
            paths.into_iter().try_for_each(|path| lossy.add(path.as_ref()))
        })
    }

    /// Takes lossy paths from the output of `gen-cli explain --format json`.
    pub fn lossy_from_explain(self, json: &str) -> Self {
        match self
            .kind
            .clone()
            .and_then(|kind| explain::lossy_paths(json, kind))
        {
            Ok(directions) => directions
                .into_iter()
                .fold(self, |kit, (version, through, paths)| {
                    kit.lossy(&version, &through, paths)
                }),
            Err(mistake) => self.set(|_, _| Err(mistake)),
        }
    }

    /// Uses only these values at `path`, in whichever version has it.
    pub fn values(self, path: &str, values: impl IntoIterator<Item = impl Into<Value>>) -> Self {
        self.set(|kit, _| {
            let values = values.into_iter().map(Into::into).collect();
            kit.given.push(Given {
                pattern: Pattern::parse(path)?,
                values,
                is_used: Cell::new(false),
            });
            Ok(())
        })
    }

    /// Keeps an optional field out of the random objects.
    pub fn leave_out(self, path: &str) -> Self {
        self.values(path, Vec::<Value>::new())
    }

    /// Makes objects from this CRD's schemas. A version that it lacks is still made from its Rust type.
    pub fn crd(self, crd: &Value) -> Self {
        self.set(|kit, kind| {
            if !defines(crd, kind) {
                return Err(format!(
                    "the CRD does not define {}.{}",
                    kind.kind(),
                    kind.group()
                ));
            }
            kit.crd = Some(crd.clone());
            Ok(())
        })
    }

    /// Like [`crd`](Self::crd), from a YAML or JSON file that may hold other objects too.
    pub fn crd_file(self, file: impl AsRef<Path>) -> Self {
        self.set(|kit, kind| {
            let crd = objects_in(file.as_ref())?
                .into_iter()
                .find(|object| defines(object, kind));
            kit.crd = Some(crd.ok_or_else(|| {
                format!(
                    "{} holds no CRD of {}",
                    file.as_ref().display(),
                    kind.kind()
                )
            })?);
            Ok(())
        })
    }

    /// Also checks the kind's objects in a manifest file, or in each `.yaml`, `.yml`, `.json` and `.jsonl`
    /// file of a folder. These must convert.
    pub fn samples(self, file_or_folder: impl AsRef<Path>) -> Self {
        let path = file_or_folder.as_ref();
        self.set(|kit, kind| {
            let before = kit.samples.len();
            for file in manifests_at(path)
                .map_err(|error| format!("cannot read {}: {error}", path.display()))?
            {
                for object in objects_in(&file)? {
                    let api_version = object["apiVersion"].as_str().unwrap_or_default();
                    let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
                    if object["kind"] != kind.kind() || group != kind.group() {
                        continue;
                    }
                    if !kind.versions().any(|known| known == version) {
                        return Err(format!(
                            "{}: the version {version} is not registered",
                            file.display()
                        ));
                    }
                    kit.samples.push(object);
                }
            }
            if kit.samples.len() == before {
                return Err(format!("{} holds no {}", path.display(), kind.kind()));
            }
            Ok(())
        })
    }

    /// Accepts that an object without the field at `path` does not convert, so that no random,
    /// partial or edited object lacks it where its parent is present. The fields below it may still be absent.
    pub fn always_sent(self, path: &str) -> Self {
        self.set(|kit, _| Pattern::parse(path).map(|pattern| kit.always_sent.push(pattern)))
    }

    /// Leaves one check out.
    pub fn skip(mut self, check: Check) -> Self {
        self.skipped.push(check);
        self
    }

    /// How many random objects to check in each direction: 64, unless set here or by `CONVGEN_CASES`, which wins.
    pub fn cases(mut self, cases: usize) -> Self {
        self.cases = cases;
        self
    }

    /// The seed of all random choices: 0, unless set here or by `CONVGEN_SEED` (a number or `random`), which wins.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Runs the checks, and prints the seed and what was checked.
    ///
    /// # Panics
    ///
    /// With the [`Failure`], if there is one.
    #[track_caller]
    pub fn check(self) {
        match self.try_check() {
            Ok(report) => println!("{report}"),
            Err(failure) => panic!("{failure}"),
        }
    }

    /// Runs the checks.
    ///
    /// # Errors
    ///
    /// If a check fails, if too few objects convert to check a path, or if a setting is wrong.
    pub fn try_check(mut self) -> Result<Report, Failure> {
        let kind = self.kind.clone().map_err(Failure::new)?;
        if std::env::var("CONVGEN_SEED").is_ok_and(|seed| seed == "random") {
            self.seed = fastrand::u64(..);
        } else {
            self.seed = number_from_environment("CONVGEN_SEED")?.unwrap_or(self.seed);
        }
        self.cases = number_from_environment("CONVGEN_CASES")?.unwrap_or(self.cases);
        run::run(&self, kind).map_err(|failure| failure.with_seed(self.seed))
    }

    fn set(
        mut self,
        setting: impl FnOnce(&mut Self, &RegisteredKind) -> Result<(), String>,
    ) -> Self {
        if let Ok(kind) = self.kind {
            self.kind = setting(&mut self, kind).map(|()| kind);
        }
        self
    }
}

fn number_from_environment<N: std::str::FromStr>(name: &str) -> Result<Option<N>, Failure> {
    let text = std::env::var(name).ok().filter(|text| !text.is_empty());
    let parse = |text: String| {
        text.parse()
            .map_err(|_| Failure::new(format!("{name} is {text:?}, which is not a number")))
    };
    text.map(parse).transpose()
}

fn defines(crd: &Value, kind: &RegisteredKind) -> bool {
    crd["spec"]["group"] == kind.group() && crd["spec"]["names"]["kind"] == kind.kind()
}
