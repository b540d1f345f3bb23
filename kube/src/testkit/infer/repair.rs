//! Finds a value that a type accepts, by answering its complaints one by one.

use std::collections::HashMap;

use convgen_schema::path::Path;
use fastrand::Rng;
use serde_json::{Value, json};

use crate::reflect::{Complaint, Place, Reply};
use crate::testkit::paths::paths_from;
use crate::testkit::shape::text;

/// With a number after it, this stands for a value that is not known yet.
const MARKER: &str = "mark";
/// The key of a map's one entry.
pub(super) const SOME_KEY: &str = "someKey";
/// How deep lists get items, and objects get optional fields.
pub(super) const MAX_DEPTH: usize = 4;
const MAX_REPAIRS: usize = 200;

pub(super) fn is_marker(value: &Value) -> bool {
    marker_number(value).is_some()
}

fn marker_number(value: &Value) -> Option<usize> {
    value.as_str()?.strip_prefix(MARKER)?.parse().ok()
}

/// The replies to a text, and to a flag, in these fields of the object at `path` in `value`.
/// No typed field accepts both, so one of the two shows whether the type reads such a field.
pub(super) fn try_fields(
    place: &Place<'_>,
    value: &Value,
    path: &Path,
    names: &[&str],
) -> [Reply; 2] {
    let object = path.get(value).and_then(Value::as_object);
    [json!(MARKER), json!(true)].map(|content| {
        let mut object = object.cloned().unwrap_or_default();
        for &name in names {
            object.insert(name.to_owned(), content.clone());
        }
        place.offer(path.set_in(value, object.into()).unwrap_or_default())
    })
}

pub(super) struct Repairer<'a> {
    place: &'a Place<'a>,
    rng: Rng,
    markers_made: usize,
    /// By an enum's variants: how often one of them was chosen.
    variants_chosen: HashMap<&'static [&'static str], usize>,
}

impl<'a> Repairer<'a> {
    pub(super) fn new(place: &'a Place<'a>) -> Self {
        Self {
            place,
            rng: Rng::with_seed(0),
            markers_made: 0,
            variants_chosen: HashMap::new(),
        }
    }

    pub(super) fn marker(&mut self) -> Value {
        self.markers_made += 1;
        format!("{MARKER}{}", self.markers_made).into()
    }

    /// Each call may end in another variant.
    pub(super) fn repair(&mut self, mut value: Value) -> Option<Value> {
        // An untagged enum complains once for each variant, so keeping to one position keeps to one variant.
        let mut position = 0;
        let mut complaint_count = 0;
        for _ in 0..MAX_REPAIRS {
            let reply = self.place.offer(value.clone());
            if reply.is_accepted {
                return Some(value);
            }
            let complaints = reply.complaints;
            if complaints.len() != complaint_count {
                complaint_count = complaints.len();
                position = self.rng.usize(..complaint_count.max(1));
            }
            let (earlier, later) = complaints.split_at(position);
            let mut in_turn = later.iter().chain(earlier);
            value = in_turn.find_map(|complaint| self.answer(complaint, &value, &complaints))?;
        }
        None
    }

    /// `value`, changed to meet one of its complaints.
    fn answer(&mut self, complaint: &Complaint, value: &Value, all: &[Complaint]) -> Option<Value> {
        match complaint {
            Complaint::MissingField(name) => self.add_field(value, name, all),
            Complaint::UnknownVariant { found, known } => {
                let path = path_of_marker(value, found)?;
                self.choose_variant(value, &path, known)
            }
            Complaint::Mismatch {
                found_text: Some(found),
                expected,
            } => {
                let path = path_of_marker(value, found)?;
                path.set_in(value, self.value_like(expected, path.steps().len()))
            }
            Complaint::Custom(_) => self.replace_newest_marker(value, all),
            _ => None,
        }
    }

    /// The complaint does not say which object lacks the field. It is one where the field changes the complaints.
    fn add_field(&mut self, value: &Value, name: &str, complaints: &[Complaint]) -> Option<Value> {
        let mut candidates = Vec::new();
        for path in paths_from(&Path::root(), value) {
            let object = path.get(value).and_then(Value::as_object);
            if object.is_none_or(|object| object.contains_key(name)) {
                continue;
            }
            let replies = try_fields(self.place, value, &path, &[name]);
            if replies.iter().any(|reply| reply.complaints != complaints) {
                candidates.push(path);
            }
        }
        let object = self.rng.choice(candidates)?;
        object.key(name).set_in(value, self.marker())
    }

