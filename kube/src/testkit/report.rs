//! What the kit says after a run that passed.

use std::collections::HashMap;
use std::fmt::{self, Display, Formatter};

use super::checks::Check;

/// What a successful run checked. It prints as one line for each direction.
#[derive(Clone, Debug)]
pub struct Report {
    pub(super) seed: u64,
    pub(super) summaries: Vec<Summary>,
}

/// What was checked in one direction.
#[derive(Clone, Debug)]
pub(super) struct Summary {
    pub(super) title: String,
    pub(super) objects: usize,
    pub(super) paths: usize,
    pub(super) refusals: usize,
    pub(super) passed: HashMap<Check, usize>,
}

impl Report {
    /// How often a check was made, in all directions together.
    #[must_use]
    pub fn count(&self, check: Check) -> usize {
        self.summaries
            .iter()
            .filter_map(|summary| summary.passed.get(&check))
            .sum()
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for summary in &self.summaries {
            writeln!(f, "{summary}")?;
        }
        write!(f, "seed {}", self.seed)
    }
}

impl Display for Summary {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}: {} objects, {} paths, {} values refused",
            self.title, self.objects, self.paths, self.refusals
        )?;
        for check in Check::ALL {
            write!(f, "; {check} {}", self.passed.get(&check).unwrap_or(&0))?;
        }
        Ok(())
    }
}
