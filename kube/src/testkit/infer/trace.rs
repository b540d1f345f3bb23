//! Walks through a type by asking, at each place, what it wants to read there.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Map, Value, json};

use super::{buffered, scalar};
use crate::reflect::{Complaint, Place, Request, RustType, key_text};
use crate::testkit::shape::{ANY_LENGTH, Field, Generator, Shape, Shapes};

/// Ends the types that hold themselves through nothing but newtypes and containers.
const MAX_DEPTH: usize = 40;

/// `guesses` are names that an optional field of a buffered type might have.
pub(super) fn shapes(rust: &RustType, guesses: &BTreeSet<String>) -> Shapes {
    let mut tracer = Tracer {
        guesses,
        shapes: Shapes::new(),
        indices: HashMap::new(),
    };
    tracer.shapes.root = tracer.shape(&Place::root(rust));
    tracer.shapes
}

struct Tracer<'a> {
    guesses: &'a BTreeSet<String>,
    shapes: Shapes,
    /// By the name of a type or of its visitor: its index among the named shapes.
    indices: HashMap<&'static str, usize>,
}

impl Tracer<'_> {
    fn shape(&mut self, place: &Place<'_>) -> Shape {
        if place.depth() >= MAX_DEPTH {
            return Shape::NOTHING;
        }
        let Some(request) = place.request() else {
            return Shape::NOTHING;
        };
        match request {
            Request::Ignored => Shape::NOTHING,
            Request::Any => self.once(place.type_name(), |tracer| tracer.buffered(place)),
            Request::Unit | Request::UnitVariant => Shape::Choice(vec![Value::Null]),
            Request::Bool => Shape::boolean(),
            Request::Integer(range) => scalar::integer(place, range),
            Request::Float => scalar::float(place),
            Request::Char => Shape::texts(&["a", "Z", "é"]),
            Request::Text | Request::FieldName => scalar::text(place),
            Request::List => Shape::list(self.shape(&place.first_item()), ANY_LENGTH),
            Request::Tuple { visitor, length } => {
                self.once(visitor, |tracer| tracer.tuple(place, length))
            }
            Request::Map { visitor } => self.once(Some(visitor), |tracer| tracer.map(place)),
            Request::Struct {
                visitor, expecting, ..
            } if expecting.starts_with("adjacently tagged") => {
                self.once(visitor, |tracer| tracer.buffered(place))
            }
            Request::Struct {
                visitor, fields, ..
            } => self.once(visitor, |tracer| tracer.fields(place, fields)),
            Request::Enum { visitor, variants } => {
                self.once(Some(visitor), |tracer| tracer.variants(place, variants))
            }
        }
    }

    /// Learns a type that has a name only once, however often it occurs, also inside itself.
    fn once(
        &mut self,
        name: Option<&'static str>,
        learn: impl FnOnce(&mut Self) -> Shape,
    ) -> Shape {
        let Some(name) = name else {
            return learn(self);
        };
        if let Some(&index) = self.indices.get(name) {
            return Shape::Named(index);
        }
        let index = self.shapes.named.len();
        self.indices.insert(name, index);
        self.shapes.named.push(Shape::NOTHING);
        self.shapes.named[index] = learn(self);
        Shape::Named(index)
    }

    fn buffered(&mut self, place: &Place<'_>) -> Shape {
        let found = buffered::infer(place, self.guesses, &mut |child| self.shape(child));
        self.shapes.field_names.extend(found.field_names);
        self.shapes.has_unlisted_fields |= found.has_unlisted_fields;
        found.shape
    }

    fn minimal_value(&self, shape: &Shape) -> Option<Value> {
        Generator::minimal(&self.shapes, shape)
    }

    fn tuple(&mut self, place: &Place<'_>, length: usize) -> Shape {
        let mut shapes = Vec::new();
        let mut earlier_items = Vec::new();
        for _ in 0..length {
            let shape = self.shape(&place.item_after(earlier_items.clone()));
            earlier_items.push(self.minimal_value(&shape).unwrap_or_default());
            shapes.push(shape);
        }
        Shape::Tuple(shapes)
    }

    fn map(&mut self, place: &Place<'_>) -> Shape {
        // A struct with a flattened field asks for a map.
        if place.map_key().request() == Some(Request::FieldName) {
            return self.buffered(place);
        }
        let key = self.shape(&place.map_key());
        let some_key = key_text(&self.minimal_value(&key).unwrap_or_default());
        let value = self.shape(&place.value_of(&some_key));
        Shape::map(key, value, ANY_LENGTH)
    }

    fn variants(&mut self, place: &Place<'_>, names: &[&str]) -> Shape {
        let mut variants = Vec::new();
        for &name in names {
            self.shapes.field_names.insert(name.to_owned());
            let payload = place.value_of(name);
            variants.push(match payload.request() {
                Some(Request::UnitVariant) => Shape::texts(&[name]),
                _ => Shape::of_fields(vec![Field::new(name, self.shape(&payload), true)]),
            });
        }
        Shape::OneOf(variants)
    }

    fn fields(&mut self, place: &Place<'_>, names: &[&str]) -> Shape {
        let mut fields = Vec::new();
        // An accepted value for each field that can have one so far.
        let mut values = Map::new();
        for &name in names {
            let mut shape = self.shape(&place.value_of(name));
            if let Some(mut value) = self.minimal_value(&shape) {
                if let Some(constant) = constant_text(place, name, &value) {
                    shape = Shape::Choice(vec![constant.clone()]);
                    value = constant;
                }
                values.insert(name.to_owned(), value);
            }
            self.shapes.field_names.insert(name.to_owned());
            fields.push(Field::new(name, shape, false));
        }
        let aliases = aliases(place, values.clone());
        fields.retain(|field| !aliases.contains(&field.name));
        mark_required(place, &mut fields, &values);
        Shape::of_fields(fields)
    }
}

