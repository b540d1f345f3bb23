//! The rule that most likely settles a gap.

use convgen_engine::model::{Container, Ty};
use convgen_engine::rules::Key;
use convgen_engine::side::{Pair, Side};
use convgen_engine::syntax::{Code, FieldPath, ident};
use convgen_planner::plan::Mismatch;
use convgen_planner::{adapted_types, list_against_map};
use proc_macro2::Span;
use quote::quote;

use crate::index::Index;

/// The rule for a type's `Default`. On a `bool`, TOML's `default = true` would read as its opposite.
pub fn default_for(ty: &Ty) -> Key {
    Key::Default(ty.is_std(&["bool"]).then(|| Code::new(&quote!(false))))
}

/// The rule that gives a variant of `side` its fallback.
pub fn fallback(side: Side, to: Code) -> Key {
    match side {
        Side::Own => Key::Fallback(to),
        Side::Peer => Key::SkipPeer(Some(to)),
    }
}

/// The rule that names an adapter of the runtime.
pub fn shipped_adapter(name: &str) -> Key {
    let name = ident(name, Span::call_site());
    Key::With(Code::new(&quote!(convgen::adapt::#name)))
}

/// The rule for two types that meet inside a field, if on that field it would reach them.
pub fn rule_for_mismatch(index: &mut Index<'_>, mismatch: &Mismatch) -> Option<Key> {
    let Mismatch {
        at,
        types,
        field_types,
    } = mismatch;
    rule_between(index, at, types).filter(|key| match key {
        Key::With(_) => adapted_types(field_types) == *types,
        _ => field_types == types,
    })
}

/// The shipped adapter or the rule that is likely to convert between two types.
pub fn rule_between(index: &mut Index<'_>, at: &FieldPath, types: &Pair<Ty>) -> Option<Key> {
    if let Some(list) = list_against_map(types) {
        return key_field(index, &types[list], &types[list.other()]).map(Key::Keyed);
    }
    let mut sides = Side::BOTH.into_iter();
    sides
        .find_map(|side| adapter_name(at, types, side))
        .map(shipped_adapter)
}

/// The field that the list's item has, that the map's value lacks, and that has the type of its keys.
fn key_field(index: &mut Index<'_>, list: &Ty, map: &Ty) -> Option<String> {
    let item = index.definition(&list.args[0])?;
    let value = index.definition(&map.args[1])?;
    let mut found: Vec<&str> = Vec::new();
    for field in &item.record()?.fields {
        if *field.ty.without_wrappers() == map.args[0]
            && value.member_names().all(|name| name != *field.name)
        {
            found.push(&field.name);
        }
    }
    let name = found
        .iter()
        .find(|&&name| name == "name")
        .or(found.first())?;
    Some((*name).to_owned())
}

fn adapter_name(at: &FieldPath, types: &Pair<Ty>, side: Side) -> Option<&'static str> {
    const TIME_WORDS: [&str; 5] = ["timeout", "duration", "interval", "period", "delay"];
    let one = &types[side];
    let other = &types[side.other()];
    let is_text = one.is_std(&["String"]);
    let is_time = TIME_WORDS.iter().any(|word| at.name().contains(word));
    if one.inside(Container::Vec) == Some(other) {
        Some("First")
    } else if one.is_integer() && other.is_integer() {
        Some("Checked")
    } else if is_text && is_time && other.is_std(&["i32", "i64", "u32", "u64"]) {
        Some("GoDurationSeconds")
    } else if is_text && (other.is_integer() || other.is_std(&["bool", "f32", "f64"])) {
        Some(if side == Side::Own {
            "Parsed"
        } else {
            "Displayed"
        })
    } else {
        None
    }
}
