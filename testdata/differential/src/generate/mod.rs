//! Makes the case that a seed stands for.
//!
//! A field is built from the inside out. `leaves` or `pairs` gives its two types, `containers` wraps
//! them, `layout` finds it a place on each side, and `absence` says what becomes of a `None`. Most
//! choices are valid, and nothing here knows which: the two front ends only have to agree.

mod absence;
mod containers;
mod layout;
mod leaves;
mod link;
mod mistakes;
mod pairs;

use crate::case::Case;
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
    pairs::root(&mut case, &mut dice);
    case.parts = dice.taken();
    case
}
