//! Takes out of a partial object's result what the object did not say.

use std::collections::{BTreeMap, VecDeque};

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;

use super::Hop;
use super::placeholders::{Placeholders, Twins};
use crate::json::{At, Change, Edit, Json, join};

const MAX_TRIALS: usize = 64;

/// Keeps what both twins have. Some of that is made up all the same: an empty parent, a zero, a
/// constant beside a placeholder. Each such doubt goes if `sent` returns just as well without it.
pub(super) fn without_inventions<'a>(
    hop: Hop<'a>,
    sent: Json<'a>,
    twins: &Twins<'a>,
    arena: &'a Bump,
) -> Json<'a> {
    let mut overlap = Overlap::new(arena);
    let mut result = overlap.of(twins, sent);
    if overlap.doubts.is_empty() {
        return result;
    }

    let mut placeholders = Placeholders::default();
    let mut before = way_back(hop, result, &mut placeholders, arena);
    let mut scratch = Bump::new();
    let mut queue: VecDeque<_> = overlap.doubts.into_iter().collect();
    let mut trials = 0;
    while trials < MAX_TRIALS
        && !hop.context.budget.is_spent()
        && let Some((doubt, mut removals)) = queue.pop_front()
    {
        removals.retain(|removal| result.at(removal.path).is_some());
        if removals.is_empty() {
            continue;
        }
        trials += 1;
        scratch.reset();
        let is_made_up = before.map_or(doubt.is_blank, |before| {
            let after = way_back(
                hop,
                result.edited(&removals, &scratch),
                &mut placeholders,
                &scratch,
            );
            after.is_some_and(|after| same_where_sent(sent, Some(before), Some(after)))
        });
        if is_made_up {
            result = result.edited(&removals, arena);
            // What was removed may be what kept the result from converting back.
            before = before.or_else(|| way_back(hop, result, &mut placeholders, arena));
        } else {
            let places = by_place(&removals);
            if places.len() > 1 {
                queue.extend(places.into_values().map(|removals| (doubt, removals)));
            }
        }
    }
    result
}

/// Parts the fields that only share a name. The items of one list stay together.
fn by_place<'a>(removals: &[Edit<'a>]) -> BTreeMap<Vec<&'a str>, Vec<Edit<'a>>> {
    let mut places = BTreeMap::<_, Vec<_>>::new();
    for removal in removals {
        let keys = removal.path.iter().filter_map(|step| step.key()).collect();
        places.entry(keys).or_default().push(*removal);
    }
    places
}

fn way_back<'a>(
    hop: Hop<'a>,
    result: Json<'a>,
    placeholders: &mut Placeholders,
    arena: &'a Bump,
) -> Option<Json<'a>> {
    let back = hop.reversed();
    let twins = placeholders.convert(back, back.object(result, arena), arena);
    if twins.is_err() {
        *placeholders = Placeholders::default();
    }
    Some(Overlap::new(arena).of(&twins.ok()?, result))
}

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

/// The same field of all items of a list or a map is one doubt. Parents sort first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Doubt<'a> {
    depth: usize,
    key: &'a str,
    is_blank: bool,
}

struct Overlap<'a> {
    arena: &'a Bump,
    path: Vec<At<'a>>,
    doubts: BTreeMap<Doubt<'a>, Vec<Edit<'a>>>,
}

/// What the source has at the place in the result that is being looked at.
#[derive(Clone, Copy)]
struct Source<'a> {
    sent: Option<Json<'a>>,
    filled: Option<Json<'a>>,
}

impl<'a> Overlap<'a> {
    fn new(arena: &'a Bump) -> Self {
        Self {
            arena,
            path: Vec::new(),
            doubts: BTreeMap::new(),
        }
    }

    fn of(&mut self, twins: &Twins<'a>, sent: Json<'a>) -> Json<'a> {
        let source = Source {
            sent: Some(sent),
            filled: Some(twins.filled),
        };
        self.common(twins.results[0], twins.results[1], source)
            .0
            .unwrap_or(Json::EMPTY)
    }

    /// What `a` and `b` share, and whether anything in it is gone or in doubt.
    fn common(&mut self, a: Json<'a>, b: Json<'a>, source: Source<'a>) -> (Option<Json<'a>>, bool) {
        let mut doubtful = false;
        let value = match (a, b) {
            (Json::Object(a), Json::Object(b)) => {
                let mut members = BumpVec::with_capacity_in(a.len(), self.arena);
                for (key, a, b) in join(a, b) {
                    let (child, doubt) = a.zip(b).map_or((None, true), |(a, b)| {
                        self.child(At::Key(key), a, b, source)
                    });
                    doubtful |= doubt;
                    members.extend(child.map(|child| (key, child)));
                }
                Json::object(members)
            }
            (Json::Array(a), Json::Array(b)) if a.len() == b.len() => {
                let mut items = BumpVec::with_capacity_in(a.len(), self.arena);
                for (a, b) in a.iter().zip(b) {
                    // A list whose items say something is real, whatever is in doubt inside them.
                    let (item, _) = self.child(At::Index(items.len()), *a, *b, source);
                    doubtful |= item.is_none_or(Json::is_blank);
                    items.extend(item);
                }
                if items.is_empty() && !a.is_empty() {
                    return (None, true);
                }
                Json::Array(items.into_bump_slice())
            }
            _ if a == b => a,
            _ => return (None, true),
        };
        if source.sent.is_some() {
            return (Some(value), doubtful);
        }
        let is_blank = value.is_blank();
        doubtful |= is_blank || source.filled.is_some();
        if doubtful && let Some(&At::Key(key)) = self.path.last() {
            let doubt = Doubt {
                depth: self.path.len(),
                key,
                is_blank,
            };
            let path = self.arena.alloc_slice_copy(&self.path);
            self.doubts.entry(doubt).or_default().push(Edit {
                path,
                change: Change::Put(None),
            });
        }
        (Some(value), doubtful)
    }

    fn child(
        &mut self,
        step: At<'a>,
        a: Json<'a>,
        b: Json<'a>,
        source: Source<'a>,
    ) -> (Option<Json<'a>>, bool) {
        let source = Source {
            sent: source
                .sent
                .and_then(|sent| sent.child(step))
                .filter(|sent| !sent.is_null() || a.is_null()),
            filled: source.filled.and_then(|filled| filled.child(step)),
        };
        self.path.push(step);
        let outcome = self.common(a, b, source);
        self.path.pop();
        outcome
    }
}
