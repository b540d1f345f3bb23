//! Makes the case that a seed stands for.
//!
//! A field is built from the inside out. `leaves` or `pairs` gives its two types, `containers` wraps
//! them, `layout` finds it a place on each side, and `absence` says what becomes of a `None`. Most
//! choices are valid, and nothing here knows which: the two front ends only have to agree.

mod absence;
mod containers;
mod group;
mod layout;
mod leaves;
mod link;
mod mistakes;
mod opened;
mod pairs;

use crate::case::{Case, Rule, Value};
use crate::dice::{Dice, PartId};

pub fn case(seed: u64, omitted: &[PartId]) -> Case {
    let mut dice = Dice::new(seed, omitted);
    let mut case = Case::default();
    case.seed = seed;
    case.omitted = omitted.to_vec();
    case.is_scoped = dice.part(20).is_some();
    case.only = dice
        .part(20)
        .map(|mut dice| dice.pick(&["to_peer", "from_peer"]));
    choose_spelling(&mut case, &mut dice);
    pairs::root(&mut case, &mut dice);
    case.parts = dice.taken();
    case
}

/// Where gen-cli finds the rules.
fn choose_spelling(case: &mut Case, dice: &mut Dice) {
    if dice.part(20).is_some() {
        case.note("cli attributes");
        case.uses_cli_attributes = true;
    }
    if dice.part(50).is_some()
        && let Some(only) = case.only
    {
        case.note("only for the whole conversion");
        let rule = Rule::on_type("only", Value::name(only));
        case.conversion_rules.push(rule);
    }
    if dice.part(50).is_some() && case.is_scoped {
        case.note("scope for the whole conversion");
        let rule = Rule::on_type("scope", Value::code(pairs::SCOPE));
        case.conversion_rules.push(rule);
    }
}
