//! What must hold for one object on one route.

use serde_json::{Value, json};

use super::compare::{Difference, Equality, differences, is_scalar};
use super::lossy::Lossy;
use super::path::Path;
use super::report::Check;
use super::route::{Route, is_refusal, read};
use crate::ConvertError;

/// One check, with whatever it does to the object.
#[derive(Clone, Debug)]
pub(super) enum Trial {
    Stable {
        repeats: usize,
    },
    Exact,
    WithoutStash,
    /// The object lacks this field.
    Partial(Path),
    /// The converted object gets this value here, or loses the one that it has.
    Edit(Path, Option<Value>),
}

impl Trial {
    pub(super) fn check(&self) -> Check {
        match self {
            Self::Stable { .. } => Check::StableBytes,
            Self::Exact => Check::ExactRoundTrip,
            Self::WithoutStash => Check::RoundTripWithoutStash,
            Self::Partial(_) => Check::PartialObjects,
            Self::Edit(..) => Check::Edits,
        }
    }
}

pub(super) enum Verdict {
    Holds,
    /// The trial's object is one that the conversion rightly refuses.
    DoesNotApply,
}

pub(super) struct Fault {
    pub(super) what: String,
    pub(super) differences: Vec<Difference>,
}

pub(super) struct Checker<'a> {
    pub(super) route: Route<'a>,
    /// Where an object of the source's version may change without the stash. `None` between two spokes.
    pub(super) lossy: Option<&'a Lossy>,
    /// The same for the target's version.
    pub(super) lossy_back: Option<&'a Lossy>,
}

impl Checker<'_> {
    pub(super) fn convert(&self, object: &Value) -> Result<Value, Fault> {
        self.route.convert(object).map_err(failed(self.route))
    }

    /// `converted` is what [`convert`](Self::convert) made of the object.
    pub(super) fn run(
        &self,
        trial: &Trial,
        object: &Value,
        converted: &Value,
    ) -> Result<Verdict, Fault> {
        match trial {
            Trial::Stable { repeats } => self.stable(object, *repeats),
            Trial::Exact => self.returns(converted, object),
            Trial::WithoutStash => self.without_stash(object, converted),
            Trial::Partial(path) => self.partial(object, converted, path),
            Trial::Edit(path, new) => self.edit(converted, path, new.as_ref()),
        }
    }

    fn stable(&self, object: &Value, repeats: usize) -> Result<Verdict, Fault> {
        let (there, back) = (self.route, self.route.back());
        let converted = same_bytes(there, object, repeats).map_err(|fault| {
            // A stash is worked out by converting back, so an unstable stash points to that direction.
            let only_in_stash = fault
                .differences
                .first()
                .is_some_and(|first| !first.path.is_in_body());
            let plain = there.plain(object).ok().filter(|_| only_in_stash);
            plain
                .and_then(|plain| same_bytes(back, &plain, repeats).err())
                .unwrap_or(fault)
        })?;
        same_bytes(back, &converted, repeats).map(|_| Verdict::Holds)
    }

    fn returns(&self, there: &Value, object: &Value) -> Result<Verdict, Fault> {
        let back = self
            .route
            .back()
            .convert(there)
            .map_err(failed(self.route.back()))?;
        if !self.route.has_stash() {
            return Ok(Verdict::Holds);
        }
        none_of(differences(object, &back, Equality::Exact), || {
            "the object did not come back as it was".into()
        })
    }

    fn without_stash(&self, object: &Value, converted: &Value) -> Result<Verdict, Fault> {
        let (Some(lossy), Some(typed)) = (self.lossy, self.route.from.rust.rewrite(object)) else {
            return Ok(Verdict::DoesNotApply);
        };

        let back = self
            .route
            .back()
            .plain(converted)
            .map_err(failed(self.route.back()))?;
        let mut lost = body_differences(&typed, &back);
        lost.retain(|difference| !lossy.allows(&difference.path, &typed, &back));
        none_of(lost, || {
            "the object changed at a path that is not listed as lossy".into()
        })
    }

    fn partial(&self, object: &Value, converted: &Value, path: &Path) -> Result<Verdict, Fault> {
        let Some(partial) = path.with(object, None) else {
            return Ok(Verdict::DoesNotApply);
        };
        let lacking = |mut fault: Fault| {
            fault.what = format!("with {path} left out, {}", fault.what);
            fault
        };
        let is_whole = self.route.from.rust.rewrite(&partial).is_some();
        let there = match self.route.convert(&partial) {
            Err(error) if is_whole && is_refusal(&error) => return Ok(Verdict::DoesNotApply),
            outcome => outcome.map_err(failed(self.route)).map_err(lacking)?,
        };
        // A field that the type can do without has a default of the user's own, which may be zero.
        let was_required = !is_whole && self.route.from.rust.rewrite(object).is_some();
        if was_required && path.get(object).is_some_and(is_scalar) {
            let mut made_up = differences(converted, &there, Equality::Exact);
            made_up.retain(|d| {
                d.path.is_in_body() && d.expected.is_some() && d.found.as_ref().is_some_and(is_zero)
            });
            none_of(made_up, || {
                format!("a zero value was made up in {}", self.route.to.name)
            })
            .map_err(lacking)?;
        }
        self.returns(&there, &partial).map_err(lacking)
    }

    /// A second stash would hide an edit that was undone, so the edit is also looked for without one.
    fn edit(&self, converted: &Value, path: &Path, new: Option<&Value>) -> Result<Verdict, Fault> {
        let (there, back) = (self.route, self.route.back());

        let edited = path
            .get(converted)
            .and_then(|_| path.with(converted, new.cloned()));
        let Some((typed, edited)) =
            edited.and_then(|edited| Some((there.to.rust.rewrite(&edited)?, edited)))
        else {
            return Ok(Verdict::DoesNotApply);
        };
        let describe = |outcome: &str| {
            let edit = new.map_or_else(|| "removed".to_owned(), |new| format!("set to {new}"));
            format!("after {path} was {edit} in {}, {outcome}", there.to.name)
        };
        let failed = |route| {
            move |error| Fault {
                what: describe(&failed(route)(error).what),
                differences: Vec::new(),
            }
        };
        let stored = match back.convert(&edited) {
            Err(error) if is_refusal(&error) => return Ok(Verdict::DoesNotApply),
            outcome => outcome.map_err(failed(back))?,
        };

        let shown = there.plain(&stored).map_err(failed(there))?;
        let mut undone = body_differences(&typed, &shown);
        let scope = if path.ends_in_key() || new.is_some() {
            path.clone()
        } else {
            path.and_parents().nth(1).unwrap_or_default()
        };
        undone.retain(|d| d.path.starts_with(&scope) || scope.starts_with(&d.path));
        if !undone.is_empty() {
            let unaided = back.plain(&edited).map_err(failed(back))?;
            let unaided = there.plain(&unaided).map_err(failed(there))?;
            let by_stash = body_differences(&unaided, &shown);
            undone.retain(|d| {
                by_stash.iter().any(|other| other.path == d.path)
                    || self
                        .lossy_back
                        .is_some_and(|lossy| !lossy.allows(&d.path, &typed, &shown))
            });
            none_of(undone, || {
                describe(&format!("the edit did not reach {}", there.from.name))
            })?;
        }
        if !there.has_stash() {
            return Ok(Verdict::Holds);
        }
        let again = there.without_stash(there.convert(&stored).map_err(failed(there))?);
        let changed = differences(&there.without_stash(edited), &again, Equality::Exact);
        none_of(changed, || {
            describe("the edited object did not come back as it was")
        })
    }
}

