//! Guesses which open fields and variants were renamed or moved.
//!
//! A wrong guess puts data in the wrong place, and a missed one only opts it out, so a doubtful
//! pair is left alone.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use convgen_engine::model::{Definition, Variant};
use convgen_engine::rules::Key;
use convgen_engine::side::{Pair, Side};
use convgen_engine::syntax::FieldPath;
use convgen_planner::Catalog;
use convgen_planner::plan::{Gap, PairPlan};

use super::candidates::{self, Candidate};
use super::fit::Fit;
use super::names::{NameIndex, likeness, share_a_stem};
use crate::planning::RuleCatalog;

/// What two structs of the same shape count for, where their fields' names are not alike.
const LIKENESS_OF_SHAPE: usize = 40;

type Rename = Pair<FieldPath>;

/// Sets of renames, the most likely set first. A later set is for when an earlier one has been tried.
pub fn guess(catalog: &mut RuleCatalog<'_, '_>, pair: &PairPlan) -> Vec<Vec<Rename>> {
    let Some(definitions) = catalog.definitions(&pair.types) else {
        return Vec::new();
    };
    let definitions = definitions.map(|definition| &**definition);
    if definitions.own.record().is_none() {
        return vec![of_variants(definitions, &pair.gaps)];
    }
    let candidates = candidates::find(catalog, definitions, &pair.gaps);

    let mut scored = Vec::new();
    let mut of_same_shape = Vec::new();
    for candidate in &candidates {
        match candidate.likeness() {
            Some(likeness) => scored.push((candidate.score(likeness), candidate)),
            None if candidate.fit == Fit::SameShape && candidate.is_nearby() => {
                of_same_shape.push(candidate);
            }
            None => {}
        }
    }
    for only in without_rivals(of_same_shape) {
        scored.push((only.score(LIKENESS_OF_SHAPE), only));
    }
    let mut likely = Vec::new();
    for candidate in best_first(scored, |candidate| &candidate.paths) {
        match crossed_moves(catalog, pair, definitions, candidate) {
            Some(moves) => likely.extend(moves),
            None => likely.push(candidate.paths.clone()),
        }
    }

    let hinted = without_rivals(
        candidates
            .iter()
            .filter(|candidate| candidate.is_hinted())
            .collect(),
    );
    let hinted = hinted
        .into_iter()
        .map(|only| (0, only.paths.clone()))
        .collect();
    vec![as_whole_structs(&likely), best_first(hinted, |paths| paths)]
}

/// The candidates that share neither field with another.
fn without_rivals(mut candidates: Vec<&Candidate>) -> Vec<&Candidate> {
    let mut claims: HashMap<(Side, &FieldPath), usize> = HashMap::new();
    for candidate in &candidates {
        for side in Side::BOTH {
            *claims.entry((side, &candidate.paths[side])).or_default() += 1;
        }
    }
    candidates.retain(|candidate| {
        Side::BOTH
            .iter()
            .all(|&side| claims[&(side, &candidate.paths[side])] == 1)
    });
    candidates
}

/// Takes the best of those whose fields neither are, nor hold, nor lie in a field already taken.
fn best_first<T>(mut scored: Vec<(usize, T)>, paths_of: impl Fn(&T) -> &Rename) -> Vec<T> {
    scored.sort_by_key(|(score, _)| Reverse(*score));
    let mut taken: Pair<TakenPaths> = Pair::default();
    let mut best = Vec::new();
    for (_, item) in scored {
        let paths = paths_of(&item);
        if !taken.own.overlaps(&paths.own) && !taken.peer.overlaps(&paths.peer) {
            taken.own.add(&paths.own);
            taken.peer.add(&paths.peer);
            best.push(item);
        }
    }
    best
}

#[derive(Default)]
struct TakenPaths {
    paths: HashSet<Vec<String>>,
    parents: HashSet<Vec<String>>,
}

impl TakenPaths {
    fn overlaps(&self, path: &[String]) -> bool {
        self.parents.contains(path)
            || (1..=path.len()).any(|length| self.paths.contains(&path[..length]))
    }

