//! The stash: what a conversion would lose, kept in one annotation. `docs/stash.md` has its format.

mod check;
mod format;
mod ids;
mod list_keys;
mod lost;
mod overflow;
mod pair;
mod resolve;
mod save;
mod settings;

use std::collections::BTreeSet;

use bumpalo::Bump;

pub(crate) use list_keys::ListKeys;
pub(crate) use lost::lost_paths;
pub use settings::{DEFAULT_ANNOTATION, Overflow, Settings};

use crate::json::{Json, path};
use crate::object::Object;
use crate::partial::Hop;
use crate::typed::Fault;
use crate::{ANNOTATION_LIMIT, ConvertError, ErrorKind, RegisteredKind};
use format::{Bare, Owner};
use settings::CLUSTER_API_ANNOTATION;

/// One object's stash while it is converted.
pub(crate) struct Stash<'a> {
    /// From each version's name to its part.
    parts: Json<'a>,
    /// The annotation of a Go webhook, until a hop to the hub uses it.
    from_go: Option<Json<'a>>,
    /// The object as it came, to name it in logs.
    owner: Object<'a>,
    kind: &'a RegisteredKind,
    settings: &'a Settings,
    arena: &'a Bump,
}

impl<'a> Stash<'a> {
    /// Takes the stash off `object`. One that cannot be trusted is logged and counts as empty.
    pub(crate) fn take(
        object: &mut Object<'a>,
        kind: &'a RegisteredKind,
        settings: &'a Settings,
        arena: &'a Bump,
    ) -> Self {
        let mut stash = Self {
            parts: Json::EMPTY,
            from_go: None,
            owner: *object,
            kind,
            settings,
            arena,
        };
        if settings.read_cluster_api_annotation {
            stash.from_go = object.take_annotation(CLUSTER_API_ANNOTATION, arena);
        }
        if settings.stash
            && let Some(annotation) = object.take_annotation(&settings.annotation, arena)
        {
            let limit = settings.annotation_limit.max(ANNOTATION_LIMIT);
            match format::read(annotation, Owner::of(object, arena), limit, arena) {
                Ok((parts, bare)) => {
                    stash.parts = parts;
                    Bare::restore(bare, object, arena);
                }
                Err(reason) => {
                    tracing::warn!(object = object.describe(), reason, "ignored the stash");
                }
            }
        }
        stash
    }

    /// Makes the hub's part from the whole hub object that a Go webhook saved.
    fn adopt(&mut self, annotation: Json<'a>, to_hub: Hop<'a>) {
        let saved = format::parse(annotation, ANNOTATION_LIMIT, self.arena).ok();
        let saved = saved
            .and_then(|json| Object::split(json, self.arena).ok())
            .filter(|saved| {
                let is_own = saved
                    .meta()
                    .name()
                    .is_none_or(|name| Some(name) == self.owner.meta().name());
                is_own
                    && saved.kind == self.owner.kind
                    && saved.api_version == to_hub.target.api_version
            });
        let to_spoke = to_hub.reversed();
        if let Some(saved) = saved
            && let Ok(spoke) = to_spoke.plain(saved.body, self.arena)
        {
            self.save(to_spoke, saved.body, spoke.body, None);
        } else {
            tracing::warn!(
                object = self.owner.describe(),
                "ignored {CLUSTER_API_ANNOTATION}, which holds no hub object that converts"
            );
        }
    }

    /// Converts `sent`, and restores from the target's part, which is used up. Also returns what
    /// the result converts back to, if that is known by now.
    pub(crate) fn restore(
        &mut self,
        hop: Hop<'a>,
        sent: Json<'a>,
    ) -> Result<(Json<'a>, Option<Json<'a>>), Fault> {
        let base = hop.plain(sent, self.arena)?.body;
        if let Some(annotation) = self.from_go.take()
            && hop.target.version == self.kind.hub()
            && self.parts.get(hop.target.version).is_none()
        {
            self.adopt(annotation, hop);
        }
        let part = self.parts.get(hop.target.version);
        self.set_part(hop.target.version, None);
        self.set_part(hop.source.version, None);
        let edits = part
            .map(|part| resolve::edits(part, base, self.arena))
            .unwrap_or_default();
        if edits.is_empty() {
            return Ok((base, None));
        }
        let checked = check::apply_harmless(hop, sent, base, &edits, self.arena);
        if checked.refused > 0 {
            tracing::debug!(
                object = self.owner.describe(),
                count = checked.refused,
                "dropped saved values that do not fit the object now"
            );
        }
        Ok((checked.result, checked.back))
    }

