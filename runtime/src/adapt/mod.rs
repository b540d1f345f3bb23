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

mod blocks;
mod duration;
mod group;
mod list;
mod number;
mod support;
mod text;

pub use blocks::{Converted, Flip};
pub use duration::GoDurationSeconds;
pub use group::{ApiGroup, ApiVersions};
pub use list::{First, FirstOrDefault, FirstWith};
pub use number::{Checked, Saturating};
pub use text::{Displayed, Parsed};
