//! The pairs of open fields that might be one field, and how likely each is.

use convgen_engine::model::{Definition, Style, Ty};
use convgen_engine::side::{Pair, Side};
use convgen_engine::syntax::FieldPath;
use convgen_planner::plan::Gap;

use super::fit::Fit;
use super::names::{NameIndex, likeness, share_a_stem, words};
use crate::planning::RuleCatalog;

/// How deep a move is looked for in a struct that only one side has.
const MAX_MOVE_DEPTH: usize = 4;

/// Two open fields whose types fit.
pub struct Candidate {
    pub paths: Pair<FieldPath>,
    pub types: Pair<Ty>,
    pub fit: Fit,
    /// Whether both types also have a field of this name at the top.
    is_shadowed: bool,
}

struct OpenPath {
    path: FieldPath,
    ty: Ty,
}

pub fn find(
    catalog: &mut RuleCatalog<'_, '_>,
    definitions: Pair<&Definition>,
    gaps: &[Gap],
) -> Vec<Candidate> {
    let mut open: Pair<Vec<OpenPath>> = Pair::default();
    for gap in gaps {
        if let Gap::Field(field) = gap {
            add_with_descendants(catalog, &field.at, &field.ty, &mut open[field.side]);
        }
    }
    let peer_names: Vec<String> = open.peer.iter().map(|peer| peer.path.to_string()).collect();
    let peer_index = NameIndex::new(&peer_names);
    let mut candidates = Vec::new();
    for own in &open.own {
        for position in peer_index.worth_comparing(&own.path.to_string()) {
            let ends = Pair {
                own,
                peer: &open.peer[position],
            };
            let types = ends.map(|end| end.ty.clone());
            let Some(fit) = Fit::of(catalog.index, &own.path, &types) else {
                continue;
            };
            let name = own.path.name();
            let is_shadowed = ends.peer.path.name() == name
                && Side::BOTH
                    .iter()
                    .all(|&side| definitions[side].member_names().any(|known| known == name));
            candidates.push(Candidate {
                paths: ends.map(|end| end.path.clone()),
                types,
                fit,
                is_shadowed,
            });
        }
    }
    candidates
}

/// A field may have moved into or out of a struct that only one side has.
fn add_with_descendants(
    catalog: &mut RuleCatalog<'_, '_>,
    path: &FieldPath,
    ty: &Ty,
    open: &mut Vec<OpenPath>,
) {
    open.push(OpenPath {
        path: path.clone(),
        ty: ty.clone(),
    });
    if path.len() >= MAX_MOVE_DEPTH || catalog.is_outside_api(ty.without_wrappers()) {
        return;
    }
    let definition = catalog.index.definition(ty.without_wrappers());
    let Some(record) = definition.as_deref().and_then(Definition::record) else {
        return;
    };
    if record.style == Style::Braces
        && !record.non_exhaustive
        && record.fields.iter().all(|field| field.visible)
    {
        for field in &record.fields {
            add_with_descendants(catalog, &path.child(&field.name), &field.ty, open);
        }
    }
}

impl Candidate {
    /// How alike the two names are, out of 100, if that says anything.
    pub fn likeness(&self) -> Option<usize> {
        let Pair { own, peer } = &self.paths;
        let names = if own.name() == peer.name() {
            self.paths.map(|path| path.name().to_owned())
        } else {
            self.paths.map(telling_name)
        };
        // An adapter makes almost any two scalars fit, so the names may differ only by a unit.
        let is_far_fetched = self.fit == Fit::Adapted
            && words(&names.own).len().abs_diff(words(&names.peer).len()) > 1;
        if is_far_fetched || !self.is_nearby() {
            return None;
        }
        let of_whole_paths = likeness(&own[..].join("_"), &peer[..].join("_"));
        likeness(&names.own, &names.peer).max(of_whole_paths)
    }

    /// Two structs that have nothing to do with each other hold the same small fields by chance.
    pub fn is_nearby(&self) -> bool {
        let Pair { own, peer } = &self.paths;
        self.is_shadowed || starts_near(own, peer) || starts_near(peer, own)
    }

    /// Whether a field may have moved into or out of a struct, and kept a word of its name;
    /// or a newtype's field may have gained a name.
    pub fn is_hinted(&self) -> bool {
        let Pair { own, peer } = &self.paths;
        let has_moved = (own.len() == 1) != (peer.len() == 1)
            && share_a_stem(&telling_name(own), &telling_name(peer));
        let is_named_now = own.len() == peer.len() && (own.name() == "0") != (peer.name() == "0");
        self.fit == Fit::Identical && (has_moved || is_named_now)
    }

    /// Of two candidates that are as alike and fit as well, the one nearer the top scores higher.
    pub fn score(&self, likeness: usize) -> usize {
        let depth = self.paths.own.len() + self.paths.peer.len();
        (likeness + self.fit.points() + 2 * MAX_MOVE_DEPTH).saturating_sub(depth)
    }
}

fn starts_near(path: &FieldPath, other: &FieldPath) -> bool {
    path.len() == 1 || path[0] == other[0] || share_a_stem(&path[0], &other.to_string())
}

/// A nested name of one word says little without its parent's.
fn telling_name(path: &FieldPath) -> String {
    match &path[..] {
        [.., parent, name] if words(name).len() == 1 => format!("{parent}_{name}"),
        _ => path.name().to_owned(),
    }
}
