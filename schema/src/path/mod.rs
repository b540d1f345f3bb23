//! The one language of JSON paths.
//!
//! A [`Path`] is one place in one object. A [`Pattern`] is a path that may have wildcards, and a
//! [`KeyPattern`] is one that passes over lists.
//!
//! | Written | [`Part`] | Matches |
//! |---|---|---|
//! | `spec.pools` | `Key` | that key of an object |
//! | `labels["a.b"]` | `Key` | the same, for any key at all, as a JSON string |
//! | `labels.*` | `AnyKey` | every key of an object |
//! | `node*Timeout` | `Glob` | a key, where `*` is any part of it |
//! | `pools[2]` | `Index` | that item of a list |
//! | `pools[]`, `pools[*]` | `AnyItem` | every item |
//! | `**.configRef` | `AnyDepth` | any number of steps, also none |
//!
//! ```
//! use convgen_schema::path::{Path, Pattern};
//!
//! let path = Path::root().key("pools").index(2).key("uplink").key("example.com/zone");
//! assert_eq!(path.to_string(), r#"pools[2].uplink["example.com/zone"]"#);
//!
//! let pattern: Pattern = "**.uplink.*".parse()?;
//! assert!(pattern.matches(&path));
//! # Ok::<(), convgen_schema::path::NotAPath>(())
//! ```

mod concrete;
mod keys;
mod pattern;
mod syntax;
#[cfg(test)]
mod tests;
mod wildcard;

pub use concrete::{Path, Step};
pub use keys::KeyPattern;
pub use pattern::Pattern;
pub use syntax::{NotAPath, Part, Quoted};
