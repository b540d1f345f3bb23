//! The objects that one direction is checked on: the samples, and random ones that it converts.
//!
//! A conversion may parse a text or bound a number, which no type shows. Say it refuses
//! `{"spec": {"timeout": "xkcd"}}` at `spec.timeout`. The kit then tries one text of each known format
//! there. `"10s"` converts, so every later object gets a duration in that field. If nothing converts,
//! the object goes on without the field, and the test fails unless some other object has a value for it.

use std::collections::HashMap;

use convgen_schema::path::{Path, Pattern};
use fastrand::Rng;
use serde_json::Value;

use super::compare::is_scalar;
use super::direction::Direction;
use super::paths::{body_paths, is_in_body};
use super::settings::Settings;
use super::shape::{Generator, Shapes, text};
use super::shrink::shrink;
use crate::{ConvertError, ErrorKind};

/// Small objects come first, as refusals and failures are cheaper there. Full ones reach the deep fields.
const FULLNESS: [f64; 8] = [0.3, 0.5, 0.7, 1.0, 0.4, 0.6, 0.85, 0.5];
/// What to try where a random number is refused.
const NUMBERS: [u32; 12] = [0, 1, 2, 3, 5, 10, 60, 100, 1000, 1024, 2048, 60000];
/// The kit gives up after this many unusable objects for each one wanted.
const MAX_UNUSABLE_PER_CASE: usize = 10;
/// After this many searches in vain for what a path accepts, there are no more.
const MAX_FAILED_SEARCHES: usize = 3;
const MAX_SCALARS_PER_PATH: usize = 8;

pub(super) struct Corpus {
    pub(super) objects: Vec<Value>,
    /// For each schema path that the objects have: some of the scalars there.
    pub(super) scalars: HashMap<Pattern, Vec<Value>>,
    pub(super) refusals: usize,
}

impl Corpus {
    /// The error lists the ways in which the objects that convert are too few or too poor.
    pub(super) fn build(
        direction: Direction<'_>,
        settings: &Settings,
        rng: Rng,
    ) -> Result<Self, Vec<String>> {
        let mut builder = Builder::new(direction, settings, rng);
        let mut objects = samples(direction, settings);
        let wanted = objects.len() + settings.cases;
        let max_unusable = MAX_UNUSABLE_PER_CASE * settings.cases.max(10);
        let mut unusable = 0;
        while objects.len() < wanted && unusable < max_unusable {
            let fullness = FULLNESS[(objects.len() + unusable) % FULLNESS.len()];
            match builder.attempt(fullness) {
                Attempt::Converts(object) => objects.push(object),
                Attempt::Learned => {}
                Attempt::Unusable => unusable += 1,
            }
        }

        let scalars = scalars_by_path(&direction.from.shapes, &objects);
        let mut problems = Vec::new();
        if objects.len() < wanted {
            problems.push(builder.too_few(settings.cases, wanted - objects.len()));
        }
        for (path, why) in &builder.generator.gaps {
            if *path != Pattern::root() && !scalars.contains_key(path) {
                problems.push(format!("no object has a value for {path}: {why}"));
            }
        }
        if !problems.is_empty() {
            return Err(problems);
        }
        Ok(Self {
            objects,
            scalars,
            refusals: builder.refusals,
        })
    }
}

fn samples(direction: Direction<'_>, settings: &Settings) -> Vec<Value> {
    let all = settings.samples.iter();
    all.filter(|sample| sample["apiVersion"] == direction.from.api_version)
        .map(|sample| direction.remove_stash(sample.clone()))
        .collect()
}

fn scalars_by_path(shapes: &Shapes, objects: &[Value]) -> HashMap<Pattern, Vec<Value>> {
    let mut by_path: HashMap<_, Vec<Value>> = HashMap::new();
    for object in objects {
        for path in body_paths(object) {
            let scalars = by_path.entry(shapes.schema_path(&path)).or_default();
            if let Some(value) = path.get(object)
                && is_scalar(value)
                && scalars.len() < MAX_SCALARS_PER_PATH
                && !scalars.contains(value)
            {
                scalars.push(value.clone());
            }
        }
    }
    by_path
}

enum Attempt {
    Converts(Value),
    /// The generator knows more, so the next object will be better.
    Learned,
    Unusable,
}

struct Builder<'a> {
    direction: Direction<'a>,
    always_sent: &'a [Pattern],
    generator: Generator<'a>,
    /// By schema path.
    failed_searches: HashMap<Pattern, usize>,
    refusals: usize,
    last_refusal: Option<ConvertError>,
}

impl<'a> Builder<'a> {
    fn new(direction: Direction<'a>, settings: &'a Settings, rng: Rng) -> Self {
        let generator = Generator::new(&direction.from.shapes, rng)
            .with_given(&settings.given)
            .with_always_sent(&settings.always_sent);
        Self {
            direction,
            always_sent: &settings.always_sent,
            generator,
            failed_searches: HashMap::new(),
            refusals: 0,
            last_refusal: None,
        }
    }

