//! The engine's steps, once the types have decided which of them apply and how.

use convgen_engine::model::{Container, Ty};
use convgen_engine::side::{Pair, Side};
use convgen_engine::syntax::Code;

/// One thing that happens to a value. The engine's `Step` says what each means.
///
/// A field's steps come in the order of these variants, and at most one is a `Fill` or a `Wrap`.
#[derive(Debug)]
pub enum Step {
    /// The source's `Option` is taken off.
    Unwrap,
    /// An absent value becomes the source type's `Default`.
    Refill,
    /// The value gets the target's type.
    Convert(Conversion),
    /// The conversion has given the target's `Option`, which is taken off.
    UnwrapResult,
    /// A value that equals its `Default` becomes absent.
    OmitEmpty,
    /// An absent value meets a target that is not optional.
    Fill(Fill),
    /// The target is an `Option`, which is `None` for an absent value.
    Wrap,
}

/// What a field that is not optional gets for an absent value.
#[derive(Debug)]
pub enum Fill {
    /// Its `Default`.
    Default,
    /// This value.
    Value(Value),
    /// Nothing: the conversion fails.
    Required,
    /// No rule says, which is a gap.
    Open,
}

/// A value that a rule gives.
#[derive(Debug)]
pub enum Value {
    /// An expression.
    Code(Code),
    /// A bare name, found in this enum or in an `Option` of it.
    Variant(Ty, String),
}

/// How one type becomes another.
#[derive(Debug)]
pub enum Conversion {
    /// The types are the same.
    Move,
    /// Through an impl of `ConvertFrom`.
    Call {
        /// The types.
        types: Pair<Ty>,
        /// The scope that it gets.
        scope: ScopeArg,
        /// Whether the impl is not of this plan.
        is_hook: bool,
    },
    /// Through this adapter.
    Adapt(Code, ScopeArg),
    /// Everything in an `Option`, a `Box`, a list or a set.
    Each(Container, Box<Self>),
    /// Everything in a map.
    Map {
        /// How its keys convert.
        keys: Box<Self>,
        /// How its values convert.
        values: Box<Self>,
    },
    /// Into an `Option` or a `Box`.
    Wrap(Container, Box<Self>),
    /// Out of a `Box`.
    Unbox(Box<Self>),
    /// A map against a list.
    Keyed {
        /// Where the list holds the key.
        key: ListKey,
        /// Whether an item can be without its key.
        key_is_optional: bool,
        /// The type of the list's items.
        item: Ty,
        /// How an item and a value convert.
        items: Box<Self>,
    },
    /// Nothing converts the types. The pair has a gap or a fault that says so.
    Open,
}

/// The field in which the items of a list hold the keys of the other side's map.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ListKey {
    /// The side that has the list.
    pub side: Side,
    /// The field's name.
    pub field: String,
}

/// The scope that a hook, an adapter or a nested conversion gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScopeArg {
    /// The scope of the calling impl.
    Passed,
    /// `()`.
    Unit,
    /// The scope that the output declares.
    Declared,
}

impl Step {
    pub(super) fn replaces_absent(&self) -> bool {
        matches!(
            self,
            Self::Refill | Self::Fill(Fill::Default | Fill::Value(_))
        )
    }
}

impl Conversion {
    /// The conversion of what the container holds; of its values, if it is a map.
    #[must_use]
    pub fn inner(&self) -> Option<&Self> {
        match self {
            Self::Each(_, inner)
            | Self::Wrap(_, inner)
            | Self::Unbox(inner)
            | Self::Map { values: inner, .. }
            | Self::Keyed { items: inner, .. } => Some(inner),
            Self::Move | Self::Call { .. } | Self::Adapt(..) | Self::Open => None,
        }
    }

    /// This conversion and every one inside it, outermost first.
    #[must_use]
    pub fn parts(&self) -> Vec<&Self> {
        let mut parts = vec![self];
        if let Self::Map { keys, .. } = self {
            parts.extend(keys.parts());
        }
        if let Some(inner) = self.inner() {
            parts.extend(inner.parts());
        }
        parts
    }
}
