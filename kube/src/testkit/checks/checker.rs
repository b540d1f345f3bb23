//! What must hold for one object in one direction.

use convgen_schema::path::Path;
use serde_json::{Value, json};

use super::check::Check;
use crate::ConvertError;
use crate::testkit::compare::{Difference, Equality, differences, is_scalar};
use crate::testkit::direction::{Direction, is_refusal, parse};
use crate::testkit::lossy::LossyPaths;
use crate::testkit::paths::is_in_body;

/// One check, with whatever it does to the object.
#[derive(Debug)]
pub(super) enum Scenario {
    ExactRoundTrip,
    RoundTripWithoutStash,
    Edit(Edit),
    /// The object lacks this field.
    Partial(Path),
    StableBytes {
        repeats: usize,
    },
}

/// A client's change to the converted object.
#[derive(Debug)]
pub(super) struct Edit {
    pub(super) path: Path,
    /// `None` removes the value.
    pub(super) new: Option<Value>,
}

pub(super) enum Outcome {
    Passed,
    /// The scenario makes an object that the conversion rightly refuses, or cannot be set up.
    NotApplicable,
}

/// How a check failed.
pub(in crate::testkit) struct Violation {
    pub(in crate::testkit) message: String,
    pub(in crate::testkit) differences: Vec<Difference>,
}

pub(in crate::testkit) struct Checker<'a> {
    pub(in crate::testkit) direction: Direction<'a>,
    /// Where an object of the source's version may change without the stash. `None` between two spokes.
    pub(in crate::testkit) lossy: Option<LossyPaths>,
    /// The same for the target's version.
    pub(in crate::testkit) lossy_back: Option<LossyPaths>,
}

