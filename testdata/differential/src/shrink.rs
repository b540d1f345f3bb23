//! Leaves parts out of a case for as long as it shows the same kind of difference.

use crate::case::{Case, FrontEnd};
use crate::compare::difference;
use crate::dice::PartId;
use crate::front_ends::{self, Trial};
use crate::generate;
use crate::print::rust;
use crate::rustc::Rustc;

/// A run of rustc is slow to start, so each round tries all its candidates together.
pub fn shrink(rustc: &Rustc, mut best: Trial) -> Trial {
    loop {
        let singles = best.case.parts.iter().map(|&part| vec![part]).collect();
        let mut smaller = still_differing(rustc, &best, singles);
        smaller.sort_by_cached_key(|trial| size(&trial.case));

        // Parts that can go one by one can mostly go together.
        let removable: Vec<PartId> = smaller
            .iter()
            .filter_map(|trial| trial.case.omitted.last().copied())
            .collect();
        let several = (2..=removable.len()).map(|count| removable[..count].to_vec());
        smaller.extend(still_differing(rustc, &best, several.collect()));

        match smaller.into_iter().min_by_key(|trial| size(&trial.case)) {
            Some(smallest) => best = smallest,
            None => return best,
        }
    }
}

pub fn size(case: &Case) -> usize {
    rust::source(case, FrontEnd::Derive).len() + case.parts.len()
}

fn still_differing(rustc: &Rustc, best: &Trial, omissions: Vec<Vec<PartId>>) -> Vec<Trial> {
    let mut cases = Vec::new();
    for parts in omissions {
        let omitted = [best.case.omitted.clone(), parts].concat();
        cases.push(generate::case(best.case.seed, &omitted));
    }
    cases.retain(|case| size(case) < size(&best.case));
    let mut trials = front_ends::run(rustc, cases);
    trials.retain(|trial| difference(trial) == difference(best));
    trials
}
