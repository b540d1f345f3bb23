//! A field that holds a value directly, or in an `Option` or a `Box`.

/// A field that holds a `T`, perhaps in an `Option` or a `Box`.
#[diagnostic::on_unimplemented(
    message = "this field is a `{Self}`, where a `{T}` is expected",
    note = "an `Option` or a `Box` around it is fine"
)]
pub trait Holder<T>: Sized {
    /// [`InOption`] or [`NotInOption`].
    type Kind;

    /// The field without a value, if it can be so.
    fn absent() -> Option<Self>;

    fn hold(value: T) -> Self;

    fn take(self) -> Option<T>;
}

pub struct InOption;
pub struct NotInOption;

macro_rules! holders {
    ($($holder:ty: $kind:ty, $absent:expr, $hold:expr, $take:expr;)*) => {$(
        impl<T> Holder<T> for $holder {
            type Kind = $kind;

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
    T: NotInOption, None, |value| value, Some;
    Box<T>: NotInOption, None, Box::new, |held: Self| Some(*held);
    Option<T>: InOption, Some(None), Some, |held| held;
    Option<Box<T>>: InOption, Some(None), |value| Some(Box::new(value)), |held: Self| held.map(|boxed| *boxed);
}
