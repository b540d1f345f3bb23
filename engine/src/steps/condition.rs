//! Statements about which fields are `Option`s.

use crate::pairing::NodeId;

/// A statement about which fields are `Option`s, on which a step depends.
#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    /// This opened source struct is in an `Option`, or this source field had one taken off.
    SourceIsOptional(NodeId),
    /// This target field or opened struct is in an `Option`.
    TargetIsOptional(NodeId),
    /// The opposite.
    Not(Box<Self>),
    /// Each of these; true if there is none.
    All(Vec<Self>),
    /// One of these; false if there is none.
    Any(Vec<Self>),
}

impl Condition {
    pub(super) const NEVER: Self = Self::Any(Vec::new());

    pub(super) fn any_source(ids: impl Iterator<Item = NodeId>) -> Self {
        Self::Any(ids.map(Self::SourceIsOptional).collect())
    }

    pub(super) fn any_target(ids: impl Iterator<Item = NodeId>) -> Self {
        Self::Any(ids.map(Self::TargetIsOptional).collect())
    }

    pub(super) fn negated(self) -> Self {
        Self::Not(Box::new(self))
    }

    /// Whether it holds, given which source and target fields are optional.
    pub fn holds(&self, source: &dyn Fn(NodeId) -> bool, target: &dyn Fn(NodeId) -> bool) -> bool {
        match self {
            Self::SourceIsOptional(id) => source(*id),
            Self::TargetIsOptional(id) => target(*id),
            Self::Not(inner) => !inner.holds(source, target),
            Self::All(parts) => parts.iter().all(|part| part.holds(source, target)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(source, target)),
        }
    }
}
