//! Format 1 of the annotation. Clusters store it, so what is read here must be read for good.
//!
//! A part is a tree of nodes that mirrors the body. A node's keys are the constants below, fields
//! (`.name`) and list items (see [`super::ids`]).

use bumpalo::Bump;

use super::ids;
use super::list_keys::MAX_KEY_FIELDS;
use crate::MAX_DEPTH;
use crate::json::{ENVELOPE, Json, Member, Parser, concat};
use crate::object::{Object, split_api_version};

const FORMAT: Json<'static> = Json::Int(1);

/// What the client had here. Without it, the client had nothing.
pub(super) const SAVED: &str = "v";
/// What the plain round trip gave here. Without it or its hash, that gave nothing.
pub(super) const GUARD: &str = "g";
pub(super) const GUARD_HASH: &str = "h";
/// Marks an object that only groups fields, and may be made again.
pub(super) const GROUPING: &str = "m";
/// A list's key fields, unless they are [`DEFAULT_KEY_FIELDS`].
pub(super) const KEY_FIELDS: &str = "k";
/// A list's items in the plain round trip's order, and their indexes in the client's.
pub(super) const IDS: &str = "i";
pub(super) const ORDER: &str = "o";

pub(super) const FIELD: char = '.';
pub(super) const DEFAULT_KEY_FIELDS: [&str; 1] = ["name"];

/// The annotation, `parts`, a node, and the wrapping of a lost item lie around a value.
const OWN_DEPTH: usize = 4;

/// The object that a stash belongs to: its `group/Kind`, namespace and name.
#[derive(Clone, Copy)]
pub(super) struct Owner<'a>([&'a str; 3]);

impl<'a> Owner<'a> {
    pub(super) fn of(object: &Object<'a>, arena: &'a Bump) -> Self {
        let (group, _) = split_api_version(object.api_version);
        let kind = concat(&[group, "/", object.kind], arena);
        let meta = object.meta();
        Self([
            kind,
            meta.namespace().unwrap_or(""),
            meta.name().unwrap_or(""),
        ])
    }

    /// A manifest may get its namespace and name only when it is applied.
    fn is(self, written: Json<'_>) -> bool {
        let [kind, namespace, name] = self.0;
        let agree = |own: &str, its: &str| own.is_empty() || its.is_empty() || own == its;
        matches!(written.items(), [Json::String(its_kind), Json::String(its_namespace), Json::String(its_name)]
            if *its_kind == kind && agree(namespace, its_namespace) && agree(name, its_name))
    }
}

/// What would otherwise be forgotten about the metadata that the annotation went into.
#[derive(Clone, Copy)]
pub(super) enum Bare {
    NoMetadata,
    EmptyAnnotations,
}

impl Bare {
    pub(super) fn of(object: &Object<'_>) -> Option<Self> {
        match object.metadata {
            None => Some(Self::NoMetadata),
            Some(_) => {
                (object.annotations() == Some(Json::EMPTY)).then_some(Self::EmptyAnnotations)
            }
        }
    }

    pub(super) fn restore<'a>(bare: Option<Self>, object: &mut Object<'a>, arena: &'a Bump) {
        match bare {
            Some(Self::NoMetadata) if object.metadata == Some(Json::EMPTY) => {
                object.metadata = None;
            }
            Some(Self::EmptyAnnotations) if object.annotations().is_none() => {
                object.set_annotations(Some(Json::EMPTY), arena);
            }
            _ => {}
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::NoMetadata => "no-metadata",
            Self::EmptyAnnotations => "empty-annotations",
        }
    }
}

pub(super) fn write<'a>(
    parts: Json<'a>,
    owner: Owner<'a>,
    bare: Option<Bare>,
    arena: &'a Bump,
) -> String {
    let owner = Json::array_of(owner.0.map(Json::String), arena);
    let bare = bare.map(|bare| ("was", Json::String(bare.name())));
    Json::object_of(
        [("of", owner), ("parts", parts), ("v", FORMAT)]
            .into_iter()
            .chain(bare),
        arena,
    )
    .to_text()
}

