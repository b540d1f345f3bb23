//! One spot in a type's JSON, and the questions that can be put to the type that reads it.

use serde_json::{Value, json};

use super::complaint::{Complaint, with_complaints};
use super::probe::{Probe, Target};
use super::request::Request;
use super::rust_type::RustType;

#[derive(Clone)]
pub(crate) struct Place<'a> {
    root: &'a RustType,
    steps: Vec<Step>,
}

#[derive(Clone)]
enum Step {
    /// Into a field, a map's value or a variant's payload.
    Value(String),
    /// Into a map's key.
    MapKey,
    /// Into the list item that follows these.
    ItemAfter(Vec<Value>),
}

/// What a type made of a value.
#[derive(PartialEq)]
pub(crate) struct Reply {
    pub(crate) is_accepted: bool,
    /// There may be some even if it accepted the value: an untagged enum tries one variant after another.
    pub(crate) complaints: Vec<Complaint>,
}

impl<'a> Place<'a> {
    pub(crate) fn root(root: &'a RustType) -> Self {
        let steps = Vec::new();
        Self { root, steps }
    }

    /// A field, a map's value or a variant's payload.
    pub(crate) fn value_of(&self, key: &str) -> Self {
        self.join(Step::Value(key.to_owned()))
    }

    pub(crate) fn map_key(&self) -> Self {
        self.join(Step::MapKey)
    }

    pub(crate) fn first_item(&self) -> Self {
        self.item_after(Vec::new())
    }

    /// A tuple reads its items in order, so it must accept the earlier ones.
    pub(crate) fn item_after(&self, earlier: Vec<Value>) -> Self {
        self.join(Step::ItemAfter(earlier))
    }

    fn join(&self, step: Step) -> Self {
        let mut child = self.clone();
        child.steps.push(step);
        child
    }

    pub(crate) fn depth(&self) -> usize {
        self.steps.len()
    }

    /// What the type here asks for. `None` if nothing reads this place.
    pub(crate) fn request(&self) -> Option<Request> {
        self.run_to_request().request.into_inner()
    }

    /// A name for the type here. `None` if a function reads it, as with `deserialize_with`.
    ///
    /// The visitor's name would not do, as all untagged enums share one.
    pub(crate) fn type_name(&self) -> Option<&'static str> {
        let seed = self.run_to_request().seed_name.into_inner()?;
        let names_a_type = seed.contains("PhantomData<") && !seed.contains("__");
        names_a_type.then_some(seed)
    }

    /// Lets the type here read `value`.
    pub(crate) fn offer(&self, value: Value) -> Reply {
        let target = self.target();
        let complaints = self.run(value, &target);
        Reply {
            is_accepted: target.is_accepted.get() == Some(&true),
            complaints,
        }
    }

    pub(crate) fn accepts(&self, value: &Value) -> bool {
        self.offer(value.clone()).is_accepted
    }

    fn target(&self) -> Target {
        Target {
            is_map_key: matches!(self.steps.last(), Some(Step::MapKey)),
            ..Target::default()
        }
    }

    fn run_to_request(&self) -> Target {
        let mut target = self.target();
        target.stops_at_request = true;
        // Any value but `null` will do, which would stop an `Option` from asking for its content.
        self.run(json!(0), &target);
        target
    }

    /// Deserializes an object that holds nothing but the way here, and `value` at its end.
    fn run(&self, value: Value, target: &Target) -> Vec<Complaint> {
        let object = self.steps.iter().rfold(value, wrap);
        let probe = Probe::aimed_at(&object, target, self.depth());
        let ((), complaints) = with_complaints(|| (self.root.deserialize)(probe));
        complaints
    }
}

fn wrap(inner: Value, step: &Step) -> Value {
    match step {
        Step::Value(key) => json!({key: inner}),
        Step::MapKey => json!({key_text(&inner): 0}),
        Step::ItemAfter(earlier) => earlier.iter().cloned().chain([inner]).collect(),
    }
}

/// A scalar, as JSON writes it when it is a map's key.
pub(crate) fn key_text(key: &Value) -> String {
    key.as_str().map_or_else(|| key.to_string(), str::to_owned)
}
