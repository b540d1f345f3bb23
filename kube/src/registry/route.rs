//! Takes one object from its version to another, through the hub.

use bumpalo::Bump;

use crate::json::{Json, concat};
use crate::object::Object;
use crate::partial::Budget;
use crate::partial::{Context, End, Hop};
use crate::stash::{Stash, lost_paths};
use crate::typed::Fault;
use crate::typed::contain_panic;
use crate::{ConvertError, RegisteredKind, Settings};

/// Two registered versions of a kind.
#[derive(Clone, Copy)]
pub(crate) struct Route<'a> {
    pub(crate) settings: &'a Settings,
    pub(crate) kind: &'a RegisteredKind,
    pub(crate) from: &'a str,
    pub(crate) to: &'a str,
}

impl<'a> Route<'a> {
    /// Writes the converted object to `out`, unless it fails.
    pub(crate) fn convert(
        self,
        sent: Object<'a>,
        out: &mut String,
        arena: &'a Bump,
    ) -> Result<(), ConvertError> {
        if self.from == self.to {
            sent.write(out);
            return Ok(());
        }
        let mut object = sent;
        let mut stash = Stash::take(&mut object, self.kind, self.settings, arena);
        let context = self.context(&object, arena)?;
        for hop in self.hops(&context, arena) {
            let (result, back) = stash
                .restore(hop, object.body)
                .map_err(|fault| self.explain(fault, hop))?;
            stash.save(hop, object.body, result, back);
            (object.api_version, object.body) = (hop.target.api_version, result);
        }
        stash.put(&mut object)?;
        object.write(out);
        Ok(())
    }

    /// Like [`Self::convert`], but leaves no stash, and returns the paths that are lost.
    pub(crate) fn convert_lossy(
        self,
        sent: Object<'a>,
        out: &mut String,
        arena: &'a Bump,
    ) -> Result<Vec<String>, ConvertError> {
        let mut object = sent;
        let mut stash = Stash::take(&mut object, self.kind, self.settings, arena);
        let context = self.context(&object, arena)?;
        for hop in self.hops(&context, arena) {
            let (result, _) = stash
                .restore(hop, object.body)
                .map_err(|fault| self.explain(fault, hop))?;
            (object.api_version, object.body) = (hop.target.api_version, result);
        }
        object.write(out);

        let mut way_back = self.hops(&context, arena).rev().map(Hop::reversed);
        let back = way_back.try_fold(object.body, |body, hop| {
            hop.plain(body, arena).map(|back| back.body)
        });
        let mut lost = lost_paths(
            back.unwrap_or(Json::EMPTY),
            sent.body,
            self.from,
            &self.kind.list_keys,
        );
        lost.extend(stash.paths());
        Ok(lost)
    }

    fn context(self, object: &Object<'a>, arena: &'a Bump) -> Result<Context<'a>, ConvertError> {
        let metadata = object.meta();
        Ok(Context {
            kind: self.kind.kind(),
            // It is often half of the object, and says nothing that a conversion could use.
            metadata: metadata.0.with("managedFields", None, arena),
            scope: contain_panic(|| Ok((self.kind.scope)(&metadata)))?,
            declared: &self.kind.placeholders,
            budget: Budget::default(),
        })
    }

    /// From the source to the hub and from there to the target, as far as they differ.
    fn hops<'c>(
        self,
        context: &'c Context<'a>,
        arena: &'c Bump,
    ) -> impl DoubleEndedIterator<Item = Hop<'c>> {
        let kind: &'c RegisteredKind = self.kind;
        let end = |version, leave| {
            let api_version = match kind.group() {
                "" => version,
                group => concat(&[group, "/", version], arena),
            };
            End {
                version,
                api_version,
                leave,
            }
        };
        let to_hub = |version: &str| {
            let spoke = kind
                .spokes
                .iter()
                .find(|spoke| spoke.version.name == version && self.from != self.to)?;
            Some(Hop {
                context,
                source: end(spoke.version.name.as_str(), spoke.to_hub),
                target: end(kind.hub(), spoke.from_hub),
            })
        };
        [to_hub(self.from), to_hub(self.to).map(Hop::reversed)]
            .into_iter()
            .flatten()
    }

    /// On the second hop, the path is one of a version that the client did not send.
    fn explain(self, fault: Fault, hop: Hop<'_>) -> ConvertError {
        if hop.source.version == self.from {
            return fault.into();
        }
        fault
            .with_note(&format!(
                "on the way through {}, whose path this is",
                hop.source.version
            ))
            .into()
    }
}
