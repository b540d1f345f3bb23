//! Where two JSON values differ.

use std::collections::BTreeSet;

use serde_json::Value;

use super::path::{Path, Step};

#[derive(Clone, Debug)]
pub(super) struct Difference {
    pub(super) path: Path,
    pub(super) expected: Option<Value>,
    pub(super) found: Option<Value>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Equality {
    /// Only the spelling of a number may differ.
    Exact,
    /// A field that is absent, `null`, `""`, `[]` or `{}` is the same field.
    EmptyIsAbsent,
}

pub(super) fn differences(expected: &Value, found: &Value, equality: Equality) -> Vec<Difference> {
    let mut comparison = Comparison {
        equality,
        path: Path::default(),
        differences: Vec::new(),
    };
    comparison.compare(Some(expected), Some(found));
    comparison.differences
}

struct Comparison {
    equality: Equality,
    path: Path,
    differences: Vec<Difference>,
}

impl Comparison {
    fn compare(&mut self, mut expected: Option<&Value>, mut found: Option<&Value>) {
        let is_loose = self.equality == Equality::EmptyIsAbsent && self.path.ends_in_key();
        if is_loose {
            expected = expected.filter(|value| !is_blank(value));
            found = found.filter(|value| !is_blank(value));
        }
        if expected == found {
            return;
        }
        // Looking inside an absent parent lets a lossy child explain why the parent is gone.
        let both = |is_kind: fn(&Value) -> bool| {
            [expected, found]
                .iter()
                .all(|side| side.map_or(is_loose, is_kind))
        };
        let sides = || expected.into_iter().chain(found);
        if both(Value::is_object) {
            let keys: BTreeSet<_> = sides()
                .filter_map(Value::as_object)
                .flat_map(serde_json::Map::keys)
                .collect();
            for key in keys {
                self.inside(
                    Step::Key(key.clone()),
                    [expected, found].map(|side| side?.get(key)),
                );
            }
        } else if both(Value::is_array) {
            for index in 0..sides()
                .filter_map(Value::as_array)
                .map(Vec::len)
                .max()
                .unwrap_or(0)
            {
                self.inside(
                    Step::Index(index),
                    [expected, found].map(|side| side?.get(index)),
                );
            }
        } else if !expected
            .zip(found)
            .is_some_and(|(a, b)| is_same_number(a, b))
        {
            self.differences.push(Difference {
                path: self.path.clone(),
                expected: expected.cloned(),
                found: found.cloned(),
            });
        }
    }

    fn inside(&mut self, step: Step, [expected, found]: [Option<&Value>; 2]) {
        self.path.0.push(step);
        self.compare(expected, found);
        self.path.0.pop();
    }
}

pub(super) fn is_scalar(value: &Value) -> bool {
    !value.is_object() && !value.is_array()
}

pub(super) fn is_blank(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.values().all(is_blank),
        Value::Bool(_) | Value::Number(_) => false,
    }
}

/// Two integers are left out, since large ones that differ can share a float.
fn is_same_number(a: &Value, b: &Value) -> bool {
    a.is_f64() != b.is_f64() && a.as_f64() == b.as_f64()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn paths(expected: &Value, found: &Value, equality: Equality) -> Vec<String> {
        differences(expected, found, equality)
            .iter()
            .map(|d| d.path.to_string())
            .collect()
    }

    #[test]
    fn empty_may_be_absent_but_zero_and_false_are_values() {
        let full = json!({"a": "", "b": [], "c": {"d": {}}, "e": 0, "f": {"g": false}, "h": [""], "n": 1.0});
        let bare = json!({"n": 1});
        assert_eq!(
            paths(&full, &bare, Equality::EmptyIsAbsent),
            ["e", "f.g", "h[0]"]
        );
        assert_eq!(
            paths(&full, &bare, Equality::Exact),
            ["a", "b", "c", "e", "f", "h"]
        );
    }
}