    /// An error that is no refusal is left for the checks to report.
    fn attempt(&mut self, fullness: f64) -> Attempt {
        let Some(mut object) = self.generator.object(fullness) else {
            return Attempt::Unusable;
        };
        object["apiVersion"] = self.direction.from.api_version.clone().into();
        object["kind"] = self.direction.from.kind.into();
        while let Some(error) = self.direction.refusal(&object) {
            self.refusals += 1;
            let path = path_of(&error);
            if self.learn_needed(&object, &path) || self.search(&object, &error, &path) {
                return Attempt::Learned;
            }
            if path.get(&object).is_some() {
                let message = error.message();
                let why = format!("the conversion refuses what was tried ({message})");
                self.generator.gaps.insert(self.schema_path(&path), why);
            }
            self.last_refusal = Some(error);
            match self.without(&object, &path) {
                Some(smaller) => object = smaller,
                None => return Attempt::Unusable,
            }
        }
        Attempt::Converts(object)
    }

    /// The object without `path`, or without its nearest parent that the type can do without.
    fn without(&self, object: &Value, path: &Path) -> Option<Value> {
        path.ancestors()
            .filter(is_in_body)
            .filter_map(|ancestor| ancestor.removed_from(object))
            .find(|smaller| self.direction.from.rust.accepts(smaller))
    }

    fn schema_path(&self, path: &Path) -> Pattern {
        self.direction.from.shapes.schema_path(path)
    }

    /// An error at a path that the object lacks asks for that field. Returns whether this is news.
    fn learn_needed(&mut self, object: &Value, path: &Path) -> bool {
        let mut is_news = false;
        for absent in path.ancestors() {
            if absent.get(object).is_some() {
                break;
            }
            is_news |= self.generator.needed.insert(self.schema_path(&absent));
        }
        is_news
    }

    /// Looks for the scalar that caused `error` at `path`, and for substitutes. Returns whether it found some.
    fn search(&mut self, object: &Value, error: &ConvertError, path: &Path) -> bool {
        let schema_path = self.schema_path(path);
        let failures = self.failed_searches.get(&schema_path).copied().unwrap_or(0);
        if failures >= MAX_FAILED_SEARCHES {
            return false;
        }
        let has_found = if path.get(object).is_some_and(is_scalar) {
            self.learn_substitutes(object, error, path)
        } else {
            self.search_whole_object(object, error)
        };
        if !has_found {
            self.failed_searches.insert(schema_path, failures + 1);
        }
        has_found
    }

    /// For an error that names no scalar. The smallest object that is refused holds little but the cause.
    fn search_whole_object(&mut self, object: &Value, error: &ConvertError) -> bool {
        let direction = self.direction;
        let smallest = shrink(object.clone(), self.always_sent, |smaller| {
            direction.from.rust.accepts(smaller)
                && direction
                    .refusal(smaller)
                    .is_some_and(|other| other.kind() == error.kind())
        });
        let refusal = direction.refusal(&smallest);
        let error = refusal.as_ref().unwrap_or(error);
        let named = path_of(error);
        let mut suspects = body_paths(&smallest);
        suspects.sort_by_key(|suspect| !suspect.starts_with(&named));
        suspects
            .iter()
            .any(|suspect| self.learn_substitutes(&smallest, error, suspect))
    }

    fn learn_substitutes(&mut self, object: &Value, error: &ConvertError, suspect: &Path) -> bool {
        let schema_path = self.schema_path(suspect);
        if self.generator.substitutes.contains_key(&schema_path) {
            return false;
        }
        let mut substitutes: Vec<Value> = match suspect.get(object) {
            Some(Value::String(_)) => {
                let format = text::FORMATS
                    .iter()
                    .find(|format| self.helps(object, error, suspect, format[0].into()));
                let texts = format.copied().unwrap_or_default();
                texts.iter().copied().map(Value::from).collect()
            }
            Some(Value::Number(_)) => NUMBERS.map(Value::from).into(),
            _ => Vec::new(),
        };
        substitutes.retain(|value| self.helps(object, error, suspect, value.clone()));
        if substitutes.is_empty() {
            return false;
        }
        self.generator.substitutes.insert(schema_path, substitutes);
        true
    }

    /// Whether `value` at `suspect` gets the object past `error`, if only to an error elsewhere.
    fn helps(&self, object: &Value, error: &ConvertError, suspect: &Path, value: Value) -> bool {
        let changed = suspect.set_in(object, value).unwrap_or_default();
        let Some(next) = self.direction.refusal(&changed) else {
            return true;
        };
        let fails_earlier = next.kind() == ErrorKind::Invalid && error.kind() != ErrorKind::Invalid;
        let is_elsewhere = next.path() != error.path() && !suspect.starts_with(&path_of(&next));
        is_elsewhere && !fails_earlier
    }

    fn too_few(&self, cases: usize, missing: usize) -> String {
        let problem = format!("only {} of {cases} objects could be made", cases - missing);
        match &self.last_refusal {
            Some(error) => format!("{problem}; the last refusal was: {error}"),
            None => problem,
        }
    }
}

/// An error with no path is about the whole object.
fn path_of(error: &ConvertError) -> Path {
    error.path().parse().unwrap_or_default()
}
