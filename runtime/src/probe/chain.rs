//! Declares the probes that rustc tries one after another.

/// Declares probes, each of which derefs to the next.
macro_rules! deref_chain {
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

        $crate::probe::chain::deref_chain!(<$($param),*> $next $(, $rest)*);
    };
}

pub(super) use deref_chain;
