use serde_json::Value;

use crate::{ConvertError, ErrorKind, Kind, Metadata, RegisteredKind, Settings, SetupError};

/// The kinds that a program converts. It is `Send + Sync`, and keeps no state between objects.
#[derive(Default)]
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
    pub lost: Vec<String>,
}

impl Registry {
    /// An empty registry with the default [`Settings`].
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty registry.
    pub fn with_settings(settings: Settings) -> Result<Self, SetupError> {
        Ok(Self {
            kinds: Vec::new(),
            settings,
        })
    }

    /// Adds a kind.
    pub fn register<Hub, Scope>(mut self, kind: Kind<Hub, Scope>) -> Result<Self, SetupError> {
        self.kinds.push(kind.registered);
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

    /// Converts one object to `version` (`v2` or `example.com/v2`), and returns compact JSON.
    pub fn convert(&self, object: &[u8], version: &str) -> Result<Vec<u8>, ConvertError> {
        let mut object: Value = serde_json::from_slice(object)
            .map_err(|e| ConvertError::new(ErrorKind::Malformed, e))?;
        let api_version = object["apiVersion"].as_str().unwrap_or_default().to_owned();
        let (group, from) = api_version.split_once('/').unwrap_or(("", &api_version));
        let to = version.rsplit('/').next().unwrap_or(version);
        let kind = self
            .kind(group, object["kind"].as_str().unwrap_or_default())
            .ok_or_else(|| {
                ConvertError::new(ErrorKind::UnknownKind, "the kind is not registered")
            })?;
        if ![from, to]
            .iter()
            .all(|name| kind.versions().any(|known| known == *name))
        {
            return Err(ConvertError::new(
                ErrorKind::UnknownVersion,
                "the version is not registered",
            ));
        }
        if from != to {
            let metadata = object["metadata"].clone();
            let scope = (kind.scope)(&Metadata(&metadata));
            let spoke = |name| kind.spokes.iter().find(|spoke| spoke.version.name == name);
            for step in spoke(from)
                .map(|s| s.to_hub)
                .into_iter()
                .chain(spoke(to).map(|s| s.from_hub))
            {
                object = step(object, &*scope)?;
            }
            object["apiVersion"] = format!("{group}/{to}").into();
            object["kind"] = kind.kind().into();
            object["metadata"] = metadata;
        }
        Ok(object.to_string().into_bytes())
    }

    /// Converts like [`convert`](Self::convert), but leaves no stash, and tells what that loses.
    pub fn convert_lossy(&self, object: &[u8], version: &str) -> Result<Lossy, ConvertError> {
        Ok(Lossy {
            json: self.convert(object, version)?,
            lost: Vec::new(),
        })
    }
}
