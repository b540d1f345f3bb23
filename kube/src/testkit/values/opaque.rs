//! Learns the shape of a type that asks for any value: an untagged or tagged enum, or a struct with `flatten`.
//!
//! Such a type reads from a buffer where no probe sees it, so its shape is worked out from examples
//! that it accepts.

use std::collections::HashSet;

use serde_json::{Map, Value, json};

use super::repair::{MAX_DEPTH, Repairer, SOME_KEY, is_hole};
use super::shape::{ANY_LENGTH, Field, Shape};
use super::text;
use super::trace::{Tracer, Turn};
use crate::reflect::{Hint, Request};
use crate::testkit::path::{Path, Step};

/// The search for examples ends after this many attempts in a row found nothing new.
const PATIENCE: usize = 48;
const MAX_EXAMPLES: usize = 100;
const MAX_OBJECTS_SEARCHED: usize = 60;

impl Tracer<'_> {
    pub(super) fn opaque(&mut self) -> Shape {
        let accepts = |value: &Value| self.offer(value.clone()).0;
        if [
            json!("a"),
            json!(1),
            json!(true),
            json!([[]]),
            json!({SOME_KEY: {}}),
        ]
        .iter()
        .all(accepts)
        {
            return Shape::Any;
        }
        let scalars = [json!(1), json!(true), json!(0.5)];
        let mut shapes: Vec<_> = scalars
            .iter()
            .filter(|value| accepts(value))
            .map(shape_of_scalar)
            .collect();
        shapes.extend(Some(self.text()).filter(|shape| !matches!(shape, Shape::Unknown(_))));

        let mut repairer = Repairer::new(self);
        let mut examples = repairer.examples(&Path::default(), PATIENCE, |repairer, attempt| {
            match attempt % 6 {
                0 => Some(repairer.hole()),
                1 => Some(json!([repairer.hole()])),
                2 => Some(json!({SOME_KEY: repairer.hole()})),
                _ => Some(json!({})),
            }
        });
        // serde reads a struct from a list too, which no API means. A real list takes any number of items.
        examples.retain(|example| match example {
            Value::Array(items) => {
                repairer
                    .tracer
                    .offer(items.iter().cycle().take(33).cloned().collect())
                    .0
            }
            _ => !is_hole(example),
        });
        shapes.extend(
            examples
                .iter()
                .map(|example| repairer.shape(example, &Path::default())),
        );
        one_of(shapes)
    }
}

