//! The shape of a field or an opened struct: whether it is an `Option`.
//!
//! Derived code carries a value that may be absent as an `Option`, whatever its field's shape is.

use std::marker::PhantomData;

use super::chain::deref_chain;
use super::condition::{No, Yes};
use super::fill::Fill;
use super::slot::Slot;
use crate::Error;
use crate::holder::{Holder, InOption, NotInOption};

deref_chain!(<T> MaybeOptional, NotOptional);

impl<T> Slot<T> {
    #[inline]
    pub fn shape(self) -> MaybeOptional<T> {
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

/// A field of the type `T`, which is converted as a whole.
pub struct Mandatory<T>(pub Slot<T>);

#[expect(
    clippy::option_option,
    reason = "the outer one is the parent's absence"
)]
impl<T> Optional<T> {
    #[inline]
    pub fn is_optional(&self) -> Yes {
        Yes
    }

    #[inline]
    pub fn flatten(&self, value: Option<Option<T>>) -> Option<T> {
        value.flatten()
    }

    #[inline]
    pub fn unflatten(&self, value: Option<T>) -> Option<Option<T>> {
        Some(value)
    }

    #[inline]
    pub fn settle<F>(&self, value: Option<T>, _: F) -> Result<Option<T>, Error> {
        Ok(value)
    }
}

impl<T> Mandatory<T> {
    #[inline]
    pub fn is_optional(&self) -> No {
        No
    }

    #[inline]
    pub fn flatten(&self, value: Option<T>) -> Option<T> {
        value
    }

    #[inline]
    pub fn unflatten(&self, value: Option<T>) -> Option<T> {
        value
    }

    #[inline]
    pub fn settle<F: Fill<T>>(&self, value: Option<T>, fill: F) -> Result<T, Error> {
        fill.fill(value)
    }
}

/// A field of the type `H` that holds the opened struct `T`.
pub struct Opened<H, T>(PhantomData<fn() -> (H, T)>);

pub trait HolderKind {
    type IsOptional: Default;
}

impl HolderKind for InOption {
    type IsOptional = Yes;
}

impl HolderKind for NotInOption {
    type IsOptional = No;
}

impl<H: Holder<T, Kind: HolderKind>, T> Opened<H, T> {
    #[inline]
    pub fn is_optional(&self) -> <H::Kind as HolderKind>::IsOptional {
        Default::default()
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
