//! Adapters for what APIs commonly change. Name one in the rule `with`.
//!
//! | Adapter | Between |
//! |---|---|
//! | [`Checked`], [`Saturating`] | two integer types |
//! | [`GoDurationSeconds`] | `"1h30m"` and whole seconds |
//! | [`Parsed`], [`Displayed`] | a string and an enum or a number |
//! | [`First`], [`FirstOrDefault`], [`FirstWith`] | one value and a list |
//! | [`ApiGroup`] | an `apiVersion` and its group |
//! | [`Converted`], [`Flip`] | building blocks |

mod duration;
mod group;
mod list;
mod number;
mod text;

use std::marker::PhantomData;

pub use duration::GoDurationSeconds;
pub use group::{ApiGroup, ApiVersions};
pub use list::{First, FirstOrDefault, FirstWith};
pub use number::{Checked, Saturating};
pub use text::{Displayed, Parsed};

use crate::{Adapter, ConvertFrom, Error};

/// The adapter `A` with its two sides swapped.
///
/// ```
/// use convgen::Adapter;
/// use convgen::adapt::{Flip, Parsed};
///
/// assert_eq!(Flip::<Parsed>::to_peer(8080, &())?, "8080");
/// # Ok::<(), convgen::Error>(())
/// ```
#[derive(Debug)]
pub struct Flip<A>(PhantomData<A>);

impl<Own, Peer, S, A: Adapter<Peer, Own, S>> Adapter<Own, Peer, S> for Flip<A> {
    fn to_peer(own: Own, scope: &S) -> Result<Peer, Error> {
        A::from_peer(own, scope)
    }

    fn from_peer(peer: Peer, scope: &S) -> Result<Own, Error> {
        A::to_peer(peer, scope)
    }
}

/// The pair's own [`ConvertFrom`] impls, as an adapter.
///
/// Use it inside [`FirstWith`], or to have `gen-cli` call a hook that it cannot see because a
/// macro writes it.
#[derive(Debug)]
pub struct Converted;

impl<Own, Peer, S> Adapter<Own, Peer, S> for Converted
where
    Own: ConvertFrom<Peer, S>,
    Peer: ConvertFrom<Own, S>,
{
    fn to_peer(own: Own, scope: &S) -> Result<Peer, Error> {
        Peer::convert_from(own, scope)
    }

    fn from_peer(peer: Peer, scope: &S) -> Result<Own, Error> {
        Own::convert_from(peer, scope)
    }
}

/// Implements an adapter from two functions, whichever of the two types has the rule.
macro_rules! either_way {
    ($adapter:ty, [$($params:tt)*] $left:ty, $right:ty, $rightwards:expr, $leftwards:expr) => {
        $crate::adapt::either_way!(@one $adapter, [$($params)*] $left, $right, $rightwards, $leftwards);
        $crate::adapt::either_way!(@one $adapter, [$($params)*] $right, $left, $leftwards, $rightwards);
    };
    (@one $adapter:ty, [$($params:tt)*] $own:ty, $peer:ty, $to_peer:expr, $from_peer:expr) => {
        impl<S, $($params)*> $crate::Adapter<$own, $peer, S> for $adapter {
            #[inline]
            fn to_peer(own: $own, _: &S) -> Result<$peer, $crate::Error> {
                ($to_peer)(own)
            }

            #[inline]
            fn from_peer(peer: $peer, _: &S) -> Result<$own, $crate::Error> {
                ($from_peer)(peer)
            }
        }
    };
}

use either_way;

/// A user's value in a message: quoted, escaped, and cut short.
fn quoted(text: &str) -> String {
    const SHOWN_CHARS: usize = 64;
    match text.char_indices().nth(SHOWN_CHARS) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
