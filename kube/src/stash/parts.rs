//! One object's stash: taken off the object, used and renewed at each hop, and put back on.

use std::collections::BTreeSet;

use bumpalo::Bump;

use super::format::{self, EmptyMetadata, Owner};
use super::list_keys::ListKeys;
use super::settings::{CLUSTER_API_ANNOTATION, Overflow, Settings};
use super::verify::{self, Restored};
use super::{overflow, resolve, save};
use crate::error::{ConvertError, ErrorKind};
use crate::json::{Json, path};
use crate::limits::ANNOTATION_LIMIT;
use crate::object::Object;
use crate::partial;
use crate::typed::{Hop, TypedError};

/// What the stash needs to know of the registry and of the object's kind.
#[derive(Clone, Copy)]
pub(crate) struct Config<'a> {
    pub(crate) settings: &'a Settings,
    pub(crate) hub: &'a str,
    pub(crate) versions: &'a [&'a str],
    pub(crate) list_keys: &'a ListKeys,
}

/// One object's stash while it is converted.
pub(crate) struct Stash<'a> {
    /// From each version's name to its part.
    parts: Json<'a>,
    /// The annotation of a Go webhook, until a hop to the hub uses it.
    from_go: Option<Json<'a>>,
    /// The object as it came, to name it in logs.
    owner: Object<'a>,
    config: Config<'a>,
    arena: &'a Bump,
}

impl<'a> Stash<'a> {
    /// Takes the stash off `object`. One that cannot be trusted is logged and counts as empty.
    pub(crate) fn take(object: &mut Object<'a>, config: Config<'a>, arena: &'a Bump) -> Self {
        let settings = config.settings;
        let mut stash = Self {
            parts: Json::EMPTY,
            from_go: None,
            owner: *object,
            config,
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
                Ok((parts, was)) => {
                    stash.parts = parts;
                    if let Some(was) = was {
                        was.restore(object, arena);
                    }
                }
                Err(reason) => {
                    tracing::warn!(object = object.describe(), reason, "ignored the stash");
                }
            }
        }
        stash
    }

    /// Converts `sent`, and restores from the target's part, which is used up.
    pub(crate) fn restore(
        &mut self,
        hop: Hop<'a>,
        sent: Json<'a>,
    ) -> Result<Restored<'a>, TypedError> {
        let converted = partial::convert(hop, sent, self.arena)?.body;
        if let Some(annotation) = self.from_go.take()
            && hop.target.version == self.config.hub
            && self.parts.get(hop.target.version).is_none()
        {
            self.adopt_from_go(annotation, hop);
        }
        let edits = match self.parts.get(hop.target.version) {
            Some(part) => resolve::edits(part, converted, self.arena),
            None => Vec::new(),
        };
        self.set_part(hop.target.version, None);
        self.set_part(hop.source.version, None);
        let restored = verify::apply_harmless(hop, sent, converted, &edits, self.arena);
        if restored.refused_edits > 0 {
            tracing::debug!(
                object = self.owner.describe(),
                count = restored.refused_edits,
                "dropped saved values that do not fit the object now"
            );
        }
        Ok(restored)
    }

    /// Makes the hub's part from the whole hub object that a Go webhook saved.
    fn adopt_from_go(&mut self, annotation: Json<'a>, to_hub: Hop<'a>) {
        let to_spoke = to_hub.reversed();
        if let Ok(json) = format::parse(annotation, ANNOTATION_LIMIT, self.arena)
            && let Ok(saved) = Object::split(json, self.arena)
            && saved.kind == self.owner.kind
            && saved.api_version == to_hub.target.api_version
            && (saved.meta().name().is_none() || saved.meta().name() == self.owner.meta().name())
            && let Ok(spoke) = partial::convert(to_spoke, saved.body, self.arena)
        {
            self.save(to_spoke, saved.body, Restored::unchanged(spoke.body));
        } else {
            tracing::warn!(
                object = self.owner.describe(),
                "ignored {CLUSTER_API_ANNOTATION}, which holds no hub object that converts"
            );
        }
    }

    /// Makes the source's part: what `sent` has, and would not get back from `result` alone.
    pub(crate) fn save(&mut self, hop: Hop<'a>, sent: Json<'a>, result: Restored<'a>) {
        if !self.config.settings.stash {
            return;
        }
        let back = match result.back {
            Some(back) => Ok(back),
            None => partial::convert(hop.reversed(), result.body, self.arena).map(|back| back.body),
        };
        match back {
            Ok(back) => {
                let version = hop.source.version;
                let keys = self.config.list_keys;
                let part = save::part(back, sent, result.body, version, keys, self.arena);
                self.set_part(version, part);
            }
            Err(error) => tracing::warn!(
                object = self.owner.describe(),
                version = hop.target.version,
                path = path::spell(error.path()),
                cause = error.kind().as_str(),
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
        let settings = self.config.settings;
        let arena = self.arena;
        while self.parts != Json::EMPTY {
            let owner = Owner::of(object, arena);
            let text = format::write(self.parts, owner, EmptyMetadata::of(object), arena);
            let annotations = object.meta().annotations();
            let others: usize = annotations
                .map(|(key, value)| key.len() + value.len())
                .sum();
            let size = others + settings.annotation.len() + text.len();
            if size <= settings.annotation_limit {
                object.put_annotation(&settings.annotation, arena.alloc_str(&text), arena);
                break;
            }
            self.shrink(size, others)?;
        }
        Ok(())
    }

    /// All annotations take `size` bytes, and `others` of those are not the stash's.
    fn shrink(&mut self, size: usize, others: usize) -> Result<(), ConvertError> {
        // Anyone can write a part for a made-up version, and that must not fail a conversion.
        let parts = self.parts.members().iter().copied();
        let registered = parts.filter(|(version, _)| self.config.versions.contains(version));
        let registered = Json::object_of(registered, self.arena);
        if registered.members().len() < self.parts.members().len() {
            tracing::warn!(
                object = self.owner.describe(),
                "dropped the stash's parts for unknown versions, to make room"
            );
            self.parts = registered;
            return Ok(());
        }

        let limit = self.config.settings.annotation_limit;
        let entries = overflow::entries(self.parts, self.arena);
        let largest = overflow::largest(&entries);
        match self.config.settings.overflow {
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