    /// Makes the source's part: what it takes to get from `back` to `sent`.
    pub(crate) fn save(
        &mut self,
        hop: Hop<'a>,
        sent: Json<'a>,
        result: Json<'a>,
        back: Option<Json<'a>>,
    ) {
        if !self.settings.stash {
            return;
        }
        match back.map_or_else(
            || {
                hop.reversed()
                    .plain(result, self.arena)
                    .map(|back| back.body)
            },
            Ok,
        ) {
            Ok(back) => {
                let part = save::part(
                    back,
                    sent,
                    result,
                    hop.source.version,
                    &self.kind.list_keys,
                    self.arena,
                );
                self.set_part(hop.source.version, part);
            }
            Err(fault) => tracing::warn!(
                object = self.owner.describe(),
                version = hop.target.version,
                path = path::spell(fault.path()),
                cause = fault.kind().as_str(),
                "saved nothing, since the result does not convert back"
            ),
        }
    }

    /// The paths that the stash holds for other versions, as `spec.size (in v3)`.
    pub(crate) fn paths(&self) -> BTreeSet<String> {
        let entries = overflow::entries(self.parts, self.arena);
        let paths = entries
            .iter()
            .map(|entry| format!("{} (in {})", entry.path(), entry.version().escape_debug()));
        paths.collect()
    }

    /// Puts the stash on `object`, unless it is empty.
    pub(crate) fn put(mut self, object: &mut Object<'a>) -> Result<(), ConvertError> {
        let settings = self.settings;
        while self.parts != Json::EMPTY {
            let text = format::write(
                self.parts,
                Owner::of(object, self.arena),
                Bare::of(object),
                self.arena,
            );
            let others: usize = object
                .meta()
                .annotations()
                .map(|(key, value)| key.len() + value.len())
                .sum();
            let size = others + settings.annotation.len() + text.len();
            if size <= settings.annotation_limit {
                let annotations = object.annotations().unwrap_or(Json::EMPTY);
                let value = Json::String(self.arena.alloc_str(&text));
                object.set_annotations(
                    Some(annotations.with(&settings.annotation, Some(value), self.arena)),
                    self.arena,
                );
                break;
            }
            self.shrink(size, others)?;
        }
        Ok(())
    }

    fn shrink(&mut self, size: usize, others: usize) -> Result<(), ConvertError> {
        // Anyone can write a part for a made-up version, and that must not fail a conversion.
        let is_registered =
            |(version, _): &(&str, _)| self.kind.versions().any(|known| known == *version);
        let registered = Json::object_of(
            self.parts.members().iter().copied().filter(is_registered),
            self.arena,
        );
        if registered.members().len() < self.parts.members().len() {
            tracing::warn!(
                object = self.owner.describe(),
                "dropped the stash's parts for unknown versions, to make room"
            );
            self.parts = registered;
            return Ok(());
        }

        let limit = self.settings.annotation_limit;
        let entries = overflow::entries(self.parts, self.arena);
        let largest = overflow::largest(&entries);
        match self.settings.overflow {
            Overflow::Fail => Err(ConvertError::new(
                ErrorKind::Overflow,
                format_args!(
                    "with the stash, the annotations take {size} bytes ({others} of them the \
                     object's own), and the limit is {limit}; \
                     the largest paths are {largest}; shorten those, or set `Overflow::DropLargest`",
                ),
            )),
            Overflow::DropLargest => {
                tracing::warn!(
                    object = self.owner.describe(),
                    largest,
                    "dropped the largest paths of a stash that does not fit"
                );
                self.parts =
                    overflow::without_largest(self.parts, &entries, size - limit, self.arena);
                Ok(())
            }
        }
    }

    fn set_part(&mut self, version: &'a str, part: Option<Json<'a>>) {
        self.parts = self.parts.with(version, part, self.arena);
    }
}
