//! Stands for yet another project's crate.

/// A limit in thousandths.
#[derive(Clone, Debug, PartialEq)]
pub struct Limit {
    /// From 0 to 1,000.
    pub permille: u16,
}

/// Only this crate can build one.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Sealed {
    /// Anyone can read it.
    pub size: u32,
}
