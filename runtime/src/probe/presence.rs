//! Whether a field or an opened struct is optional, and what stands in for an absent value.
//!
//! Derived code carries every such value as an `Option`, and works out in types whether it is
//! sure to be `Some`, so that `None` meeting a non-optional field is a build error.

use std::marker::PhantomData;

use super::{Slot, ladder};
use crate::{Absence, Error};

pub struct Yes;
pub struct No;

impl Yes {
    #[inline]
    pub fn and<B>(self, other: B) -> B {
        other
    }

    #[inline]
    pub fn or<B>(self, _: B) -> Self {
        self
    }

    #[inline]
    pub fn otherwise<F>(self, _: F) -> Require {
        Require("")
    }

    #[inline]
    pub fn or_refill<A>(self, source: Option<A>) -> Option<A> {
        source
    }
}

impl No {
    #[inline]
    pub fn and<B>(self, _: B) -> Self {
        self
    }

    #[inline]
    pub fn or<B>(self, other: B) -> B {
        other
    }

    #[inline]
    pub fn otherwise<F>(self, fill: F) -> F {
        fill
    }

    #[inline]
    pub fn or_refill<A: Default>(self, source: Option<A>) -> Option<A> {
        Some(source.unwrap_or_default())
    }
}

/// What a non-optional field gets in place of `None`.
#[diagnostic::on_unimplemented(
    message = "this field can be absent, but `{T}` needs a value",
    label = "it, or a struct around it, is optional in one version only",
    note = "add `default`, `default = ...` or `required` to its rule",
    note = "`default = ...` does not see an `Option` behind a type alias"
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

ladder!(<T> MaybeOptional, NotOptional);

impl<T> Slot<T> {
    #[inline]
    pub fn presence(self) -> MaybeOptional<T> {
        MaybeOptional::default()
    }

    /// The slot as a field that holds the opened struct `Inner`.
    #[inline]
    pub fn around<Inner>(self) -> Opened<T, Inner>
    where
        T: Holder<Inner>,
    {
        Opened(PhantomData)
    }
}

impl<T> MaybeOptional<Option<T>> {
    #[inline]
    pub fn step(&self) -> Optional<T> {
        Optional(Slot::NEW)
    }
}

impl<T> NotOptional<T> {
    #[inline]
    pub fn step(&self) -> Mandatory<T> {
        Mandatory(Slot::NEW)
    }
}

/// A field of the type `Option<T>`.
pub struct Optional<T>(pub Slot<T>);

/// A field of the type `T`, which is no `Option`.
pub struct Mandatory<T>(pub Slot<T>);

impl<T> Optional<T> {
    #[inline]
    pub fn is_mandatory(&self) -> No {
        No
    }

    #[inline]
    #[expect(
        clippy::option_option,
        reason = "the outer one is the parent's absence"
    )]
    pub fn flatten(&self, value: Option<Option<T>>) -> Option<T> {
        value.flatten()
    }

    #[inline]
    pub fn omit_empty(&self, value: Option<T>) -> Option<T>
    where
        T: Default + PartialEq,
    {
        value.omit_empty()
    }

    #[inline]
    pub fn is_optional(&self) -> Yes {
        Yes
    }

    #[inline]
    pub fn settle<F>(&self, value: Option<T>, _: F) -> Result<Option<T>, Error> {
        Ok(value)
    }
}

impl<T> Mandatory<T> {
    #[inline]
    pub fn is_mandatory(&self) -> Yes {
        Yes
    }

    #[inline]
    pub fn flatten(&self, value: Option<T>) -> Option<T> {
        value
    }

    #[inline]
    pub fn omit_empty(&self, value: Option<T>) -> Option<T> {
        value
    }

    #[inline]
    pub fn is_optional(&self) -> No {
        No
    }

    #[inline]
    pub fn settle<F: Fill<T>>(&self, value: Option<T>, fill: F) -> Result<T, Error> {
        fill.fill(value)
    }
}

/// A field that holds a `T`, perhaps in an `Option` or a `Box`.
#[diagnostic::on_unimplemented(
    message = "this field is a `{Self}`, where a `{T}` is expected",
    note = "an `Option` or a `Box` around it is fine"
)]
pub trait Holder<T>: Sized {
    type IsOptional;
    type IsMandatory;
    const ANSWERS: (Self::IsOptional, Self::IsMandatory);

    fn absent() -> Option<Self>;
    fn hold(value: T) -> Self;
    fn take(self) -> Option<T>;
}

macro_rules! holders {
    ($($holder:ty: $optional:ident, $mandatory:ident, $absent:expr, $hold:expr, $take:expr;)*) => {$(
        impl<T> Holder<T> for $holder {
            type IsOptional = $optional;
            type IsMandatory = $mandatory;
            const ANSWERS: ($optional, $mandatory) = ($optional, $mandatory);

            #[inline]
            fn absent() -> Option<Self> {
                $absent
            }

            #[inline]
            fn hold(value: T) -> Self {
                ($hold)(value)
            }

            #[inline]
            fn take(self) -> Option<T> {
                ($take)(self)
            }
        }
    )*};
}

holders! {
    T: No, Yes, None, |value| value, Some;
    Box<T>: No, Yes, None, Box::new, |held: Self| Some(*held);
    Option<T>: Yes, No, Some(None), Some, |held| held;
    Option<Box<T>>: Yes, No, Some(None), |value| Some(Box::new(value)), |held: Self| held.map(|boxed| *boxed);
}

/// A field of the type `H` that holds the opened struct `T`.
pub struct Opened<H, T>(PhantomData<fn() -> (H, T)>);

impl<H: Holder<T>, T> Opened<H, T> {
    #[inline]
    pub fn is_optional(&self) -> H::IsOptional {
        H::ANSWERS.0
    }

    #[inline]
    pub fn is_mandatory(&self) -> H::IsMandatory {
        H::ANSWERS.1
    }

    #[inline]
    pub fn take(&self, field: Option<H>) -> Option<T> {
        field.and_then(H::take)
    }

    #[inline]
    pub fn build(
        &self,
        present: bool,
        build: impl FnOnce() -> Result<T, Error>,
    ) -> Result<H, Error> {
        match H::absent() {
            Some(absent) if !present => Ok(absent),
            _ => build().map(H::hold),
        }
    }
}
