//! Random objects that a conversion accepts.
//!
//! A conversion may parse a text or bound a number, which no type shows. So each refusal is a lesson:
//! the kit finds what that place accepts, or else does without the value and notes the gap.

use std::collections::{BTreeMap, HashMap};

use fastrand::Rng;
use serde_json::Value;

use super::Kit;
use super::compare::is_scalar;
use super::path::Path;
use super::route::{Route, is_refusal};
use super::shrink::shrink;
use super::values::{Generator, text};
use crate::{ConvertError, ErrorKind};

/// Small objects come first, as lessons and failures are cheaper there. Full ones reach the deep fields.
const FULLNESS: [f64; 8] = [0.3, 0.5, 0.7, 1.0, 0.4, 0.6, 0.85, 0.5];
const NUMBERS: [u32; 12] = [0, 1, 2, 3, 5, 10, 60, 100, 1000, 1024, 2048, 60000];
/// The kit gives up after this many unusable objects for each one wanted.
const PATIENCE: usize = 10;
/// A site that has taught nothing this often is no longer searched.
const MAX_SEARCHES: usize = 3;
const MAX_VALUES_PER_SITE: usize = 8;

pub(super) struct Supply {
    pub(super) objects: Vec<Value>,
    /// By site: some of the scalars that the objects have there.
    pub(super) values: HashMap<String, Vec<Value>>,
    pub(super) refusals: usize,
}

/// The samples and the kit's number of random objects, or why the objects that convert are too few or too poor.
pub(super) fn supply(
    route: Route<'_>,
    kit: &Kit<'_>,
    samples: Vec<Value>,
    rng: Rng,
) -> Result<Supply, String> {
    let cases = kit.cases;
    let mut generator = Generator::new(&route.from.shapes, &kit.given, rng);
    generator.always_sent = &kit.always_sent;
    let mut learner = Learner {
        route,
        generator,
        searches: HashMap::new(),
        refusals: 0,
        last_refusal: None,
    };
    let wanted = samples.len() + cases;
    let mut objects = samples;
    let mut unusable = 0;
    while objects.len() < wanted && unusable < PATIENCE * cases.max(10) {
        let fullness = FULLNESS[(objects.len() + unusable) % FULLNESS.len()];
        match learner.object(fullness) {
            Attempt::Object(object) => objects.push(object),
            Attempt::Lesson => {}
            Attempt::Unusable => unusable += 1,
        }
    }
    let values = values_by_site(route, &objects);
    let mut gaps: BTreeMap<_, _> = learner.generator.gaps;
    gaps.retain(|site, _| !site.is_empty() && !values.contains_key(site));
    let mut problems: Vec<_> = gaps
        .iter()
        .map(|(site, why)| format!("no object has a value for {site}: {why}"))
        .collect();
    if objects.len() < wanted {
        let made = cases - (wanted - objects.len());
        let last = learner
            .last_refusal
            .map(|error| format!("; the last refusal was: {error}"));
        problems.insert(
            0,
            format!(
                "only {made} of {cases} objects could be made{}",
                last.unwrap_or_default()
            ),
        );
    }
    if problems.is_empty() {
        Ok(Supply {
            objects,
            values,
            refusals: learner.refusals,
        })
    } else {
        Err(problems.join("\n  "))
    }
}

fn values_by_site(route: Route<'_>, objects: &[Value]) -> HashMap<String, Vec<Value>> {
    let mut sites: HashMap<_, Vec<Value>> = HashMap::new();
    for object in objects {
        for path in Path::body_of(object) {
            let values = sites.entry(route.from.shapes.site(&path)).or_default();
            let scalar = path.get(object).filter(|value| is_scalar(value));
            values.extend(
                scalar
                    .filter(|new| values.len() < MAX_VALUES_PER_SITE && !values.contains(new))
                    .cloned(),
            );
        }
    }
    sites
}

enum Attempt {
    Object(Value),
    /// The generator knows more, so the next object will be better.
    Lesson,
    Unusable,
}

struct Learner<'a> {
    route: Route<'a>,
    generator: Generator<'a>,
    searches: HashMap<String, usize>,
    refusals: usize,
    last_refusal: Option<ConvertError>,
}