/// The parts of a stash, or the reason to ignore it, which holds nothing from the annotation.
pub(super) fn read<'a>(
    annotation: Json<'a>,
    owner: Owner<'_>,
    limit: usize,
    arena: &'a Bump,
) -> Result<(Json<'a>, Option<Bare>), &'static str> {
    let stash = parse(annotation, limit, arena)?;
    if stash.get("v") != Some(FORMAT) {
        return Err("it is not of format 1");
    }
    if !stash.get("of").is_some_and(|written| owner.is(written)) {
        return Err("it belongs to another object");
    }
    let parts = stash.get("parts").filter(|parts| {
        parts.is_object() && parts.members().iter().all(|(_, part)| is_part(*part))
    });
    let bare = [Bare::NoMetadata, Bare::EmptyAnnotations]
        .into_iter()
        .find(|bare| stash.get_str("was") == Some(bare.name()));
    Ok((parts.ok_or("its parts are malformed")?, bare))
}

pub(super) fn parse<'a>(
    annotation: Json<'a>,
    limit: usize,
    arena: &'a Bump,
) -> Result<Json<'a>, &'static str> {
    let text = annotation.as_str().ok_or("it is not a string")?;
    if text.len() > limit {
        return Err("it is too large");
    }
    Parser::new(text)
        .document(MAX_DEPTH + OWN_DEPTH, arena)
        .map_err(|_| "it is not JSON, or is nested too deeply")
}

/// Whether `node` is about one value, and has no nodes below it.
pub(super) fn is_entry(node: Json<'_>) -> bool {
    node.members()
        .first()
        .is_some_and(|(key, _)| [GUARD, GUARD_HASH, SAVED].contains(key))
}

pub(super) fn is_child(key: &str) -> bool {
    key.starts_with(FIELD) || ids::is_id(key)
}

fn is_part(part: Json<'_>) -> bool {
    let in_body = |(key, _): &Member<'_>| {
        key.strip_prefix(FIELD)
            .is_some_and(|field| !ENVELOPE.contains(&field))
    };
    is_node(part) && part.members().iter().all(in_body)
}

fn is_node(node: Json<'_>) -> bool {
    match node.members() {
        [] => false,
        [(GUARD | SAVED, _) | (GUARD_HASH, Json::String(_))]
        | [(GUARD, _) | (GUARD_HASH, Json::String(_)), (SAVED, _)] => true,
        members if members[0].0.starts_with(FIELD) => {
            members.iter().all(|&(key, value)| match key {
                GROUPING => value == Json::Int(1),
                _ => key.starts_with(FIELD) && is_node(value),
            })
        }
        members => members.iter().all(|&(key, value)| match key {
            KEY_FIELDS => {
                is_strings(value) && value.items().len() <= MAX_KEY_FIELDS && members.len() > 1
            }
            IDS => is_strings(value) && node.get(ORDER).is_some(),
            ORDER => node
                .get(IDS)
                .is_some_and(|ids| is_order(value, ids.items().len())),
            _ => ids::is_id(key) && is_node(value),
        }),
    }
}

fn is_strings(list: Json<'_>) -> bool {
    !list.items().is_empty() && list.items().iter().all(|item| item.as_str().is_some())
}

/// Each index comes once, so that a short stash cannot multiply a large item.
fn is_order(order: Json<'_>, ids: usize) -> bool {
    let mut unused = vec![true; ids];
    let is_slot = |slot: &Json<'_>| match slot.members() {
        [(SAVED, _)] => true,
        _ => as_index(*slot)
            .and_then(|index| unused.get_mut(index))
            .is_some_and(std::mem::take),
    };
    order.items().iter().all(is_slot) && !unused.contains(&true)
}

pub(super) fn as_index(slot: Json<'_>) -> Option<usize> {
    match slot {
        Json::Int(index) => index.try_into().ok(),
        _ => None,
    }
}
