//! Reads lossy paths from the output of `gen-cli explain --format json`.

use serde::Deserialize;

use crate::RegisteredKind;
use crate::registry::Version;

#[derive(Deserialize)]
struct Explanation {
    kinds: Vec<Pair>,
}

#[derive(Deserialize)]
struct Pair {
    kind: String,
    own: String,
    peer: String,
    own_version: Option<String>,
    peer_version: Option<String>,
    lossy: Paths,
}

#[derive(Deserialize)]
struct Paths {
    own: Vec<String>,
    peer: Vec<String>,
}

/// For each direction of the kind that is explained: the version, the version that it goes through, and the paths.
pub(super) fn lossy_paths(
    json: &str,
    kind: &RegisteredKind,
) -> Result<Vec<(String, String, Vec<String>)>, String> {
    let explanation: Explanation = serde_json::from_str(json).map_err(|error| {
        format!("this is not the output of `gen-cli explain --format json`: {error}")
    })?;
    let mut found = Vec::new();
    for pair in explanation.kinds {
        let own = version_of(kind, &pair.kind, &pair.own, pair.own_version.as_deref());
        let peer = version_of(kind, &pair.kind, &pair.peer, pair.peer_version.as_deref());
        if let Some((own, peer)) = own.zip(peer) {
            let is_exact = is_at(own, &pair.own) && is_at(peer, &pair.peer);
            found.push((own.name.as_str(), peer.name.as_str(), is_exact, pair.lossy));
        }
    }
    // Two types can claim one version. A re-exported type has another path, so an exact one is only preferred.
    let mut directions = Vec::new();
    for &(own, peer, is_exact, ref paths) in &found {
        if is_exact
            || !found
                .iter()
                .any(|other| (other.0, other.1, other.2) == (own, peer, true))
        {
            directions.push((own.to_owned(), peer.to_owned(), patterns(&paths.own)));
            directions.push((peer.to_owned(), own.to_owned(), patterns(&paths.peer)));
        }
    }
    if directions.is_empty() {
        return Err(format!(
            "the output of `explain` has no pair of {}'s registered versions",
            kind.kind()
        ));
    }
    Ok(directions)
}

/// `explain` gives the object as a whole an empty path.
fn patterns(paths: &[String]) -> Vec<String> {
    let pattern = |path: &String| {
        if path.is_empty() {
            "**".to_owned()
        } else {
            path.clone()
        }
    };
    paths.iter().map(pattern).collect()
}

/// A type that is no `CustomResource` states no version, so its path must tell.
fn version_of<'a>(
    kind: &'a RegisteredKind,
    name: &str,
    rust_path: &str,
    stated: Option<&str>,
) -> Option<&'a Version> {
    kind.typed_versions().find(|version| {
        if let Some(stated) = stated {
            return version.name == stated && name == kind.kind();
        }
        let has_its_name = version.rust.name.rsplit("::").next() == rust_path.rsplit("::").next();
        let is_in_its_module = rust_path.split("::").any(|module| module == version.name);
        is_at(version, rust_path) || (has_its_name && is_in_its_module)
    })
}

fn is_at(version: &Version, rust_path: &str) -> bool {
    let registered = version.rust.name;
    match rust_path.strip_prefix("crate::") {
        Some(inside) => registered
            .split_once("::")
            .is_some_and(|(_, rest)| rest == inside),
        None => registered == rust_path,
    }
}
