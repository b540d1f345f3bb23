//! Makes a part: the difference from the round trip (`back`) to what the client sent.
//!
//! A list gets a node for each item that differs, under the item's id. If the round trip reorders
//! or drops items, it also gets the ids that came back (`i`) and the client's order (`o`):
//!
//! ```text
//! sent   [{"name": "b", "zone": "x"}, {"name": "a"}, {}]
//! back   [{"name": "a"}, {"name": "b"}]
//! node   {"=b": {".zone": {"v": "x"}}, "i": ["=a", "=b"], "o": [1, 0, {"v": {}}]}
//! ```

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;

use super::format::{
    DEFAULT_KEY_FIELDS, GROUPING, GUARD, GUARD_HASH, IDS, KEY_FIELDS, ORDER, SAVED,
};
use super::ids;
use super::list_keys::ListKeys;
use super::pair::pair;
use crate::json::arena::concat;
use crate::json::{Fnv, Json, Member, join};

/// A longer guard is saved as its hash, unless it is an object, which is merged key by key.
const LONGEST_GUARD: usize = 48;

/// `None` if nothing differs. `result` is the object in the other version.
pub(super) fn part<'a>(
    back: Json<'a>,
    sent: Json<'a>,
    result: Json<'a>,
    version: &'a str,
    keys: &'a ListKeys,
    arena: &'a Bump,
) -> Option<Json<'a>> {
    let mut saver = Saver {
        version,
        keys,
        arena,
        path: Vec::with_capacity(16),
        back,
        result,
        other_objects: None,
    };
    saver.node(Some(back), Some(sent)).map(|node| node.json)
}

struct Saver<'a> {
    version: &'a str,
    keys: &'a ListKeys,
    arena: &'a Bump,
    /// Only the keys on the way here. `None` stands for a list's item.
    path: Vec<Option<&'a str>>,
    back: Json<'a>,
    result: Json<'a>,
    other_objects: Option<OtherObjects<'a>>,
}

struct Node<'a> {
    json: Json<'a>,
    /// Whether it can restore something where the round trip gives nothing.
    restores_from_nothing: bool,
}

impl<'a> Saver<'a> {
    /// `back` and `sent` differ, unless both are objects.
    fn node(&mut self, back: Option<Json<'a>>, sent: Option<Json<'a>>) -> Option<Node<'a>> {
        match (back, sent) {
            (Some(Json::Object(back)), Some(Json::Object(sent))) => self.object(back, sent),
            (Some(Json::Array(back)), Some(Json::Array(sent)))
                if (1..=sent.len()).contains(&back.len()) =>
            {
                Some(Node {
                    json: self.list(back, sent),
                    restores_from_nothing: false,
                })
            }
            _ => Some(Node {
                json: self.entry(back, sent),
                restores_from_nothing: back.is_none(),
            }),
        }
    }

    #[inline]
    fn child(
        &mut self,
        key: Option<&'a str>,
        back: Option<Json<'a>>,
        sent: Option<Json<'a>>,
    ) -> Option<Node<'a>> {
        // Objects are compared on the way down, so that each is walked once.
        if !back.is_some_and(Json::is_object) && back == sent {
            return None;
        }
        self.path.push(key);
        let node = self.node(back, sent);
        self.path.pop();
        node
    }

    fn entry(&self, back: Option<Json<'a>>, sent: Option<Json<'a>>) -> Json<'a> {
        let guard = back.map(|guard| {
            if guard.is_object() || guard.text_len() <= LONGEST_GUARD {
                return (GUARD, guard);
            }
            let hash = bumpalo::format!(in self.arena, "{:016x}", guard.hash());
            (GUARD_HASH, Json::String(hash.into_bump_str()))
        });
        Json::object_of(
            guard.into_iter().chain(sent.map(|saved| (SAVED, saved))),
            self.arena,
        )
    }

    fn object(&mut self, back: &'a [Member<'a>], sent: &'a [Member<'a>]) -> Option<Node<'a>> {
        let mut members = BumpVec::new_in(self.arena);
        let mut restores_from_nothing = false;
        for (key, back, sent) in join(back, sent) {
            if let Some(child) = self.child(Some(key), back, sent) {
                restores_from_nothing |= child.restores_from_nothing;
                members.push((concat(&[".", key], self.arena), child.json));
            }
        }
        if members.is_empty() {
            return None;
        }
        let restores_from_nothing = restores_from_nothing && self.is_grouping(back);
        if restores_from_nothing {
            members.push((GROUPING, Json::Int(1)));
        }
        Some(Node {
            json: Json::object(members),
            restores_from_nothing,
        })
    }

    fn list(&mut self, back: &'a [Json<'a>], sent: &'a [Json<'a>]) -> Json<'a> {
        let arena = self.arena;
        let fields = self
            .keys
            .of(self.version, self.path.iter().flatten().copied());
        let pairs = pair(back, sent, &fields);
        let ids = ids::assign(back, &fields, arena);

        let mut members = BumpVec::with_capacity_in(back.len() + 3, arena);
        for (index, source) in pairs.iter().enumerate() {
            let child = self.child(None, Some(back[index]), Some(sent[*source]));
            members.extend(child.map(|child| (ids[index], child.json)));
        }
        if fields != DEFAULT_KEY_FIELDS && ids.iter().any(|id| !ids::is_hash(id)) {
            let fields = fields.into_iter().map(Json::String);
            members.push((KEY_FIELDS, Json::array_of(fields, arena)));
        }
        if !pairs.iter().copied().eq(0..sent.len()) {
            members.push((ORDER, order(&pairs, sent, arena)));
            let ids = ids.into_iter().map(Json::String);
            members.push((IDS, Json::array_of(ids, arena)));
        }
        Json::object(members)
    }

    /// Whether the object here has no counterpart in the other version. A client there cannot
    /// have deleted it: it goes missing only because its last visible field does.
    fn is_grouping(&mut self, members: &[Member<'_>]) -> bool {
        let Some(Some(name)) = self.path.last() else {
            return false;
        };
        if self.result.get(name).is_some_and(Json::is_object) {
            return false;
        }
        let other_objects = self
            .other_objects
            .get_or_insert_with(|| OtherObjects::new(self.result, self.back));
        other_objects.names.binary_search(name).is_err()
            && other_objects
                .renamed
                .binary_search(&hash_of_keys(members))
                .is_err()
    }
}

