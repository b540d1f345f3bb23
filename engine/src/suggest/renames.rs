//! Guesses which open fields and variants were renamed or moved.
//!
//! A wrong guess puts data in the wrong place, and a missed one only opts it out, so a doubtful
//! pair is left alone.

use std::rc::Rc;

use super::likeness::{Fit, likeness, share_a_stem, words};
use crate::model::{Definition, Style, Ty};
use crate::plan::Catalog;
use crate::problem::Gap;
use crate::rules::Key;
use crate::side::{Pair, Side};
use crate::syntax::FieldPath;

/// How deep a move is looked for in a struct that only one side has.
const MAX_MOVE_DEPTH: usize = 4;

type Rename = Pair<FieldPath>;

/// The likely renames among those that `is_new` accepts.
pub fn guess(
    catalog: &mut dyn Catalog,
    types: &Pair<Ty>,
    gaps: &[Gap],
    is_new: impl Fn(&Rename) -> bool,
) -> Vec<Rename> {
    let Some(definitions) = types.map(|ty| catalog.definition(ty)).both() else {
        return Vec::new();
    };
    let only_new = |mut renames: Vec<Rename>| {
        renames.retain(&is_new);
        renames
    };
    if definitions.own.record().is_none() {
        return only_new(of_variants(&definitions, gaps));
    }
    let candidates = candidates(catalog, &definitions, gaps);
    let (mut scored, mut by_shape) = (Vec::new(), Vec::new());
    for candidate in &candidates {
        match candidate.likeness() {
            Some(likeness) => scored.push((candidate.score(likeness), candidate.paths.clone())),
            None if candidate.fit == Fit::SameShape && candidate.is_nearby() => {
                by_shape.push(candidate);
            }
            None => {}
        }
    }
    scored.extend(unrivalled(&by_shape).map(|only| (only.score(40), only.paths.clone())));
    let moves = best_first(scored)
        .into_iter()
        .flat_map(|paths| uncrossed(catalog, types, &definitions, &candidates, paths));
    let likely = only_new(whole_structs(&moves.collect::<Vec<Rename>>()));
    if !likely.is_empty() {
        return likely;
    }
    let hinted: Vec<&Candidate> = candidates
        .iter()
        .filter(|candidate| candidate.is_hinted())
        .collect();
    only_new(best_first(
        unrivalled(&hinted)
            .map(|only| (0, only.paths.clone()))
            .collect(),
    ))
}

/// Two open fields whose types fit.
struct Candidate {
    paths: Rename,
    types: Pair<Ty>,
    fit: Fit,
    /// Whether both types also have a field of this name at the top.
    is_shadowed: bool,
}

impl Candidate {
    fn likeness(&self) -> Option<usize> {
        let Pair { own, peer } = &self.paths;
        let (one, other) = if own.name() == peer.name() {
            (own.name().to_owned(), peer.name().to_owned())
        } else {
            (telling_name(own), telling_name(peer))
        };
        // An adapter makes almost any two scalars fit, so the names may differ only by a unit.
        let is_stretched =
            self.fit == Fit::Adapted && words(&one).len().abs_diff(words(&other).len()) > 1;
        let spelled_out = likeness(&own[..].join("_"), &peer[..].join("_"));
        likeness(&one, &other)
            .max(spelled_out)
            .filter(|_| self.is_nearby() && !is_stretched)
    }

    /// Two structs that have nothing to do with each other hold the same small fields by chance.
    fn is_nearby(&self) -> bool {
        self.is_shadowed
            || Side::BOTH.into_iter().any(|side| {
                let (path, other) = (&self.paths[side], &self.paths[side.other()]);
                path.len() == 1 || path[0] == other[0] || share_a_stem(&path[0], &other.to_string())
            })
    }

    /// Whether a field may have moved into or out of a struct, and kept a word of its name;
    /// or a newtype's field may have gained a name.
    fn is_hinted(&self) -> bool {
        let Pair { own, peer } = &self.paths;
        let has_moved = (own.len() == 1) != (peer.len() == 1)
            && share_a_stem(&telling_name(own), &telling_name(peer));
        let is_named_now = own.len() == peer.len() && (own.name() == "0") != (peer.name() == "0");
        self.fit == Fit::Identical && (has_moved || is_named_now)
    }

    fn score(&self, likeness: usize) -> usize {
        let depth = self.paths.own.len() + self.paths.peer.len();
        (likeness + self.fit.points() + 2 * MAX_MOVE_DEPTH).saturating_sub(depth)
    }
}

/// A nested name of one word says little without its parent's.
fn telling_name(path: &FieldPath) -> String {
    match &path[..] {
        [.., parent, name] if words(name).len() == 1 => format!("{parent}_{name}"),
        _ => path.name().to_owned(),
    }
}

fn candidates(
    catalog: &mut dyn Catalog,
    definitions: &Pair<Rc<Definition>>,
    gaps: &[Gap],
) -> Vec<Candidate> {
    let mut open: Pair<Vec<(FieldPath, Ty)>> = Pair::default();
    for gap in gaps {
        if let Gap::Field(side, at, ty) = gap {
            add_with_descendants(catalog, at, ty, &mut open[*side]);
        }
    }
    let mut found = Vec::new();
    for own in &open.own {
        for peer in &open.peer {
            let ends = Pair { own, peer };
            let (paths, types) = (ends.map(|end| end.0.clone()), ends.map(|end| end.1.clone()));
            let name = paths.own.name();
            let is_shadowed = Side::BOTH.iter().all(|&side| {
                paths[side].name() == name
                    && definitions[side].member_names().any(|known| known == name)
            });
            let fit = Fit::of(catalog, &paths.own, &types);
            found.extend(fit.map(|fit| Candidate {
                paths,
                types,
                fit,
                is_shadowed,
            }));
        }
    }
    found
}

