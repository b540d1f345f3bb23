//! Learns the JSON that a Rust type reads, from nothing but its serde impls.
//!
//! # Types that say what they want
//!
//! ```text
//! struct Pool { size: u8, zone: Option<String>, source: Source }
//! ```
//!
//! A derived `deserialize` starts by asking for what it needs. So `trace` hands `Pool` an object that
//! holds only the way to one place, and stops it there:
//!
//! | Object | What happens there | Learned |
//! |---|---|---|
//! | `0` | `deserialize_struct` with `size`, `zone`, `source` | the fields' names |
//! | `{"size": 0}` | `deserialize_u8` | an integer from 0 to 255 |
//! | `{"zone": 0}` | `deserialize_string` | a text |
//! | `{"source": 0}` | `deserialize_any` | nothing yet: see below |
//!
//! It then offers values, and reads the complaints. `{}` gives "missing field `size`", and with a
//! `size` added, "missing field `source`". With that too it is accepted, so `zone` is optional. In the
//! same way `scalar` finds out whether a text or a number is validated.
//!
//! # Types that buffer
//!
//! ```text
//! #[serde(tag = "type")]
//! enum Source { Empty, Git { depth: u8, branch: Option<String> } }
//! ```
//!
//! A tagged or untagged enum, or a struct with `flatten`, copies its input into a buffer and reads it
//! from there, out of sight. Only its complaints show. So `repair` starts from a guess, and answers one
//! complaint after another. A value that is not known yet is a *marker*, a numbered text, so that a
//! complaint which quotes it shows which place is wrong:
//!
//! | Offered | Complaint |
//! |---|---|
//! | `{}` | missing field `type` |
//! | `{"type": "mark1"}` | unknown variant `mark1`, expected `Empty` or `Git` |
//! | `{"type": "Git"}` | missing field `depth` |
//! | `{"type": "Git", "depth": "mark2"}` | found `"mark2"`, expected u8 |
//! | `{"type": "Git", "depth": 1}` | none |
//!
//! `buffered` collects such examples until no new variant turns up, and makes a shape of each.
//!
//! No complaint ever names `branch`, since it is optional. It has to be guessed, and then confirmed: a
//! text or a flag under that name gets another reply than under a name that nothing has. `versions`
//! gathers the guesses, and finds `branch` because the type writes `"branch": null` for that example.

mod buffered;
mod repair;
mod scalar;
#[cfg(test)]
mod tests;
mod trace;
mod versions;

pub(super) use versions::shapes_of_types;
