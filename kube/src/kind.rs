use std::any::Any;
use std::marker::PhantomData;

use convgen::ConvertFrom;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Metadata;
use crate::erased::Version;
use crate::typed::{self, Typed};

/// A kind's versions, on their way into a [`Registry`](crate::Registry).
#[must_use]
pub struct Kind<Hub = (), Scope = ()> {
    pub(crate) registered: RegisteredKind,
    types: PhantomData<fn() -> (Hub, Scope)>,
}

/// A kind in a [`Registry`](crate::Registry).
pub struct RegisteredKind {
    group: String,
    kind: String,
    pub(crate) hub: Version,
    pub(crate) spokes: Vec<Spoke>,
    pub(crate) scope: Box<dyn Fn(&Metadata<'_>) -> Box<dyn Any> + Send + Sync>,
}

pub(crate) struct Spoke {
    pub(crate) version: Version,
    pub(crate) to_hub: Typed,
    pub(crate) from_hub: Typed,
}

impl Kind {
    /// Starts a kind with the version that all others convert to and from.
    pub fn hub<Hub: Serialize + DeserializeOwned + 'static>(
        group: impl Into<String>,
        kind: impl Into<String>,
        version: impl Into<String>,
    ) -> Kind<Hub> {
        let registered = RegisteredKind {
            group: group.into(),
            kind: kind.into(),
            hub: Version::of::<Hub>(version.into()),
            spokes: Vec::new(),
            scope: Box::new(|_| Box::new(())),
        };
        Kind {
            registered,
            types: PhantomData,
        }
    }
}

impl<Hub> Kind<Hub> {
    /// Builds the conversions' scope for each object. It comes before the first spoke.
    pub fn scope<Scope: 'static>(
        mut self,
        build: impl Fn(&Metadata<'_>) -> Scope + Send + Sync + 'static,
    ) -> Kind<Hub, Scope> {
        self.registered.scope = Box::new(move |metadata| Box::new(build(metadata)));
        Kind {
            registered: self.registered,
            types: PhantomData,
        }
    }
}

impl<Hub: Serialize + DeserializeOwned, Scope: 'static> Kind<Hub, Scope> {
    /// Adds a version that converts to and from the hub.
    pub fn spoke<T>(mut self, version: impl Into<String>) -> Self
    where
        T: Serialize + DeserializeOwned + ConvertFrom<Hub, Scope> + 'static,
        Hub: ConvertFrom<T, Scope>,
    {
        self.registered.spokes.push(Spoke {
            version: Version::of::<T>(version.into()),
            to_hub: typed::convert::<T, Hub, Scope>,
            from_hub: typed::convert::<Hub, T, Scope>,
        });
        self
    }

    /// Names the fields that identify the items of the list at `path`, such as `spec.pools[].disks`.
    pub fn list_keys(self, _path: &str, _fields: &[&str]) -> Self {
        self
    }

    /// Takes list keys from the `x-kubernetes-list-map-keys` of the kind's CRD.
    pub fn list_keys_from_crd(self, _crd: &serde_json::Value) -> Self {
        self
    }
}

impl RegisteredKind {
    /// The API group.
    #[must_use]
    pub fn group(&self) -> &str {
        &self.group
    }
    /// The kind's name.
    #[must_use]
    pub fn kind(&self) -> &str {
        &self.kind
    }
    /// The hub's version.
    #[must_use]
    pub fn hub(&self) -> &str {
        &self.hub.name
    }
    /// Every version: the hub, then the spokes as they were added.
    pub fn versions(&self) -> impl Iterator<Item = &str> {
        self.erased_versions().map(|version| version.name.as_str())
    }
    pub(crate) fn erased_versions(&self) -> impl Iterator<Item = &Version> {
        std::iter::once(&self.hub).chain(self.spokes.iter().map(|spoke| &spoke.version))
    }
}