impl Checker<'_> {
    pub(super) fn convert(&self, object: &Value) -> Result<Value, Violation> {
        convert(self.direction, object)
    }

    /// `converted` is what [`convert`](Self::convert) made of the object.
    pub(super) fn run(
        &self,
        scenario: &Scenario,
        object: &Value,
        converted: &Value,
    ) -> Result<Outcome, Violation> {
        match scenario {
            Scenario::ExactRoundTrip => self.exact_round_trip(object, converted),
            Scenario::RoundTripWithoutStash => self.round_trip_without_stash(object, converted),
            Scenario::Edit(edit) => self
                .edit(converted, edit)
                .map_err(|violation| violation.preceded_by(&edit.describe(self.direction))),
            Scenario::Partial(path) => self
                .partial(object, converted, path)
                .map_err(|violation| violation.preceded_by(&format!("with {path} left out"))),
            Scenario::StableBytes { repeats } => self.stable_bytes(object, *repeats),
        }
    }

    fn exact_round_trip(&self, object: &Value, converted: &Value) -> Result<Outcome, Violation> {
        let returned = convert(self.direction.back(), converted)?;
        if !self.direction.has_stash() {
            return Ok(Outcome::Passed);
        }
        let changed = differences(object, &returned, Equality::Exact);
        expect_none(changed, "the object did not come back as it was")
    }

    fn round_trip_without_stash(
        &self,
        object: &Value,
        converted: &Value,
    ) -> Result<Outcome, Violation> {
        let Some(lossy) = &self.lossy else {
            return Ok(Outcome::NotApplicable);
        };
        let Some(expected) = self.direction.from.rust.reserialize(object) else {
            return Ok(Outcome::NotApplicable);
        };
        let returned = convert_without_stash(self.direction.back(), converted)?;
        let mut lost = body_differences(&expected, &returned);
        lost.retain(|difference| !lossy.allows(&difference.path, &expected, &returned));
        let message = "the object changed at a path that is not listed as lossy";
        expect_none(lost, message)
    }

    fn edit(&self, converted: &Value, edit: &Edit) -> Result<Outcome, Violation> {
        let there = self.direction;
        let back = there.back();
        let Some(edited) = edit.applied_to(converted) else {
            return Ok(Outcome::NotApplicable);
        };
        let Some(expected) = there.to.rust.reserialize(&edited) else {
            return Ok(Outcome::NotApplicable);
        };
        let stored = match back.convert(&edited) {
            Err(error) if is_refusal(&error) => return Ok(Outcome::NotApplicable),
            result => result.map_err(failed_in(back))?,
        };

        let undone = self.undone_parts(edit, &edited, &expected, &stored)?;
        let message = format!("the edit did not reach {}", there.from.name);
        expect_none(undone, &message)?;
        if !there.has_stash() {
            return Ok(Outcome::Passed);
        }

        let read_again = there.remove_stash(convert(there, &stored)?);
        let changed = differences(&there.remove_stash(edited), &read_again, Equality::Exact);
        expect_none(changed, "the edited object did not come back as it was")
    }

    /// What of the edit is missing from `stored`. `expected` is `edited` as its type writes it.
    fn undone_parts(
        &self,
        edit: &Edit,
        edited: &Value,
        expected: &Value,
        stored: &Value,
    ) -> Result<Vec<Difference>, Violation> {
        let there = self.direction;
        // A second stash would hide an edit that was undone.
        let shown = convert_without_stash(there, stored)?;
        let mut undone = body_differences(expected, &shown);
        undone.retain(|difference| edit.affects(&difference.path));
        if undone.is_empty() {
            return Ok(undone);
        }

        // At a lossy path the conversion may change an edit, but the stash may not.
        let stored_without_stash = convert_without_stash(there.back(), edited)?;
        let shown_without_stash = convert_without_stash(there, &stored_without_stash)?;
        let by_stash = body_differences(&shown_without_stash, &shown);
        undone.retain(|Difference { path, .. }| {
            let lossy = self.lossy_back.as_ref();
            let may_be_lost = lossy.is_none_or(|lossy| lossy.allows(path, expected, &shown));
            !may_be_lost || by_stash.iter().any(|other| other.path == *path)
        });
        Ok(undone)
    }

    fn partial(
        &self,
        object: &Value,
        converted: &Value,
        path: &Path,
    ) -> Result<Outcome, Violation> {
        let Some(partial) = path.removed_from(object) else {
            return Ok(Outcome::NotApplicable);
        };
        let rust = self.direction.from.rust;
        let is_optional = rust.accepts(&partial);
        let partial_converted = match self.direction.convert(&partial) {
            Err(error) if is_optional && is_refusal(&error) => return Ok(Outcome::NotApplicable),
            result => result.map_err(failed_in(self.direction))?,
        };
        // A field that the type can do without has a default of the user's own, which may be zero.
        let is_required = !is_optional && rust.accepts(object);
        if is_required && path.get(object).is_some_and(is_scalar) {
            let mut made_up = differences(converted, &partial_converted, Equality::Exact);
            made_up.retain(became_zero);
            let message = format!("a zero value was made up in {}", self.direction.to.name);
            expect_none(made_up, &message)?;
        }
        self.exact_round_trip(&partial, &partial_converted)
    }

    fn stable_bytes(&self, object: &Value, repeats: usize) -> Result<Outcome, Violation> {
        let there = self.direction;
        match convert_repeatedly(there, object, repeats) {
            Ok(converted) => {
                convert_repeatedly(there.back(), &converted, repeats)?;
                Ok(Outcome::Passed)
            }
            Err(violation) => {
                // A stash is worked out by converting back, so an unstable stash points to that direction.
                let first = violation.differences.first();
                if first.is_some_and(|first| !is_in_body(&first.path))
                    && let Ok(converted) = there.convert_without_stash(object)
                {
                    convert_repeatedly(there.back(), &converted, repeats)?;
                }
                Err(violation)
            }
        }
    }
}

