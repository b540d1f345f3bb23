//! Conversions between the versions of an API's types.

mod error;
mod traits;

pub use error::{Error, Segment};
pub use traits::{Adapter, AutoConvertFrom, ConvertFrom, convert};
