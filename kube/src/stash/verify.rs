//! Lets a saved value return only if the result still converts back to what the client sent.
//!
//! Anyone can write a stash. Say that one for v2 has `paused: true` and `replicas: 99`, and that
//! the client sent `{"size": 2}` at v1:
//!
//! ```text
//! both edits   {"paused": true, "replicas": 99}   converts back to {"size": 99}: refused
//! first half   {"paused": true, "replicas": 2}    {"size": 2}: accepted
//! with second  {"paused": true, "replicas": 99}   {"size": 99}: refused
//! result       {"paused": true, "replicas": 2}
//! ```

use std::cell::OnceCell;
use std::collections::VecDeque;

use bumpalo::Bump;

use crate::json::{Edit, Json, join};
use crate::partial::{self, Converted};
use crate::typed::Hop;

const MAX_TRIALS: usize = 64;

/// A hop's result, with the saved values that could return.
#[derive(Clone, Copy)]
pub(crate) struct Restored<'a> {
    pub(crate) body: Json<'a>,
    /// What `body` converts back to, if that is known by now.
    pub(super) back: Option<Json<'a>>,
    pub(super) refused_edits: usize,
}

impl<'a> Restored<'a> {
    pub(super) fn unchanged(body: Json<'a>) -> Self {
        Self {
            body,
            back: None,
            refused_edits: 0,
        }
    }
}

/// Applies all `edits` to `converted` if they pass together, and else as many halves as pass.
pub(super) fn apply_harmless<'a>(
    hop: Hop<'a>,
    sent: Json<'a>,
    converted: Json<'a>,
    edits: &[Edit<'a>],
    arena: &'a Bump,
) -> Restored<'a> {
    if edits.is_empty() {
        return Restored::unchanged(converted);
    }
    let verifier = Verifier {
        hop,
        sent,
        converted,
        arena,
        back_without_stash: OnceCell::new(),
    };
    if let Some(restored) = verifier.trial(edits, arena) {
        return restored;
    }
    let harmless = verifier.bisect(edits);
    Restored {
        body: converted.edited(&harmless, arena),
        back: None,
        refused_edits: edits.len() - harmless.len(),
    }
}

struct Verifier<'a> {
    hop: Hop<'a>,
    sent: Json<'a>,
    converted: Json<'a>,
    arena: &'a Bump,
    back_without_stash: OnceCell<Option<Converted<'a>>>,
}

impl<'a> Verifier<'a> {
    /// The harmless ones among edits that have failed together.
    fn bisect(&self, edits: &[Edit<'a>]) -> Vec<Edit<'a>> {
        let budget = &self.hop.context.budget;
        let mut accepted = vec![false; edits.len()];
        let mut refused = VecDeque::new();
        refused.push_back(0..edits.len());
        let mut scratch = Bump::new();
        // The largest groups go first, so that running out of trials drops the least.
        for _ in 0..MAX_TRIALS / 2 {
            refused.retain(|group| group.len() > 1);
            let Some(group) = refused.pop_front() else {
                break;
            };
            if budget.is_spent() {
                break;
            }
            let middle = group.start.midpoint(group.end);
            for half in [group.start..middle, middle..group.end] {
                scratch.reset();
                budget.spend_on_converting(self.converted);
                accepted[half.clone()].fill(true);
                if self.trial(&select(edits, &accepted), &scratch).is_none() {
                    accepted[half.clone()].fill(false);
                    refused.push_back(half);
                }
            }
        }
        select(edits, &accepted)
    }

    /// The result of `edits`, if they are harmless.
    fn trial<'t>(&self, edits: &[Edit<'t>], arena: &'t Bump) -> Option<Restored<'t>>
    where
        'a: 't,
    {
        let body = self.converted.edited(edits, arena);
        let back = partial::convert(self.hop.reversed(), body, arena).ok()?;
        if back.was_partial
            && self.makes_a_parent(edits)
            && self
                .back_without_stash()
                .is_some_and(|back| !back.was_partial)
        {
            // A parent without its required fields is a fragment of one that the client deleted.
            return None;
        }
        if back.body != self.sent {
            let without_stash = self.back_without_stash()?.body;
            if !is_unharmed(Some(back.body), Some(self.sent), Some(without_stash)) {
                return None;
            }
        }
        Some(Restored {
            body,
            back: Some(back.body),
            refused_edits: 0,
        })
    }

    /// What the result converts back to with no edit. Few objects need it.
    fn back_without_stash(&self) -> Option<Converted<'a>> {
        *self
            .back_without_stash
            .get_or_init(|| partial::convert(self.hop.reversed(), self.converted, self.arena).ok())
    }

    fn makes_a_parent(&self, edits: &[Edit<'_>]) -> bool {
        edits
            .iter()
            .filter_map(|edit| edit.path.split_last())
            .any(|(_, parent)| self.converted.at(parent).is_none())
    }
}

fn select<'a>(edits: &[Edit<'a>], accepted: &[bool]) -> Vec<Edit<'a>> {
    let edits = edits.iter().zip(accepted);
    edits
        .filter_map(|(edit, accepted)| accepted.then_some(*edit))
        .collect()
}

/// Whether at every place `back` is what was sent, or what it would be with no stash at all.
fn is_unharmed(back: Option<Json<'_>>, sent: Option<Json<'_>>, no_stash: Option<Json<'_>>) -> bool {
    if back == sent || back == no_stash {
        return true;
    }
    match (back, sent, no_stash) {
        (Some(Json::Object(back)), Some(Json::Object(sent)), Some(no_stash @ Json::Object(_))) => {
            join(back, sent).all(|(key, back, sent)| is_unharmed(back, sent, no_stash.get(key)))
        }
        (Some(Json::Array(back)), Some(Json::Array(sent)), Some(Json::Array(no_stash)))
            if back.len() == sent.len() && back.len() == no_stash.len() =>
        {
            (0..back.len()).all(|index| {
                is_unharmed(Some(back[index]), Some(sent[index]), Some(no_stash[index]))
            })
        }
        _ => false,
    }
}