impl Scenario {
    pub(super) fn check(&self) -> Check {
        match self {
            Self::ExactRoundTrip => Check::ExactRoundTrip,
            Self::RoundTripWithoutStash => Check::RoundTripWithoutStash,
            Self::Edit(_) => Check::Edits,
            Self::Partial(_) => Check::PartialObjects,
            Self::StableBytes { .. } => Check::StableBytes,
        }
    }
}

impl Edit {
    /// `None` if the object has no value to change, as happens while it is shrunk.
    fn applied_to(&self, object: &Value) -> Option<Value> {
        self.path.get(object)?;
        match &self.new {
            Some(new) => self.path.set_in(object, new.clone()),
            None => self.path.removed_from(object),
        }
    }

    /// Whether the edit changes the value at `path`.
    fn affects(&self, path: &Path) -> bool {
        // The removal of an item moves the later ones, so it changes the whole list.
        let removes_an_item = self.new.is_none() && !self.path.ends_in_key();
        let changed = if removes_an_item {
            self.path.parent().unwrap_or_default()
        } else {
            self.path.clone()
        };
        path.starts_with(&changed) || changed.starts_with(path)
    }

    fn describe(&self, direction: Direction<'_>) -> String {
        let version = direction.to.name;
        match &self.new {
            Some(new) => format!("after {} was set to {new} in {version}", self.path),
            None => format!("after {} was removed in {version}", self.path),
        }
    }
}

impl Violation {
    /// Whether a conversion gave an error, rather than a wrong result.
    pub(super) fn is_an_error(&self) -> bool {
        self.differences.is_empty()
    }

    fn preceded_by(mut self, circumstance: &str) -> Self {
        self.message = format!("{circumstance}, {}", self.message);
        self
    }
}

/// The converted object, if converting again gives its bytes each time.
fn convert_repeatedly(
    direction: Direction<'_>,
    object: &Value,
    repeats: usize,
) -> Result<Value, Violation> {
    let first = direction
        .convert_to_bytes(object)
        .map_err(failed_in(direction))?;
    let converted = parse(&first).map_err(failed_in(direction))?;
    for _ in 0..repeats {
        let again = direction
            .convert_to_bytes(object)
            .map_err(failed_in(direction))?;
        if again != first {
            let other = parse(&again).map_err(failed_in(direction))?;
            let mut differences = differences(&converted, &other, Equality::Exact);
            differences.sort_by_key(|difference| !is_in_body(&difference.path));
            let message = format!(
                "two conversions of the same object to {} gave different bytes",
                direction.to.name
            );
            return Err(Violation {
                message,
                differences,
            });
        }
    }
    Ok(converted)
}

fn convert(direction: Direction<'_>, object: &Value) -> Result<Value, Violation> {
    direction.convert(object).map_err(failed_in(direction))
}

fn convert_without_stash(direction: Direction<'_>, object: &Value) -> Result<Value, Violation> {
    let converted = direction.convert_without_stash(object);
    converted.map_err(failed_in(direction))
}

fn failed_in(direction: Direction<'_>) -> impl Fn(ConvertError) -> Violation {
    move |error| Violation {
        message: format!("the conversion to {} failed: {error}", direction.to.name),
        differences: Vec::new(),
    }
}

fn expect_none(differences: Vec<Difference>, message: &str) -> Result<Outcome, Violation> {
    if differences.is_empty() {
        return Ok(Outcome::Passed);
    }
    Err(Violation {
        message: message.to_owned(),
        differences,
    })
}

fn body_differences(expected: &Value, found: &Value) -> Vec<Difference> {
    let mut differences = differences(expected, found, Equality::EmptyIsAbsent);
    differences.retain(|difference| is_in_body(&difference.path));
    differences
}

fn became_zero(difference: &Difference) -> bool {
    let zeros = [json!(""), json!(0), json!(false)];
    let found = difference.found.as_ref();
    is_in_body(&difference.path)
        && difference.expected.is_some()
        && found.is_some_and(|found| zeros.contains(found))
}