    fn add(&mut self, path: &[String]) {
        self.parents
            .extend((1..path.len()).map(|length| path[..length].to_vec()));
        self.paths.insert(path.to_vec());
    }
}

/// The two moves that a candidate stands for, if its name has most likely swapped places.
///
/// The own type has `conditions` and `next.conditions`, and the peer has `conditions` and
/// `deprecated.conditions`. Then `next.conditions` has taken the name, and the old field is kept aside.
fn crossed_moves(
    catalog: &mut RuleCatalog<'_, '_>,
    pair: &PairPlan,
    definitions: Pair<&Definition>,
    nested: &Candidate,
) -> Option<Vec<Rename>> {
    let Pair { own, peer } = &nested.paths;
    let name = own.name();
    let is_in_two_structs = own.len() > 1 && peer.len() > 1 && !share_a_stem(&own[0], &peer[0]);
    if !is_in_two_structs || peer.name() != name {
        return None;
    }
    let at_top = definitions
        .map(|definition| definition.record()?.field(name))
        .both()?;
    let rules = catalog
        .rules(&pair.types.own, Some(&pair.types.peer))
        .members;
    if rules
        .iter()
        .any(|rule| rule.at[0] == name || matches!(&*rule.key, Key::Rename(to) if to[0] == name))
    {
        return None;
    }
    let mut moves = Vec::new();
    for side in Side::BOTH {
        let mut types = nested.types.clone();
        types[side] = at_top[side].ty.clone();
        Fit::of(catalog.index, own, &types)?;
        let mut paths = nested.paths.clone();
        paths[side] = name.into();
        moves.push(paths);
    }
    Some(moves)
}

/// Moves that all lead from one struct into one of a like name are a rename of that struct.
fn as_whole_structs(moves: &[Rename]) -> Vec<Rename> {
    // The first names at the other end of the moves that start or end at each first name.
    let mut partners: HashMap<(Side, &str), HashSet<&str>> = HashMap::new();
    for paths in moves {
        for side in Side::BOTH {
            partners
                .entry((side, &paths[side][0]))
                .or_default()
                .insert(&paths[side.other()][0]);
        }
    }
    let mut renames = Vec::new();
    let mut seen = HashSet::new();
    for paths in moves {
        let structs = paths.map(|path| path[0].as_str());
        let is_whole = paths.own.len() > 1
            && paths.peer.len() > 1
            && structs.own != structs.peer
            && share_a_stem(structs.own, structs.peer)
            && Side::BOTH
                .iter()
                .all(|&side| partners[&(side, structs[side])].len() == 1);
        let rename = if is_whole {
            structs.map(|&name| FieldPath::from(name))
        } else {
            paths.clone()
        };
        if seen.insert(rename.clone()) {
            renames.push(rename);
        }
    }
    renames
}

/// Variants pair by a like name, or as the only two open ones if their payloads have one form.
fn of_variants(definitions: Pair<&Definition>, gaps: &[Gap]) -> Vec<Rename> {
    let mut open: Pair<Vec<&Variant>> = Pair::default();
    for gap in gaps {
        if let Gap::Variant { side, name } = gap {
            open[*side].extend(definitions[*side].variant(name));
        }
    }
    let are_last_two = open.own.len() == 1 && open.peer.len() == 1;
    let peer_names: Vec<&str> = open
        .peer
        .iter()
        .map(|variant| variant.name.as_str())
        .collect();
    let peer_index = NameIndex::new(&peer_names);
    let mut scored = Vec::new();
    for &own in &open.own {
        for position in peer_index.worth_comparing(&own.name) {
            let peer = open.peer[position];
            let has_payload = !own.record.fields.is_empty();
            if has_payload == peer.record.fields.is_empty() {
                continue;
            }
            let is_left_over =
                are_last_two && has_payload && own.record.names().eq(peer.record.names());
            if let Some(score) = likeness(&own.name, &peer.name).or(is_left_over.then_some(0)) {
                let paths = Pair { own, peer }.map(|variant| variant.name.as_str().into());
                scored.push((score, paths));
            }
        }
    }
    best_first(scored, |paths| paths)
}
