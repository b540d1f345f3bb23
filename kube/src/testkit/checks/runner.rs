//! Chooses the scenarios for each object, and shrinks the first object that fails one.

use std::collections::HashMap;

use convgen_schema::path::{Path, Pattern};
use fastrand::Rng;
use serde_json::Value;

use super::check::Check;
use super::checker::{Checker, Edit, Outcome, Scenario, Violation};
use crate::testkit::paths::{body_paths, matches_any};
use crate::testkit::shape::Shapes;
use crate::testkit::shrink::shrink;

const PARTIALS_PER_OBJECT: usize = 2;
const EDITS_PER_OBJECT: usize = 3;
/// Enough to tell an order that is random from one that is not, even for two items.
const REPEATS_TO_BE_SURE: usize = 24;

/// A check that failed, on the smallest object found.
pub(in crate::testkit) struct Counterexample {
    pub(in crate::testkit) check: Check,
    pub(in crate::testkit) violation: Violation,
    pub(in crate::testkit) object: Value,
}

pub(in crate::testkit) struct Runner<'a> {
    pub(in crate::testkit) checker: Checker<'a>,
    pub(in crate::testkit) skipped: &'a [Check],
    pub(in crate::testkit) always_sent: &'a [Pattern],
    /// By schema path of the target's version: values that an edit can set.
    pub(in crate::testkit) new_values: &'a HashMap<Pattern, Vec<Value>>,
    pub(in crate::testkit) rng: Rng,
}

/// By schema path: how often a check has chosen it.
type Turns = HashMap<Pattern, usize>;

impl Runner<'_> {
    /// Returns how often each check applied and passed.
    pub(in crate::testkit) fn run(
        mut self,
        objects: &[Value],
    ) -> Result<HashMap<Check, usize>, Counterexample> {
        let mut passed = HashMap::new();
        let mut partial_turns = Turns::new();
        let mut edit_turns = Turns::new();
        for object in objects {
            let converted = self
                .checker
                .convert(object)
                .map_err(|violation| self.minimize(Scenario::ExactRoundTrip, violation, object))?;

            let mut scenarios = self.whole_object_scenarios();
            scenarios.extend(self.partials(object, &mut partial_turns));
            scenarios.extend(self.edits(&converted, &mut edit_turns));
            scenarios.retain(|scenario| !self.skipped.contains(&scenario.check()));

            for scenario in scenarios {
                match self.checker.run(&scenario, object, &converted) {
                    Ok(Outcome::Passed) => *passed.entry(scenario.check()).or_default() += 1,
                    Ok(Outcome::NotApplicable) => {}
                    Err(violation) => return Err(self.minimize(scenario, violation, object)),
                }
            }
        }
        Ok(passed)
    }

    fn whole_object_scenarios(&self) -> Vec<Scenario> {
        let mut scenarios = Vec::new();
        if self.checker.direction.has_stash() {
            scenarios.push(Scenario::ExactRoundTrip);
        }
        scenarios.push(Scenario::StableBytes { repeats: 1 });
        scenarios.push(Scenario::RoundTripWithoutStash);
        scenarios
    }

    fn partials(&mut self, object: &Value, turns: &mut Turns) -> Vec<Scenario> {
        let shapes = &self.checker.direction.from.shapes;
        let mut fields = body_paths(object);
        fields.retain(|path| path.ends_in_key() && !matches_any(self.always_sent, path));
        let chosen = self.least_chosen(fields, PARTIALS_PER_OBJECT, shapes, turns);
        chosen.into_iter().map(Scenario::Partial).collect()
    }

    fn edits(&mut self, converted: &Value, turns: &mut Turns) -> Vec<Scenario> {
        let shapes = &self.checker.direction.to.shapes;
        let mut edits = Vec::new();
        for path in self.least_chosen(body_paths(converted), EDITS_PER_OBJECT, shapes, turns) {
            let old = path.get(converted);
            let new = old.and_then(|old| self.replacement(old, &shapes.schema_path(&path)));
            if new.is_some() || !matches_any(self.always_sent, &path) {
                edits.push(Scenario::Edit(Edit { path, new }));
            }
        }
        edits
    }

    /// The `count` paths whose schema paths have had the fewest turns, so that a rare field gets its share.
    fn least_chosen(
        &mut self,
        mut paths: Vec<Path>,
        count: usize,
        shapes: &Shapes,
        turns: &mut Turns,
    ) -> Vec<Path> {
        self.rng.shuffle(&mut paths);
        paths.sort_by_cached_key(|path| turns.get(&shapes.schema_path(path)).copied());
        paths.truncate(count);
        for path in &paths {
            *turns.entry(shapes.schema_path(path)).or_default() += 1;
        }
        paths
    }

    /// What an edit puts in the place of `old`. `None` removes it.
    fn replacement(&mut self, old: &Value, schema_path: &Pattern) -> Option<Value> {
        match old {
            Value::Array(items) if items.len() > 1 && self.rng.bool() => {
                Some(items.iter().rev().cloned().collect())
            }
            Value::Array(_) | Value::Object(_) => None,
            _ if self.rng.u8(..5) == 0 => None,
            _ => {
                let known = self.new_values.get(schema_path)?;
                let others: Vec<_> = known.iter().filter(|&new| new != old).collect();
                self.rng.choice(others).cloned()
            }
        }
    }

    fn rerun(&self, scenario: &Scenario, object: &Value) -> Result<Outcome, Violation> {
        let converted = self.checker.convert(object)?;
        self.checker.run(scenario, object, &converted)
    }

    fn minimize(
        &self,
        mut scenario: Scenario,
        mut violation: Violation,
        object: &Value,
    ) -> Counterexample {
        // An unstable conversion can fail any check, but only one of them names the cause.
        let stable_bytes = Scenario::StableBytes {
            repeats: REPEATS_TO_BE_SURE,
        };
        if !self.skipped.contains(&Check::StableBytes)
            && let Err(unstable) = self.rerun(&stable_bytes, object)
            && (scenario.check() == Check::StableBytes || !unstable.is_an_error())
        {
            scenario = stable_bytes;
            violation = unstable;
        }

        // A smaller object must fail in the same way, and not for a new reason that shrinking made.
        let rust = self.checker.direction.from.rust;
        let was_accepted = rust.accepts(object);
        let refused_at = self.refused_at(object);
        let object = shrink(object.clone(), self.always_sent, |smaller| {
            if (was_accepted && !rust.accepts(smaller)) || self.refused_at(smaller) != refused_at {
                return false;
            }
            match self.rerun(&scenario, smaller) {
                Err(again) if again.is_an_error() == violation.is_an_error() => {
                    violation = again;
                    true
                }
                _ => false,
            }
        });
        Counterexample {
            check: scenario.check(),
            violation,
            object,
        }
    }

    /// The path at which the conversion refuses the object, if it does.
    fn refused_at(&self, object: &Value) -> Option<String> {
        let error = self.checker.direction.refusal(object)?;
        Some(error.path().to_owned())
    }
}
