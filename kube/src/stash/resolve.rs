//! Finds where a part's entries belong in the object as it is now, and holds each to its guard.
//!
//! Here a client has moved `b` to the front, and has changed the `timeout` of `a`:
//!
//! ```text
//! node    {"=a": {".timeout": {"g": "60s", "v": "1m"}}, "=b": {".zone": {"v": "x"}}}
//! now     [{"name": "b"}, {"name": "a", "timeout": "90s"}]
//! edits   put "x" at [0].zone
//! ```

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;

use super::format::{
    self, DEFAULT_KEY_FIELDS, FIELD, GROUPING, GUARD, GUARD_HASH, IDS, KEY_FIELDS, ORDER, SAVED,
};
use super::ids::{self, Finder};
use crate::json::{At, Change, Edit, Item, Json, join};
use crate::limits::MAX_DEPTH;

/// The edits that would restore `part` in `converted`, without those that a client's edit outdates.
pub(super) fn edits<'a>(part: Json<'a>, converted: Json<'a>, arena: &'a Bump) -> Vec<Edit<'a>> {
    let mut resolver = Resolver {
        arena,
        path: Vec::with_capacity(16),
        edits: Vec::with_capacity(16),
    };
    resolver.node(part, Some(converted));
    resolver.edits
}

struct Resolver<'a> {
    arena: &'a Bump,
    path: Vec<At<'a>>,
    edits: Vec<Edit<'a>>,
}

impl<'a> Resolver<'a> {
    fn node(&mut self, node: Json<'a>, now: Option<Json<'a>>) {
        match now {
            _ if format::is_entry(node) => self.entry(node, now),
            Some(Json::Object(_)) => self.fields(node, now),
            None if node.get(GROUPING).is_some() => self.fields(node, now),
            Some(Json::Array(items)) => self.list(node, items),
            _ => {}
        }
    }

    fn inside(&mut self, step: At<'a>, resolve: impl FnOnce(&mut Self)) {
        self.path.push(step);
        resolve(self);
        self.path.pop();
    }

    fn fields(&mut self, node: Json<'a>, now: Option<Json<'a>>) {
        for (key, child) in node.members() {
            if let Some(field) = key.strip_prefix(FIELD) {
                self.inside(At::Key(field), |this| {
                    this.node(*child, now.and_then(|now| now.get(field)));
                });
            }
        }
    }

    fn entry(&mut self, entry: Json<'a>, now: Option<Json<'a>>) {
        let saved = entry.get(SAVED);
        match entry.get_str(GUARD_HASH) {
            None => self.merge(entry.get(GUARD), saved, now),
            Some(hash)
                if now.is_some_and(|now| u64::from_str_radix(hash, 16) == Ok(now.hash())) =>
            {
                self.put(saved);
            }
            Some(_) => {}
        }
    }

    /// A three-way merge, in which the value now wins wherever it has left the guard.
    fn merge(&mut self, guard: Option<Json<'a>>, saved: Option<Json<'a>>, now: Option<Json<'a>>) {
        if now == guard {
            if saved != now {
                self.put(saved);
            }
        } else if let Some(now @ Json::Object(_)) = now
            && guard.is_none_or(Json::is_object)
            && saved.is_none_or(Json::is_object)
        {
            let guard = guard.unwrap_or(Json::EMPTY);
            let saved = saved.unwrap_or(Json::EMPTY);
            for (key, guard, saved) in join(guard.members(), saved.members()) {
                self.inside(At::Key(key), |this| this.merge(guard, saved, now.get(key)));
            }
        }
    }

    fn list(&mut self, node: Json<'a>, items: &'a [Json<'a>]) {
        let fields = match node.get(KEY_FIELDS) {
            Some(fields) => fields
                .items()
                .iter()
                .filter_map(|field| field.as_str())
                .collect(),
            None => DEFAULT_KEY_FIELDS.to_vec(),
        };
        let mut finder = Finder::new(items, fields);
        for (id, child) in node.members().iter().filter(|(key, _)| ids::is_id(key)) {
            if let Some(index) = finder.find(id, self.arena) {
                self.inside(At::Index(index), |this| {
                    this.node(*child, Some(items[index]));
                });
            }
        }
        if let (Some(ids), Some(order)) = (node.get(IDS), node.get(ORDER)) {
            let places: Vec<_> = ids
                .items()
                .iter()
                .map(|id| finder.find(id.as_str()?, self.arena))
                .collect();
            self.order(order.items(), &places, items.len());
        }
    }

    /// Restores the saved order, unless the client has made its own.
    ///
    /// `places` has the index now of each item that the round trip had.
    fn order(&mut self, order: &'a [Json<'a>], places: &[Option<usize>], length: usize) {
        let survivors: Vec<usize> = places.iter().flatten().copied().collect();
        let is_reordered = !survivors.is_sorted_by(|a, b| a < b);
        if is_reordered {
            return;
        }
        let mut new = (0..length).filter(|index| survivors.binary_search(index).is_err());
        // New items take vacated places in the round trip's order, in which the client saw them.
        let places: Vec<_> = places
            .iter()
            .map(|place| place.or_else(|| new.next()))
            .collect();
        let mut arrangement = BumpVec::with_capacity_in(order.len(), self.arena);
        for slot in order {
            if let Some(index) = format::as_index(*slot) {
                let place = places.get(index).copied().flatten();
                arrangement.extend(place.map(Item::Old));
            } else if let Some(dropped) = slot.get(SAVED)
                && self.fits(dropped, 1)
            {
                arrangement.push(Item::New(dropped));
            }
        }
        arrangement.extend(new.map(Item::Old));
        self.push(Change::Arrange(arrangement.into_bump_slice()));
    }

    fn put(&mut self, saved: Option<Json<'a>>) {
        if saved.is_none_or(|saved| self.fits(saved, 0)) {
            self.push(Change::Put(saved));
        }
    }

    /// A result that is nested too deeply could never be converted again.
    fn fits(&self, value: Json<'_>, levels_down: usize) -> bool {
        self.path.len() + levels_down + value.depth() <= MAX_DEPTH
    }

    fn push(&mut self, change: Change<'a>) {
        let path = self.arena.alloc_slice_copy(&self.path);
        self.edits.push(Edit { path, change });
    }
}
