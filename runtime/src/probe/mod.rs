//! How derived code chooses a conversion for a field whose type the derive cannot see.
//!
//! Not public API: only `#[derive(Convert)]` of the same release calls it.
//!
//! A probe is a value of no size whose type holds a source type and a target type. Its method
//! `step` exists only where one particular way applies, and it derefs to the probe for the next
//! way, so rustc's method look-up picks the first that fits. A step into a container returns the
//! probe for what is inside, and remembers the container in a continuation type. The derive
//! writes enough steps for the field; once the way is [`Found`], the rest do nothing.
#![allow(
    clippy::missing_errors_doc,
    clippy::must_use_candidate,
    clippy::return_self_not_must_use,
    clippy::type_complexity,
    clippy::unnecessary_wraps,
    clippy::unused_self,
    reason = "only derived code calls these, and it calls all methods of one name alike"
)]

mod containers;
mod keyed;
mod presence;
mod search;
mod ways;

use std::marker::PhantomData;

pub use keyed::keyed;
pub use presence::{Holder, No, NoRule, OrDefault, OrElse, OrText, Require, Yes};
pub use search::{Found, adapt, search};
pub use ways::{FromPeer, ToPeer};

/// Stands for a type, so that inference can carry it from a field to a probe.
pub struct Slot<T>(PhantomData<fn(T) -> T>);

impl<T> Slot<T> {
    pub const NEW: Self = Self(PhantomData);

    #[inline]
    pub fn of(_: &T) -> Self {
        Self::NEW
    }

    #[inline]
    pub fn inside(_: &Option<T>) -> Self {
        Self::NEW
    }

    #[inline]
    pub fn holds(self, _: &T) {}
}

impl<T> Clone for Slot<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Slot<T> {}

/// Declares probes, each of which derefs to the next.
macro_rules! ladder {
    (<$($param:ident),*> $last:ident) => {
        pub struct $last<$($param),*>(std::marker::PhantomData<fn() -> ($($param,)*)>);

        impl<$($param),*> Default for $last<$($param),*> {
            #[inline]
            fn default() -> Self {
                Self(std::marker::PhantomData)
            }
        }
    };
    (<$($param:ident),*> $first:ident, $next:ident $(, $rest:ident)*) => {
        pub struct $first<$($param),*>($next<$($param),*>);

        impl<$($param),*> Default for $first<$($param),*> {
            #[inline]
            fn default() -> Self {
                Self($next::default())
            }
        }

        impl<$($param),*> std::ops::Deref for $first<$($param),*> {
            type Target = $next<$($param),*>;

            #[inline]
            fn deref(&self) -> &Self::Target {
                &self.0
            }
        }

        $crate::probe::ladder!(<$($param),*> $next $(, $rest)*);
    };
}

use ladder;
