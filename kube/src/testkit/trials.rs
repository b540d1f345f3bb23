//! Chooses what to do to each object, and shrinks the first one that fails.

use std::collections::HashMap;

use fastrand::Rng;
use serde_json::Value;

use super::checks::{Checker, Fault, Trial, Verdict};
use super::path::{Path, Pattern};
use super::report::Check;
use super::route::{Side, is_refusal};
use super::shrink::shrink;

const PARTIALS_PER_OBJECT: usize = 2;
const EDITS_PER_OBJECT: usize = 3;
/// Enough to tell an order that is random from one that is not, even for two items.
const REPEATS_TO_BE_SURE: usize = 24;

/// A check that failed, on the smallest object found.
pub(super) struct Finding {
    pub(super) check: Check,
    pub(super) fault: Fault,
    pub(super) object: Value,
}

pub(super) struct Trials<'a> {
    pub(super) checker: Checker<'a>,
    pub(super) skipped: &'a [Check],
    pub(super) always_sent: &'a [Pattern],
    /// By site of the target's version: values that an edit can set.
    pub(super) new_values: &'a HashMap<String, Vec<Value>>,
    pub(super) rng: Rng,
    /// By check and site: how often it was chosen, so that each site gets its turn.
    pub(super) turns: HashMap<(Check, String), usize>,
    /// How often each check applied and held.
    pub(super) held: HashMap<Check, usize>,
}

impl Trials<'_> {
    pub(super) fn run(&mut self, object: &Value) -> Result<(), Box<Finding>> {
        let converted = self
            .checker
            .convert(object)
            .map_err(|fault| self.explain(Trial::Exact, fault, object))?;
        for trial in self.choose(object, &converted) {
            if self.skipped.contains(&trial.check()) {
                continue;
            }
            match self.checker.run(&trial, object, &converted) {
                Ok(Verdict::Holds) => *self.held.entry(trial.check()).or_default() += 1,
                Ok(Verdict::DoesNotApply) => {}
                Err(fault) => return Err(Box::new(self.explain(trial, fault, object))),
            }
        }
        Ok(())
    }

    fn choose(&mut self, object: &Value, converted: &Value) -> Vec<Trial> {
        let route = self.checker.route;
        let mut trials = Vec::from_iter(route.has_stash().then_some(Trial::Exact));
        trials.extend([Trial::Stable { repeats: 1 }, Trial::WithoutStash]);

        let mut fields = Path::body_of(object);
        fields.retain(|path| path.ends_in_key() && !path.is_any_of(self.always_sent));
        let partials = self.neglected(
            Check::PartialObjects,
            route.from,
            fields,
            PARTIALS_PER_OBJECT,
        );
        trials.extend(partials.into_iter().map(Trial::Partial));

        for path in self.neglected(
            Check::Edits,
            route.to,
            Path::body_of(converted),
            EDITS_PER_OBJECT,
        ) {
            let new = path
                .get(converted)
                .and_then(|old| self.other_than(old, &route.to.shapes.site(&path)));
            if new.is_some() || !path.is_any_of(self.always_sent) {
                trials.push(Trial::Edit(path, new));
            }
        }
        trials
    }

    /// The `count` paths whose sites a check has had least often.
    fn neglected(
        &mut self,
        check: Check,
        side: &Side<'_>,
        mut paths: Vec<Path>,
        count: usize,
    ) -> Vec<Path> {
        self.rng.shuffle(&mut paths);
        let mut paths: Vec<_> = paths
            .into_iter()
            .map(|path| ((check, side.shapes.site(&path)), path))
            .collect();
        paths.sort_by_cached_key(|(turn, _)| self.turns.get(turn).copied());
        let chosen = paths.into_iter().take(count).map(|(turn, path)| {
            *self.turns.entry(turn).or_default() += 1;
            path
        });
        chosen.collect()
    }

    /// What an edit puts in the place of `old`. `None` removes it.
    fn other_than(&mut self, old: &Value, site: &str) -> Option<Value> {
        match old {
            Value::Array(items) if items.len() > 1 && self.rng.bool() => {
                Some(items.iter().rev().cloned().collect())
            }
            Value::Array(_) | Value::Object(_) => None,
            _ if self.rng.u8(..5) == 0 => None,
            _ => {
                let others: Vec<_> = self
                    .new_values
                    .get(site)?
                    .iter()
                    .filter(|&new| new != old)
                    .collect();
                self.rng.choice(others).cloned()
            }
        }
    }

    fn explain(&self, mut trial: Trial, mut fault: Fault, object: &Value) -> Finding {
        let run = |trial: &Trial, object: &Value| {
            self.checker
                .run(trial, object, &self.checker.convert(object)?)
        };
        // An unstable conversion can fail any check, but only one of them names the cause.
        let stable = Trial::Stable {
            repeats: REPEATS_TO_BE_SURE,
        };
        if !self.skipped.contains(&Check::StableBytes)
            && let Err(unstable) = run(&stable, object)
            && (trial.check() == Check::StableBytes || !unstable.differences.is_empty())
        {
            (trial, fault) = (stable, unstable);
        }
        let route = self.checker.route;
        let is_whole = |object: &Value| route.from.rust.rewrite(object).is_some();
        let refusal = |object: &Value| {
            route
                .convert(object)
                .err()
                .filter(is_refusal)
                .map(|error| error.path().to_owned())
        };
        let (was_whole, first_refusal) = (is_whole(object), refusal(object));
        let was_error = fault.differences.is_empty();
        let object = shrink(object.clone(), self.always_sent, |smaller| {
            if (was_whole && !is_whole(smaller)) || refusal(smaller) != first_refusal {
                return false;
            }
            let found = run(&trial, smaller).err();
            let alike = found.filter(|found| found.differences.is_empty() == was_error);
            alike.map(|found| fault = found).is_some()
        });
        Finding {
            check: trial.check(),
            fault,
            object,
        }
    }
}