impl<'a> Repairer<'_, 'a> {
    /// Accepted values, each of which shows something new below `place`.
    fn examples(
        &mut self,
        place: &Path,
        patience: usize,
        start: impl Fn(&mut Self, usize) -> Option<Value>,
    ) -> Vec<Value> {
        let (mut examples, mut seen) = (Vec::new(), HashSet::new());
        let (mut attempt, mut last_find) = (0, 0);
        while attempt < last_find + patience && examples.len() < MAX_EXAMPLES {
            if let Some(example) = start(self, attempt).and_then(|start| self.repair(start)) {
                let example = self.without_needless_fields(example, place);
                let known = seen.len();
                seen.extend(features(&example, place));
                if seen.len() > known {
                    examples.push(example);
                    last_find = attempt;
                }
            }
            attempt += 1;
        }
        examples
    }

    /// Repairs for one variant of an untagged enum can leave fields in a value of another.
    fn without_needless_fields(&self, mut example: Value, place: &Path) -> Value {
        for path in place.descendants(&example).iter().skip(1).rev() {
            let parent = path.and_parents().nth(1).unwrap_or_default();
            let is_entry = *path == parent.key(SOME_KEY)
                && self
                    .reactions(&example, &parent, &[SOME_KEY])
                    .iter()
                    .any(|(is_accepted, _)| !is_accepted);
            if path.ends_in_key() && !is_entry {
                let smaller = path.with(&example, None);
                example = smaller
                    .filter(|smaller| self.tracer.offer(smaller.clone()).0)
                    .unwrap_or(example);
            }
        }
        example
    }

    /// The shape of the part of an accepted `example` at `path`.
    fn shape(&mut self, example: &Value, path: &Path) -> Shape {
        if let Some(shape) = self.traced(path) {
            return shape;
        }
        match path.get(example).unwrap_or(&Value::Null) {
            Value::Array(items) if items.is_empty() => Shape::Tuple(Vec::new()),
            Value::Array(_) => Shape::list(self.shape(example, &path.index(0)), ANY_LENGTH),
            Value::Object(fields) if is_map(fields) && !path.0.is_empty() => Shape::map(
                Shape::TEXT,
                self.shape(example, &path.key(SOME_KEY)),
                ANY_LENGTH,
            ),
            Value::Object(fields) => {
                let mut shapes = self.optional_fields(example, path);
                for name in fields.keys() {
                    shapes.push(Field::new(
                        name,
                        self.shape(example, &path.key(name)),
                        name != SOME_KEY,
                    ));
                }
                let names = shapes.iter().map(|field| field.name.clone());
                self.tracer
                    .shapes
                    .field_names
                    .extend(names.filter(|name| name != SOME_KEY));
                Shape::of_fields(shapes)
            }
            scalar => shape_of_scalar(scalar),
        }
    }

    /// Not every child is read from a buffer: one that comes straight from the probe can be traced.
    fn traced(&mut self, path: &Path) -> Option<Shape> {
        let turn = match &path.0[..] {
            [Step::Key(name)] => Turn::Value(name.clone()),
            [Step::Index(_)] => Turn::Item(Vec::new()),
            _ => return None,
        };
        self.tracer.inside(turn, |tracer| match tracer.request()? {
            // An enum here may be the tag that the other fields depend on.
            Request::Any | Request::Ignored | Request::FieldName | Request::Enum { .. } => None,
            _ => Some(tracer.shape()),
        })
    }

    fn optional_fields(&mut self, example: &Value, path: &Path) -> Vec<Field> {
        self.tracer.shapes.has_unlisted_fields = true;
        // In a recursive type each field found leads to as many again, so only the top level is sure to be searched.
        self.objects_searched += 1;
        if path.0.len() >= MAX_DEPTH
            || (self.objects_searched > MAX_OBJECTS_SEARCHED && !path.0.is_empty())
        {
            return Vec::new();
        }
        let mut fields = Vec::new();
        for name in self.optional_names(example, path) {
            let place = path.key(name);
            let shape = self.traced(&place).unwrap_or_else(|| {
                let start = |repairer: &mut Self, _| place.with(example, Some(repairer.hole()));
                let examples = self.examples(&place, PATIENCE / 4, start);
                one_of(
                    examples
                        .iter()
                        .map(|fuller| self.shape(fuller, &place))
                        .collect(),
                )
            });
            fields.push(Field::new(name, shape, false));
        }
        fields
    }

    /// Those of the guessed names that the object at `path` treats differently from an unknown one.
    fn optional_names(&self, example: &Value, path: &Path) -> Vec<&'a str> {
        let to_unknown = self.reactions(example, path, &["no such field"]);
        let mut names: Vec<&str> = match to_unknown[0].1[..] {
            [Hint::UnknownField { known }] => known.to_vec(),
            _ => self.tracer.guesses.iter().map(String::as_str).collect(),
        };
        names.retain(|name| path.key(name).get(example).is_none());
        let has_a_field = |names: &[&str]| {
            let reactions = self.reactions(example, path, names);
            reactions != to_unknown && reactions.iter().any(|(is_accepted, _)| !is_accepted)
        };
        let candidates = names.chunks(16).filter(|names| {
            to_unknown.iter().any(|(is_accepted, _)| !is_accepted) || has_a_field(names)
        });
        candidates
            .flatten()
            .copied()
            .filter(|&name| has_a_field(&[name]))
            .collect()
    }
}

fn is_map(fields: &Map<String, Value>) -> bool {
    fields.len() == 1 && fields.contains_key(SOME_KEY)
}

/// What makes an example worth keeping: the set of its paths, and each scalar that is no hole.
fn features(example: &Value, place: &Path) -> Vec<String> {
    let paths = place.descendants(example);
    let scalar = |path: &Path| {
        let value = path
            .get(example)
            .filter(|value| !is_hole(value) && !value.is_array())?;
        Some(if value.is_object() {
            format!("{path} {{}}")
        } else {
            format!("{path} {value}")
        })
    };
    paths
        .iter()
        .filter_map(scalar)
        .chain([format!("{paths:?}")])
        .collect()
}

fn one_of(shapes: Vec<Shape>) -> Shape {
    if shapes.is_empty() {
        Shape::Unknown("its type refuses every value tried".into())
    } else {
        Shape::OneOf(shapes)
    }
}

fn shape_of_scalar(scalar: &Value) -> Shape {
    match scalar {
        Value::Bool(_) => Shape::boolean(),
        Value::Number(number) if number.is_f64() => Shape::Float(0.0..=100.0),
        Value::Number(_) => Shape::Integer(0..=100),
        _ if is_hole(scalar) => Shape::TEXT,
        _ => match text::FORMS.iter().find(|form| scalar == form[0]) {
            Some(form) => Shape::texts(form),
            None => Shape::Choice(vec![scalar.clone()]),
        },
    }
}
