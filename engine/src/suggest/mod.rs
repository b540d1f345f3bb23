//! Drafts rules for what a plan leaves open.

mod likeness;
mod renames;

use proc_macro2::{Span, TokenStream};
use quote::quote;

use crate::model::{Container, Record, Style, Ty};
use crate::plan::{Catalog, list_against_map};
use crate::problem::{Gap, Problem};
use crate::rules::Key;
use crate::side::{Pair, Side};
use crate::syntax::{Code, FieldPath, ident};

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

/// How deep a value is spelled out for a type without a `Default`.
const MAX_VALUE_DEPTH: usize = 6;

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
    let is_new = |paths: &Pair<FieldPath>| {
        !tried.contains(&guess(&paths.own, Key::Rename(paths.peer.clone())))
    };
    let renames = renames::guess(catalog, types, gaps, is_new).into_iter();
    let mut found: Vec<Suggestion> = renames
        .map(|paths| guess(&paths.own, Key::Rename(paths.peer)))
        .collect();
    // Opt-outs wait for the next round, when the renames have settled what they can.
    if !found.is_empty() {
        return found;
    }
    for gap in gaps {
        let (at, keys) = match gap {
            Gap::Mismatch(at, _, rule) => {
                found.extend(rule.clone().map(|key| guess(at, key)));
                continue;
            }
            Gap::Variant(side, name) => {
                let to = some_variant(catalog, &types[side.other()]);
                found.extend(to.map(|to| guess(&name.as_str().into(), Key::fallback(*side, to))));
                continue;
            }
            Gap::Absent(at, ty) if takes_absence(gaps, at, ty) => continue,
            Gap::Absent(at, ty) if catalog.has_default(ty) => (at, vec![default_for(ty)]),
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

/// The rule for a type's `Default`. On a `bool`, TOML's `default = true` would read as its opposite.
pub(crate) fn default_for(ty: &Ty) -> Key {
    Key::Default(ty.is_std(&["bool"]).then(|| Code::new(&quote!(false))))
}

/// Whether `First` will meet this list, and make `None` an empty one and back.
fn takes_absence(gaps: &[Gap], at: &FieldPath, list: &Ty) -> bool {
    list.inside(Container::Vec).is_some()
        && gaps.iter().any(|gap| {
            matches!(gap, Gap::Mismatch(path, types, Some(rule)) if path == at
                && Side::BOTH.iter().any(|&side| types[side] == *list)
                && *rule == shipped("First"))
        })
}

fn opt_out(catalog: &mut dyn Catalog, side: Side, ty: &Ty) -> Vec<Key> {
    let needs_value = !catalog.has_default(ty);
    let value = needs_value
        .then(|| some_value(catalog, ty, MAX_VALUE_DEPTH))
        .flatten();
    match (side, value) {
        (_, None) if needs_value => Vec::new(),
        (Side::Own, None) => vec![Key::Skip],
        (Side::Own, value) => vec![Key::Skip, Key::Default(value)],
        (Side::Peer, value) => vec![Key::SkipPeer(value)],
    }
}

/// Gives a value to each remedy that would otherwise call a `Default` that is not there.
pub(crate) fn supply_values(catalog: &mut dyn Catalog, problem: &mut Problem) {
    for mut help in std::mem::take(&mut problem.help) {
        let defaulted = help.rule.as_ref().and_then(|(at, key)| {
            problem.gaps.iter().find_map(|gap| match (gap, key) {
                (Gap::Field(Side::Own, path, ty), Key::Skip)
                | (Gap::Field(Side::Peer, path, ty), Key::SkipPeer(None))
                | (Gap::Absent(path, ty), Key::Default(None))
                    if path == at =>
                {
                    Some((at.clone(), key.clone(), ty))
                }
                _ => None,
            })
        });
        if let Some((at, key, ty)) = defaulted
            && !catalog.has_default(ty)
        {
            let name = catalog.name(ty);
            if key == Key::Skip {
                problem.help.push(help.clone());
            }
            let and = if key == Key::Skip { "and then, " } else { "" };
            let value = some_value(catalog, ty, MAX_VALUE_DEPTH);
            let example = if value.is_some() {
                "for example"
            } else {
                "in place of `todo!()`"
            };
            let value = value.or_else(|| Some(Code::new(&quote!(todo!()))));
            help.text =
                format!("{and}unless `{name}` has a `Default`, give the field a value, {example}");
            help.rule = Some((
                at,
                if key.side() == Side::Own {
                    Key::Default(value)
                } else {
                    Key::SkipPeer(value)
                },
            ));
        }
        problem.help.push(help);
    }
}

/// An expression of a type that may have no `Default`.
fn some_value(catalog: &mut dyn Catalog, ty: &Ty, depth: usize) -> Option<Code> {
    if catalog.has_default(ty) {
        return Some(Code::new(&quote!(Default::default())));
    }
    let definition = catalog.definition(ty).filter(|_| depth > 0)?;
    let path: syn::Path = syn::parse_str(&catalog.name(&Ty::plain(ty.head.clone()))).ok()?;
    match (definition.record(), definition.likely_fallback()) {
        (Some(record), _) => some_record(catalog, &quote!(#path), record, depth),
        (None, Some(variant)) => Some(Code::new(&quote!(#path::#variant))),
        (None, None) => definition.variants().iter().find_map(|variant| {
            let name = ident(&variant.name, Span::call_site());
            some_record(catalog, &quote!(#path::#name), &variant.record, depth)
        }),
    }
}

fn some_record(
    catalog: &mut dyn Catalog,
    path: &TokenStream,
    record: &Record,
    depth: usize,
) -> Option<Code> {
    let visible = record
        .fields
        .iter()
        .map(|field| some_value(catalog, &field.ty, depth - 1).filter(|_| field.visible));
    let values = visible
        .collect::<Option<Vec<Code>>>()
        .filter(|_| !record.sealed)?;
    let names = record.names().map(|name| ident(name, Span::call_site()));
    Some(Code::new(&match record.style {
        Style::Unit => path.clone(),
        Style::Tuple => quote!(#path(#(#values),*)),
        Style::Braces => quote!(#path { #(#names: #values),* }),
    }))
}

/// What a variant without a peer can become in this enum.
fn some_variant(catalog: &mut dyn Catalog, ty: &Ty) -> Option<Code> {
    let plain = catalog.definition(ty)?.likely_fallback();
    plain.or_else(|| some_value(catalog, ty, MAX_VALUE_DEPTH))
}

fn shipped(adapter: &str) -> Key {
    let name = ident(adapter, Span::call_site());
    Key::With(Code::new(&quote!(convgen::adapt::#name)))
}

/// The shipped adapter or the rule that is likely to convert between two types.
pub(crate) fn rule_for_mismatch(
    catalog: &mut dyn Catalog,
    at: &FieldPath,
    types: &Pair<Ty>,
) -> Option<Key> {
    let adapter = |name| Some(shipped(name));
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
