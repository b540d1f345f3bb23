//! Drafts rules for what a plan leaves open.

use proc_macro2::Span;
use quote::quote;

use crate::model::{Container, Definition, Style, Ty};
use crate::plan::{Catalog, list_against_map};
use crate::problem::Gap;
use crate::rules::Key;
use crate::side::{Pair, Side};
use crate::syntax::{Code, FieldPath, folded, ident};

/// A rule to add.
#[derive(Clone, Debug, PartialEq)]
pub struct Suggestion {
    /// The field or variant.
    pub at: FieldPath,
    /// The rule.
    pub key: Key,
    /// Whether it rests on likeness, which a person should check.
    pub is_guess: bool,
}

/// How deep a move is looked for in a struct that only one side has.
const MAX_MOVE_DEPTH: usize = 4;

/// Rules for the gaps of one pair. A rule can uncover more gaps, so plan again with them.
///
/// `tried` holds what earlier rounds suggested, so that a guess that failed gives way to an opt-out.
pub fn suggest(
    catalog: &mut dyn Catalog,
    types: &Pair<Ty>,
    gaps: &[Gap],
    tried: &[Suggestion],
) -> Vec<Suggestion> {
    let guess = |at: &FieldPath, key| Suggestion {
        at: at.clone(),
        key,
        is_guess: true,
    };
    let is_enum = catalog
        .definition(&types.own)
        .is_some_and(|own| own.record().is_none());
    let mut renames = if is_enum {
        Vec::new()
    } else {
        guess_moves(catalog, types, gaps)
    };
    renames.extend(guess_variant_renames(gaps));
    let renames = renames
        .into_iter()
        .map(|paths| guess(&paths.own, Key::Rename(paths.peer)));
    let mut found: Vec<Suggestion> = renames.filter(|rename| !tried.contains(rename)).collect();
    // Opt-outs wait for the next round, when the renames have settled what they can.
    if !found.is_empty() {
        return found;
    }
    for gap in gaps {
        let (at, keys) = match gap {
            Gap::Mismatch(at, types) => {
                found.extend(rule_for_mismatch(catalog, at, types).map(|key| guess(at, key)));
                continue;
            }
            Gap::Variant(side, name) => {
                let to = catalog
                    .definition(&types[side.other()])
                    .and_then(|other| other.likely_fallback());
                found.extend(to.map(|to| guess(&name.as_str().into(), Key::fallback(*side, to))));
                continue;
            }
            Gap::Absent(at, ty) if catalog.has_default(ty) => (at, vec![Key::Default(None)]),
            Gap::Absent(at, _) => (at, vec![Key::Required]),
            Gap::Field(side, at, ty) => (at, opt_out(catalog, *side, ty)),
        };
        found.extend(keys.into_iter().map(|key| Suggestion {
            at: at.clone(),
            key,
            is_guess: false,
        }));
    }
    found.retain(|suggestion| !tried.contains(suggestion));
    found
}

fn opt_out(catalog: &mut dyn Catalog, side: Side, ty: &Ty) -> Vec<Key> {
    let needs_value = !catalog.has_default(ty);
    let value = needs_value
        .then(|| some_value(catalog, ty, MAX_MOVE_DEPTH))
        .flatten();
    match (side, value) {
        (_, None) if needs_value => Vec::new(),
        (Side::Own, None) => vec![Key::Skip],
        (Side::Own, value) => vec![Key::Skip, Key::Default(value)],
        (Side::Peer, value) => vec![Key::SkipPeer(value)],
    }
}

