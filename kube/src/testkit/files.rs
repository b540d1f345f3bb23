//! Finds the objects in sample and CRD files.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::manifest;

const MANIFEST_EXTENSIONS: [&str; 4] = ["yaml", "yml", "json", "jsonl"];

/// The file itself, or the manifests of a folder.
pub(super) fn manifests_at(path: &Path) -> std::io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = Vec::new();
    for entry in path.read_dir()? {
        let file = entry?.path();
        let extension = file.extension().unwrap_or_default();
        if MANIFEST_EXTENSIONS.iter().any(|known| extension == *known) {
            files.push(file);
        }
    }
    files.sort();
    Ok(files)
}

/// The items of a `List` count as objects.
pub(super) fn objects_in(file: &Path) -> Result<Vec<Value>, String> {
    let mut objects = Vec::new();
    for document in manifest::read(file)? {
        let kind = document.value["kind"].as_str().unwrap_or_default();
        match &document.value["items"] {
            Value::Array(items) if kind.ends_with("List") => objects.extend_from_slice(items),
            _ => objects.push(document.value),
        }
    }
    Ok(objects)
}
