//! Takes one object from its version to another, through the hub.

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;

use super::kind::RegisteredKind;
use crate::error::ConvertError;
use crate::json::arena::concat;
use crate::json::{self, Json};
use crate::object::Object;
use crate::partial;
use crate::stash::{self, Settings, Stash, lost_paths};
use crate::typed::{Context, Hop, RetryBudget, Side, TypedError, contain_panic};

/// Two registered versions of a kind.
#[derive(Clone, Copy)]
pub(super) struct Route<'a> {
    pub(super) settings: &'a Settings,
    pub(super) kind: &'a RegisteredKind,
    pub(super) from: &'a str,
    pub(super) to: &'a str,
}

impl<'a> Route<'a> {
    /// Appends the converted object to `out`, unless it fails.
    pub(super) fn convert(
        self,
        sent: Object<'a>,
        out: &mut Vec<u8>,
        arena: &'a Bump,
    ) -> Result<(), ConvertError> {
        if self.from == self.to {
            json::write(&sent, out);
            return Ok(());
        }
        let mut object = sent;
        let mut stash = self.take_stash(&mut object, arena);
        let context = self.context(&object, arena)?;
        for hop in self.hops(&context, arena) {
            let restored = stash
                .restore(hop, object.body)
                .map_err(|error| self.explain(error, hop))?;
            stash.save(hop, object.body, restored);
            object.api_version = hop.target.api_version;
            object.body = restored.body;
        }
        stash.put(&mut object)?;
        json::write(&object, out);
        Ok(())
    }

    /// Like [`Self::convert`], but leaves no stash, and returns the paths that are lost.
    pub(super) fn convert_lossy(
        self,
        sent: Object<'a>,
        out: &mut Vec<u8>,
        arena: &'a Bump,
    ) -> Result<Vec<String>, ConvertError> {
        let mut object = sent;
        let mut stash = self.take_stash(&mut object, arena);
        let context = self.context(&object, arena)?;
        for hop in self.hops(&context, arena) {
            let restored = stash
                .restore(hop, object.body)
                .map_err(|error| self.explain(error, hop))?;
            object.api_version = hop.target.api_version;
            object.body = restored.body;
        }
        json::write(&object, out);

        let mut way_back = self.hops(&context, arena).rev().map(Hop::reversed);
        let back = way_back.try_fold(object.body, |body, hop| {
            partial::convert(hop, body, arena).map(|back| back.body)
        });
        let back = back.unwrap_or(Json::EMPTY);
        let mut lost = lost_paths(back, sent.body, self.from, &self.kind.list_keys);
        lost.extend(stash.paths());
        Ok(lost)
    }

    fn take_stash(self, object: &mut Object<'a>, arena: &'a Bump) -> Stash<'a> {
        let config = stash::Config {
            settings: self.settings,
            hub: self.kind.hub(),
            versions: BumpVec::from_iter_in(self.kind.versions(), arena).into_bump_slice(),
            list_keys: &self.kind.list_keys,
        };
        Stash::take(object, config, arena)
    }

    fn context(self, object: &Object<'a>, arena: &'a Bump) -> Result<Context<'a>, ConvertError> {
        let metadata = object.meta();
        Ok(Context {
            kind: self.kind.kind(),
            // It is often half of the object, and says nothing that a conversion could use.
            metadata: metadata.0.with("managedFields", None, arena),
            scope: contain_panic(|| Ok((self.kind.scope)(&metadata)))?,
            placeholders: &self.kind.placeholders,
            budget: RetryBudget::default(),
        })
    }

    /// From the source to the hub and from there to the target, as far as they differ.
    fn hops<'c>(
        self,
        context: &'c Context<'a>,
        arena: &'a Bump,
    ) -> impl DoubleEndedIterator<Item = Hop<'c>> {
        let up = self.hop_to_hub(self.from, context, arena);
        let down = self.hop_to_hub(self.to, context, arena).map(Hop::reversed);
        let hops = up.into_iter().chain(down);
        hops.filter(move |_| self.from != self.to)
    }

    /// `None` if `version` is the hub.
    fn hop_to_hub<'c>(
        self,
        version: &'a str,
        context: &'c Context<'a>,
        arena: &'a Bump,
    ) -> Option<Hop<'c>> {
        let mut spokes = self.kind.spokes.iter();
        let spoke = spokes.find(|spoke| spoke.version.name == version)?;
        let source = Side {
            version,
            api_version: self.api_version(version, arena),
            convert: spoke.to_hub,
        };
        let target = Side {
            version: self.kind.hub(),
            api_version: self.api_version(self.kind.hub(), arena),
            convert: spoke.from_hub,
        };
        Some(Hop {
            context,
            source,
            target,
        })
    }

    fn api_version(self, version: &'a str, arena: &'a Bump) -> &'a str {
        match self.kind.group() {
            "" => version,
            group => concat(&[group, "/", version], arena),
        }
    }

    /// On the second hop, the path is one of a version that the client did not send.
    fn explain(self, error: TypedError, hop: Hop<'_>) -> ConvertError {
        let version = hop.source.version;
        if version == self.from {
            return error.into();
        }
        let note = format!("on the way through {version}, whose path this is");
        error.with_note(&note).into()
    }
}
