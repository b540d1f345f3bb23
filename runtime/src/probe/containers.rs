//! Steps into containers, and the continuations that put them back around the way found inside.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::marker::PhantomData;

use super::search::{Found, Identical, Mode, Plain};
use super::ways::{Around, Boxes, Deques, Lists, Maps, Options, Sets};

/// What to do once the way `W` of the present pair is known.
pub trait Then {
    type Next<W>: Default;
}

pub struct Finish;

impl Then for Finish {
    type Next<W> = Found<W>;
}

pub struct Inside<Layer, T>(PhantomData<(Layer, T)>);

impl<Layer, T: Then> Then for Inside<Layer, T> {
    type Next<W> = T::Next<Around<Layer, W>>;
}

/// After a map's keys come its values.
pub struct Values<K, V, W, M, T>(PhantomData<(K, V, W, M, T)>);

impl<K, V, W, M: Mode, T: Then> Then for Values<K, V, W, M, T> {
    type Next<KeyWay> = M::Probe<V, W, Inside<Maps<KeyWay, K, V>, T>>;
}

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
            type Probe<M: Mode, T: Then> = Identical<K, L, Plain<M::Scope>, Values<K, V, W, M, T>>;
        }
    )*};
}

shared_maps! {
    [] BTreeMap<K, V> => BTreeMap<L, W>;
    [H] BTreeMap<K, V> => HashMap<L, W, H>;
    [G] HashMap<K, V, G> => BTreeMap<L, W>;
    [G, H] HashMap<K, V, G> => HashMap<L, W, H>;
}
