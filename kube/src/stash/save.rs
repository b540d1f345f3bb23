//! Makes a part: the difference from the plain round trip to what the client sent.

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;

use super::format::{
    DEFAULT_KEY_FIELDS, GROUPING, GUARD, GUARD_HASH, IDS, KEY_FIELDS, ORDER, SAVED,
};
use super::ids;
use super::list_keys::ListKeys;
use super::pair::pair;
use crate::json::{Fnv, Json, Member, concat, join};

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
        counterparts: None,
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
    counterparts: Option<Counterparts<'a>>,
}

struct Node<'a> {
    json: Json<'a>,
    /// Whether it can restore something where the round trip gives nothing.
    stands_alone: bool,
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
                    stands_alone: false,
                })
            }
            _ => Some(Node {
                json: self.entry(back, sent),
                stands_alone: back.is_none(),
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
        let mut stands_alone = false;
        for (key, back, sent) in join(back, sent) {
            if let Some(child) = self.child(Some(key), back, sent) {
                stands_alone |= child.stands_alone;
                members.push((concat(&[".", key], self.arena), child.json));
            }
        }
        if members.is_empty() {
            return None;
        }
        let stands_alone = stands_alone && self.is_grouping(back);
        if stands_alone {
            members.push((GROUPING, Json::Int(1)));
        }
        Some(Node {
            json: Json::object(members),
            stands_alone,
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
        if fields != DEFAULT_KEY_FIELDS && ids.iter().any(|id| !id.starts_with('#')) {
            members.push((
                KEY_FIELDS,
                Json::array_of(fields.into_iter().map(Json::String), arena),
            ));
        }
        if !pairs.iter().copied().eq(0..sent.len()) {
            let mut order = vec![None; sent.len()];
            for (index, source) in (0..).zip(&pairs) {
                order[*source] = Some(Json::Int(index));
            }
            let lost = |item: Json<'a>| Json::object_of([(SAVED, item)], arena);
            let order = order
                .into_iter()
                .zip(sent)
                .map(|(slot, item)| slot.unwrap_or_else(|| lost(*item)));
            members.push((ORDER, Json::array_of(order, arena)));
            members.push((
                IDS,
                Json::array_of(ids.into_iter().map(Json::String), arena),
            ));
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
        let counterparts = self
            .counterparts
            .get_or_insert_with(|| Counterparts::new(self.result, self.back));
        counterparts.names.binary_search(name).is_err()
            && counterparts.renamed.binary_search(&shape(members)).is_err()
    }
}

/// The objects of the other version, sorted.
struct Counterparts<'a> {
    names: Vec<&'a str>,
    /// The shapes of those whose name this version does not have.
    renamed: Vec<u64>,
}

impl<'a> Counterparts<'a> {
    fn new(result: Json<'a>, back: Json<'a>) -> Self {
        let (theirs, ours) = (named_objects(result), named_objects(back));
        let is_renamed =
            |(name, _): &&Member<'a>| ours.binary_search_by_key(name, |own| own.0).is_err();
        let mut renamed: Vec<_> = theirs
            .iter()
            .filter(is_renamed)
            .map(|(_, object)| shape(object.members()))
            .collect();
        renamed.sort_unstable();
        Self {
            names: theirs.into_iter().map(|(name, _)| name).collect(),
            renamed,
        }
    }
}

fn named_objects(root: Json<'_>) -> Vec<Member<'_>> {
    fn collect<'a>(value: Json<'a>, found: &mut Vec<Member<'a>>) {
        found.extend(
            value
                .members()
                .iter()
                .filter(|(_, child)| child.is_object()),
        );
        for child in value
            .members()
            .iter()
            .map(|(_, child)| child)
            .chain(value.items())
        {
            collect(*child, found);
        }
    }
    let mut found = Vec::with_capacity(32);
    collect(root, &mut found);
    found.sort_unstable_by_key(|(name, _)| *name);
    found
}

fn shape(members: &[Member<'_>]) -> u64 {
    members
        .iter()
        .fold(Fnv::START, |hash, (key, _)| hash.and(Json::String(key)))
        .0
}
