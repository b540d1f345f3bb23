//! The rules that say what becomes of a `None`.

use super::link::Link;
use crate::case::{Case, Side, Value};
use crate::dice::Dice;

#[derive(Clone, Copy)]
enum Choice {
    Flags(&'static [&'static str]),
    DefaultValue,
}

const CHOICES: &[(usize, Choice)] = &[
    (5, Choice::Flags(&["default"])),
    (5, Choice::DefaultValue),
    (4, Choice::Flags(&["required"])),
    (6, Choice::Flags(&["omit_empty"])),
    (1, Choice::Flags(&["omit_empty", "default"])),
    (1, Choice::Flags(&["omit_empty", "required"])),
];

/// Mostly adds a rule where one may be needed, and sometimes where none is.
pub fn add(case: &mut Case, dice: &mut Dice, link: &mut Link, percent: u32, is_scoped: bool) {
    let Some(mut dice) = dice.part(percent) else {
        return;
    };
    match dice.weighted(CHOICES) {
        Choice::Flags(keys) => {
            link.rules
                .extend(keys.iter().map(|&key| (key, Value::Flag)));
        }
        Choice::DefaultValue => {
            case.note("default with a value");
            let filled = if link.types.own.is_option {
                Side::Peer
            } else {
                Side::Own
            };
            let value = link.types[filled].value(&mut dice, is_scoped);
            link.rules.push(("default", value));
        }
    }
}
