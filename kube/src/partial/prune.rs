//! Takes out of a partial object's result what the object did not say.
//!
//! Some of what both runs share is made up: an empty parent, a zero, a constant beside a
//! placeholder. But a blank can also be the client's, at a new path. So each candidate is removed
//! on trial, and stays away only if what was sent converts back as well as before.
//!
//! ```text
//! sent                  {"size": 0}
//! shared                {"container": {}, "replicas": 0}    converts back to {"size": 0}
//! without `container`   {"replicas": 0}                     {"size": 0}, as before: it goes
//! without `replicas`    {}                                  {}, which lacks `size`: it stays
//! result                {"replicas": 0}
//! ```

use std::collections::{BTreeMap, VecDeque};

use bumpalo::Bump;

use super::intersect::intersect;
use super::placeholders::{Placeholders, Runs};
use crate::json::{Edit, Json};
use crate::typed::Hop;

const MAX_TRIALS: usize = 64;

pub(super) fn prune<'a>(
    hop: Hop<'a>,
    sent: Json<'a>,
    runs: &Runs<'a>,
    arena: &'a Bump,
) -> Json<'a> {
    let intersection = intersect(runs, sent, arena);
    let mut result = intersection.shared;
    if intersection.candidates.is_empty() {
        return result;
    }

    // One set serves all ways back, so that each missing field is learnt once.
    let mut placeholders = Placeholders::default();
    let mut back = convert_back(hop, result, &mut placeholders, arena);
    let mut scratch = Bump::new();
    let mut queue = VecDeque::from_iter(intersection.candidates);
    let mut trials = 0;
    while trials < MAX_TRIALS
        && !hop.context.budget.is_spent()
        && let Some((candidate, mut removals)) = queue.pop_front()
    {
        // Its parent may be gone already.
        removals.retain(|removal| result.at(removal.path).is_some());
        if removals.is_empty() {
            continue;
        }
        trials += 1;
        scratch.reset();
        let is_made_up = match back {
            Some(before) => {
                let smaller = result.edited(&removals, &scratch);
                let after = convert_back(hop, smaller, &mut placeholders, &scratch);
                after.is_some() && same_where_sent(sent, Some(before), after)
            }
            None => candidate.is_blank,
        };
        if is_made_up {
            result = result.edited(&removals, arena);
            // What was removed may be what kept the result from converting back.
            back = back.or_else(|| convert_back(hop, result, &mut placeholders, arena));
        } else {
            let places = by_place(&removals);
            if places.len() > 1 {
                queue.extend(places.into_values().map(|removals| (candidate, removals)));
            }
        }
    }
    result
}

/// Separates the fields that only share a name. The items of one list stay together.
fn by_place<'a>(removals: &[Edit<'a>]) -> BTreeMap<Vec<&'a str>, Vec<Edit<'a>>> {
    let mut places = BTreeMap::<_, Vec<_>>::new();
    for removal in removals {
        let keys = removal.path.iter().filter_map(|step| step.key()).collect();
        places.entry(keys).or_default().push(*removal);
    }
    places
}

fn convert_back<'a>(
    hop: Hop<'a>,
    result: Json<'a>,
    placeholders: &mut Placeholders,
    arena: &'a Bump,
) -> Option<Json<'a>> {
    let hop = hop.reversed();
    let object = hop.with_envelope(result, arena);
    let Ok(runs) = placeholders.convert(hop, object, arena) else {
        *placeholders = Placeholders::default();
        return None;
    };
    Some(intersect(&runs, result, arena).shared)
}

/// Whether `before` and `after` agree at every path at which `sent` has a value.
fn same_where_sent(sent: Json<'_>, before: Option<Json<'_>>, after: Option<Json<'_>>) -> bool {
    match (sent, before, after) {
        (Json::Null, ..) => true,
        (Json::Object(members), Some(before @ Json::Object(_)), Some(after @ Json::Object(_))) => {
            members
                .iter()
                .all(|(key, sent)| same_where_sent(*sent, before.get(key), after.get(key)))
        }
        (Json::Array(items), Some(Json::Array(before)), Some(Json::Array(after)))
            if before.len() == items.len() && after.len() == items.len() =>
        {
            (0..items.len())
                .all(|index| same_where_sent(items[index], Some(before[index]), Some(after[index])))
        }
        _ => before == after,
    }
}
