//! Lets a saved value return only if the result still converts back to what the client sent.

use std::cell::OnceCell;
use std::collections::VecDeque;

use bumpalo::Bump;

use crate::json::{Edit, Json, join};
use crate::partial::{Hop, Plain};

const MAX_TRIALS: usize = 64;

pub(super) struct Checked<'a> {
    pub(super) result: Json<'a>,
    /// What `result` converts back to, if that is known.
    pub(super) back: Option<Json<'a>>,
    pub(super) refused: usize,
}

/// Applies all `edits` to `base` if they pass together, and else as many halves as pass.
pub(super) fn apply_harmless<'a>(
    hop: Hop<'a>,
    sent: Json<'a>,
    base: Json<'a>,
    edits: &[Edit<'a>],
    arena: &'a Bump,
) -> Checked<'a> {
    let unaided = OnceCell::new();
    let judge = Judge {
        hop,
        sent,
        base,
        unaided: &|| *unaided.get_or_init(|| hop.reversed().plain(base, arena).ok()),
    };
    if let Some((result, back)) = judge.trial(edits, arena) {
        return Checked {
            result,
            back: Some(back),
            refused: 0,
        };
    }

    let mut accepted = vec![false; edits.len()];
    let chosen = |accepted: &[bool]| -> Vec<_> {
        edits
            .iter()
            .zip(accepted)
            .filter_map(|(edit, accepted)| accepted.then_some(*edit))
            .collect()
    };
    let mut refused = VecDeque::from([(0, edits.len())]);
    let mut scratch = Bump::new();
    // The largest groups go first, so that running out of trials drops the least.
    for _ in 0..MAX_TRIALS / 2 {
        refused.retain(|(start, end)| end - start > 1);
        let Some((start, end)) = refused
            .pop_front()
            .filter(|_| !hop.context.budget.is_spent())
        else {
            break;
        };
        for (start, end) in [(start, start.midpoint(end)), (start.midpoint(end), end)] {
            scratch.reset();
            hop.context.budget.spend_on_converting(base);
            accepted[start..end].fill(true);
            if judge.trial(&chosen(&accepted), &scratch).is_none() {
                accepted[start..end].fill(false);
                refused.push_back((start, end));
            }
        }
    }
    let chosen = chosen(&accepted);
    Checked {
        result: base.edited(&chosen, arena),
        back: None,
        refused: edits.len() - chosen.len(),
    }
}

struct Judge<'a, 'u> {
    hop: Hop<'a>,
    sent: Json<'a>,
    base: Json<'a>,
    /// What `base` converts back to. Few objects need it.
    unaided: &'u dyn Fn() -> Option<Plain<'a>>,
}

impl<'a> Judge<'a, '_> {
    /// The result of `edits` and what it converts back to, if they are harmless.
    fn trial<'t>(&self, edits: &[Edit<'t>], arena: &'t Bump) -> Option<(Json<'t>, Json<'t>)>
    where
        'a: 't,
    {
        let result = self.base.edited(edits, arena);
        let back = self.hop.reversed().plain(result, arena).ok()?;
        if back.from_partial
            && self.makes_a_parent(edits)
            && (self.unaided)().is_some_and(|unaided| !unaided.from_partial)
        {
            // A parent without its required fields is a fragment of one that the client deleted.
            return None;
        }
        let is_harmless = back.body == self.sent
            || is_explained(
                Some(back.body),
                Some(self.sent),
                Some((self.unaided)()?.body),
            );
        is_harmless.then_some((result, back.body))
    }

    fn makes_a_parent(&self, edits: &[Edit<'_>]) -> bool {
        edits
            .iter()
            .filter_map(|edit| edit.path.split_last())
            .any(|(_, parent)| self.base.at(parent).is_none())
    }
}

/// Whether at every place `back` is what was sent, or what it would be with no stash at all.
fn is_explained(back: Option<Json<'_>>, sent: Option<Json<'_>>, unaided: Option<Json<'_>>) -> bool {
    if back == sent || back == unaided {
        return true;
    }
    match (back, sent, unaided) {
        (Some(Json::Object(back)), Some(Json::Object(sent)), Some(unaided @ Json::Object(_))) => {
            join(back, sent).all(|(key, back, sent)| is_explained(back, sent, unaided.get(key)))
        }
        (Some(Json::Array(back)), Some(Json::Array(sent)), Some(Json::Array(unaided)))
            if back.len() == sent.len() && back.len() == unaided.len() =>
        {
            (0..back.len()).all(|index| {
                is_explained(Some(back[index]), Some(sent[index]), Some(unaided[index]))
            })
        }
        _ => false,
    }
}
