//! Reads lossy paths from the output of `gen-cli explain --format json`.

use serde::Deserialize;

use crate::RegisteredKind;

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
    let mut directions = Vec::new();
    for pair in explanation.kinds {
        let own = version_of(kind, &pair.kind, &pair.own, pair.own_version.as_deref());
        let peer = version_of(kind, &pair.kind, &pair.peer, pair.peer_version.as_deref());
        if let Some((own, peer)) = own.zip(peer) {
            directions.push((own.to_owned(), peer.to_owned(), patterns(pair.lossy.own)));
            directions.push((peer.to_owned(), own.to_owned(), patterns(pair.lossy.peer)));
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
fn patterns(mut paths: Vec<String>) -> Vec<String> {
    for path in paths.iter_mut().filter(|path| path.is_empty()) {
        path.push_str("**");
    }
    paths
}

/// A type that is no `CustomResource` states no version, so its path must tell.
fn version_of<'a>(
    kind: &'a RegisteredKind,
    name: &str,
    rust_path: &str,
    stated: Option<&str>,
) -> Option<&'a str> {
    if let Some(stated) = stated {
        return kind
            .versions()
            .find(|&version| version == stated && name == kind.kind());
    }
    let same_name =
        |registered: &str| registered.rsplit("::").next() == rust_path.rsplit("::").next();
    let same_path = |registered: &str| match rust_path.strip_prefix("crate::") {
        Some(inside) => registered
            .split_once("::")
            .is_some_and(|(_, rest)| rest == inside),
        None => registered == rust_path,
    };
    let mut versions = kind.erased_versions();
    let version = versions.find(|version| {
        let in_its_module = rust_path.split("::").any(|module| module == version.name);
        same_path(version.rust.name) || (in_its_module && same_name(version.rust.name))
    });
    version.map(|version| version.name.as_str())
}
