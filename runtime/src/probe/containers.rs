//! The containers that a search steps into when both sides have them.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};

use super::states::{ByType, Identical, Inside, Mode, Then, Values};
use super::strategies::{Boxes, Deques, Lists, Options, Sets};

/// A container that can become `Target` by converting what it holds.
pub trait Shares<Target> {
    type Probe<M: Mode, T: Then>: Default;
}

macro_rules! shared {
    ($($layer:ty: [$($hasher:ident),*] $source:ty => $target:ty;)*) => {$(
        impl<A, B, $($hasher),*> Shares<$target> for $source {
            type Probe<M: Mode, T: Then> = M::Probe<A, B, Inside<$layer, T>>;
        }
    )*};
}

shared! {
    Options: [] Option<A> => Option<B>;
    Boxes: [] Box<A> => Box<B>;
    Lists: [] Vec<A> => Vec<B>;
    Deques: [] VecDeque<A> => VecDeque<B>;
    Sets<A>: [] BTreeSet<A> => BTreeSet<B>;
    Sets<A>: [H] BTreeSet<A> => HashSet<B, H>;
    Sets<A>: [G] HashSet<A, G> => BTreeSet<B>;
    Sets<A>: [G, H] HashSet<A, G> => HashSet<B, H>;
}

macro_rules! shared_maps {
    ($([$($hasher:ident),*] $source:ty => $target:ty;)*) => {$(
        impl<K, V, L, W, $($hasher),*> Shares<$target> for $source {
            type Probe<M: Mode, T: Then> = Identical<K, L, ByType<M::Scope>, Values<K, V, W, M, T>>;
        }
    )*};
}

shared_maps! {
    [] BTreeMap<K, V> => BTreeMap<L, W>;
    [H] BTreeMap<K, V> => HashMap<L, W, H>;
    [G] HashMap<K, V, G> => BTreeMap<L, W>;
    [G, H] HashMap<K, V, G> => HashMap<L, W, H>;
}
