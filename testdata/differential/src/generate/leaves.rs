//! Fields of types that the case does not define: the same on both sides, hooked, or adapted.

use super::link::{Link, Ty};
use crate::case::{Case, Value};
use crate::dice::Dice;

type Maker = fn(&mut Case, &mut Dice, bool) -> Link;

/// How often each is chosen. The last argument says whether the field's struct has the scope.
const MAKERS: &[(usize, Maker)] = &[
    (30, identical),
    (20, hooked),
    (14, built_in_adapter),
    (14, own_adapter),
    (1, unrelated),
];

const SIMPLE: &[&str] = &["u8", "i32", "i64", "bool", "String", "Secs", "Mode"];

pub fn link(case: &mut Case, dice: &mut Dice, is_scoped: bool) -> Link {
    dice.weighted(MAKERS)(case, dice, is_scoped)
}

pub fn simple(dice: &mut Dice) -> Ty {
    ty(dice.pick(SIMPLE))
}

pub fn ty(source: &str) -> Ty {
    let literal = match source {
        "u8" | "u16" | "i64" => Value::code("7"),
        "i32" => Value::code("-7"),
        "bool" => Value::code("true"),
        "String" => Value::code("\"text\""),
        "Secs" => Value::code("support::Secs(7)"),
        "Millis" => Value::code("support::Millis(7)"),
        "Mode" => Value::Variant("support::Mode::Fast"),
        "Speed" => Value::Variant("support::Speed::Low"),
        _ => return Ty::new(source),
    };
    Ty {
        is_key: true,
        literal: Some(literal),
        ..Ty::new(source)
    }
}

fn identical(_: &mut Case, dice: &mut Dice, _: bool) -> Link {
    let both = simple(dice);
    Link::new(both.clone(), both)
}

/// Two types that `support` has hooks for.
fn hooked(case: &mut Case, dice: &mut Dice, is_scoped: bool) -> Link {
    let in_scope = if is_scoped { 20 } else { 1 };
    let (feature, mut types) = dice.weighted(&[
        (30, ("hook", ["Secs", "Millis"])),
        (10, ("hook for every scope", ["Mode", "Speed"])),
        (6, ("hook for an option", ["Option<Secs>", "Deadline"])),
        (6, ("hook for a list", ["Vec<Secs>", "Schedule"])),
        (in_scope, ("hook that needs the scope", ["i32", "String"])),
    ]);
    case.note(feature);
    dice.shuffle(&mut types);
    Link::new(ty(types[0]), ty(types[1]))
}

fn built_in_adapter(case: &mut Case, dice: &mut Dice, _: bool) -> Link {
    let (adapter, own, peer) = dice.pick(&[
        ("Checked", "u8", "i64"),
        ("Checked", "i64", "u16"),
        ("Checked", "i32", "i64"),
        ("Saturating", "i64", "u8"),
        ("GoDurationSeconds", "String", "i32"),
        ("Parsed", "String", "u16"),
        ("Displayed", "u8", "String"),
        ("Flip::<convgen::adapt::Parsed>", "i32", "String"),
        ("First", "u8", "Vec<u8>"),
        ("First", "Vec<String>", "Option<String>"),
        ("FirstOrDefault", "String", "Vec<String>"),
        ("FirstWith::<convgen::adapt::Parsed>", "String", "Vec<u16>"),
        ("Converted", "Mode", "Speed"),
    ]);
    case.note("built-in adapter");
    let mut link = Link::new(ty(own), ty(peer));
    let adapter = format!("convgen::adapt::{adapter}");
    link.rules.push(("with", Value::Code(adapter)));
    link.is_exact = true;
    link
}

fn own_adapter(case: &mut Case, dice: &mut Dice, is_scoped: bool) -> Link {
    let in_scope = if is_scoped { 20 } else { 1 };
    let (feature, adapter) = dice.weighted(&[
        (20, ("adapter that never fails", "support::Scrambled")),
        (20, ("adapter that fails", "support::Picky")),
        (
            in_scope,
            ("adapter that needs the scope", "support::Scoped"),
        ),
    ]);
    case.note(feature);
    let mut link = Link::new(simple(dice), simple(dice));
    link.rules.push(("with", Value::code(adapter)));
    if dice.part(15).is_some() {
        link.rules.push(("lossy", Value::Flag));
    }
    link
}

/// Mostly types that need a rule and have none, such as a number and a wider one.
fn unrelated(_: &mut Case, dice: &mut Dice, _: bool) -> Link {
    let own = simple(dice);
    Link::new(own, ty(dice.pick(&["i64", "u16", "Millis"])))
}
