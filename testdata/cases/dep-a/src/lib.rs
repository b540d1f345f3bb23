//! Stands for another project's crate.

/// A limit in percent.
#[derive(Clone, Debug, PartialEq)]
pub struct Limit {
    /// From 0 to 100.
    pub percent: u8,
}
