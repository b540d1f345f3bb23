//! From a [`convgen::Error`]'s path, which has Rust's names, to the keys of the object.

use convgen::Segment;

use crate::json::path::Step;
use crate::json::{At, Json};

pub(crate) fn json_path(error: &convgen::Error, object: Json<'_>) -> Vec<Step> {
    let mut path = Vec::new();
    let mut value = object;
    let mut segments = error.path().peekable();
    while let Some(segment) = segments.next() {
        let step = exact(segment, value)
            .or_else(|| guess(segment, segments.peek().copied(), value, error.message()));
        if let Some(step) = step {
            value = value.child(step.as_at()).unwrap_or(Json::Null);
            path.push(step);
        }
    }
    path
}

/// The step that `value` has for `segment`, ignoring case and separators.
fn exact(segment: &Segment, value: Json<'_>) -> Option<Step> {
    let keys = || value.members().iter().map(|(key, _)| *key);
    let alike = |name: &str| {
        keys()
            .find(|key| *key == name)
            .or_else(|| keys().find(|key| letters(key).eq(letters(name))))
    };
    let index = |index| value.child(At::Index(index)).map(|_| Step::Index(index));
    match segment {
        Segment::Field(name) => match name.parse() {
            Ok(position) => index(position),
            Err(_) => alike(name).map(|key| Step::Field(key.to_owned())),
        },
        Segment::Index(position) => index(*position),
        Segment::Key(debug) => keys()
            .find(|key| format!("{key:?}") == *debug)
            .or_else(|| alike(unquoted(debug)))
            .map(|key| Step::Entry(key.to_owned())),
        _ => None,
    }
}

/// The step for a segment that serde renamed, or that is absent. `None` if it has no place in JSON.
fn guess(
    segment: &Segment,
    next: Option<&Segment>,
    value: Json<'_>,
    message: &str,
) -> Option<Step> {
    let name = match segment {
        Segment::Field(name) => name,
        Segment::Index(index) => return Some(Step::Index(*index)),
        Segment::Key(debug) => return Some(Step::Entry(unquoted(debug).to_owned())),
        _ => return None,
    };
    let is_flattened = next.is_some_and(|next| exact(next, value).is_some());
    if is_flattened {
        return None;
    }
    let mut renamed = value.members().iter().filter(|(_, child)| match next {
        Some(next) => exact(next, *child).is_some(),
        None => quotes(message, *child),
    });
    if let (Some((key, _)), None) = (renamed.next(), renamed.next()) {
        return Some(Step::Field((*key).to_owned()));
    }
    let is_variant_or_newtype = name.starts_with(|c: char| c.is_uppercase() || c.is_ascii_digit());
    (!is_variant_or_newtype).then(|| Step::Field(camel_case(name)))
}

fn quotes(message: &str, value: Json<'_>) -> bool {
    match value {
        Json::String(text) if !text.is_empty() => [format!("{text:?}"), format!("`{text}`")]
            .iter()
            .any(|quoted| message.contains(quoted)),
        Json::Int(_) | Json::Number(_) => {
            let text = value.to_text();
            message.split_whitespace().any(|word| word == text)
        }
        _ => false,
    }
}

/// The text of `"a"` or `Name("a")`.
fn unquoted(debug: &str) -> &str {
    let quoted = debug
        .split_once('"')
        .and_then(|(_, rest)| rest.rsplit_once('"'));
    quoted.map_or(debug, |(text, _)| text)
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
}

fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let mut text = words.next().unwrap_or_default().to_owned();
    for mut word in words.map(str::chars) {
        text.extend(
            word.next()
                .into_iter()
                .flat_map(char::to_uppercase)
                .chain(word),
        );
    }
    text
}
