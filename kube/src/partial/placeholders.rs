//! Finds out what a partial object lacks, and what will do in its place, from each failure in turn.
//!
//! For a type that requires `port: u16` in each of its `pools`:
//!
//! ```text
//! {"pools": [{}, {}]}                                  missing field `port`: add a placeholder
//! {"pools": [{"port": "a/1"}, {"port": "a/1"}]}        wrong type: try the next type
//! ...
//! {"pools": [{"port": 0}, {"port": 0}]}                the first run converts
//! {"pools": [{"port": 2000000000}, ...]}               wrong value: try the next pair
//! {"pools": [{"port": 0}, ...]} and {"port": 100}      both runs convert
//! ```

use bumpalo::Bump;

use super::choices::Choice;
use crate::error::ErrorKind;
use crate::json::path::{self, Step};
use crate::json::{At, Json};
use crate::typed::{Cause, Hop, RetryBudget, TypedError};

/// Each missing field costs a few attempts, however many list items lack it.
const MAX_ATTEMPTS: usize = 500;

/// Failed attempts pile up in the arena, so those for a larger object are rehearsed in another.
const SMALL_OBJECT: usize = 16 * 1024;

#[derive(Default)]
pub(super) struct Placeholders {
    /// The latest is last.
    found: Vec<Placeholder>,
    attempts: usize,
}

struct Placeholder {
    /// It stands for the same place in every item of each list or map on the way.
    place: Vec<Step>,
    choice: Choice,
    /// Its Rust type checks its format, so no other text will do.
    has_checked_format: bool,
}

impl Placeholder {
    /// `was_sent` tells whether the client sent a value at the error's place.
    fn may_have_caused(&self, error: &TypedError, was_sent: bool) -> bool {
        if !starts_with(&self.place, error.path()) {
            return false;
        }
        if self.place.len() == error.path().len() {
            return !was_sent;
        }
        // A tuple's length is not the fault of what is in it.
        error.cause() != Cause::WrongLength
    }

    fn is_at(&self, place: &[Step]) -> bool {
        self.place.len() == place.len() && starts_with(&self.place, place)
    }
}

/// One object, converted with each of two sets of placeholders.
pub(super) struct Runs<'a> {
    /// The source with the second set.
    pub(super) filled: Json<'a>,
    pub(super) results: [Json<'a>; 2],
}

impl Placeholders {
    /// Tries until both runs convert.
    pub(super) fn convert<'a>(
        &mut self,
        hop: Hop<'a>,
        object: Json<'a>,
        arena: &'a Bump,
    ) -> Result<Runs<'a>, TypedError> {
        let mut scratch = Bump::new();
        let is_small = object.text_len() <= SMALL_OBJECT;
        loop {
            scratch.reset();
            let may_succeed = is_small || self.attempt(hop, object, &scratch)?.is_some();
            if may_succeed && let Some(runs) = self.attempt(hop, object, arena)? {
                return Ok(runs);
            }
        }
    }

    /// `None` if a run failed, and the placeholders have changed for the next attempt.
    fn attempt<'a>(
        &mut self,
        hop: Hop<'a>,
        object: Json<'a>,
        arena: &'a Bump,
    ) -> Result<Option<Runs<'a>>, TypedError> {
        let mut runs = Runs {
            filled: object,
            results: [object; 2],
        };
        for run in 0..2 {
            runs.filled = self.fill(hop, object, run, arena);
            hop.context.budget.spend_on_converting(runs.filled);
            match hop.convert_whole(runs.filled, arena) {
                Ok(result) => runs.results[run] = result,
                Err(error) => {
                    self.learn(hop, object, runs.filled, error)?;
                    return Ok(None);
                }
            }
        }
        Ok(Some(runs))
    }

    fn fill<'a>(
        &self,
        hop: Hop<'a>,
        mut object: Json<'a>,
        run: usize,
        arena: &'a Bump,
    ) -> Json<'a> {
        let mut parents_first: Vec<&Placeholder> = self.found.iter().collect();
        parents_first.sort_by_key(|placeholder| placeholder.place.len());
        for Placeholder { place, choice, .. } in parents_first {
            let filler = Filler {
                value: choice.value(run, hop.context.placeholders, arena),
                budget: &hop.context.budget,
                arena,
            };
            object = filler.fill_existing(object, place);
        }
        object
    }

    /// Changes the placeholders to get past `error`, or returns it if none can.
    pub(super) fn learn(
        &mut self,
        hop: Hop<'_>,
        object: Json<'_>,
        filled: Json<'_>,
        error: TypedError,
    ) -> Result<(), TypedError> {
        self.attempts += 1;
        if self.attempts > MAX_ATTEMPTS || hop.context.budget.is_spent() {
            return Err(error.with_note("the object lacks too many required fields"));
        }
        if let Some(place) = self.missing_place(filled, &error) {
            let keys = || place.iter().filter_map(|step| step.as_at().key());
            let mut declared = hop.context.placeholders.iter();
            let declared = declared.position(|declared| declared.path.matches(keys()));
            let choice = declared.map_or(Choice::FIRST, Choice::Declared);
            self.found.push(Placeholder {
                place,
                choice,
                has_checked_format: false,
            });
            return Ok(());
        }

        self.change_suspects(object, error)
    }

    /// Tries other values for the placeholders at or below the error's place.
    fn change_suspects(&mut self, object: Json<'_>, error: TypedError) -> Result<(), TypedError> {
        let was_sent = value_at(object, error.path()).is_some_and(|value| !value.is_null());
        let suspects: Vec<usize> = (0..self.found.len())
            .filter(|index| self.found[*index].may_have_caused(&error, was_sent))
            .collect();
        let Some(&latest) = suspects.last() else {
            return Err(error);
        };
        let changed = if error.kind() == ErrorKind::Invalid {
            self.try_another(latest, error.cause())
        } else {
            self.try_others_of_their_types(&suspects)
        };
        if changed {
            return Ok(());
        }
        let place = path::spell(&self.found[latest].place);
        Err(error.with_note(&format!(
            "the object lacks `{place}`; if the placeholder for that is at fault, \
             declare one with `Kind::placeholders`"
        )))
    }

    fn try_another(&mut self, index: usize, cause: Cause) -> bool {
        let placeholder = &mut self.found[index];
        let Some(next) = placeholder.choice.next(cause) else {
            return false;
        };
        placeholder.choice = next;
        placeholder.has_checked_format = cause == Cause::WrongValue;
        true
    }

    /// A conversion's error may not tell which placeholder it refused, but most accept any value.
    fn try_others_of_their_types(&mut self, suspects: &[usize]) -> bool {
        let mut changed = false;
        for index in suspects {
            let placeholder = &mut self.found[*index];
            let may_change = !placeholder.has_checked_format || suspects.len() == 1;
            if may_change && let Some(next) = placeholder.choice.next_of_its_type() {
                placeholder.choice = next;
                changed = true;
            }
        }
        changed
    }

    /// The place that `error` shows to need a placeholder, unless it has one.
    fn missing_place(&self, filled: Json<'_>, error: &TypedError) -> Option<Vec<Step>> {
        let value = value_at(filled, error.path())?;
        let field = match error.cause() {
            Cause::MissingField(field) => Some(field),
            Cause::UnexpectedNull => None,
            Cause::WrongValue if value.is_null() => None,
            _ => return None,
        };
        self.search(value, field, &mut error.path().to_vec())
    }

    /// The first object without `field`, or the first `null`, that has no placeholder. It can lie
    /// below the error's place, since serde buffers flattened structs and tagged enums.
    fn search(
        &self,
        value: Json<'_>,
        field: Option<&str>,
        path: &mut Vec<Step>,
    ) -> Option<Vec<Step>> {
        let is_missing = match field {
            Some(field) => value.is_object() && value.get(field).is_none(),
            None => value.is_null(),
        };
        if is_missing {
            let mut place = path.clone();
            place.extend(field.map(|field| Step::Field(field.to_owned())));
            if !self.found.iter().any(|known| known.is_at(&place)) {
                return Some(place);
            }
        }
        let members = value
            .members()
            .iter()
            .map(|(key, child)| (At::Key(key), child));
        let items = value
            .items()
            .iter()
            .enumerate()
            .map(|(index, item)| (At::Index(index), item));
        members.chain(items).find_map(|(step, child)| {
            path.push(step.into());
            let found = self.search(*child, field, path);
            path.pop();
            found
        })
    }
}

