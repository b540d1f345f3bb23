//! Tells which item of the client's list each item of the round trip's list came from.

use std::cmp::Reverse;
use std::ops::Range;

use super::ids;
use crate::json::{Fnv, Json};

/// How many items that share a feature are compared. This keeps the work in step with the list.
const CANDIDATES: usize = 16;

/// For each item of `back`, a different index into `sent`, which must not be the shorter list.
///
/// Items pair by key, then by the most equal values, then by the nearest index.
pub(super) fn pair(back: &[Json<'_>], sent: &[Json<'_>], fields: &[&str]) -> Vec<usize> {
    let stayed = |(back, sent): (&Json<'_>, &Json<'_>)| match (
        ids::key(*back, fields),
        ids::key(*sent, fields),
    ) {
        (Some(back), Some(sent)) => back.eq(sent),
        _ => is_within(*back, Some(*sent)),
    };
    if back.len() == sent.len() && back.iter().zip(sent).all(stayed) {
        return (0..back.len()).collect();
    }

    let back = Features::of(back, fields);
    let mut pool = Pool::new(Features::of(sent, fields));
    let mut pairs = vec![None; back.items.len()];
    for round in [
        Round::Identical,
        Round::SameKey,
        Round::Contained,
        Round::Similar,
    ] {
        for (index, pair) in pairs.iter_mut().enumerate() {
            *pair = pair.or_else(|| pool.take_best(&back, index, round));
        }
    }
    let mut left_over = (0..sent.len()).filter(|index| !pool.taken[*index]);
    pairs
        .into_iter()
        .filter_map(|pair| pair.or_else(|| left_over.next()))
        .collect()
}

/// Whether `sent` has all that `back` says, apart from blanks that the round trip added.
fn is_within(back: Json<'_>, sent: Option<Json<'_>>) -> bool {
    match (back, sent) {
        (_, None) => back.is_blank(),
        (Json::Object(members), Some(sent @ Json::Object(_))) => members
            .iter()
            .all(|(key, value)| is_within(*value, sent.get(key))),
        (Json::Array(back), Some(Json::Array(sent))) => {
            back.len() == sent.len()
                && back
                    .iter()
                    .zip(sent)
                    .all(|(back, sent)| is_within(*back, Some(*sent)))
        }
        (_, Some(sent)) => back == sent,
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Round {
    Identical,
    SameKey,
    Contained,
    Similar,
}

/// Hashes of what each item of a list has.
struct Features {
    items: Vec<ItemFeatures>,
    leaves: Vec<u64>,
}

struct ItemFeatures {
    whole: u64,
    key: Option<u64>,
    /// Each scalar with the keys that lead to it, sorted.
    leaves: Range<usize>,
}

impl Features {
    fn of(items: &[Json<'_>], fields: &[&str]) -> Self {
        let mut leaves = Vec::new();
        let features = |item: &Json<'_>| {
            let start = leaves.len();
            collect_leaves(*item, Fnv::START, &mut leaves);
            leaves[start..].sort_unstable();
            ItemFeatures {
                whole: leaves[start..]
                    .iter()
                    .fold(0, |whole: u64, leaf| whole.rotate_left(5) ^ leaf),
                key: ids::key(*item, fields).map(|values| values.fold(Fnv(0), Fnv::and).0),
                leaves: start..leaves.len(),
            }
        };
        Self {
            items: items.iter().map(features).collect(),
            leaves,
        }
    }

    fn leaves(&self, index: usize) -> &[u64] {
        &self.leaves[self.items[index].leaves.clone()]
    }
}

fn collect_leaves(value: Json<'_>, place: Fnv, leaves: &mut Vec<u64>) {
    match value {
        Json::Object(members) => {
            for (key, value) in members {
                collect_leaves(*value, place.and(Json::String(key)), leaves);
            }
        }
        Json::Array(items) => {
            for item in items {
                collect_leaves(*item, place, leaves);
            }
        }
        scalar => leaves.push(place.and(scalar).0),
    }
}

/// The client's items, by feature.
struct Pool {
    sent: Features,
    /// Each feature with each item that has it, sorted.
    holders: Vec<(u64, usize)>,
    /// At the start of each feature's run: how many of its first holders are known to be taken.
    skipped: Vec<usize>,
    taken: Vec<bool>,
}

impl Pool {
    fn new(sent: Features) -> Self {
        let mut holders = Vec::with_capacity(sent.leaves.len() + 2 * sent.items.len());
        for (index, item) in sent.items.iter().enumerate() {
            let features = sent
                .leaves(index)
                .iter()
                .copied()
                .chain(item.key)
                .chain([item.whole]);
            holders.extend(features.map(|feature| (feature, index)));
        }
        holders.sort_unstable();
        holders.dedup();
        Self {
            skipped: vec![0; holders.len()],
            taken: vec![false; sent.items.len()],
            holders,
            sent,
        }
    }

    fn run(&self, feature: u64) -> Option<Range<usize>> {
        let start = self.holders.partition_point(|holder| holder.0 < feature);
        let rest = &self.holders[start..];
        // Most runs are short, so the end is sought near the start.
        let reach = (0..usize::BITS).map(|power| 1 << power).find(|reach| {
            rest.get(*reach)
                .is_none_or(|holder: &(u64, usize)| holder.0 != feature)
        })?;
        let length = rest[..reach.min(rest.len())].partition_point(|holder| holder.0 == feature);
        (length > 0).then_some(start..start + length)
    }

    fn take_best(&mut self, back: &Features, index: usize, round: Round) -> Option<usize> {
        let (item, leaves) = (&back.items[index], back.leaves(index));
        let run = match round {
            Round::Identical => self.run(item.whole)?,
            Round::SameKey => self.run(item.key?)?,
            Round::Contained | Round::Similar => leaves
                .iter()
                .filter_map(|leaf| self.run(*leaf))
                .min_by_key(Range::len)?,
        };
        let holders = &self.holders[run.clone()];
        let skipped = &mut self.skipped[run.start];
        *skipped += holders[*skipped..]
            .iter()
            .take_while(|holder| self.taken[holder.1])
            .count();

        let same_index = holders
            .binary_search_by_key(&index, |holder| holder.1)
            .ok()
            .map(|_| index);
        let first = holders[*skipped..]
            .iter()
            .take(CANDIDATES)
            .map(|holder| holder.1);
        let shared = |other: usize| {
            leaves
                .iter()
                .filter(|leaf| self.sent.leaves(other).binary_search(leaf).is_ok())
                .count()
        };
        let candidates = first.chain(same_index).filter(|other| !self.taken[*other]);
        let (Reverse(shared), _, best) = candidates
            .map(|other| (Reverse(shared(other)), other.abs_diff(index), other))
            .min()?;
        if round == Round::Contained && shared < leaves.len() {
            return None;
        }
        self.taken[best] = true;
        Some(best)
    }
}
