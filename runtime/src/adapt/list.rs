//! Adapters between one value and a list.

use std::marker::PhantomData;

use super::support::either_way;
use crate::{Adapter, Error, each};

/// A `T` or an `Option<T>` against a `Vec<T>`, on either side. Items after the first are dropped.
///
/// An empty list gives `None`, or an error where a value is needed.
///
/// ```
/// use convgen::{Adapter, adapt::First};
///
/// let zone: Option<&str> = First::from_peer(vec!["a", "b"], &())?;
/// let zones: Vec<&str> = First::to_peer(zone, &())?;
/// assert_eq!(zones, ["a"]);
/// # Ok::<(), convgen::Error>(())
/// ```
#[derive(Debug)]
pub struct First;

either_way!(First, [T] T, Vec<T>, |one| Ok(vec![one]), first);
either_way!(First, [T] Option<T>, Vec<T>, |one| Ok(Vec::from_iter(one)), |list: Vec<T>| Ok(list.into_iter().next()));

/// Like [`First`] for a `T`, where the `Default` value stands for the empty list.
///
/// ```
/// use convgen::{Adapter, adapt::FirstOrDefault};
///
/// let zones: Vec<String> = FirstOrDefault::to_peer(String::new(), &())?;
/// assert!(zones.is_empty());
/// # Ok::<(), convgen::Error>(())
/// ```
#[derive(Debug)]
pub struct FirstOrDefault;

either_way!(
    FirstOrDefault,
    [T: Default + PartialEq] T,
    Vec<T>,
    |one: T| Ok(if one == T::default() { Vec::new() } else { vec![one] }),
    |list: Vec<T>| Ok(list.into_iter().next().unwrap_or_default())
);

/// An own value against the peer's list of another type, with the adapter `A` for the item.
///
/// An empty list is an error.
///
/// ```
/// use convgen::Adapter;
/// use convgen::adapt::{FirstWith, Parsed};
///
/// let ports: Vec<u16> = FirstWith::<Parsed>::to_peer("80".to_owned(), &())?;
/// assert_eq!(ports, [80]);
/// # Ok::<(), convgen::Error>(())
/// ```
#[derive(Debug)]
pub struct FirstWith<A>(PhantomData<A>);

impl<Own, Item, S, A: Adapter<Own, Item, S>> Adapter<Own, Vec<Item>, S> for FirstWith<A> {
    fn to_peer(own: Own, scope: &S) -> Result<Vec<Item>, Error> {
        Ok(vec![A::to_peer(own, scope)?])
    }

    fn from_peer(mut peer: Vec<Item>, scope: &S) -> Result<Own, Error> {
        peer.truncate(1);
        first(each::list(peer, |item| A::from_peer(item, scope))?)
    }
}

fn first<T>(list: Vec<T>) -> Result<T, Error> {
    let first = list.into_iter().next();
    first.ok_or_else(|| Error::msg("the list is empty, but one value is needed"))
}
