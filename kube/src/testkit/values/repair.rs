//! Finds a value that a type accepts by meeting its complaints one by one.
//!
//! What is not known yet is a *hole*: a numbered text, which a complaint about it will quote.

use std::collections::HashMap;

use fastrand::Rng;
use serde_json::{Value, json};

use super::text;
use super::trace::Tracer;
use crate::reflect::Hint;
use crate::testkit::path::Path;

const HOLE: &str = "hole";
/// The key of a map's one entry.
pub(super) const SOME_KEY: &str = "someKey";
/// How deep lists get items, and objects get optional fields.
pub(super) const MAX_DEPTH: usize = 4;
const MAX_REPAIRS: usize = 200;

pub(super) fn is_hole(value: &Value) -> bool {
    hole_number(value).is_some()
}

fn hole_number(value: &Value) -> Option<usize> {
    value.as_str()?.strip_prefix(HOLE)?.parse().ok()
}

pub(super) struct Repairer<'a, 'b> {
    pub(super) tracer: &'a mut Tracer<'b>,
    pub(super) objects_searched: usize,
    rng: Rng,
    holes: usize,
    /// By enum: how many of its variants have had their turn.
    turns: HashMap<&'static [&'static str], usize>,
}

impl<'a, 'b> Repairer<'a, 'b> {
    pub(super) fn new(tracer: &'a mut Tracer<'b>) -> Self {
        Self {
            tracer,
            rng: Rng::with_seed(0),
            holes: 0,
            objects_searched: 0,
            turns: HashMap::new(),
        }
    }

    pub(super) fn hole(&mut self) -> Value {
        self.holes += 1;
        format!("{HOLE}{}", self.holes).into()
    }

    /// Each call may end in another variant.
    pub(super) fn repair(&mut self, mut value: Value) -> Option<Value> {
        // An untagged enum complains once for each variant, so keeping to one position keeps to one variant.
        let (mut position, mut out_of) = (0, 0);
        for _ in 0..MAX_REPAIRS {
            let (is_accepted, hints) = self.tracer.offer(value.clone());
            if is_accepted {
                return Some(value);
            }
            if hints.len() != out_of {
                (position, out_of) = (self.rng.usize(..hints.len().max(1)), hints.len());
            }
            let mut in_turn = hints[position..].iter().chain(&hints[..position]);
            value = in_turn.find_map(|hint| self.meet(hint, &value, &hints))?;
        }
        None
    }

    /// The answers to a text, and to a flag, in these fields of the object at `path`. No typed field accepts both.
    pub(super) fn reactions(
        &self,
        value: &Value,
        path: &Path,
        names: &[&str],
    ) -> [(bool, Vec<Hint>); 2] {
        [json!(HOLE), json!(true)].map(|new| {
            let mut object = path
                .get(value)
                .and_then(Value::as_object)
                .cloned()
                .unwrap_or_default();
            object.extend(names.iter().map(|&name| (name.to_owned(), new.clone())));
            self.tracer
                .offer(path.with(value, Some(object.into())).unwrap_or_default())
        })
    }

    fn meet(&mut self, hint: &Hint, value: &Value, hints: &[Hint]) -> Option<Value> {
        let paths = Path::default().descendants(value);
        let place_of = |found: &str| {
            let mut holes = paths
                .iter()
                .filter(|path| path.get(value).is_some_and(is_hole));
            holes.find(|path| path.get(value).is_some_and(|hole| hole == found))
        };
        match hint {
            Hint::Missing(name) => {
                let lacks_it = |object: &Value| object.is_object() && object.get(name).is_none();
                let notices_it = |path: &Path| {
                    self.reactions(value, path, &[name])
                        .iter()
                        .any(|(_, new)| new != hints)
                };
                let objects: Vec<_> = paths
                    .iter()
                    .filter(|path| path.get(value).is_some_and(lacks_it) && notices_it(path))
                    .collect();
                self.rng
                    .choice(objects)?
                    .key(name)
                    .with(value, Some(self.hole()))
            }
            Hint::UnknownVariant { found, known } => {
                self.choose_variant(value, place_of(found)?, known)
            }
            Hint::Wrong {
                found: Some(found),
                expected,
            } => {
                let place = place_of(found)?;
                place.with(value, Some(self.something_like(expected, place.0.len())))
            }
            Hint::Other(_) => self.fill_newest_hole(value, hints),
            _ => None,
        }
    }

    fn choose_variant(
        &mut self,
        value: &Value,
        place: &Path,
        names: &'static [&'static str],
    ) -> Option<Value> {
        let turn = self.turns.entry(names).or_default();
        // Taking turns reaches every variant, and chance mixes those of a recursive enum.
        let name = *if *turn < names.len() {
            &names[*turn]
        } else {
            self.rng.choice(names)?
        };
        *turn += 1;
        let as_unit = place.with(value, Some(name.into()))?;
        let wants_payload = self
            .tracer
            .offer(as_unit.clone())
            .1
            .iter()
            .any(|hint| match hint {
                Hint::Wrong { expected, .. } => expected.ends_with(" variant"),
                _ => false,
            });
        if wants_payload {
            place.with(value, Some(json!({name: self.hole()})))
        } else {
            Some(as_unit)
        }
    }

    /// Reads the words that serde's own visitors, and derived ones, use for what they expect.
    fn something_like(&mut self, expected: &str, depth: usize) -> Value {
        let says = |word: &str| expected.split(' ').any(|said| said == word);
        let is_primitive = |letter: char| {
            let bits = expected.strip_prefix(letter);
            bits.is_some_and(|bits| bits == "size" || bits.parse::<u8>().is_ok())
        };
        if is_primitive('i') || is_primitive('u') || says("integer") || says("nonzero") {
            json!(1)
        } else if is_primitive('f') {
            json!(0.5)
        } else if says("boolean") {
            json!(true)
        } else if says("sequence") {
            (depth < MAX_DEPTH)
                .then(|| self.hole())
                .into_iter()
                .collect()
        } else if says("map") && depth < MAX_DEPTH {
            json!({SOME_KEY: self.hole()})
        } else {
            json!({})
        }
    }

    /// A complaint in a type's own words quotes no hole, but the newest is the likely cause.
    fn fill_newest_hole(&self, value: &Value, hints: &[Hint]) -> Option<Value> {
        let paths = Path::default().descendants(value).into_iter();
        let holes = paths.filter_map(|path| Some((hole_number(path.get(value)?)?, path)));
        let (_, place) = holes.max_by_key(|&(number, _)| number)?;
        let complaints = |hints: &[Hint]| {
            hints
                .iter()
                .filter(|hint| !matches!(hint, Hint::Missing(_)))
                .count()
        };
        let texts = text::FORMS.iter().map(|form| Value::from(form[0]));
        let mut candidates = texts
            .chain([json!(1), json!({})])
            .filter_map(|new| place.with(value, Some(new)));
        candidates.find(|candidate| {
            let (is_accepted, new) = self.tracer.offer(candidate.clone());
            is_accepted || complaints(&new) < complaints(hints)
        })
    }
}
