//! The `convert` command.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde_json::Value;

use super::logged::Logged;
use super::{Outcome, print, read, warn};
use crate::manifest::{self, Document, Format};
use crate::{RegisteredKind, Registry};

/// Convert manifests to another API version
///
/// Reads YAML, JSON or JSON lines as kubectl does, and writes to standard output. Objects of other
/// kinds pass through unchanged. After any error nothing is written.
#[derive(clap::Args)]
pub(super) struct Convert {
    /// The version to convert to: `v2`, or `example.com/v2` to convert only that group
    #[arg(long, value_name = "VERSION")]
    to: String,

    /// The output's format
    #[arg(long, short, value_enum, value_name = "FORMAT", default_value_t)]
    output: Format,

    /// Leave out the annotation that keeps what the version cannot hold, and list what is lost
    #[arg(long)]
    no_stash: bool,

    /// The manifests to read; `-` is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,
}

impl Convert {
    pub(super) fn run(&self, registry: &Registry) -> Outcome {
        let mut converter = Converter::new(registry, &self.to, self.no_stash)?;
        let mut output = Vec::new();
        for file in &self.files {
            match read(file) {
                Ok(mut documents) => {
                    if documents.iter().all(|document| document.value.is_null()) {
                        converter
                            .warnings
                            .push(format!("{} holds no objects", manifest::name(file)));
                    }
                    for document in &mut documents {
                        converter.document(document);
                    }
                    output.append(&mut documents);
                }
                Err(error) => converter.errors.push(error),
            }
        }
        if !converter.errors.is_empty() {
            return Err(converter.errors.join("\n").into());
        }
        warn(&converter.warnings.join("\n"));
        print(&manifest::write(output, self.output))
    }
}

/// Converts documents, and collects every error so that one run shows them all.
struct Converter<'a> {
    registry: &'a Registry,
    group: Option<&'a str>,
    version: &'a str,
    no_stash: bool,
    logged: Logged,
    errors: Vec<String>,
    warnings: Vec<String>,
}

impl<'a> Converter<'a> {
    fn new(registry: &'a Registry, to: &'a str, no_stash: bool) -> Result<Self, String> {
        let (group, version) = to
            .split_once('/')
            .map_or((None, to), |(group, version)| (Some(group), version));
        let converter = Self {
            registry,
            group,
            version,
            no_stash: no_stash || registry.annotation().is_none(),
            logged: Logged::new(),
            errors: Vec::new(),
            warnings: Vec::new(),
        };
        let has_version = |kind: &RegisteredKind| kind.versions().any(|known| known == version);
        if registry
            .kinds()
            .any(|kind| converter.wants(kind) && has_version(kind))
        {
            return Ok(converter);
        }
        let known: BTreeSet<_> = registry
            .kinds()
            .flat_map(|kind| kind.versions().map(|version| api_version(kind, version)))
            .collect();
        let known = Vec::from_iter(known).join(", ");
        Err(format!(
            "no kind has the version {to:?}; the versions are {known}"
        ))
    }

    fn wants(&self, kind: &RegisteredKind) -> bool {
        self.group.is_none_or(|group| group == kind.group())
    }

    fn wants_group(&self, group: &str) -> bool {
        self.registry
            .kinds()
            .any(|kind| kind.group() == group && self.wants(kind))
    }

    fn document(&mut self, document: &mut Document) {
        self.warnings.append(&mut document.warnings);
        if !document.value.is_null() {
            let mut value = document.value.clone();
            self.object(&mut value, &document.place.to_string());
            document.replace(value);
        }
    }

    fn object(&mut self, object: &mut Value, place: &str) {
        if let Err(error) = self.try_object(object, place) {
            self.errors.push(format!("{place}: {error}"));
        }
    }

    fn try_object(&mut self, object: &mut Value, place: &str) -> Result<(), String> {
        let (api_version, kind) = type_of(object)?;
        let (group, from) = api_version.split_once('/').unwrap_or(("", &api_version));
        match self.registry.kind(group, &kind) {
            Some(kind) if self.wants(kind) && from != self.version => {
                *object = self.convert(object, place)?;
            }
            None if kind.ends_with("List") && object["items"].is_array() => {
                self.list(object, group, &kind[..kind.len() - "List".len()], place);
            }
            None if from != self.version && self.wants_group(group) => {
                let cause = format!("{kind:?} is not a kind that this program converts");
                self.warnings
                    .push(format!("{place}: {cause}, so it stays {api_version}"));
            }
            _ => {}
        }
        Ok(())
    }

    /// The items of a `MachineList` may leave their type to the list, whose version follows theirs.
    fn list(&mut self, list: &mut Value, group: &str, item_kind: &str, place: &str) {
        let kind = self
            .registry
            .kind(group, item_kind)
            .filter(|kind| self.wants(kind));
        let old_version = list["apiVersion"].clone();
        for (index, item) in list["items"]
            .as_array_mut()
            .into_iter()
            .flatten()
            .enumerate()
        {
            if !item_kind.is_empty() && item.get("kind").is_none() {
                let (Some(_), Some(fields)) = (kind, item.as_object_mut()) else {
                    continue;
                };
                fields.insert("kind".into(), item_kind.into());
                fields.entry("apiVersion").or_insert(old_version.clone());
            }
            self.object(item, &format!("{place}: items[{index}]"));
        }
        if let Some(kind) = kind {
            list["apiVersion"] = api_version(kind, self.version).into();
        }
    }

    fn convert(&mut self, object: &Value, place: &str) -> Result<Value, String> {
        let json = object.to_string().into_bytes();
        let converted = if self.no_stash {
            self.registry
                .convert_lossy(&json, self.version)
                .map(|lossy| {
                    self.warn_of_losses(object, &lossy.lost, place);
                    lossy.json
                })
        } else {
            self.registry.convert(&json, self.version)
        };
        self.warnings.extend(
            self.logged
                .take()
                .map(|warning| format!("{place}: {warning}")),
        );
        let converted = converted.map_err(|error| error.to_string())?;
        serde_json::from_slice(&converted)
            .map_err(|error| format!("the converted object is unreadable: {error}"))
    }

    fn warn_of_losses(&mut self, object: &Value, lost: &[String], place: &str) {
        if !lost.is_empty() {
            let kind = object["kind"].as_str().unwrap_or_default();
            let name = object["metadata"]["name"]
                .as_str()
                .unwrap_or("without a name");
            let version = self.version;
            self.warnings.push(format!(
                "{place}: {kind} {name}: these would not come back from {version} as they were:"
            ));
            self.warnings
                .extend(lost.iter().map(|path| format!("  {path}")));
        }
    }
}

fn type_of(object: &Value) -> Result<(String, String), String> {
    if object.is_array() {
        return Err("this is a list, not an object; make it the `items` of a `List`, or write one object after another".into());
    }
    let field = |name: &str| match object[name].as_str() {
        Some(text) if !text.is_empty() => Ok(text.to_owned()),
        _ => Err(format!(
            "this is not a Kubernetes object: it has no `{name}`"
        )),
    };
    Ok((field("apiVersion")?, field("kind")?))
}

fn api_version(kind: &RegisteredKind, version: &str) -> String {
    match kind.group() {
        "" => version.to_owned(),
        group => format!("{group}/{version}"),
    }
}
