//! Fills a version's shapes with random JSON.

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::RangeInclusive;

use fastrand::Rng;
use regex_syntax::hir::Hir;
use serde_json::{Map, Value, json};

use super::shape::{ANY_LENGTH, Field, Shape, Shapes};
use super::text;
use crate::testkit::path::{ENVELOPE, Path, Pattern, Step};

/// Past this many values, an object gets only what it must have.
const MAX_VALUES: usize = 1500;
/// How often a type may occur on the way from the root to a value.
const MAX_RECURSION: usize = 2;

/// The values that the user gave for a path. With none, the path is left out.
pub(in crate::testkit) struct Given {
    pub(in crate::testkit) pattern: Pattern,
    pub(in crate::testkit) values: Vec<Value>,
    pub(in crate::testkit) is_used: Cell<bool>,
}

pub(in crate::testkit) struct Generator<'a> {
    /// By site: the texts, or the numbers, that stand in for those that a conversion refuses.
    pub(in crate::testkit) accepted: HashMap<String, Vec<Value>>,
    /// The sites of optional fields that a conversion insists on.
    pub(in crate::testkit) needed: HashSet<String>,
    /// The fields that the user says no object lacks.
    pub(in crate::testkit) always_sent: &'a [Pattern],
    /// By site: why it got no value.
    pub(in crate::testkit) gaps: BTreeMap<String, String>,
    shapes: &'a Shapes,
    given: &'a [Given],
    rng: Rng,
    path: Path,
    open_types: Vec<usize>,
    fullness: f64,
    values: usize,
}

impl<'a> Generator<'a> {
    pub(in crate::testkit) fn new(shapes: &'a Shapes, given: &'a [Given], rng: Rng) -> Self {
        Self {
            accepted: HashMap::new(),
            needed: HashSet::new(),
            always_sent: &[],
            gaps: BTreeMap::new(),
            shapes,
            given,
            rng,
            path: Path::default(),
            open_types: Vec::new(),
            fullness: 0.0,
            values: 0,
        }
    }

    /// An object with metadata, whose optional parts are each present with the chance `fullness`.
    pub(in crate::testkit) fn object(&mut self, fullness: f64) -> Option<Value> {
        (self.fullness, self.values) = (fullness, 0);
        let labels = || Shape::map(Shape::TEXT, Shape::texts(text::FORMS[0]), 1..=2);
        let metadata = Shape::of_fields(vec![
            Field::new("name", Shape::texts(text::FORMS[0]), true),
            Field::new("namespace", Shape::texts(&["default", "team-a"]), true),
            Field::new("labels", labels(), false),
            Field::new("annotations", labels(), false),
        ]);
        let metadata = self.inside(Step::Key("metadata".into()), &metadata)?;
        let mut object = self.value(&self.shapes.root)?;
        object.as_object_mut()?.insert("metadata".into(), metadata);
        Some(object)
    }

    /// A value with nothing optional in it, for a place inside an object.
    pub(super) fn least(shapes: &'a Shapes, shape: &Shape) -> Option<Value> {
        Self::new(shapes, &[], Rng::with_seed(0)).inside(Step::Index(0), shape)
    }

    fn inside(&mut self, step: Step, shape: &Shape) -> Option<Value> {
        self.values += 1;
        self.path.0.push(step);
        let value = match self
            .given
            .iter()
            .rfind(|given| given.pattern.matches(&self.path))
        {
            Some(given) => {
                given.is_used.set(true);
                self.rng.choice(&given.values).cloned()
            }
            None => self.value(shape).map(|value| self.acceptable(value)),
        };
        self.path.0.pop();
        value
    }

    fn acceptable(&mut self, value: Value) -> Value {
        if self.accepted.is_empty() || !(value.is_string() || value.is_number()) {
            return value;
        }
        let accepted = self.accepted.get(&self.shapes.site(&self.path));
        let stand_in = accepted.and_then(|values| self.rng.choice(values));
        stand_in
            .filter(|other| other.is_string() == value.is_string())
            .cloned()
            .unwrap_or(value)
    }

    fn value(&mut self, shape: &Shape) -> Option<Value> {
        match shape {
            Shape::Any => Some(self.any(2)),
            Shape::Unknown(reason) => {
                self.gaps
                    .insert(self.shapes.site(&self.path), reason.clone());
                None
            }
            Shape::Choice(values) => self.rng.choice(values).cloned(),
            Shape::Integer(range) => Some(self.integer(range).into()),
            Shape::Float(range) => {
                let quarters = f64::from(self.rng.i16(-40..400)) / 4.0;
                Some(quarters.max(*range.start()).min(*range.end()).into())
            }
            Shape::Text { pattern, length } => self.text(pattern.as_ref(), length),
            Shape::List {
                item,
                length,
                unique_by,
            } => self.list(item, length, unique_by.as_deref()),
            Shape::Tuple(items) => {
                let items = items.iter().enumerate();
                items
                    .map(|(index, item)| self.inside(Step::Index(index), item))
                    .collect()
            }
            Shape::Map { key, value, length } => self.map(key, value, length),
            Shape::Struct { fields, min_fields } => self.fields(fields, *min_fields),
            Shape::OneOf(shapes) => {
                let first = self.rng.usize(..shapes.len().max(1));
                shapes[first..]
                    .iter()
                    .chain(&shapes[..first])
                    .find_map(|shape| self.value(shape))
            }
            &Shape::Named(index) => {
                if self
                    .open_types
                    .iter()
                    .filter(|&&open| open == index)
                    .count()
                    == MAX_RECURSION
                {
                    return None;
                }
                self.open_types.push(index);
                let value = self.value(&self.shapes.named[index]);
                self.open_types.pop();
                value
            }
        }
    }

