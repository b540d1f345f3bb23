//! The `crd` command.

use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::{Outcome, print, read, warn};
use crate::Registry;
use crate::manifest::{self, Format};

const INJECT_CA_FROM: &str = "cert-manager.io/inject-ca-from";

/// Point CRD manifests at this webhook
///
/// Sets `spec.conversion` in each CRD and writes the manifests to standard output. Other objects
/// pass through unchanged. If a CRD lists a version that is not registered, nothing is written.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("target").args(["service", "url"]).required(true))]
pub(super) struct Crd {
    /// The webhook's Service
    #[arg(long, value_name = "NAMESPACE/NAME", value_parser = namespaced)]
    service: Option<(String, String)>,

    /// The Service's port
    #[arg(long, default_value_t = 443, conflicts_with = "url", value_parser = clap::value_parser!(u16).range(1..))]
    port: u16,

    /// The path at the Service
    #[arg(long, default_value = "/convert", conflicts_with = "url", value_parser = path)]
    path: String,

    /// The webhook's whole address, in place of a Service
    #[arg(long, value_parser = url)]
    url: Option<String>,

    /// PEM certificates that the API server trusts the webhook by; without this or
    /// --inject-ca-from, a CRD keeps the bundle that it has
    #[arg(long, value_name = "FILE")]
    ca_bundle: Option<PathBuf>,

    /// The cert-manager Certificate whose CA is injected as the bundle
    #[arg(long, value_name = "NAMESPACE/NAME", conflicts_with = "ca_bundle", value_parser = namespaced)]
    inject_ca_from: Option<(String, String)>,

    /// Pass through the CRDs of kinds that are not registered at all
    #[arg(long)]
    skip_unregistered: bool,

    /// The output's format
    #[arg(long, short, value_enum, value_name = "FORMAT", default_value_t)]
    output: Format,

    /// The manifests to read; `-` is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,
}

impl Crd {
    pub(super) fn run(&self, registry: &Registry) -> Outcome {
        let mut editor = Editor {
            flags: self,
            registry,
            ca_bundle: self.ca_bundle.as_deref().map(read_bundle).transpose()?,
            edited: 0,
            errors: Vec::new(),
            warnings: Vec::new(),
        };
        let mut documents = Vec::new();
        for file in &self.files {
            documents.extend(read(file)?);
        }
        for document in &mut documents {
            editor.warnings.append(&mut document.warnings);
            let mut value = document.value.clone();
            editor.visit(&mut value, &document.place.to_string());
            document.replace(value);
        }
        if !editor.errors.is_empty() {
            return Err(editor.errors.join("\n").into());
        }
        if editor.edited == 0 {
            return Err("the input holds no CustomResourceDefinition of a registered kind".into());
        }
        warn(&editor.warnings.join("\n"));
        print(&manifest::write(documents, self.output))
    }

    fn client_config(&self) -> Value {
        match &self.service {
            Some((namespace, name)) => json!({"service": {
                "namespace": namespace, "name": name, "port": self.port, "path": self.path,
            }}),
            None => json!({"url": self.url}),
        }
    }
}

/// Edits CRDs, and collects every error so that one run shows them all.
struct Editor<'a> {
    flags: &'a Crd,
    registry: &'a Registry,
    ca_bundle: Option<String>,
    edited: usize,
    errors: Vec<String>,
    warnings: Vec<String>,
}

