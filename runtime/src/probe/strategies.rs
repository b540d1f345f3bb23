//! The strategies for converting a value, as types that nest like the containers they pass through.

use std::collections::VecDeque;
use std::fmt::Debug;
use std::marker::PhantomData;

use crate::each::{self, Map, Set};
use crate::{Adapter, ConvertFrom, Error};

pub trait Strategy<A, B, S> {
    fn run(source: A, scope: &S) -> Result<B, Error>;
}

pub struct Move;
pub struct Hook;
pub struct ToPeer<With>(PhantomData<With>);
pub struct FromPeer<With>(PhantomData<With>);
pub struct Unscoped<W>(PhantomData<W>);

/// A container, or a change of container, around the strategy `W` of what it holds.
pub struct Around<Layer, W>(PhantomData<(Layer, W)>);
pub struct Options;
pub struct Boxes;
pub struct Lists;
pub struct Deques;
pub struct Sets<A>(PhantomData<A>);
pub struct Maps<ForKeys, K, V>(PhantomData<(ForKeys, K, V)>);
pub struct OutOfBox;
pub struct IntoBox;
pub struct IntoSome;

macro_rules! strategies {
    ($([$($params:tt)*] $strategy:ty: $source:ty => $target:ty = |$value:ident, $scope:pat_param| $run:expr;)*) => {$(
        impl<S, $($params)*> Strategy<$source, $target, S> for $strategy {
            #[inline]
            fn run($value: $source, $scope: &S) -> Result<$target, Error> {
                $run
            }
        }
    )*};
}

strategies! {
    [A] Move: A => A = |source, _| Ok(source);
    [A, B: ConvertFrom<A, S>] Hook: A => B =
        |source, scope| B::convert_from(source, scope);
    [A, B, With: Adapter<A, B, S>] ToPeer<With>: A => B =
        |source, scope| With::to_peer(source, scope);
    [A, B, With: Adapter<B, A, S>] FromPeer<With>: A => B =
        |source, scope| With::from_peer(source, scope);
    [A, B, W: Strategy<A, B, ()>] Unscoped<W>: A => B = |source, _| W::run(source, &());

    [A, B, W: Strategy<A, B, S>] Around<Options, W>: Option<A> => Option<B> =
        |source, scope| each::option(source, |value| W::run(value, scope));
    [A, B, W: Strategy<A, B, S>] Around<Boxes, W>: Box<A> => Box<B> =
        |source, scope| each::boxed(source, |value| W::run(value, scope));
    [A, B, W: Strategy<A, B, S>] Around<Lists, W>: Vec<A> => Vec<B> =
        |source, scope| each::list(source, |item| W::run(item, scope));
    [A, B, W: Strategy<A, B, S>] Around<Deques, W>: VecDeque<A> => VecDeque<B> =
        |source, scope| each::deque(source, |item| W::run(item, scope));
    [A, Source: IntoIterator<Item = A>, Target: Set, W: Strategy<A, Target::Item, S>]
    Around<Sets<A>, W>: Source => Target =
        |source, scope| each::set(source, |item| W::run(item, scope));
    [
        K: Debug, V, Source: IntoIterator<Item = (K, V)>, Target: Map<Key: Debug>,
        ForKeys: Strategy<K, Target::Key, S>, W: Strategy<V, Target::Value, S>
    ]
    Around<Maps<ForKeys, K, V>, W>: Source => Target = |source, scope| {
        each::map(source, |key| ForKeys::run(key, scope), |value| W::run(value, scope))
    };

    [A, B, W: Strategy<A, B, S>] Around<OutOfBox, W>: Box<A> => B =
        |source, scope| W::run(*source, scope);
    [A, B, W: Strategy<A, B, S>] Around<IntoBox, W>: A => Box<B> =
        |source, scope| W::run(source, scope).map(Box::new);
    [A, B, W: Strategy<A, B, S>] Around<IntoSome, W>: A => Option<B> =
        |source, scope| W::run(source, scope).map(Some);
}