/// The one text that a struct allows in a field, as an embedded resource does for `kind`.
fn constant_text(place: &Place<'_>, field: &str, value: &Value) -> Option<Value> {
    if !value.is_string() {
        return None;
    }
    let expected = expected_instead(place, field, value)?;
    let is_the_text_itself = expected_instead(place, field, &expected).is_none();
    is_the_text_itself.then_some(expected)
}

/// What the struct says that it expected, if it complains of this text in the field.
fn expected_instead(place: &Place<'_>, field: &str, text: &Value) -> Option<Value> {
    match place.offer(json!({field: text})).complaints.pop()? {
        Complaint::Mismatch {
            found_text: Some(_),
            expected,
        } => Some(expected.into()),
        _ => None,
    }
}

/// serde lists a field's aliases among the fields, and refuses an object that has two names of one field.
fn aliases(place: &Place<'_>, mut values: Map<String, Value>) -> Vec<String> {
    let mut aliases = Vec::new();
    while let Some(alias) = one_alias(place, &values) {
        values.remove(&alias);
        aliases.push(alias);
    }
    aliases
}

fn one_alias(place: &Place<'_>, values: &Map<String, Value>) -> Option<String> {
    let name = duplicate_field(place, values.clone().into())?;
    let value = values.get(name)?;
    let alias = values
        .keys()
        .find(|&other| duplicate_field(place, json!({name: value, other: value})).is_some());
    alias.cloned()
}

fn duplicate_field(place: &Place<'_>, object: Value) -> Option<&'static str> {
    match place.offer(object).complaints.pop()? {
        Complaint::DuplicateField(name) => Some(name),
        _ => None,
    }
}

/// serde names one missing field at a time, so they are added until the object is accepted.
fn mark_required(place: &Place<'_>, fields: &mut [Field], values: &Map<String, Value>) {
    let mut object = Map::new();
    loop {
        let reply = place.offer(object.clone().into());
        if reply.is_accepted {
            return;
        }
        let missing = match reply.complaints.last() {
            Some(Complaint::MissingField(name)) => fields
                .iter_mut()
                .find(|field| field.name == *name && !field.is_required),
            _ => None,
        };
        let Some(field) = missing else {
            break;
        };
        field.is_required = true;
        if let Some(value) = values.get(&field.name) {
            object.insert(field.name.clone(), value.clone());
        }
    }
    // A field has no value yet, or the struct has a rule of its own. Only an `Option` is sure to be optional.
    for field in fields {
        field.is_required |= !place.value_of(&field.name).accepts(&Value::Null);
    }
}
