//! Has the planner plan each `[[convert]]` table, on the index's types and the table's rules.

mod catalog;
mod conversions;
mod roots;

pub use catalog::{Purpose, RuleCatalog};
pub use conversions::{Planned, Resolved, plan_each};
