//! Where a field is in JSON, as far as the source tells.

use convgen_engine::model::JsonKeys;
use convgen_engine::pairing::{NodeId, Tree};
use convgen_schema::path::{Part, Pattern};

/// Where a field is in JSON.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum JsonPath {
    /// Here.
    At(Pattern),
    /// Here, but a function writes it, so the paths inside it are unknown.
    Custom(Pattern),
    /// Somewhere inside the value here.
    Inside(Pattern),
    /// Nowhere: serde skips it.
    Unwritten,
}

impl JsonPath {
    /// The value that paths start from.
    #[must_use]
    pub fn root() -> Self {
        Self::At(Pattern::root())
    }

    /// One step, such as every item of a list.
    #[must_use]
    pub fn step(part: Part) -> Self {
        Self::At(Pattern::root().join(part))
    }

    pub(crate) fn of_node(tree: &Tree, id: NodeId) -> Self {
        let mut path = Self::root();
        for around in tree.lineage(id) {
            path = Self::of_keys(&tree[around].field.json_keys).join(&path);
        }
        path
    }

    fn of_keys(keys: &JsonKeys) -> Self {
        match keys {
            JsonKeys::At(keys) => Self::At(pattern(keys)),
            JsonKeys::ItemOf(keys) => Self::At(pattern(keys).join(Part::AnyItem)),
            JsonKeys::Custom(keys) => Self::Custom(pattern(keys)),
            JsonKeys::Skipped => Self::Unwritten,
            JsonKeys::Unknown => Self::Inside(Pattern::root()),
        }
    }

    /// The path of something at `inner` within the value here.
    #[must_use]
    pub fn join(&self, inner: &Self) -> Self {
        match (self, inner) {
            (Self::Unwritten, _) | (Self::At(_), Self::Unwritten) => Self::Unwritten,
            (Self::Custom(outer) | Self::Inside(outer), _) => Self::Inside(outer.clone()),
            (Self::At(outer), Self::At(inner)) => Self::At(concatenated(outer, inner)),
            (Self::At(outer), Self::Custom(inner)) => Self::Custom(concatenated(outer, inner)),
            (Self::At(outer), Self::Inside(inner)) => Self::Inside(concatenated(outer, inner)),
        }
    }
}

fn pattern(keys: &[String]) -> Pattern {
    keys.iter().cloned().map(Part::Key).collect()
}

fn concatenated(outer: &Pattern, inner: &Pattern) -> Pattern {
    outer.parts().iter().chain(inner.parts()).cloned().collect()
}
