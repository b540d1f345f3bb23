//! The rule vocabulary, whichever way it was spelled.

pub mod attributes;
pub(crate) mod settings;
pub mod spelling;

use crate::model::Ty;
use crate::side::{Direction, Side};
use crate::syntax::{Code, FieldPath, Place, Placed};

/// All that is said about one pair of types.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    /// The one direction to generate.
    pub only: Option<Placed<Direction>>,
    /// The scope that this type's hooks need.
    pub scope: Option<Placed<Ty>>,
    /// Where the type is marked `manual`.
    pub manual: Option<Place>,
    /// Where the type is marked `skip`.
    pub skip: Option<Place>,
    /// The rules for its fields and variants.
    pub members: Vec<Rule>,
}

/// One key on one field or variant.
#[derive(Clone, Debug)]
pub struct Rule {
    /// The field. In an enum the path starts with the variant.
    pub at: Placed<FieldPath>,
    /// What is said about it.
    pub key: Placed<Key>,
    /// The front end's number for a rule that many types share, and that need not fit them all.
    pub shared: Option<usize>,
}

/// What a rule says. `docs/rules.md` describes each.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each is the key of its name")]
pub enum Key {
    Skip,
    ByHook,
    Rename(FieldPath),
    Default(Option<Code>),
    Required,
    OmitEmpty,
    With(Code),
    Keyed(String),
    Lossy,
    Fallback(Code),
    SkipPeer(Option<Code>),
    ByHookPeer,
}

impl Key {
    /// The key as users write it.
    #[must_use]
    pub fn name(&self) -> &'static str {
        match self {
            Self::Skip => "skip",
            Self::ByHook => "by_hook",
            Self::Rename(_) => "rename",
            Self::Default(_) => "default",
            Self::Required => "required",
            Self::OmitEmpty => "omit_empty",
            Self::With(_) => "with",
            Self::Keyed(_) => "key",
            Self::Lossy => "lossy",
            Self::Fallback(_) => "fallback",
            Self::SkipPeer(_) => "skip_peer",
            Self::ByHookPeer => "by_hook_peer",
        }
    }

    /// The side whose field the rule names.
    #[must_use]
    pub fn side(&self) -> Side {
        match self {
            Self::SkipPeer(_) | Self::ByHookPeer => Side::Peer,
            _ => Side::Own,
        }
    }

    /// Reads the value of `key`.
    ///
    /// # Errors
    ///
    /// With a message, when it is not one field name.
    pub fn keyed(text: &str) -> Result<Self, String> {
        match &*FieldPath::parse(text)? {
            [name] => Ok(Self::Keyed(name.clone())),
            _ => Err("`key` names a field of the list's item, not a dotted path".to_owned()),
        }
    }
}