impl Editor<'_> {
    fn visit(&mut self, object: &mut Value, place: &str) {
        match object["kind"].as_str() {
            Some("CustomResourceDefinition") => self.crd(object, place),
            Some(kind @ ("List" | "CustomResourceDefinitionList")) => {
                // The items of a typed list leave their kind to the list.
                let visit = if kind == "List" {
                    Self::visit
                } else {
                    Self::crd
                };
                let items = object.get_mut("items").and_then(Value::as_array_mut);
                for (index, item) in items.into_iter().flatten().enumerate() {
                    visit(self, item, &format!("{place}: items[{index}]"));
                }
            }
            _ => {}
        }
    }

    fn crd(&mut self, crd: &mut Value, place: &str) {
        let name = crd["metadata"]["name"].as_str().unwrap_or("the CRD");
        let place = format!("{place}: {name}");
        match self.is_ours(crd) {
            Ok(true) => self.edit(crd, &place),
            Ok(false) => {}
            Err(error) => self.errors.push(format!("{place}: {error}")),
        }
    }

    /// An error, unless the CRD is to be skipped or the registry has every version of it.
    fn is_ours(&self, crd: &Value) -> Result<bool, String> {
        let version = crd.get("apiVersion");
        if version.is_some_and(|version| version != "apiextensions.k8s.io/v1") {
            return Err("its `apiVersion` must be apiextensions.k8s.io/v1".into());
        }
        let spec = &crd["spec"];
        let group = spec["group"].as_str().ok_or("it has no `spec.group`")?;
        let kind = spec["names"]["kind"].as_str();
        let kind = kind.ok_or("it has no `spec.names.kind`")?;
        let Some(registered) = self.registry.kind(group, kind) else {
            if self.flags.skip_unregistered {
                return Ok(false);
            }
            return Err(format!(
                "{kind} of {group} is not registered; register it, or pass --skip-unregistered"
            ));
        };
        let mut missing =
            listed_versions(spec).ok_or("`spec.versions` must list named versions")?;
        missing.retain(|listed| registered.versions().all(|known| known != *listed));
        if !missing.is_empty() {
            return Err(format!(
                "not registered: {}. {kind} has {}; add a spoke for every version in the CRD, served or not",
                missing.join(", "),
                registered.versions().collect::<Vec<_>>().join(", "),
            ));
        }
        let annotations = &crd["metadata"]["annotations"];
        if !crd["metadata"].is_object() || !(annotations.is_null() || annotations.is_object()) {
            return Err("`metadata` and its `annotations` must be maps".into());
        }
        if spec["preserveUnknownFields"] == true {
            return Err(
                "an API server refuses a webhook with `spec.preserveUnknownFields`; remove that"
                    .into(),
            );
        }
        Ok(true)
    }

    fn edit(&mut self, crd: &mut Value, place: &str) {
        let mut client_config = self.flags.client_config();
        let old_bundle = crd["spec"]["conversion"]["webhook"]["clientConfig"]["caBundle"].as_str();
        if let Some((namespace, name)) = &self.flags.inject_ca_from {
            crd["metadata"]["annotations"][INJECT_CA_FROM] = format!("{namespace}/{name}").into();
        } else if let Some(bundle) = self.ca_bundle.as_deref().or(old_bundle) {
            client_config["caBundle"] = bundle.into();
        } else if crd["metadata"]["annotations"][INJECT_CA_FROM].is_null() {
            self.warnings.push(format!(
                "{place}: it has no CA bundle; unless something else sets one, pass --ca-bundle or --inject-ca-from"
            ));
        }
        crd["spec"]["conversion"] = json!({
            "strategy": "Webhook",
            "webhook": {"conversionReviewVersions": ["v1"], "clientConfig": client_config},
        });
        self.edited += 1;
    }
}

fn listed_versions(spec: &Value) -> Option<Vec<&str>> {
    let versions = spec["versions"]
        .as_array()
        .filter(|list| !list.is_empty())?;
    versions
        .iter()
        .map(|version| version["name"].as_str())
        .collect()
}

fn read_bundle(file: &Path) -> Result<String, String> {
    let name = file.display();
    let bytes = std::fs::read(file).map_err(|error| format!("cannot read {name}: {error}"))?;
    let pem = String::from_utf8_lossy(&bytes);
    if pem.contains("PRIVATE KEY-----") {
        return Err(format!(
            "{name} holds a private key, which the CRD would publish; give a file of certificates only"
        ));
    }
    let begun = pem.matches("-----BEGIN CERTIFICATE-----").count();
    if begun == 0 || begun != pem.matches("-----END CERTIFICATE-----").count() {
        return Err(format!(
            "{name} must hold whole PEM certificates, each from its -----BEGIN CERTIFICATE----- line"
        ));
    }
    Ok(STANDARD.encode(pem.trim_start_matches('\u{feff}').replace("\r\n", "\n")))
}

fn namespaced(text: &str) -> Result<(String, String), &'static str> {
    let is_name = |name: &str| {
        let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-.".contains(c);
        !name.is_empty() && name.chars().all(is_allowed)
    };
    match text.split_once('/') {
        Some((namespace, name)) if is_name(namespace) && is_name(name) => {
            Ok((namespace.into(), name.into()))
        }
        _ => Err("give a namespace and a name, such as widgets/webhook"),
    }
}

fn path(text: &str) -> Result<String, &'static str> {
    let path = text.starts_with('/').then(|| text.to_owned());
    path.ok_or("start the path with a slash")
}

fn url(text: &str) -> Result<String, &'static str> {
    let rest = text.strip_prefix("https://");
    let rest = rest.ok_or("an API server calls only https:// addresses")?;
    let host = rest.split('/').next().unwrap_or_default();
    if host.is_empty() || host.contains('@') || rest.contains(['?', '#', ' ']) {
        return Err("give https://HOST[:PORT]/PATH, with no user, query or fragment");
    }
    if host == rest {
        return Err("add the path, which is /convert for `serve`");
    }
    Ok(text.to_owned())
}
