use std::cell::Cell;

use crate::json::Json;

/// A few seconds' worth, and several times what the largest real object needs.
const VALUES: usize = 20_000_000;

/// What one run of a conversion costs beside its values.
const RUN: usize = 100;

/// Bounds all the retrying for one object: placeholders, pruning and a stash's trials.
///
/// It counts values, not time, so that the same object always gives the same result.
#[derive(Default)]
pub(crate) struct Budget(Cell<usize>);

impl Budget {
    pub(crate) fn spend(&self, values: usize) {
        self.0.update(|spent| spent.saturating_add(values));
    }

    pub(crate) fn spend_on_converting(&self, object: Json<'_>) {
        self.spend(RUN + object.values());
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.0.get() > VALUES
    }
}