    fn wants_more(&mut self) -> bool {
        self.values < MAX_VALUES && self.rng.f64() < self.fullness
    }

    fn length(&mut self, allowed: &RangeInclusive<usize>) -> usize {
        let lengths: &[usize] = if self.open_lists() == 0 {
            &[1, 2, 2, 3]
        } else {
            &[1, 1, 2]
        };
        let wanted = if self.wants_more() {
            lengths[self.rng.usize(..lengths.len())]
        } else {
            0
        };
        wanted.max(*allowed.start()).min(*allowed.end())
    }

    fn open_lists(&self) -> usize {
        self.path
            .0
            .iter()
            .filter(|step| matches!(step, Step::Index(_)))
            .count()
    }

    fn integer(&mut self, range: &RangeInclusive<i64>) -> i64 {
        let (min, max) = (*range.start(), *range.end());
        let number = match self.rng.u8(..32) {
            0 => min,
            1 => max,
            2..6 => 0,
            6 => self.rng.i64(-100..0),
            _ => self.rng.i64(1..=100).saturating_add(min.max(1) - 1),
        };
        number.max(min).min(max)
    }

    fn text(&mut self, pattern: Option<&Hir>, length: &RangeInclusive<usize>) -> Option<Value> {
        let Some(pattern) = pattern else {
            let mut text = text::free(&mut self.rng);
            while text.chars().count() < *length.start() {
                text += &text::word(&mut self.rng);
            }
            return Some(text.chars().take(*length.end()).collect::<String>().into());
        };
        for repeats in (3..40).chain(0..3) {
            let mut text = String::new();
            text::matching(pattern, repeats, &mut self.rng, &mut text);
            if length.contains(&text.chars().count()) {
                return Some(text.into());
            }
        }
        self.value(&Shape::Unknown(
            "no text was found that has both the pattern and the length".into(),
        ))
    }

    fn list(
        &mut self,
        item: &Shape,
        length: &RangeInclusive<usize>,
        unique_by: Option<&[String]>,
    ) -> Option<Value> {
        let mut items: Vec<Value> = Vec::new();
        for _ in 0..self.length(length) {
            let Some(new) = self.inside(Step::Index(items.len()), item) else {
                break;
            };
            let clashes = |old: &Value| match unique_by {
                None => false,
                Some([]) => *old == new,
                Some(keys) => keys.iter().all(|key| old[key] == new[key]),
            };
            if !items.iter().any(clashes) {
                items.push(new);
            }
        }
        length.contains(&items.len()).then(|| items.into())
    }

    fn map(&mut self, key: &Shape, value: &Shape, length: &RangeInclusive<usize>) -> Option<Value> {
        let mut entries = Map::new();
        for _ in 0..self.length(length) {
            let key = match key {
                Shape::Text { .. } | Shape::Any => Some(text::word(&mut self.rng)),
                _ => self
                    .value(key)
                    .map(|key| key.as_str().map_or_else(|| key.to_string(), str::to_owned)),
            };
            entries.extend(
                key.and_then(|key| Some((key.clone(), self.inside(Step::Key(key), value)?))),
            );
        }
        length.contains(&entries.len()).then(|| entries.into())
    }

    fn fields(&mut self, fields: &[Field], min_fields: usize) -> Option<Value> {
        // The order changes, so that the same fields are not always the ones past `MAX_VALUES`.
        let mut fields: Vec<_> = fields.iter().collect();
        self.rng.shuffle(&mut fields);
        let mut object = Map::new();
        for (
            index,
            Field {
                name,
                shape,
                is_required,
            },
        ) in fields.iter().enumerate()
        {
            let is_root = self.path.0.is_empty();
            if is_root && ENVELOPE.contains(&name.as_str()) {
                continue;
            }
            let is_short = object.len() + fields.len() - index <= min_fields;
            if *is_required || is_short || self.wants_more() || self.is_needed(name) {
                match self.inside(Step::Key(name.clone()), shape) {
                    Some(value) => drop(object.insert(name.clone(), value)),
                    None if *is_required => return None,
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
        self.needed.contains(&self.shapes.site(&path)) || path.is_any_of(self.always_sent)
    }

    fn any(&mut self, depth: u8) -> Value {
        match self.rng.u8(..if depth == 0 { 4 } else { 7 }) {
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