    fn choose_variant(
        &mut self,
        value: &Value,
        path: &Path,
        names: &'static [&'static str],
    ) -> Option<Value> {
        let chosen = self.variants_chosen.entry(names).or_default();
        // Taking turns reaches every variant, and chance mixes those of a recursive enum.
        let name = *names.get(*chosen).or_else(|| self.rng.choice(names))?;
        *chosen += 1;
        let as_unit = path.set_in(value, name.into())?;
        let complaints = self.place.offer(as_unit.clone()).complaints;
        if complaints.iter().any(asks_for_a_payload) {
            path.set_in(value, json!({name: self.marker()}))
        } else {
            Some(as_unit)
        }
    }

    fn value_like(&mut self, expected: &str, depth: usize) -> Value {
        match JsonType::described_as(expected) {
            JsonType::Integer => json!(1),
            JsonType::Float => json!(0.5),
            JsonType::Boolean => json!(true),
            JsonType::List if depth < MAX_DEPTH => json!([self.marker()]),
            JsonType::List => json!([]),
            JsonType::Map if depth < MAX_DEPTH => json!({SOME_KEY: self.marker()}),
            JsonType::Map | JsonType::Struct => json!({}),
        }
    }

    /// A complaint in a type's own words quotes no marker, but the newest is the likely cause.
    fn replace_newest_marker(&self, value: &Value, complaints: &[Complaint]) -> Option<Value> {
        let (_, path) = markers_in(value).max_by_key(|(number, _)| *number)?;
        let texts = text::FORMATS.iter().map(|format| Value::from(format[0]));
        for replacement in texts.chain([json!(1), json!({})]) {
            let candidate = path.set_in(value, replacement)?;
            let reply = self.place.offer(candidate.clone());
            if reply.is_accepted || about_values(&reply.complaints) < about_values(complaints) {
                return Some(candidate);
            }
        }
        None
    }
}

enum JsonType {
    Integer,
    Float,
    Boolean,
    List,
    Map,
    Struct,
}

impl JsonType {
    /// Reads the words that serde's own visitors, and derived ones, use for what they expect.
    fn described_as(expected: &str) -> Self {
        let words: Vec<_> = expected.split(' ').collect();
        if is_primitive(expected, &['i', 'u'])
            || words.contains(&"integer")
            || words.contains(&"nonzero")
        {
            Self::Integer
        } else if is_primitive(expected, &['f']) {
            Self::Float
        } else if words.contains(&"boolean") {
            Self::Boolean
        } else if words.contains(&"sequence") {
            Self::List
        } else if words.contains(&"map") {
            Self::Map
        } else {
            Self::Struct
        }
    }
}

/// Whether `name` is like `u8` or `usize`, with one of these first letters.
fn is_primitive(name: &str, letters: &[char]) -> bool {
    let width = name.strip_prefix(letters);
    width.is_some_and(|width| width == "size" || width.parse::<u8>().is_ok())
}

/// Such as "expected newtype variant".
fn asks_for_a_payload(complaint: &Complaint) -> bool {
    matches!(complaint, Complaint::Mismatch { expected, .. } if expected.ends_with(" variant"))
}

/// How many complaints are about something that is there.
fn about_values(complaints: &[Complaint]) -> usize {
    complaints
        .iter()
        .filter(|complaint| !matches!(complaint, Complaint::MissingField(_)))
        .count()
}

/// The number and the path of each marker.
fn markers_in(value: &Value) -> impl Iterator<Item = (usize, Path)> {
    let paths = paths_from(&Path::root(), value).into_iter();
    paths.filter_map(|path| Some((marker_number(path.get(value)?)?, path)))
}

fn path_of_marker(value: &Value, marker: &str) -> Option<Path> {
    let wanted = marker_number(&marker.into())?;
    let (_, path) = markers_in(value).find(|(number, _)| *number == wanted)?;
    Some(path)
}
