//! Finds the objects in sample and CRD files.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::manifest;

/// The file itself, or the manifests of a folder.
pub(super) fn manifests_at(path: &Path) -> std::io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = path
        .read_dir()?
        .map(|entry| Ok(entry?.path()))
        .collect::<std::io::Result<Vec<_>>>()?;
    files.retain(|file| {
        file.extension().is_some_and(|end| {
            ["yaml", "yml", "json", "jsonl"]
                .iter()
                .any(|known| end == *known)
        })
    });
    files.sort();
    Ok(files)
}

/// The items of a `List` count as objects.
pub(super) fn objects_in(file: &Path) -> Result<Vec<Value>, String> {
    let objects = manifest::read(file)?.into_iter().flat_map(|document| {
        let is_list = document.value["kind"]
            .as_str()
            .is_some_and(|kind| kind.ends_with("List"));
        let items = document.value["items"]
            .as_array()
            .filter(|_| is_list)
            .cloned();
        items.unwrap_or_else(|| vec![document.value])
    });
    Ok(objects.collect())
}
