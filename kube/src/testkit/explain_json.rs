//! Reads lossy paths from the output of `gen-cli explain --format json`.

use serde::Deserialize;

use crate::RegisteredKind;
use crate::registry::Version;

/// Where an object of `version` may differ after going to `through` and back.
pub(super) struct Loss {
    pub(super) version: String,
    pub(super) through: String,
    pub(super) paths: Vec<String>,
}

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

/// A pair that stands for two of the kind's versions.
struct Candidate<'a> {
    own: &'a str,
    peer: &'a str,
    /// Whether both types have the Rust paths of the registered ones.
    is_exact: bool,
    lossy: Paths,
}

/// One loss for each direction of the kind that is explained.
pub(super) fn losses(json: &str, kind: &RegisteredKind) -> Result<Vec<Loss>, String> {
    let explanation: Explanation = serde_json::from_str(json).map_err(|error| {
        format!("this is not the output of `gen-cli explain --format json`: {error}")
    })?;
    let pairs = explanation.kinds.into_iter();
    let candidates: Vec<_> = pairs.filter_map(|pair| candidate(pair, kind)).collect();

    let mut losses = Vec::new();
    for pair in &candidates {
        // Two types can claim one version. A re-exported type has another path, so an exact one is only preferred.
        let has_exact_rival = candidates
            .iter()
            .any(|other| other.is_exact && other.own == pair.own && other.peer == pair.peer);
        if pair.is_exact || !has_exact_rival {
            losses.push(loss(pair.own, pair.peer, &pair.lossy.own));
            losses.push(loss(pair.peer, pair.own, &pair.lossy.peer));
        }
    }
    if losses.is_empty() {
        return Err(format!(
            "the output of `explain` has no pair of {}'s registered versions",
            kind.kind()
        ));
    }
    Ok(losses)
}

fn candidate(pair: Pair, kind: &RegisteredKind) -> Option<Candidate<'_>> {
    let own = version_of(kind, &pair.kind, &pair.own, pair.own_version.as_deref())?;
    let peer = version_of(kind, &pair.kind, &pair.peer, pair.peer_version.as_deref())?;
    Some(Candidate {
        own: &own.name,
        peer: &peer.name,
        is_exact: has_rust_path(own, &pair.own) && has_rust_path(peer, &pair.peer),
        lossy: pair.lossy,
    })
}

fn loss(version: &str, through: &str, paths: &[String]) -> Loss {
    // `explain` gives the object as a whole an empty path.
    let paths = paths.iter().map(|path| match path.as_str() {
        "" => "**".to_owned(),
        _ => path.clone(),
    });
    Loss {
        version: version.to_owned(),
        through: through.to_owned(),
        paths: paths.collect(),
    }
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
        has_rust_path(version, rust_path) || (has_its_name && is_in_its_module)
    })
}

fn has_rust_path(version: &Version, rust_path: &str) -> bool {
    let registered = version.rust.name;
    match rust_path.strip_prefix("crate::") {
        Some(inside) => registered
            .split_once("::")
            .is_some_and(|(_, rest)| rest == inside),
        None => registered == rust_path,
    }
}