impl Learner<'_> {
    fn object(&mut self, fullness: f64) -> Attempt {
        let Some(mut object) = self.generator.object(fullness) else {
            return Attempt::Unusable;
        };
        object["apiVersion"] = self.route.from.api_version.clone().into();
        object["kind"] = self.route.from.kind.into();
        while let Some(error) = self.refusal(&object) {
            self.refusals += 1;
            let place = Path::of_error(error.path());
            if self.learn(&object, &error, &place) {
                return Attempt::Lesson;
            }
            if place.get(&object).is_some() {
                let why = format!(
                    "the conversion refuses what was tried ({})",
                    error.message()
                );
                self.generator.gaps.insert(self.site(&place), why);
            }
            self.last_refusal = Some(error);
            let removable = place.and_parents().filter(Path::is_in_body);
            let mut smaller = removable.filter_map(|path| path.with(&object, None));
            let Some(smaller) = smaller.find(|smaller| self.is_whole(smaller)) else {
                return Attempt::Unusable;
            };
            object = smaller;
        }
        Attempt::Object(object)
    }

    /// Any other error is a fault, which the checks will report.
    fn refusal(&self, object: &Value) -> Option<ConvertError> {
        self.route
            .bytes(object.to_string().as_bytes())
            .err()
            .filter(is_refusal)
    }

    fn is_whole(&self, object: &Value) -> bool {
        self.route.from.rust.rewrite(object).is_some()
    }

    fn site(&self, path: &Path) -> String {
        self.route.from.shapes.site(path)
    }

    fn learn(&mut self, object: &Value, error: &ConvertError, place: &Path) -> bool {
        let site = self.site(place);
        if place.get(object).is_none() {
            let missing = place
                .and_parents()
                .take_while(|path| path.get(object).is_none());
            let sites: Vec<_> = missing.map(|path| self.site(&path)).collect();
            let known = self.generator.needed.len();
            self.generator.needed.extend(sites);
            if self.generator.needed.len() > known {
                return true;
            }
        }
        if self
            .searches
            .get(&site)
            .is_some_and(|&count| count >= MAX_SEARCHES)
        {
            return false;
        }
        let has_learned = if place.get(object).is_some_and(is_scalar) {
            self.learn_scalar(object, error, place)
        } else {
            // The smallest object that is refused holds little but the cause.
            let smallest = shrink(object.clone(), self.generator.always_sent, |smaller| {
                self.is_whole(smaller)
                    && self
                        .refusal(smaller)
                        .is_some_and(|other| other.kind() == error.kind())
            });
            let error = self.refusal(&smallest).unwrap_or_else(|| error.clone());
            let place = Path::of_error(error.path());
            let mut suspects = Path::body_of(&smallest);
            suspects.sort_by_key(|suspect| !suspect.starts_with(&place));
            suspects
                .iter()
                .any(|suspect| self.learn_scalar(&smallest, &error, suspect))
        };
        *self.searches.entry(site).or_default() += usize::from(!has_learned);
        has_learned
    }

    /// Looks for the texts or numbers at `suspect` that get the object past `error`.
    fn learn_scalar(&mut self, object: &Value, error: &ConvertError, suspect: &Path) -> bool {
        let site = self.site(suspect);
        if self.generator.accepted.contains_key(&site) {
            return false;
        }
        let helps = |value: &Value| {
            let changed = suspect
                .with(object, Some(value.clone()))
                .unwrap_or_default();
            self.refusal(&changed).is_none_or(|next| {
                let is_set_back =
                    next.kind() == ErrorKind::Invalid && error.kind() != ErrorKind::Invalid;
                next.path() != error.path()
                    && !is_set_back
                    && !suspect.starts_with(&Path::of_error(next.path()))
            })
        };
        let accepted: Vec<_> = match suspect.get(object) {
            Some(Value::String(_)) => {
                let form = text::FORMS
                    .iter()
                    .copied()
                    .find(|form| helps(&form[0].into()));
                form.unwrap_or_default()
                    .iter()
                    .copied()
                    .map(Value::from)
                    .filter(helps)
                    .collect()
            }
            Some(Value::Number(_)) => NUMBERS.into_iter().map(Value::from).filter(helps).collect(),
            _ => Vec::new(),
        };
        !accepted.is_empty() && self.generator.accepted.insert(site, accepted).is_none()
    }
}
