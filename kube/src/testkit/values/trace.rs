//! Learns a type's shape by probing each place in it.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};

use serde_json::{Map, Value, json};

use super::shape::{ANY_LENGTH, Field, Shape, Shapes};
use super::{Generator, text};
use crate::reflect::{Answer, Hint, Probe, Question, Request, RustType, with_hints};

/// Ends the types that hold themselves through nothing but newtypes and containers.
const MAX_DEPTH: usize = 40;

/// One step on the way from the root to a place.
pub(super) enum Turn {
    /// Into a field, a map's value or a variant's payload.
    Value(String),
    /// Into a map's key.
    Key,
    /// Into the list item that follows these.
    Item(Vec<Value>),
}

pub(super) struct Tracer<'a> {
    rust: &'a RustType,
    /// Names that an unlisted field might have.
    pub(super) guesses: &'a BTreeSet<String>,
    pub(super) shapes: Shapes,
    route: Vec<Turn>,
    named: HashMap<&'static str, usize>,
}

pub(super) fn shapes(rust: &RustType, guesses: &BTreeSet<String>) -> Shapes {
    let mut tracer = Tracer {
        rust,
        guesses,
        shapes: Shapes::new(),
        route: Vec::new(),
        named: HashMap::new(),
    };
    tracer.shapes.root = tracer.shape();
    tracer.shapes
}

