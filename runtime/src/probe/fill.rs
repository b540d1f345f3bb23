//! What stands in for an absent value.

use super::chain::deref_chain;
use crate::{Absence, Error};

/// What a non-optional field gets in place of `None`.
#[diagnostic::on_unimplemented(
    message = "this field can be absent, but `{T}` needs a value",
    label = "it, or a struct around it, is optional in one version only",
    note = "add `default`, `default = ...` or `required` to its rule"
)]
pub trait Fill<T> {
    fn fill(self, value: Option<T>) -> Result<T, Error>;
}

pub struct NoRule;
pub struct OrDefault;
pub struct OrElse<F>(pub F);
pub struct OrText(pub &'static str);
pub struct Require(pub &'static str);

impl<T: Default> Fill<T> for OrDefault {
    #[inline]
    fn fill(self, value: Option<T>) -> Result<T, Error> {
        Ok(value.unwrap_or_default())
    }
}

impl<T, F: FnOnce() -> T> Fill<T> for OrElse<F> {
    #[inline]
    fn fill(self, value: Option<T>) -> Result<T, Error> {
        Ok(value.unwrap_or_else(self.0))
    }
}

impl<T: From<&'static str>> Fill<T> for OrText {
    #[inline]
    fn fill(self, value: Option<T>) -> Result<T, Error> {
        Ok(value.unwrap_or_else(|| self.0.into()))
    }
}

impl<T> Fill<T> for Require {
    #[inline]
    fn fill(self, value: Option<T>) -> Result<T, Error> {
        value.required(self.0)
    }
}

impl<F> OrElse<F> {
    #[inline]
    pub fn step(self) -> Self {
        self
    }
}

// A `default = ...` that one direction does not need is still compiled there. An expression such as
// `x.into()` then has no type, so it gets the source's, which is the one that the way back gives it.
deref_chain!(<Value, Source> OfSourceType, OfOtherType);

impl<T> OfSourceType<T, T> {
    #[inline]
    pub fn step(&self) -> Require {
        Require("")
    }
}

impl<Value, Source> OfOtherType<Value, Source> {
    #[inline]
    pub fn step(&self) -> Require {
        Require("")
    }
}
