//! Finds out what a partial object lacks, and what will do in its place, from each failure in turn.

use bumpalo::Bump;

use super::Budget;
use super::Hop;
use super::choices::Choice;
use crate::ErrorKind;
use crate::json::path::{self, Step};
use crate::json::{At, Json};
use crate::typed::{Cause, Fault};

/// Each missing field costs a few attempts, however many list items lack it.
const MAX_ATTEMPTS: usize = 500;

/// Failed attempts pile up in the arena, so those for a larger object are rehearsed in another.
const SMALL_OBJECT: usize = 16 * 1024;

#[derive(Default)]
pub(super) struct Placeholders {
    /// In the order in which they were found.
    gaps: Vec<Gap>,
    attempts: usize,
}

struct Gap {
    /// It stands for the same place in every item of each list or map on the way.
    place: Vec<Step>,
    choice: Choice,
    /// Its Rust type checks its format, so no other text will do.
    settled: bool,
}

/// One object, converted with each of two sets of placeholders.
pub(super) struct Twins<'a> {
    pub(super) filled: Json<'a>,
    pub(super) results: [Json<'a>; 2],
}

impl Placeholders {
    pub(super) fn convert<'a>(
        &mut self,
        hop: Hop<'a>,
        object: Json<'a>,
        arena: &'a Bump,
    ) -> Result<Twins<'a>, Fault> {
        let mut scratch = Bump::new();
        let is_small = object.text_len() <= SMALL_OBJECT;
        loop {
            scratch.reset();
            let may_succeed = is_small || self.attempt(hop, object, &scratch)?.is_some();
            if may_succeed && let Some(twins) = self.attempt(hop, object, arena)? {
                return Ok(twins);
            }
        }
    }

    fn attempt<'a>(
        &mut self,
        hop: Hop<'a>,
        object: Json<'a>,
        arena: &'a Bump,
    ) -> Result<Option<Twins<'a>>, Fault> {
        let mut twins = Twins {
            filled: object,
            results: [object; 2],
        };
        let budget = &hop.context.budget;
        let mut parents_first: Vec<&Gap> = self.gaps.iter().collect();
        parents_first.sort_by_key(|gap| gap.place.len());
        for twin in 0..2 {
            twins.filled = parents_first.iter().fold(object, |object, gap| {
                let value = gap.choice.value(twin, hop.context.declared, arena);
                let filler = Filler {
                    value,
                    budget,
                    arena,
                };
                filler.fill(Some(object), &gap.place).unwrap_or(object)
            });
            budget.spend_on_converting(twins.filled);
            match hop.strict(twins.filled, arena) {
                Ok(result) => twins.results[twin] = result,
                Err(fault) => return self.learn(hop, object, twins.filled, fault).map(|()| None),
            }
        }
        Ok(Some(twins))
    }

    /// Changes the placeholders to get past `fault`, or returns it if none can.
    pub(super) fn learn(
        &mut self,
        hop: Hop<'_>,
        object: Json<'_>,
        filled: Json<'_>,
        fault: Fault,
    ) -> Result<(), Fault> {
        self.attempts += 1;
        if self.attempts > MAX_ATTEMPTS || hop.context.budget.is_spent() {
            return Err(fault.with_note("the object lacks too many required fields"));
        }
        if let Some(place) = self.new_gap(filled, &fault) {
            let keys = || place.iter().filter_map(|step| step.as_at().key());
            let mut declared = hop.context.declared.iter();
            let declared = declared.position(|declared| declared.path.matches(keys()));
            let choice = declared.map_or(Choice::FIRST, Choice::Declared);
            self.gaps.push(Gap {
                place,
                choice,
                settled: false,
            });
            return Ok(());
        }

        self.change_suspects(object, fault)
    }

    /// Tries other values for the placeholders at or below the fault's place.
    fn change_suspects(&mut self, object: Json<'_>, fault: Fault) -> Result<(), Fault> {
        let sent = value_at(object, fault.path()).filter(|value| !value.is_null());
        let is_suspect = |gap: &Gap| {
            let is_inside = gap.place.len() > fault.path().len();
            // A tuple's length is not the fault of what is in it.
            let may_be_at_fault = if is_inside {
                fault.cause() != Cause::WrongLength
            } else {
                sent.is_none()
            };
            may_be_at_fault && starts_with(&gap.place, fault.path())
        };
        let suspects: Vec<usize> = (0..self.gaps.len())
            .filter(|index| is_suspect(&self.gaps[*index]))
            .collect();
        let Some(&latest) = suspects.last() else {
            return Err(fault);
        };
        let changed = if fault.kind() == ErrorKind::Invalid {
            self.try_another(latest, fault.cause())
        } else {
            self.try_others_of_their_types(&suspects)
        };
        if changed {
            return Ok(());
        }
        let place = path::spell(&self.gaps[latest].place);
        Err(fault.with_note(&format!(
            "the object lacks `{place}`; if the placeholder for that is at fault, \
             declare one with `Kind::placeholders`"
        )))
    }

    fn try_another(&mut self, index: usize, cause: Cause) -> bool {
        let gap = &mut self.gaps[index];
        let Some(next) = gap.choice.next(cause) else {
            return false;
        };
        gap.choice = next;
        gap.settled = cause == Cause::WrongValue;
        true
    }

    /// A conversion's error may not tell which placeholder it refused, but most accept any value.
    fn try_others_of_their_types(&mut self, suspects: &[usize]) -> bool {
        let mut changed = false;
        for index in suspects {
            let gap = &mut self.gaps[*index];
            if let Some(next) = gap
                .choice
                .next_of_its_type()
                .filter(|_| !gap.settled || suspects.len() == 1)
            {
                gap.choice = next;
                changed = true;
            }
        }
        changed
    }

    /// The place that `fault` shows to need a placeholder, unless it has one.
    fn new_gap(&self, filled: Json<'_>, fault: &Fault) -> Option<Vec<Step>> {
        let value = value_at(filled, fault.path())?;
        let field = match fault.cause() {
            Cause::MissingField(field) => Some(field),
            Cause::UnexpectedNull => None,
            Cause::WrongValue if value.is_null() => None,
            _ => return None,
        };
        self.search(value, field, &mut fault.path().to_vec())
    }

    /// The first object without `field`, or the first `null`, that has no placeholder. It can lie
    /// below the fault's place, since serde buffers flattened structs and tagged enums.
    fn search(
        &self,
        value: Json<'_>,
        field: Option<&str>,
        path: &mut Vec<Step>,
    ) -> Option<Vec<Step>> {
        let is_gap = match field {
            Some(field) => value.is_object() && value.get(field).is_none(),
            None => value.is_null(),
        };
        if is_gap {
            let mut place = path.clone();
            place.extend(field.map(|field| Step::Field(field.to_owned())));
            let is_known =
                |gap: &Gap| gap.place.len() == place.len() && starts_with(&gap.place, &place);
            if !self.gaps.iter().any(is_known) {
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
    let alike = |(a, b): (&Step, &Step)| match (a, b) {
        (Step::Index(_), Step::Index(_)) | (Step::Entry(_), Step::Entry(_) | Step::Field(_)) => {
            true
        }
        _ => a.as_at() == b.as_at(),
    };
    place.len() >= prefix.len() && place.iter().zip(prefix).all(alike)
}

struct Filler<'a> {
    value: Json<'a>,
    budget: &'a Budget,
    arena: &'a Bump,
}

impl<'a> Filler<'a> {
    /// `node` with the value wherever `place` is absent or `null`. `None` if nothing changes.
    fn fill(&self, node: Option<Json<'a>>, place: &[Step]) -> Option<Json<'a>> {
        let Some((step, rest)) = place.split_first() else {
            return node.is_none_or(Json::is_null).then_some(self.value);
        };
        let (node, arena) = (node?, self.arena);
        self.budget.spend(node.members().len() + node.items().len());
        let inside = |child| self.fill(Some(child), rest).unwrap_or(child);
        match (step, node) {
            (Step::Field(key), Json::Object(_)) => {
                let child = self.fill(node.get(key), rest)?;
                Some(node.with(arena.alloc_str(key), Some(child), arena))
            }
            (Step::Entry(_), Json::Object(members)) => {
                let members = members.iter().map(|(key, child)| (*key, inside(*child)));
                Some(Json::object_of(members, arena))
            }
            (Step::Index(_), Json::Array(items)) => {
                Some(Json::array_of(items.iter().copied().map(inside), arena))
            }
            (Step::Position(index), Json::Array(items)) => {
                let items = arena.alloc_slice_copy(items);
                let item = items.get_mut(*index)?;
                *item = inside(*item);
                Some(Json::Array(items))
            }
            _ => None,
        }
    }
}