/// For each item that was sent, its index after the round trip, or else the item itself.
fn order<'a>(pairs: &[usize], sent: &[Json<'a>], arena: &'a Bump) -> Json<'a> {
    let mut indexes = vec![None; sent.len()];
    for (index, source) in (0..).zip(pairs) {
        indexes[*source] = Some(index);
    }
    let slots = indexes
        .into_iter()
        .zip(sent)
        .map(|(index, item)| match index {
            Some(index) => Json::Int(index),
            None => Json::object_of([(SAVED, *item)], arena),
        });
    Json::array_of(slots, arena)
}

/// The objects of the other version, sorted.
struct OtherObjects<'a> {
    names: Vec<&'a str>,
    /// The hashed keys of those whose name this version does not have.
    renamed: Vec<u64>,
}

impl<'a> OtherObjects<'a> {
    fn new(result: Json<'a>, back: Json<'a>) -> Self {
        let theirs = named_objects(result);
        let ours = named_objects(back);
        let mut renamed = Vec::new();
        for (name, object) in &theirs {
            if ours.binary_search_by_key(name, |(own, _)| own).is_err() {
                renamed.push(hash_of_keys(object.members()));
            }
        }
        renamed.sort_unstable();
        Self {
            names: theirs.into_iter().map(|(name, _)| name).collect(),
            renamed,
        }
    }
}

/// Each object below `root` that is the value of a field, sorted by that field's name.
fn named_objects(root: Json<'_>) -> Vec<Member<'_>> {
    let mut found = Vec::with_capacity(32);
    collect_named_objects(root, &mut found);
    found.sort_unstable_by_key(|(name, _)| *name);
    found
}

fn collect_named_objects<'a>(value: Json<'a>, found: &mut Vec<Member<'a>>) {
    let members = value.members().iter();
    found.extend(members.filter(|(_, child)| child.is_object()));
    for child in value.children() {
        collect_named_objects(child, found);
    }
}

fn hash_of_keys(members: &[Member<'_>]) -> u64 {
    let keys = members.iter().map(|(key, _)| Json::String(key));
    keys.fold(Fnv::START, Fnv::and).0
}
