//! Partial objects: those that lack required fields, as server-side apply sends them.
//!
//! The user's types cannot hold such an object. So it is converted twice, with different
//! placeholders for what it lacks, and only what owes nothing to them is kept.
//!
//! Say that v1 requires `image` and `size`, and that v2 has them as `container.image` and `replicas`:
//!
//! ```text
//! sent           {"size": 3}
//! first run      {"image": "a/1", "size": 3}  ->  {"container": {"image": "a/1"}, "replicas": 3}
//! second run     {"image": "b/2", "size": 3}  ->  {"container": {"image": "b/2"}, "replicas": 3}
//! both have      {"container": {}, "replicas": 3}
//! result         {"replicas": 3}
//! ```
//!
//! `placeholders` finds what is missing and makes the two runs, with values from `choices`.
//! `intersect` keeps what both have, and `prune` removes what is made up all the same.

mod choices;
mod convert;
mod intersect;
mod placeholders;
mod prune;

pub(crate) use convert::{Converted, convert};