/// The converted object, if converting again gives its bytes each time.
fn same_bytes(route: Route<'_>, object: &Value, repeats: usize) -> Result<Value, Fault> {
    let input = object.to_string().into_bytes();
    let first = route.bytes(&input).map_err(failed(route))?;
    let converted = read(&first).map_err(failed(route))?;
    for _ in 0..repeats {
        let again = route.bytes(&input).map_err(failed(route))?;
        if again != first {
            let mut differences = differences(
                &converted,
                &read(&again).map_err(failed(route))?,
                Equality::Exact,
            );
            differences.sort_by_key(|difference| !difference.path.is_in_body());
            let what = format!(
                "two conversions of the same object to {} gave different bytes",
                route.to.name
            );
            return Err(Fault { what, differences });
        }
    }
    Ok(converted)
}

fn failed(route: Route<'_>) -> impl Fn(ConvertError) -> Fault {
    move |error| Fault {
        what: format!("the conversion to {} failed: {error}", route.to.name),
        differences: Vec::new(),
    }
}

fn none_of(differences: Vec<Difference>, what: impl FnOnce() -> String) -> Result<Verdict, Fault> {
    if differences.is_empty() {
        Ok(Verdict::Holds)
    } else {
        Err(Fault {
            what: what(),
            differences,
        })
    }
}

fn body_differences(expected: &Value, found: &Value) -> Vec<Difference> {
    let mut differences = differences(expected, found, Equality::EmptyIsAbsent);
    differences.retain(|difference| difference.path.is_in_body());
    differences
}

fn is_zero(value: &Value) -> bool {
    [json!(""), json!(0), json!(false)].contains(value)
}
