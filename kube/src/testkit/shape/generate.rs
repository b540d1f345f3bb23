//! Fills a version's shapes with random JSON.

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::RangeInclusive;

use convgen_schema::path::{Path, Pattern, Step};
use fastrand::Rng;
use serde_json::{Map, Value, json};

use super::model::{ANY_LENGTH, Field, Shape, Shapes};
use super::text;
use crate::reflect::key_text;
use crate::testkit::paths::{ENVELOPE, matches_any};

/// Past this many values, an object gets only what it must have.
const MAX_VALUES: usize = 1500;
/// How often a type may occur on the way from the root to a value.
const MAX_RECURSION: usize = 2;

/// The values that the user gave for a path. With none, the path is left out.
pub(in crate::testkit) struct GivenValues {
    pub(in crate::testkit) path: Pattern,
    pub(in crate::testkit) values: Vec<Value>,
    pub(in crate::testkit) is_used: Cell<bool>,
}

/// Each method that makes a value gives `None` if it cannot. Its caller then does without the value,
/// or gives `None` too if the value is required.
pub(in crate::testkit) struct Generator<'a> {
    /// By schema path: the texts, or the numbers, to use because a conversion refuses others.
    pub(in crate::testkit) substitutes: HashMap<Pattern, Vec<Value>>,
    /// The schema paths of optional fields that a conversion insists on.
    pub(in crate::testkit) needed: HashSet<Pattern>,
    /// By schema path: why it got no value.
    pub(in crate::testkit) gaps: BTreeMap<Pattern, String>,
    shapes: &'a Shapes,
    given: &'a [GivenValues],
    always_sent: &'a [Pattern],
    rng: Rng,
    /// Where the value that is being made will be.
    path: Path,
    /// The named shapes on the way to `path`.
    enclosing_types: Vec<usize>,
    fullness: f64,
    values_made: usize,
}

impl<'a> Generator<'a> {
    pub(in crate::testkit) fn new(shapes: &'a Shapes, rng: Rng) -> Self {
        Self {
            substitutes: HashMap::new(),
            needed: HashSet::new(),
            gaps: BTreeMap::new(),
            shapes,
            given: &[],
            always_sent: &[],
            rng,
            path: Path::root(),
            enclosing_types: Vec::new(),
            fullness: 0.0,
            values_made: 0,
        }
    }

    pub(in crate::testkit) fn with_given(self, given: &'a [GivenValues]) -> Self {
        Self { given, ..self }
    }

    pub(in crate::testkit) fn with_always_sent(self, always_sent: &'a [Pattern]) -> Self {
        Self {
            always_sent,
            ..self
        }
    }

    /// An object with metadata, whose optional parts are each present with the chance `fullness`.
    pub(in crate::testkit) fn object(&mut self, fullness: f64) -> Option<Value> {
        self.fullness = fullness;
        self.values_made = 0;
        let metadata = self.child(Step::Key("metadata".into()), &metadata_shape())?;
        let mut object = self.value(&self.shapes.root)?;
        object.as_object_mut()?.insert("metadata".into(), metadata);
        Some(object)
    }

    /// A value with nothing optional in it.
    pub(in crate::testkit) fn minimal(shapes: &'a Shapes, shape: &Shape) -> Option<Value> {
        // It is made as a child, because the root would leave out a field called `kind`.
        Self::new(shapes, Rng::with_seed(0)).child(Step::Index(0), shape)
    }

    fn child(&mut self, step: Step, shape: &Shape) -> Option<Value> {
        self.values_made += 1;
        self.path.push(step);
        let value = match self.given_here() {
            Some(given) => {
                given.is_used.set(true);
                self.rng.choice(&given.values).cloned()
            }
            None => self.value(shape).map(|value| self.substitute(value)),
        };
        self.path.pop();
        value
    }

