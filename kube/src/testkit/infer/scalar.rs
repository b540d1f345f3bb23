//! Finds out whether a type validates a number or a text, and if so, which ones it accepts.

use std::ops::RangeInclusive;

use serde_json::{Value, json};

use crate::reflect::Place;
use crate::testkit::shape::{Shape, text};

const USUAL_NUMBERS: [u16; 11] = [0, 1, 2, 3, 10, 50, 100, 443, 1024, 8080, 30000];

pub(super) fn integer(place: &Place<'_>, range: RangeInclusive<i64>) -> Shape {
    let spread = [*range.start(), 0, 1, 100, *range.end()].map(Value::from);
    if accepts_all(place, &spread) {
        Shape::Integer(range)
    } else {
        usual_numbers(place)
    }
}

pub(super) fn float(place: &Place<'_>) -> Shape {
    if accepts_all(place, &[json!(-10.0), json!(100.0)]) {
        Shape::Float(f64::MIN..=f64::MAX)
    } else {
        usual_numbers(place)
    }
}

fn usual_numbers(place: &Place<'_>) -> Shape {
    accepted_of(place, USUAL_NUMBERS, "its type refuses every number tried")
}

pub(super) fn text(place: &Place<'_>) -> Shape {
    if accepts_all(place, &[json!(""), json!("A-b.1 \"é\n")]) {
        return Shape::TEXT;
    }
    let formats = text::FORMATS
        .iter()
        .filter(|format| place.accepts(&format[0].into()));
    let texts = formats.copied().flatten().copied();
    accepted_of(place, texts, "its type refuses every text tried")
}

pub(super) fn accepts_all(place: &Place<'_>, values: &[Value]) -> bool {
    values.iter().all(|value| place.accepts(value))
}

fn accepted_of(
    place: &Place<'_>,
    candidates: impl IntoIterator<Item = impl Into<Value>>,
    why_none: &str,
) -> Shape {
    let mut values: Vec<Value> = candidates.into_iter().map(Into::into).collect();
    values.retain(|value| place.accepts(value));
    if values.is_empty() {
        Shape::Unknown(why_none.to_owned())
    } else {
        Shape::Choice(values)
    }
}
