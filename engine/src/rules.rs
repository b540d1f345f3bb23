//! The rule vocabulary, whichever way it was spelled.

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
    /// The number of a rule in TOML. It may be for many types, and need not fit them all.
    pub shared: Option<usize>,
}

/// What a rule says. `docs/rules.md` describes each.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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

    /// The key's value as users write it, without quotes. A flag has none.
    #[must_use]
    pub fn value(&self) -> Option<String> {
        match self {
            Self::Rename(path) => Some(path.to_string()),
            Self::Keyed(field) => Some(field.clone()),
            Self::With(code) | Self::Fallback(code) => Some(code.to_string()),
            Self::Default(code) | Self::SkipPeer(code) => code.as_ref().map(Code::to_string),
            Self::Skip
            | Self::ByHook
            | Self::Required
            | Self::OmitEmpty
            | Self::Lossy
            | Self::ByHookPeer => None,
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

    /// Whether one field cannot have both keys.
    #[must_use]
    pub fn contradicts(&self, other: &Self) -> bool {
        let has_two_values = self.name() == other.name() && self != other;
        has_two_values || self.rules_out(other) || other.rules_out(self)
    }

    fn rules_out(&self, other: &Self) -> bool {
        use Key::{
            ByHook, ByHookPeer, Default, Fallback, Keyed, OmitEmpty, Rename, Required, Skip,
            SkipPeer, With,
        };
        matches!(
            (self, other),
            (
                Skip | ByHook,
                Rename(_) | Required | OmitEmpty | With(_) | Keyed(_)
            ) | (Skip, ByHook)
                | (SkipPeer(_), ByHookPeer)
                | (Default(_), Required)
                | (Default(Some(_)), OmitEmpty)
                | (Keyed(_), With(_))
                | (Fallback(_), Rename(_))
        )
    }

    /// The key on the field `at`, written as an attribute, and where that goes.
    #[must_use]
    pub fn as_attribute(&self, at: &FieldPath) -> String {
        let name = self.name();
        let entry = match (self, self.value()) {
            (Self::SkipPeer(_) | Self::ByHookPeer, None) => {
                return format!("#[convert({name}({at}))] on the type");
            }
            (Self::SkipPeer(_), Some(value)) => {
                return format!("#[convert({name}({at} = {value}))] on the type");
            }
            (Self::Rename(_) | Self::Keyed(_), Some(text)) => format!("{name} = \"{text}\""),
            (_, Some(code)) => format!("{name} = {code}"),
            (_, None) => name.to_owned(),
        };
        match at.len() {
            1 => format!("#[convert({entry})] on `{at}`"),
            _ => format!("#[convert(field(at = \"{at}\", {entry}))] on the type"),
        }
    }

    /// Reads the value of `rename`.
    ///
    /// # Errors
    ///
    /// With a message, when it is no dotted path.
    pub fn rename(text: &str) -> Result<Self, String> {
        FieldPath::parse(text).map(Self::Rename)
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