fn add_with_descendants(
    catalog: &mut dyn Catalog,
    at: &FieldPath,
    ty: &Ty,
    open: &mut Vec<(FieldPath, Ty)>,
) {
    open.push((at.clone(), ty.clone()));
    let definition = catalog
        .definition(ty.held())
        .filter(|_| at.len() < MAX_MOVE_DEPTH && !catalog.is_outside_api(ty.held()));
    let record = definition
        .as_deref()
        .and_then(Definition::record)
        .filter(|record| {
            record.style == Style::Braces
                && !record.sealed
                && record.fields.iter().all(|field| field.visible)
        });
    for field in record.iter().flat_map(|record| &record.fields) {
        add_with_descendants(catalog, &at.child(&field.name), &field.ty, open);
    }
}

/// The candidates that share neither field with another.
fn unrivalled<'a>(candidates: &'a [&'a Candidate]) -> impl Iterator<Item = &'a Candidate> {
    candidates.iter().copied().filter(|candidate| {
        let is_rival = |other: &&&Candidate| {
            Side::BOTH
                .iter()
                .any(|&side| other.paths[side] == candidate.paths[side])
        };
        candidates.iter().filter(is_rival).count() == 1
    })
}

/// Takes the best candidates that do not overlap one already taken.
fn best_first(mut scored: Vec<(usize, Rename)>) -> Vec<Rename> {
    scored.sort_by_key(|(score, _)| std::cmp::Reverse(*score));
    let mut taken: Vec<Rename> = Vec::new();
    for (_, paths) in scored {
        let overlaps = |other: &Rename| {
            Side::BOTH.iter().any(|&side| {
                paths[side].starts_with(&other[side]) || other[side].starts_with(&paths[side])
            })
        };
        if !taken.iter().any(overlaps) {
            taken.push(paths);
        }
    }
    taken
}

/// A name that each side has both at the top and in a struct of its own has most likely swapped
/// places: the old field is kept aside, and the new one takes its name.
fn uncrossed(
    catalog: &mut dyn Catalog,
    types: &Pair<Ty>,
    definitions: &Pair<Rc<Definition>>,
    candidates: &[Candidate],
    paths: Rename,
) -> Vec<Rename> {
    let name = paths.own.name();
    let is_nested = paths.own.len() > 1 && paths.peer.len() > 1 && paths.peer.name() == name;
    let at_top = definitions
        .map(|definition| Some(definition.record()?.field(name)?.ty.clone()))
        .both();
    let nested = candidates.iter().find(|candidate| candidate.paths == paths);
    let Some((at_top, nested)) = at_top.zip(nested).filter(|_| is_nested) else {
        return vec![paths];
    };
    let rules = catalog.rules(&types.own, Some(&types.peer)).members;
    let is_ruled = rules
        .iter()
        .any(|rule| rule.at[0] == name || matches!(&*rule.key, Key::Rename(to) if to[0] == name));
    let fits = Side::BOTH.into_iter().all(|side| {
        let mut swapped = nested.types.clone();
        swapped[side] = at_top[side].clone();
        Fit::of(catalog, &paths.own, &swapped).is_some()
    });
    let is_one_struct = share_a_stem(&paths.own[0], &paths.peer[0]);
    if is_ruled || is_one_struct || !fits {
        return vec![paths];
    }
    let swapped = |side: Side| {
        let mut swapped = paths.clone();
        swapped[side] = name.into();
        swapped
    };
    Side::BOTH.map(swapped).into()
}

/// Moves that all lead from one struct into one of a like name are a rename of that struct.
fn whole_structs(moves: &[Rename]) -> Vec<Rename> {
    let mut found: Vec<Rename> = Vec::new();
    for paths in moves {
        let parents = paths.map(|path| FieldPath::from(&path[..1]));
        let is_whole = paths.own.len() > 1
            && paths.peer.len() > 1
            && parents.own != parents.peer
            && share_a_stem(parents.own.name(), parents.peer.name())
            && moves.iter().all(|other| {
                other.own.starts_with(&parents.own) == other.peer.starts_with(&parents.peer)
            });
        let rename = if is_whole { parents } else { paths.clone() };
        if !found.contains(&rename) {
            found.push(rename);
        }
    }
    found
}

/// Variants pair by a like name, or as the only two open ones if their payloads have one form.
fn of_variants(definitions: &Pair<Rc<Definition>>, gaps: &[Gap]) -> Vec<Rename> {
    let open = Pair::from_fn(|side| {
        let variants = definitions[side].variants().iter();
        variants
            .filter(|variant| gaps.contains(&Gap::Variant(side, variant.name.value.clone())))
            .collect::<Vec<_>>()
    });
    let mut scored = Vec::new();
    for own in &open.own {
        for peer in open
            .peer
            .iter()
            .filter(|peer| own.record.fields.is_empty() == peer.record.fields.is_empty())
        {
            let is_left_over = open.own.len() + open.peer.len() == 2
                && !own.record.fields.is_empty()
                && own.record.names().eq(peer.record.names());
            let score = likeness(&own.name, &peer.name).or(is_left_over.then_some(0));
            scored.extend(score.map(|score| {
                (
                    score,
                    Pair { own, peer }.map(|variant| variant.name.as_str().into()),
                )
            }));
        }
    }
    best_first(scored)
}
