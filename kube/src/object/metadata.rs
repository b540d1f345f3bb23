//! The metadata that a scope is built from.

use crate::json::Json;

/// An object's metadata, from which its [scope](crate::Kind::scope) is built. It has no stash.
#[derive(Clone, Copy, Debug)]
pub struct Metadata<'a>(pub(crate) Json<'a>);

impl<'a> Metadata<'a> {
    /// The object's name. A manifest with `generateName` has none.
    #[must_use]
    pub fn name(&self) -> Option<&'a str> {
        self.0.get_str("name")
    }

    /// The object's namespace. A manifest may have none, even if its kind is namespaced.
    #[must_use]
    pub fn namespace(&self) -> Option<&'a str> {
        self.0.get_str("namespace")
    }

    /// One label's value.
    #[must_use]
    pub fn label(&self, key: &str) -> Option<&'a str> {
        self.0.get("labels")?.get_str(key)
    }

    /// One annotation's value.
    #[must_use]
    pub fn annotation(&self, key: &str) -> Option<&'a str> {
        self.0.get("annotations")?.get_str(key)
    }

    /// Every label, sorted by key.
    pub fn labels(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        self.strings("labels")
    }

    /// Every annotation, sorted by key.
    pub fn annotations(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        self.strings("annotations")
    }

    fn strings(&self, field: &str) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        let members = self.0.get(field).unwrap_or(Json::EMPTY).members();
        members
            .iter()
            .filter_map(|(key, value)| Some((*key, value.as_str()?)))
    }
}
