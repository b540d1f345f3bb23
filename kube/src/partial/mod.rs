//! The plain conversion: one version's body to another's through the user's types, with no stash.
//!
//! A partial object does not fit those types. It is converted twice, with different placeholders
//! for what it lacks, and only what owes nothing to them is kept.

mod budget;
mod choices;
mod placeholders;
mod prune;

use std::any::Any;

use bumpalo::Bump;

pub(crate) use budget::Budget;
pub(crate) use choices::Declared;
use placeholders::Placeholders;

use crate::ErrorKind;
use crate::json::Json;
use crate::typed::Fault;
use crate::typed::{Typed, contain_panic};

/// A partial object costs up to about 2 KiB a value, where a whole one costs tens of bytes.
const MAX_PARTIAL_VALUES: usize = 100_000;

/// What all conversions of one object share.
pub(crate) struct Context<'a> {
    pub(crate) kind: &'a str,
    /// The metadata as the user's types see it.
    pub(crate) metadata: Json<'a>,
    pub(crate) scope: Box<dyn Any>,
    pub(crate) declared: &'a [Declared],
    pub(crate) budget: Budget,
}

/// One version, and the conversion that leaves it for the other end of a hop.
#[derive(Clone, Copy)]
pub(crate) struct End<'a> {
    pub(crate) version: &'a str,
    pub(crate) api_version: &'a str,
    pub(crate) leave: Typed,
}

/// The way from a spoke to the hub, or from the hub to a spoke.
#[derive(Clone, Copy)]
pub(crate) struct Hop<'a> {
    pub(crate) context: &'a Context<'a>,
    pub(crate) source: End<'a>,
    pub(crate) target: End<'a>,
}

#[derive(Clone, Copy)]
pub(crate) struct Plain<'a> {
    pub(crate) body: Json<'a>,
    pub(crate) from_partial: bool,
}

impl<'a> Hop<'a> {
    pub(crate) fn reversed(self) -> Self {
        Self {
            source: self.target,
            target: self.source,
            ..self
        }
    }

    pub(crate) fn plain(self, body: Json<'a>, arena: &'a Bump) -> Result<Plain<'a>, Fault> {
        let object = self.object(body, arena);
        let fault = match self.strict(object, arena) {
            Ok(body) => {
                return Ok(Plain {
                    body,
                    from_partial: false,
                });
            }
            Err(fault) if fault.kind() == ErrorKind::Invalid => fault,
            Err(fault) => return Err(fault),
        };
        if body.values() > MAX_PARTIAL_VALUES {
            return Err(fault.with_note(&format!(
                "an object of more than {MAX_PARTIAL_VALUES} values must fit its type, with every required field"
            )));
        }
        let mut placeholders = Placeholders::default();
        placeholders.learn(self, object, object, fault)?;
        let twins = placeholders.convert(self, object, arena)?;
        Ok(Plain {
            body: prune::without_inventions(self, body, &twins, arena),
            from_partial: true,
        })
    }

    /// The whole object that the source's Rust type is read from.
    fn object(self, body: Json<'a>, arena: &'a Bump) -> Json<'a> {
        let envelope = [
            ("apiVersion", Json::String(self.source.api_version)),
            ("kind", Json::String(self.context.kind)),
            ("metadata", self.context.metadata),
        ];
        Json::object_of(
            envelope.into_iter().chain(body.members().iter().copied()),
            arena,
        )
    }

    fn strict(self, object: Json<'a>, arena: &'a Bump) -> Result<Json<'a>, Fault> {
        contain_panic(|| (self.source.leave)(object, &*self.context.scope, arena))
    }
}