fn value_at<'a>(object: Json<'a>, path: &[Step]) -> Option<Json<'a>> {
    path.iter()
        .try_fold(object, |value, step| value.child(step.as_at()))
}

fn starts_with(place: &[Step], prefix: &[Step]) -> bool {
    place.len() >= prefix.len() && place.iter().zip(prefix).all(|(a, b)| stands_for(a, b))
}

/// A step to one item of a list or a map stands for the step to any other.
fn stands_for(step: &Step, other: &Step) -> bool {
    match (step, other) {
        (Step::Index(_), Step::Index(_)) | (Step::Entry(_), Step::Entry(_) | Step::Field(_)) => {
            true
        }
        _ => step.as_at() == other.as_at(),
    }
}

struct Filler<'a> {
    value: Json<'a>,
    budget: &'a RetryBudget,
    arena: &'a Bump,
}

impl<'a> Filler<'a> {
    fn fill_existing(&self, node: Json<'a>, place: &[Step]) -> Json<'a> {
        self.fill(Some(node), place).unwrap_or(node)
    }

    /// `node` with the value wherever `place` is absent or `null`. `None` if nothing changes.
    fn fill(&self, node: Option<Json<'a>>, place: &[Step]) -> Option<Json<'a>> {
        let Some((step, rest)) = place.split_first() else {
            return node.is_none_or(Json::is_null).then_some(self.value);
        };
        let node = node?;
        let arena = self.arena;
        self.budget.spend(node.members().len() + node.items().len());
        match (step, node) {
            (Step::Field(key), Json::Object(_)) => {
                let child = self.fill(node.get(key), rest)?;
                Some(node.with(arena.alloc_str(key), Some(child), arena))
            }
            (Step::Entry(_), Json::Object(members)) => {
                let members = members
                    .iter()
                    .map(|(key, child)| (*key, self.fill_existing(*child, rest)));
                Some(Json::object_of(members, arena))
            }
            (Step::Index(_), Json::Array(items)) => {
                let items = items.iter().map(|item| self.fill_existing(*item, rest));
                Some(Json::array_of(items, arena))
            }
            (Step::Position(index), Json::Array(items)) => {
                let items = arena.alloc_slice_copy(items);
                let item = items.get_mut(*index)?;
                *item = self.fill_existing(*item, rest);
                Some(Json::Array(items))
            }
            _ => None,
        }
    }
}
