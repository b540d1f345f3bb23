//! Converts what a container holds, and adds the index or key to an error.
//!
//! Generated code calls these, and a hook can too:
//!
//! ```
//! use convgen::{Adapter, adapt::Checked, each};
//!
//! let ports: Result<Vec<u16>, _> = each::list(vec![80, 70_000], |port: i32| Checked::to_peer(port, &()));
//! assert_eq!(ports.unwrap_err().to_string(), "[1]: 70000 does not fit in u16");
//! ```
#![expect(
    clippy::missing_errors_doc,
    reason = "each returns its closure's first error"
)]

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque, btree_map, hash_map};
use std::fmt::Debug;
use std::hash::{BuildHasher, Hash};

use crate::holder::Holder;
use crate::{Absence, Error};

/// Converts the value, if there is one.
#[inline]
pub fn option<A, B>(
    source: Option<A>,
    convert: impl FnOnce(A) -> Result<B, Error>,
) -> Result<Option<B>, Error> {
    source.map(convert).transpose()
}

/// Converts a boxed value.
#[inline]
#[expect(clippy::boxed_local, reason = "the box is the container to convert")]
pub fn boxed<A, B>(
    source: Box<A>,
    convert: impl FnOnce(A) -> Result<B, Error>,
) -> Result<Box<B>, Error> {
    convert(*source).map(Box::new)
}

/// Converts every item, in order.
#[inline]
pub fn list<A, B>(
    source: Vec<A>,
    mut convert: impl FnMut(A) -> Result<B, Error>,
) -> Result<Vec<B>, Error> {
    let length = source.len();
    let items = source.into_iter().enumerate();
    let items = items.map(|(index, item)| convert(item).map_err(|error| error.at_index(index)));
    // `collect` reuses the source's buffer when the items fit, but otherwise grows step by step.
    if size_of::<B>() <= size_of::<A>() && align_of::<B>() == align_of::<A>() {
        return items.collect();
    }
    let mut target = Vec::with_capacity(length);
    for item in items {
        target.push(item?);
    }
    Ok(target)
}

/// Converts every item of a queue, in order.
pub fn deque<A, B>(
    source: VecDeque<A>,
    convert: impl FnMut(A) -> Result<B, Error>,
) -> Result<VecDeque<B>, Error> {
    list(source.into(), convert).map(VecDeque::from)
}

/// Converts every item of a set. Two items that become equal are an error.
pub fn set<A, Target: Set>(
    source: impl IntoIterator<Item = A>,
    mut convert: impl FnMut(A) -> Result<Target::Item, Error>,
) -> Result<Target, Error> {
    let mut target = Target::default();
    for (index, item) in source.into_iter().enumerate() {
        let item = convert(item).map_err(|error| error.at_index(index))?;
        if !target.insert_new(item) {
            return Err(Error::msg("two items convert to the same value").at_index(index));
        }
    }
    Ok(target)
}

/// Converts every key and value of a map. Two keys that become equal are an error.
pub fn map<K: Debug, V, Target: Map<Key: Debug>>(
    source: impl IntoIterator<Item = (K, V)>,
    mut convert_key: impl FnMut(K) -> Result<Target::Key, Error>,
    mut convert_value: impl FnMut(V) -> Result<Target::Value, Error>,
) -> Result<Target, Error> {
    let mut target = Target::default();
    for (key, value) in source {
        let value = convert_value(value).map_err(|error| error.at_key(&key))?;
        if let Some(taken) = target.insert_new(convert_key(key)?, value) {
            return Err(Error::msg(format_args!("two keys convert to {taken}")));
        }
    }
    Ok(target)
}

/// Turns a map into a list in key order, and writes each key into its item.
pub fn map_to_list<K: Debug + Ord, V, Item, KeyField: Holder<K>>(
    source: impl IntoIterator<Item = (K, V)>,
    key_of: fn(&mut Item) -> &mut KeyField,
    mut convert: impl FnMut(V) -> Result<Item, Error>,
) -> Result<Vec<Item>, Error> {
    let mut entries: Vec<(K, V)> = source.into_iter().collect();
    entries.sort_unstable_by(|(left, _), (right, _)| left.cmp(right));
    let mut target = Vec::with_capacity(entries.len());
    for (key, value) in entries {
        let mut item = convert(value).map_err(|error| error.at_key(&key))?;
        *key_of(&mut item) = KeyField::hold(key);
        target.push(item);
    }
    Ok(target)
}

/// Turns a list into a map by each item's key field. Of items with one key, the last wins.
pub fn list_to_map<Item, KeyField: Holder<Target::Key> + Clone, Target: Map>(
    source: Vec<Item>,
    key_name: &'static str,
    key_of: fn(&mut Item) -> &mut KeyField,
    mut convert: impl FnMut(Item) -> Result<Target::Value, Error>,
) -> Result<Target, Error> {
    let mut target = Target::default();
    for (index, mut item) in source.into_iter().enumerate() {
        let at_item = |error: Error| error.at_index(index);
        let key = key_of(&mut item).clone().take().required(key_name);
        target.replace(key.map_err(at_item)?, convert(item).map_err(at_item)?);
    }
    Ok(target)
}

/// `BTreeSet` or `HashSet`.
#[doc(hidden)]
pub trait Set: Default {
    type Item;

    fn insert_new(&mut self, item: Self::Item) -> bool;
}

impl<T: Ord> Set for BTreeSet<T> {
    type Item = T;

    fn insert_new(&mut self, item: T) -> bool {
        self.insert(item)
    }
}

impl<T: Eq + Hash, H: BuildHasher + Default> Set for HashSet<T, H> {
    type Item = T;

    fn insert_new(&mut self, item: T) -> bool {
        self.insert(item)
    }
}

/// `BTreeMap` or `HashMap`.
#[doc(hidden)]
pub trait Map: Default {
    type Key;
    type Value;

    /// Inserts the entry, or shows the key if it is taken.
    fn insert_new(&mut self, key: Self::Key, value: Self::Value) -> Option<String>
    where
        Self::Key: Debug;

    fn replace(&mut self, key: Self::Key, value: Self::Value);
}

macro_rules! impl_map {
    ($module:ident, $map:ty, $($bounds:tt)*) => {
        impl<$($bounds)*> Map for $map {
            type Key = K;
            type Value = V;

            fn insert_new(&mut self, key: K, value: V) -> Option<String>
            where
                K: Debug,
            {
                match self.entry(key) {
                    $module::Entry::Occupied(taken) => Some(format!("{:?}", taken.key())),
                    $module::Entry::Vacant(free) => {
                        free.insert(value);
                        None
                    }
                }
            }

            fn replace(&mut self, key: K, value: V) {
                self.insert(key, value);
            }
        }
    };
}

impl_map!(btree_map, BTreeMap<K, V>, K: Ord, V);
impl_map!(hash_map, HashMap<K, V, H>, K: Eq + Hash, V, H: BuildHasher + Default);
