//! The rules about absent values.

use crate::Error;

/// The rules `omit_empty` and `required`, as generated code applies them to an `Option`.
///
/// ```
/// use convgen::Absence;
///
/// assert_eq!(Some(0).omit_empty(), None);
/// assert_eq!(None::<u8>.required("port").unwrap_err().to_string(), "port: a value is required");
/// ```
pub trait Absence<T> {
    /// `None` in place of a value that equals its `Default`.
    fn omit_empty(self) -> Option<T>
    where
        T: Default + PartialEq;

    /// The value.
    ///
    /// # Errors
    ///
    /// At `path`, when there is none.
    fn required(self, path: &'static str) -> Result<T, Error>;
}

impl<T> Absence<T> for Option<T> {
    #[inline]
    fn omit_empty(self) -> Self
    where
        T: Default + PartialEq,
    {
        self.filter(|value| *value != T::default())
    }

    #[inline]
    fn required(self, path: &'static str) -> Result<T, Error> {
        self.ok_or_else(|| Error::msg("a value is required").at_field(path))
    }
}
