//! Pairs two types, whether they are structs or enums.

use super::input::{Input, Records, TypeLookup};
use super::types::TypePairing;
use super::{own, peer, variants};
use crate::model::{Body, Definition};
use crate::problem::Problems;

/// Pairs two structs, or two enums. Mistakes in the rules go to `problems`.
pub fn pair(
    input: &Input<'_>,
    lookup: &mut dyn TypeLookup,
    problems: &mut Problems,
) -> TypePairing {
    let Body::Struct(own_record) = &input.own.body else {
        return variants::pair(input, lookup, problems);
    };
    let records = Records {
        input,
        own: own_record,
        peer: input.peer.and_then(Definition::record),
        variants: None,
    };
    let walk = own::walk(&records, input.rules, lookup, problems);
    TypePairing {
        matched_rules: walk.matched_rules.clone(),
        arms: vec![peer::connect(&records, walk, lookup, problems)],
        ..TypePairing::default()
    }
}
