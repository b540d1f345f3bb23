//! Works out what a round trip can change in a field.

use convgen_engine::merge::FieldRules;
use convgen_engine::pairing::{Arm, LinkId};
use convgen_engine::rules::Key;
use convgen_engine::side::{Pair, Side};

use super::adapters::adapter_loss;
use crate::plan::{Conversion, FieldPlan, JsonPath, Loss, OptOutReason, Transfer};

pub fn field_losses(arm: &Arm, link: LinkId, field: &FieldPlan) -> Pair<Vec<Loss>> {
    let transfers = &field.transfers;
    let is_lossy = arm.end(link, Side::Own).rules.has(&Key::Lossy);
    let field_types = Pair::from_fn(|side| &arm.end(link, side).field.ty);
    let either = transfers.own.as_ref().or(transfers.peer.as_ref());
    let conversions = either.map(|transfer| transfer.conversion().parts());
    Pair::from_fn(|side| {
        let mut losses = Vec::new();
        if let Some(transfer) = &transfers[side] {
            // The other side holds the value, but not once it has been through JSON.
            let is_dropped = field.json_paths[side.other()] == JsonPath::Unwritten;
            losses.extend(is_dropped.then_some(Loss::Field));
            losses.extend(is_lossy.then_some(Loss::Detail));
            losses.extend(presence_loss(transfer));
        }
        for conversion in conversions.iter().flatten() {
            match conversion {
                Conversion::Adapt(adapter, _) => {
                    losses.extend(adapter_loss(adapter, field_types, side));
                }
                Conversion::Keyed { key, .. } if key.side == side => {
                    losses.push(Loss::OrderAndRepeats);
                }
                _ => {}
            }
        }
        losses
    })
}

fn presence_loss(transfer: &Transfer) -> Option<Loss> {
    if transfer.omits_empty() {
        transfer.unwraps_source().then_some(Loss::EmptyValue)
    } else {
        transfer.replaces_absent().then_some(Loss::Absence)
    }
}

/// A hook is taken to carry its field whole, unless the field has `lossy`.
pub fn opt_out_loss(reason: OptOutReason, rules: &FieldRules) -> Option<Loss> {
    match reason {
        OptOutReason::Skipped | OptOutReason::Open => Some(Loss::Field),
        OptOutReason::ByHook => rules.has(&Key::Lossy).then_some(Loss::Detail),
        OptOutReason::ListKey => None,
    }
}