/// An expression of a type that may have no `Default`.
fn some_value(catalog: &mut dyn Catalog, ty: &Ty, depth: usize) -> Option<Code> {
    if catalog.has_default(ty) {
        return Some(Code::new(&quote!(Default::default())));
    }
    let definition = catalog
        .definition(ty)
        .filter(|_| depth > 0 && ty.args.is_empty())?;
    let path: syn::Path = syn::parse_str(&catalog.name(ty)).ok()?;
    let Some(record) = definition.record() else {
        let variant = definition.likely_fallback()?;
        return Some(Code::new(&quote!(#path::#variant)));
    };
    let visible = record
        .fields
        .iter()
        .map(|field| some_value(catalog, &field.ty, depth - 1).filter(|_| field.visible));
    let values = visible
        .collect::<Option<Vec<Code>>>()
        .filter(|_| !record.sealed)?;
    if record.style == Style::Tuple {
        return Some(Code::new(&quote!(#path(#(#values),*))));
    }
    let names = record.names().map(|name| ident(name, Span::call_site()));
    Some(Code::new(&quote!(#path { #(#names: #values),* })))
}

/// The shipped adapter or the rule that is likely to convert between two types.
pub(crate) fn rule_for_mismatch(
    catalog: &mut dyn Catalog,
    at: &FieldPath,
    types: &Pair<Ty>,
) -> Option<Key> {
    let adapter = |name: &str| {
        let name = ident(name, Span::call_site());
        Some(Key::With(Code::new(&quote!(convgen::adapt::#name))))
    };
    if let Some(list) = list_against_map(types) {
        let (item, key) = (
            catalog.definition(&types[list].args[0])?,
            &types[list.other()].args[0],
        );
        let value = catalog.definition(&types[list.other()].args[1])?;
        let mut extra = item.record()?.fields.iter().filter(|field| {
            field.ty.held() == key && value.member_names().all(|name| name != *field.name)
        });
        return extra
            .clone()
            .find(|field| *field.name == "name")
            .or_else(|| extra.next())
            .map(|field| Key::Keyed(field.name.value.clone()));
    }
    let is_text = |side: Side| types[side].is_std(&["String"]);
    let is_span = ["timeout", "duration", "interval", "period", "delay"]
        .iter()
        .any(|word| at.name().contains(word));
    for side in Side::BOTH {
        let other = &types[side.other()];
        if types[side].inside(Container::Vec) == Some(other) {
            return adapter("First");
        } else if types[side].is_integer() && other.is_integer() {
            return adapter("Checked");
        } else if is_text(side) && is_span && other.is_std(&["i32", "i64", "u32", "u64"]) {
            return adapter("GoDurationSeconds");
        } else if is_text(side) && (other.is_integer() || other.is_std(&["bool", "f32", "f64"])) {
            return adapter(if side == Side::Own {
                "Parsed"
            } else {
                "Displayed"
            });
        }
    }
    None
}

fn guess_variant_renames(gaps: &[Gap]) -> Vec<Pair<FieldPath>> {
    let open = |wanted| {
        gaps.iter().filter_map(move |gap| {
            if let Gap::Variant(side, name) = gap {
                (*side == wanted).then_some(name.as_str())
            } else {
                None
            }
        })
    };
    let pairs =
        open(Side::Own).flat_map(|own| open(Side::Peer).map(move |peer| Pair { own, peer }));
    best_first(
        pairs
            .filter_map(|names| {
                Some((
                    likeness(names.own, names.peer)?,
                    names.map(|&name| name.into()),
                ))
            })
            .collect(),
    )
}

fn guess_moves(catalog: &mut dyn Catalog, types: &Pair<Ty>, gaps: &[Gap]) -> Vec<Pair<FieldPath>> {
    let mut open: Pair<Vec<(FieldPath, Ty)>> = Pair::default();
    for gap in gaps {
        if let Gap::Field(side, at, ty) = gap {
            add_with_descendants(catalog, at, ty, &mut open[*side]);
        }
    }
    let mut scored = Vec::new();
    for (own, own_ty) in &open.own {
        for (peer, peer_ty) in &open.peer {
            let pair = Pair {
                own: own_ty.clone(),
                peer: peer_ty.clone(),
            };
            let Some(fit) = fit(catalog, own, &pair) else {
                continue;
            };
            let spelled_out = likeness(&own[..].join("_"), &peer[..].join("_"));
            let by_name = likeness(own.name(), peer.name())
                .into_iter()
                .chain(spelled_out)
                .max();
            let by_shape = (fit >= SAME_FIELDS).then_some(40);
            if let Some(likeness) = by_name.or(by_shape) {
                let score =
                    (likeness + fit + 2 * MAX_MOVE_DEPTH).saturating_sub(own.len() + peer.len());
                scored.push((
                    score,
                    Pair {
                        own: own.clone(),
                        peer: peer.clone(),
                    },
                ));
            }
        }
    }
    let shared = types.map(|ty| catalog.definition(ty)).both();
    let is_on_both = |name: &str| {
        shared.as_ref().is_some_and(|shared| {
            Side::BOTH
                .iter()
                .all(|&side| shared[side].member_names().any(|known| known == name))
        })
    };
    let ruled = catalog.rules(&types.own, Some(&types.peer)).members;
    let is_free = |name: &str| {
        is_on_both(name)
            && ruled.iter().all(|rule| {
                rule.at[0] != name && !matches!(&*rule.key, Key::Rename(to) if to[0] == name)
            })
    };
    best_first(scored)
        .into_iter()
        .flat_map(|paths| uncrossed(paths, is_free))
        .collect()
}

/// A name that each side has both at the top and in a struct of its own has most likely swapped
/// places: the old field is kept aside, and the new one takes its name.
fn uncrossed(paths: Pair<FieldPath>, is_shared: impl Fn(&str) -> bool) -> Vec<Pair<FieldPath>> {
    let name = paths.own.name();
    if paths.own.len() == 1
        || paths.peer.len() == 1
        || paths.peer.name() != name
        || !is_shared(name)
    {
        return vec![paths];
    }
    let top = FieldPath::from(name);
    vec![
        Pair {
            own: top.clone(),
            peer: paths.peer,
        },
        Pair {
            own: paths.own,
            peer: top,
        },
    ]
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
        .filter(|record| record.style == Style::Braces && !record.sealed);
    for field in record
        .filter(|record| record.fields.iter().all(|field| field.visible))
        .iter()
        .flat_map(|record| &record.fields)
    {
        add_with_descendants(catalog, &at.child(&field.name), &field.ty, open);
    }
}

const SAME_FIELDS: usize = 30;

/// How well two types fit, if rules alone could convert between them.
fn fit(catalog: &mut dyn Catalog, at: &FieldPath, types: &Pair<Ty>) -> Option<usize> {
    let types = types.map(|ty| ty.held().clone());
    if types.own == types.peer {
        return Some(20);
    }
    if types.own.family().is_some() && types.own.family() == types.peer.family() {
        return fit(
            catalog,
            at,
            &types.map(|ty| ty.args.last().cloned()).both()?,
        );
    }
    let Some(Pair { own, peer }) = types.map(|ty| catalog.definition(ty)).both() else {
        return rule_for_mismatch(catalog, at, &types).map(|_| 0);
    };
    let shared = own
        .member_names()
        .filter(|name| {
            peer.member_names()
                .any(|other| likeness(name, other).is_some())
        })
        .count();
    let most = own.member_names().count().max(peer.member_names().count());
    let is_alike = own.record().is_some() == peer.record().is_some() && shared > 0;
    is_alike.then(|| {
        if shared == most && most > 1 {
            SAME_FIELDS
        } else {
            20 * shared / most
        }
    })
}

/// How alike two names are, out of 100, if they are alike at all.
fn likeness(one: &str, other: &str) -> Option<usize> {
    if folded(one) == folded(other) {
        return Some(100);
    }
    let (words, others): (Vec<&str>, Vec<&str>) =
        (one.split('_').collect(), other.split('_').collect());
    let is_shared = |word: &&&str| {
        others.iter().any(|other| {
            other == *word
                || (word.len().min(other.len()) > 3 && strsim::osa_distance(word, other) <= 1)
        })
    };
    let share = 90 * 2 * words.iter().filter(is_shared).count() / (words.len() + others.len());
    (share >= 55).then_some(share.min(90))
}

/// Takes the best candidates that do not overlap one already taken.
fn best_first(mut scored: Vec<(usize, Pair<FieldPath>)>) -> Vec<Pair<FieldPath>> {
    scored.sort_by_key(|(score, _)| std::cmp::Reverse(*score));
    let mut taken: Vec<Pair<FieldPath>> = Vec::new();
    for (_, paths) in scored {
        let overlaps = |other: &Pair<FieldPath>| {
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