    /// The latest setting wins.
    fn given_here(&self) -> Option<&'a GivenValues> {
        let mut settings = self.given.iter();
        settings.rfind(|given| given.path.matches(&self.path))
    }

    /// The value, or one of its type that the conversion is known to accept here.
    fn substitute(&mut self, value: Value) -> Value {
        if self.substitutes.is_empty() || !(value.is_string() || value.is_number()) {
            return value;
        }
        let substitutes = self.substitutes.get(&self.shapes.schema_path(&self.path));
        match substitutes.and_then(|values| self.rng.choice(values)) {
            Some(other) if other.is_string() == value.is_string() => other.clone(),
            _ => value,
        }
    }

    fn value(&mut self, shape: &Shape) -> Option<Value> {
        match shape {
            Shape::Any => Some(self.any(2)),
            Shape::Unknown(reason) => self.give_up(reason),
            Shape::Choice(values) => self.rng.choice(values).cloned(),
            Shape::Integer(range) => Some(self.integer(range).into()),
            Shape::Float(range) => Some(self.float(range).into()),
            Shape::Text { length } => Some(text::of_length(length, &mut self.rng).into()),
            Shape::TextMatching { pattern, length } => {
                match text::matching(pattern, length, &mut self.rng) {
                    Some(text) => Some(text.into()),
                    None => {
                        self.give_up("no text was found that has both the pattern and the length")
                    }
                }
            }
            Shape::List {
                item,
                length,
                unique_by,
            } => self.list(item, length, unique_by.as_deref()),
            Shape::Tuple(items) => self.tuple(items),
            Shape::Map { key, value, length } => self.map(key, value, length),
            Shape::Struct { fields, min_fields } => self.fields(fields, *min_fields),
            Shape::OneOf(shapes) => self.one_of(shapes),
            Shape::Named(index) => self.named(*index),
        }
    }

    fn give_up(&mut self, reason: &str) -> Option<Value> {
        let schema_path = self.shapes.schema_path(&self.path);
        self.gaps.insert(schema_path, reason.to_owned());
        None
    }

    /// Starts at a random shape, and goes round until one gives a value.
    fn one_of(&mut self, shapes: &[Shape]) -> Option<Value> {
        let (earlier, later) = shapes.split_at(self.rng.usize(..shapes.len().max(1)));
        let mut in_turn = later.iter().chain(earlier);
        in_turn.find_map(|shape| self.value(shape))
    }

    fn named(&mut self, index: usize) -> Option<Value> {
        let occurrences = self.enclosing_types.iter().filter(|&&other| other == index);
        if occurrences.count() == MAX_RECURSION {
            return None;
        }
        self.enclosing_types.push(index);
        let value = self.value(&self.shapes.named[index]);
        self.enclosing_types.pop();
        value
    }

    fn wants_more(&mut self) -> bool {
        self.values_made < MAX_VALUES && self.rng.f64() < self.fullness
    }

    fn length(&mut self, allowed: &RangeInclusive<usize>) -> usize {
        let mut steps = self.path.steps().iter();
        let is_in_a_list = steps.any(|step| matches!(step, Step::Index(_)));
        let lengths: &[usize] = if is_in_a_list {
            &[1, 1, 2]
        } else {
            &[1, 2, 2, 3]
        };
        let wanted = if self.wants_more() {
            lengths[self.rng.usize(..lengths.len())]
        } else {
            0
        };
        wanted.max(*allowed.start()).min(*allowed.end())
    }

    /// Mostly small and positive, and now and then a bound, zero or negative.
    fn integer(&mut self, range: &RangeInclusive<i64>) -> i64 {
        let min = *range.start();
        let max = *range.end();
        let number = match self.rng.u8(..32) {
            0 => min,
            1 => max,
            2..6 => 0,
            6 => self.rng.i64(-100..0),
            _ => self.rng.i64(1..=100).saturating_add(min.max(1) - 1),
        };
        number.max(min).min(max)
    }

    /// Quarters are exact in an `f32` too.
    fn float(&mut self, range: &RangeInclusive<f64>) -> f64 {
        let number = f64::from(self.rng.i16(-40..400)) / 4.0;
        number.max(*range.start()).min(*range.end())
    }

    fn list(
        &mut self,
        item: &Shape,
        length: &RangeInclusive<usize>,
        unique_by: Option<&[String]>,
    ) -> Option<Value> {
        let mut items: Vec<Value> = Vec::new();
        for _ in 0..self.length(length) {
            let Some(new) = self.child(Step::Index(items.len()), item) else {
                break;
            };
            if !items.iter().any(|old| is_duplicate(old, &new, unique_by)) {
                items.push(new);
            }
        }
        length.contains(&items.len()).then(|| items.into())
    }

    fn tuple(&mut self, items: &[Shape]) -> Option<Value> {
        let items = items.iter().enumerate();
        items
            .map(|(index, item)| self.child(Step::Index(index), item))
            .collect()
    }

    fn map(&mut self, key: &Shape, value: &Shape, length: &RangeInclusive<usize>) -> Option<Value> {
        let mut entries = Map::new();
        for _ in 0..self.length(length) {
            if let Some(key) = self.map_key(key)
                && let Some(value) = self.child(Step::Key(key.clone()), value)
            {
                entries.insert(key, value);
            }
        }
        length.contains(&entries.len()).then(|| entries.into())
    }

    fn map_key(&mut self, shape: &Shape) -> Option<String> {
        match shape {
            Shape::Text { .. } | Shape::Any => Some(text::word(&mut self.rng)),
            _ => self.value(shape).as_ref().map(key_text),
        }
    }

    fn fields(&mut self, fields: &[Field], min_fields: usize) -> Option<Value> {
        // The order changes, so that the same fields are not always the ones past `MAX_VALUES`.
        let mut fields: Vec<_> = fields.iter().collect();
        self.rng.shuffle(&mut fields);
        let mut object = Map::new();
        for (index, field) in fields.iter().enumerate() {
            if self.path.is_root() && ENVELOPE.contains(&field.name.as_str()) {
                continue;
            }
            let fields_left = fields.len() - index;
            let is_short = object.len() + fields_left <= min_fields;
            if field.is_required || is_short || self.wants_more() || self.is_needed(&field.name) {
                match self.child(Step::Key(field.name.clone()), &field.shape) {
                    Some(value) => drop(object.insert(field.name.clone(), value)),
                    None if field.is_required => return None,
                    None => {}
                }
            }
        }
        Some(object.into())
    }

    fn is_needed(&self, field: &str) -> bool {
        if self.needed.is_empty() && self.always_sent.is_empty() {
            return false;
        }
        let path = self.path.key(field);
        self.needed.contains(&self.shapes.schema_path(&path))
            || matches_any(self.always_sent, &path)
    }

    /// JSON of any type, with at most `depth` lists and objects around a scalar.
    fn any(&mut self, depth: u8) -> Value {
        let choices = if depth == 0 { 4 } else { 7 };
        match self.rng.u8(..choices) {
            0 => self.rng.bool().into(),
            1 => self.rng.u8(..).into(),
            2 | 3 => text::free(&mut self.rng).into(),
            4 => (0..self.length(&ANY_LENGTH))
                .map(|_| self.any(depth - 1))
                .collect(),
            _ => json!({text::word(&mut self.rng): self.any(depth - 1)}),
        }
    }
}

fn metadata_shape() -> Shape {
    let labels = Shape::map(Shape::TEXT, Shape::texts(text::NAMES), 1..=2);
    Shape::of_fields(vec![
        Field::new("name", Shape::texts(text::NAMES), true),
        Field::new("namespace", Shape::texts(&["default", "team-a"]), true),
        Field::new("labels", labels.clone(), false),
        Field::new("annotations", labels, false),
    ])
}

fn is_duplicate(old: &Value, new: &Value, unique_by: Option<&[String]>) -> bool {
    match unique_by {
        None => false,
        Some([]) => old == new,
        Some(keys) => keys.iter().all(|key| old[key] == new[key]),
    }
}
