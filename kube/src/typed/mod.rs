//! The typed conversion between two versions, behind a signature that names neither.

mod fault;
mod locate;
mod via_json;

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use bumpalo::Bump;
use convgen::ConvertFrom;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use fault::{Cause, Fault};
pub use via_json::ViaJson;

use crate::json::{Json, serialize_body};
use locate::json_path;

/// Takes a whole object and the kind's scope, and returns the other version's body.
pub(crate) type Typed = for<'a> fn(Json<'_>, &dyn Any, &'a Bump) -> Result<Json<'a>, Fault>;

pub(crate) fn convert<'a, Source, Target, Scope>(
    object: Json<'_>,
    scope: &dyn Any,
    arena: &'a Bump,
) -> Result<Json<'a>, Fault>
where
    Source: DeserializeOwned,
    Target: Serialize + ConvertFrom<Source, Scope>,
    Scope: 'static,
{
    let scope = scope
        .downcast_ref()
        .expect("`Kind` gives all spokes one scope type");
    let target = Target::convert_from(Source::deserialize(&object)?, scope).map_err(|error| {
        Fault::new(
            Cause::Conversion,
            json_path(&error, object),
            error.message(),
        )
    })?;
    serialize_body(&target, arena)
}

/// Runs the user's code. Nothing of ours outlives one object, so a panic leaves no broken state.
pub(crate) fn contain_panic<T>(run: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
    catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|payload| Err(Fault::panic(&*payload)))
}
