mod kind;
mod review;
mod route;
mod version;

use bumpalo::Bump;

pub use kind::{Kind, RegisteredKind};
pub use review::{ObjectOutcome, Reviewed};
#[cfg(feature = "testkit")]
pub(crate) use version::Version;

use crate::json::{Parser, arena};
use crate::object::{Object, split_api_version};
use crate::{ConvertError, ErrorKind, Settings, SetupError};
use kind::full_name;
use route::Route;

/// The kinds that a program converts. It is `Send + Sync`, and keeps no state between objects.
///
/// The [crate's documentation](crate) has an example.
#[derive(Debug, Default)]
pub struct Registry {
    kinds: Vec<RegisteredKind>,
    settings: Settings,
}

/// An object converted without a stash.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lossy {
    /// The converted object, as compact JSON.
    pub json: Vec<u8>,
    /// The source's paths whose values would not return as they were, such as `spec.pools[2].size`.
    /// What the source's stash held for a third version follows, as `spec.zone (in v3)`.
    pub lost: Vec<String>,
}

impl Registry {
    /// An empty registry with the default [`Settings`].
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty registry.
    ///
    /// # Errors
    ///
    /// When an API server would refuse the annotation's key, or two settings conflict.
    pub fn with_settings(settings: Settings) -> Result<Self, SetupError> {
        settings.check()?;
        Ok(Self {
            kinds: Vec::new(),
            settings,
        })
    }

    /// Adds a kind.
    ///
    /// # Errors
    ///
    /// When the kind is here already, or was built with a mistake. The error lists them all.
    pub fn register<Hub, Scope>(mut self, kind: Kind<Hub, Scope>) -> Result<Self, SetupError> {
        let kind = kind.finish()?;
        if self.kind(kind.group(), kind.kind()).is_some() {
            return Err(SetupError(format!(
                "cannot register {} twice: give one `Kind` all its spokes",
                kind.full_name()
            )));
        }
        self.kinds.push(kind);
        Ok(self)
    }

    /// The kinds, as they were added.
    pub fn kinds(&self) -> impl Iterator<Item = &RegisteredKind> {
        self.kinds.iter()
    }

    /// One kind, if it is registered.
    #[must_use]
    pub fn kind(&self, group: &str, kind: &str) -> Option<&RegisteredKind> {
        self.kinds()
            .find(|known| known.kind() == kind && known.group() == group)
    }

    /// The stash's annotation key, or `None` if the stash is off.
    #[must_use]
    pub fn annotation(&self) -> Option<&str> {
        self.settings.stash.then_some(&self.settings.annotation)
    }

    /// Converts one object's JSON to `version` (`v2` or `example.com/v2`).
    ///
    /// The result is compact, its keys are sorted, and the same input always gives the same bytes.
    ///
    /// # Errors
    ///
    /// For each of the causes in [`ErrorKind`]. A bad stash is none of them.
    pub fn convert(&self, object: &[u8], version: &str) -> Result<Vec<u8>, ConvertError> {
        let (json, ()) = self.convert_with(object, version, |route, object, out, arena| {
            route.convert(object, out, arena)
        })?;
        Ok(json)
    }

    /// Converts like [`convert`](Self::convert), but leaves no stash, and tells what that loses.
    ///
    /// A stash that the object came with is still restored from.
    ///
    /// # Errors
    ///
    /// As [`convert`](Self::convert).
    pub fn convert_lossy(&self, object: &[u8], version: &str) -> Result<Lossy, ConvertError> {
        let (json, lost) = self.convert_with(object, version, |route, object, out, arena| {
            route.convert_lossy(object, out, arena)
        })?;
        Ok(Lossy { json, lost })
    }

    fn convert_with<T>(
        &self,
        json: &[u8],
        version: &str,
        convert: impl for<'a> FnOnce(
            Route<'a>,
            Object<'a>,
            &mut String,
            &'a Bump,
        ) -> Result<T, ConvertError>,
    ) -> Result<(Vec<u8>, T), ConvertError> {
        let arena = arena::new(json);
        let mut parser = Parser::from_bytes(json)?;
        let tree = arena::parse_object(&mut parser, &arena)?;
        parser.end()?;
        let object = Object::split(tree, &arena)?;
        let mut out = String::with_capacity(json.len() + json.len() / 4);
        let outcome = self
            .route(&object, version)
            .and_then(|route| convert(route, object, &mut out, &arena));
        let outcome = outcome.map_err(|error| error.of(&object))?;
        Ok((out.into_bytes(), outcome))
    }

    pub(crate) fn route(
        &self,
        object: &Object<'_>,
        wanted: &str,
    ) -> Result<Route<'_>, ConvertError> {
        let (group, from) = split_api_version(object.api_version);
        let kind = self.kind(group, object.kind).ok_or_else(|| {
            let known: Vec<_> = self.kinds().map(RegisteredKind::full_name).collect();
            let message = format!(
                "{:?} is not registered; the kinds are [{}]",
                full_name(group, object.kind),
                known.join(", ")
            );
            ConvertError::new(ErrorKind::UnknownKind, message)
        })?;
        let find = |name: &str, direction: &str, spelt: &str| {
            kind.versions().find(|known| *known == name).ok_or_else(|| {
                let known: Vec<_> = kind.versions().collect();
                let message = format!(
                    "cannot convert {direction} {spelt:?}; the versions of {} are {}",
                    kind.full_name(),
                    known.join(", ")
                );
                ConvertError::new(ErrorKind::UnknownVersion, message)
            })
        };
        let to = wanted
            .strip_prefix(group)
            .and_then(|rest| rest.strip_prefix('/'))
            .unwrap_or(wanted);
        Ok(Route {
            settings: &self.settings,
            kind,
            from: find(from, "from", object.api_version)?,
            to: find(to, "to", wanted)?,
        })
    }
}