impl Tracer<'_> {
    fn ask(&self, value: Value, wants_request: bool) -> (Question, Vec<Hint>) {
        let json = self.route.iter().rfold(value, |inner, turn| match turn {
            Turn::Value(key) => Map::from_iter([(key.clone(), inner)]).into(),
            Turn::Key => json!({key_text(&inner): 0}),
            Turn::Item(before) => before.iter().cloned().chain([inner]).collect(),
        });
        let is_about_key = matches!(self.route.last(), Some(Turn::Key));
        let question = Question {
            wants_request,
            is_about_key,
            answer: OnceCell::new(),
            seed: OnceCell::new(),
        };
        let ((), hints) =
            with_hints(|| (self.rust.probe)(Probe::new(&json, &question, self.route.len())));
        (question, hints)
    }

    /// What the type at this place asks for.
    pub(super) fn request(&self) -> Option<Request> {
        match self.ask(json!(0), true).0.answer.into_inner() {
            Some(Answer::Asked(request)) => Some(request),
            _ => None,
        }
    }

    /// The type at this place, or nothing if a function reads it: a visitor's name would not do, as all untagged enums share one.
    fn type_name(&self) -> &'static str {
        let seed = self.ask(json!(0), true).0.seed.into_inner();
        seed.filter(|seed| seed.contains("PhantomData<") && !seed.contains("__"))
            .unwrap_or_default()
    }

    /// Whether the type at this place accepts a value, and its complaints, which it may have overcome.
    pub(super) fn offer(&self, value: Value) -> (bool, Vec<Hint>) {
        let (question, hints) = self.ask(value, false);
        (question.answer.get() == Some(&Answer::Accepted), hints)
    }

    pub(super) fn inside<R>(&mut self, turn: Turn, work: impl FnOnce(&mut Self) -> R) -> R {
        self.route.push(turn);
        let result = work(self);
        self.route.pop();
        result
    }

    pub(super) fn shape(&mut self) -> Shape {
        let Some(request) = self.request().filter(|_| self.route.len() < MAX_DEPTH) else {
            return Shape::Choice(Vec::new());
        };
        match request {
            Request::Ignored => Shape::Choice(Vec::new()),
            Request::Any => self.named(self.type_name(), Self::opaque),
            Request::Unit | Request::UnitVariant => Shape::Choice(vec![Value::Null]),
            Request::Bool => Shape::boolean(),
            Request::Integer(range) => {
                let edges = [*range.start(), 0, 1, 100, *range.end()];
                self.narrowed(&edges.map(Value::from), Shape::Integer(range))
            }
            Request::Float => self.narrowed(
                &[json!(-10.0), json!(100.0)],
                Shape::Float(f64::MIN..=f64::MAX),
            ),
            Request::Char => Shape::texts(&["a", "Z", "é"]),
            Request::Text | Request::FieldName => self.text(),
            Request::List => {
                Shape::list(self.inside(Turn::Item(Vec::new()), Self::shape), ANY_LENGTH)
            }
            Request::Tuple { id, length } => self.named(id, |tracer| tracer.tuple(length)),
            Request::Map { id } => self.named(id, Self::map),
            Request::Struct { id, expecting, .. } if expecting.starts_with("adjacently tagged") => {
                self.named(id, Self::opaque)
            }
            Request::Struct { id, fields, .. } => self.named(id, |tracer| tracer.fields(fields)),
            Request::Enum { id, variants } => self.named(id, |tracer| tracer.variants(variants)),
        }
    }

    /// Learns a type once, however often it occurs.
    fn named(&mut self, id: &'static str, learn: impl FnOnce(&mut Self) -> Shape) -> Shape {
        if id.is_empty() {
            return learn(self);
        }
        let next = self.shapes.named.len();
        let index = *self.named.entry(id).or_insert(next);
        if index == next {
            self.shapes.named.push(Shape::Choice(Vec::new()));
            self.shapes.named[index] = learn(self);
        }
        Shape::Named(index)
    }

    fn accepted(&self, values: impl IntoIterator<Item = Value>) -> Vec<Value> {
        values
            .into_iter()
            .filter(|value| self.offer(value.clone()).0)
            .collect()
    }

    /// `wide`, unless the type validates its numbers.
    fn narrowed(&self, edges: &[Value], wide: Shape) -> Shape {
        if self.accepted(edges.to_vec()).len() == edges.len() {
            return wide;
        }
        let usual = [0, 1, 2, 3, 10, 50, 100, 443, 1024, 8080, 30000].map(Value::from);
        choice(self.accepted(usual), "its type refuses every number tried")
    }

    pub(super) fn text(&self) -> Shape {
        if self.accepted([json!(""), json!("A-b.1 \"é\n")]).len() == 2 {
            return Shape::TEXT;
        }
        let forms = text::FORMS
            .iter()
            .filter(|form| self.offer(form[0].into()).0);
        let texts = forms.flat_map(|form| form.iter().copied().map(Value::from));
        choice(self.accepted(texts), "its type refuses every text tried")
    }

    fn tuple(&mut self, length: usize) -> Shape {
        let (mut shapes, mut before) = (Vec::new(), Vec::new());
        for _ in 0..length {
            let shape = self.inside(Turn::Item(before.clone()), Self::shape);
            before.push(Generator::least(&self.shapes, &shape).unwrap_or_default());
            shapes.push(shape);
        }
        Shape::Tuple(shapes)
    }

    fn map(&mut self) -> Shape {
        // A struct with a flattened field asks for a map.
        if self.inside(Turn::Key, |tracer| tracer.request()) == Some(Request::FieldName) {
            return self.opaque();
        }
        let key = self.inside(Turn::Key, Self::shape);
        let some_key = Generator::least(&self.shapes, &key).unwrap_or_default();
        Shape::map(
            key,
            self.inside(Turn::Value(key_text(&some_key)), Self::shape),
            ANY_LENGTH,
        )
    }

    fn variants(&mut self, names: &[&str]) -> Shape {
        self.shapes
            .field_names
            .extend(names.iter().map(|&name| name.to_owned()));
        let variant = |&name: &&str| {
            self.inside(Turn::Value(name.to_owned()), |tracer| {
                match tracer.request() {
                    Some(Request::UnitVariant) => Shape::texts(&[name]),
                    _ => Shape::of_fields(vec![Field::new(name, tracer.shape(), true)]),
                }
            })
        };
        Shape::OneOf(names.iter().map(variant).collect())
    }

    fn fields(&mut self, names: &[&str]) -> Shape {
        let mut fields = Vec::new();
        let mut least = Map::new();
        for &name in names {
            let mut shape = self.inside(Turn::Value(name.to_owned()), Self::shape);
            if let Some(mut value) = Generator::least(&self.shapes, &shape) {
                if let Some(constant) = self.constant(name, &value) {
                    (shape, value) = (Shape::Choice(vec![constant.clone()]), constant);
                }
                least.insert(name.to_owned(), value);
            }
            self.shapes.field_names.insert(name.to_owned());
            fields.push(Field::new(name, shape, false));
        }
        for alias in self.aliases(&least) {
            fields.retain(|field| field.name != alias);
        }
        self.mark_required(&mut fields, &least);
        Shape::of_fields(fields)
    }

    /// serde names one missing field at a time.
    fn mark_required(&mut self, fields: &mut [Field], least: &Map<String, Value>) {
        let mut object = Map::new();
        while let (false, hints) = self.offer(object.clone().into()) {
            let missing = fields.iter_mut().find(|field| {
                matches!(hints.last(), Some(Hint::Missing(name)) if *name == field.name)
                    && !field.is_required
            });
            let Some(field) = missing else {
                // A field has no value yet, or the struct has a rule of its own. Only an `Option` is sure to be optional.
                for field in fields {
                    let turn = Turn::Value(field.name.clone());
                    field.is_required |= !self.inside(turn, |tracer| tracer.offer(Value::Null).0);
                }
                return;
            };
            field.is_required = true;
            object.extend(
                least
                    .get(&field.name)
                    .map(|value| (field.name.clone(), value.clone())),
            );
        }
    }

    /// The one text that a struct allows in a field, as an embedded resource does for `kind`.
    fn constant(&self, name: &str, value: &Value) -> Option<Value> {
        let complaint = |value: &Value| match self.offer(json!({name: value})).1.pop()? {
            Hint::Wrong {
                found: Some(_),
                expected,
            } => Some(Value::from(expected)),
            _ => None,
        };
        value.as_str()?;
        complaint(value).filter(|expected| complaint(expected).is_none())
    }

    /// serde lists a field's aliases among the fields, and refuses an object that has both.
    fn aliases(&self, all: &Map<String, Value>) -> Vec<String> {
        let repeated = |object: Value| match self.offer(object).1.last() {
            Some(&Hint::Repeated(name)) => Some(name),
            _ => None,
        };
        let mut all = all.clone();
        let mut aliases = Vec::new();
        while let Some(name) = repeated(all.clone().into())
            && let Some(value) = all.get(name)
            && let Some(alias) = all
                .keys()
                .find(|&other| repeated(json!({name: value, other: value})).is_some())
                .cloned()
        {
            all.remove(&alias);
            aliases.push(alias);
        }
        aliases
    }
}

fn choice(values: Vec<Value>, why_none: &str) -> Shape {
    if values.is_empty() {
        Shape::Unknown(why_none.to_owned())
    } else {
        Shape::Choice(values)
    }
}

fn key_text(key: &Value) -> String {
    key.as_str().map_or_else(|| key.to_string(), str::to_owned)
}
