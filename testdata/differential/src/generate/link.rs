//! Two fields that feed each other, before they have names.

use crate::case::{Sides, Value};
use crate::dice::Dice;

pub struct Link {
    pub types: Sides<Ty>,
    /// The keys and values of the own field's rules.
    pub rules: Vec<(&'static str, Value)>,
    /// Whether those rules fit only these very types, so that a `Box` on one side would spoil them.
    pub is_exact: bool,
}

#[derive(Clone)]
pub struct Ty {
    pub source: String,
    pub is_option: bool,
    /// Whether a set can hold it.
    pub is_key: bool,
    /// A value of the type, or of what its `Option` holds.
    pub literal: Option<Value>,
}

impl Link {
    pub fn new(own: Ty, peer: Ty) -> Self {
        Self {
            types: Sides { own, peer },
            rules: Vec::new(),
            is_exact: false,
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.rules.iter().any(|(known, _)| *known == key)
    }
}

impl Ty {
    pub fn new(source: &str) -> Self {
        Self {
            source: source.to_owned(),
            is_option: source.starts_with("Option<"),
            is_key: false,
            literal: None,
        }
    }

    /// This type in place of the `_` of a template such as `Vec<_>`.
    pub fn inside(&self, template: &str) -> Self {
        let mut outer = Self::new(&template.replace('_', &self.source));
        if template == "Option<_>" && !self.is_option {
            outer.literal.clone_from(&self.literal);
        }
        outer
    }

    /// An expression of the type, or of what its `Option` holds. One that is no literal fits any type.
    pub fn value(&self, dice: &mut Dice, is_scoped: bool) -> Value {
        match &self.literal {
            Some(literal) if dice.chance(70) => literal.clone(),
            _ if is_scoped && dice.chance(50) => Value::code("support::any(scope.seed)"),
            _ => Value::Code(format!("support::any({})", dice.below(9))),
        }
    }
}
