//! Places in a JSON value, and the patterns that users name them with.

use std::fmt::{self, Display, Formatter};

use serde_json::Value;

/// What belongs to every object, and no conversion touches.
pub(super) const ENVELOPE: [&str; 3] = ["apiVersion", "kind", "metadata"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Step {
    Key(String),
    Index(usize),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Path(pub(super) Vec<Step>);

impl Path {
    /// Reads the path of an error, as far as it is one.
    pub(super) fn of_error(text: &str) -> Self {
        let parts = Pattern::parse(text)
            .map(|pattern| pattern.parts)
            .unwrap_or_default();
        let steps = parts.into_iter().map_while(|part| match part {
            Part::Glob(key) | Part::Exactly(Step::Key(key)) => Some(Step::Key(key)),
            Part::Exactly(index) => Some(index),
            Part::AnyItem | Part::AnyDepth => None,
        });
        Self(steps.collect())
    }

    /// This path and every path below it in `root`, parents first.
    pub(super) fn descendants(&self, root: &Value) -> Vec<Self> {
        fn visit(value: &Value, path: &Path, found: &mut Vec<Path>) {
            found.push(path.clone());
            match value {
                Value::Object(fields) => {
                    for (key, field) in fields {
                        visit(field, &path.key(key), found);
                    }
                }
                Value::Array(items) => {
                    for (index, item) in items.iter().enumerate() {
                        visit(item, &path.index(index), found);
                    }
                }
                _ => {}
            }
        }
        let mut found = Vec::new();
        if let Some(value) = self.get(root) {
            visit(value, self, &mut found);
        }
        found
    }

    /// Every path of an object outside its envelope.
    pub(super) fn body_of(object: &Value) -> Vec<Self> {
        let mut paths = Self::default().descendants(object);
        paths.retain(Self::is_in_body);
        paths
    }

    pub(super) fn is_in_body(&self) -> bool {
        matches!(self.0.first(), Some(Step::Key(key)) if !ENVELOPE.contains(&key.as_str()))
    }

    pub(super) fn key(&self, key: &str) -> Self {
        self.then(Step::Key(key.to_owned()))
    }

    pub(super) fn index(&self, index: usize) -> Self {
        self.then(Step::Index(index))
    }

    fn then(&self, step: Step) -> Self {
        let mut steps = Vec::with_capacity(self.0.len() + 1);
        steps.extend_from_slice(&self.0);
        steps.push(step);
        Self(steps)
    }

    pub(super) fn ends_in_key(&self) -> bool {
        matches!(self.0.last(), Some(Step::Key(_)))
    }

    pub(super) fn is_any_of(&self, patterns: &[Pattern]) -> bool {
        patterns.iter().any(|pattern| pattern.matches(self))
    }

    pub(super) fn starts_with(&self, parent: &Self) -> bool {
        self.0.starts_with(&parent.0)
    }

    /// This path, then each of its parents, down to the root.
    pub(super) fn and_parents(&self) -> impl Iterator<Item = Self> {
        (0..=self.0.len())
            .rev()
            .map(|length| Self(self.0[..length].to_vec()))
    }

    pub(super) fn get<'a>(&self, root: &'a Value) -> Option<&'a Value> {
        self.0.iter().try_fold(root, |value, step| match step {
            Step::Key(key) => value.get(key),
            Step::Index(index) => value.get(index),
        })
    }

    /// A copy of `root` with the value here set or, for `None`, removed. `None` if that cannot be done.
    pub(super) fn with(&self, root: &Value, new: Option<Value>) -> Option<Value> {
        let Some((last, parents)) = self.0.split_last() else {
            return new;
        };
        let mut root = root.clone();
        let parent = parents
            .iter()
            .try_fold(&mut root, |value, step| match step {
                Step::Key(key) => value.get_mut(key),
                Step::Index(index) => value.get_mut(index),
            })?;
        match (parent, last, new) {
            (Value::Object(fields), Step::Key(key), Some(new)) => {
                fields.insert(key.clone(), new);
            }
            (Value::Object(fields), Step::Key(key), None) => drop(fields.remove(key)?),
            (Value::Array(items), &Step::Index(index), Some(new)) => *items.get_mut(index)? = new,
            (Value::Array(items), &Step::Index(index), None) if index < items.len() => {
                items.remove(index);
            }
            _ => return None,
        }
        Some(root)
    }

    /// The pattern for this place in every item and entry: `[]` for an index, and `*` for a key that is no field.
    pub(super) fn general(&self, is_field: impl Fn(&str) -> bool) -> String {
        let mut text = String::new();
        for step in &self.0 {
            match step {
                Step::Index(_) => text.push_str("[]"),
                Step::Key(key) if is_field(key) => push_key(&mut text, key),
                Step::Key(_) => text.push_str(if text.is_empty() { "*" } else { ".*" }),
            }
        }
        text
    }
}

fn push_key(text: &mut String, key: &str) {
    if key.is_empty()
        || key
            .bytes()
            .any(|byte| matches!(byte, b'.' | b'[' | b']' | b'*' | b'"' | ..=b' '))
    {
        text.extend(["[", &Value::from(key).to_string(), "]"]);
    } else {
        text.extend([if text.is_empty() { "" } else { "." }, key]);
    }
}

impl Display for Path {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        for step in &self.0 {
            match step {
                Step::Key(key) => push_key(&mut text, key),
                Step::Index(index) => text.extend(["[", &index.to_string(), "]"]),
            }
        }
        f.write_str(&text)
    }
}

/// A path with wildcards, such as `spec.pools[].labels.*` or `**.*Timeout`.
#[derive(Clone, Debug)]
pub(super) struct Pattern {
    text: String,
    parts: Vec<Part>,
}

#[derive(Clone, Debug)]
enum Part {
    Exactly(Step),
    Glob(String),
    AnyItem,
    AnyDepth,
}

impl Pattern {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let malformed =
            || format!(r#"{text:?} is not a path; write one like spec.pools[].labels["a.b"]"#);
        let mut parts = Vec::new();
        let mut rest = text;
        while !rest.is_empty() || parts.is_empty() {
            let (part, after) = next_part(rest, parts.is_empty()).ok_or_else(malformed)?;
            parts.push(part);
            rest = after;
        }
        Ok(Self {
            text: text.to_owned(),
            parts,
        })
    }

    pub(super) fn matches(&self, path: &Path) -> bool {
        matches(&self.parts, &path.0, false)
    }

    /// Whether the pattern matches the path or one of its parents.
    pub(super) fn covers(&self, path: &Path) -> bool {
        matches(&self.parts, &path.0, true)
    }
}

impl Display for Pattern {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

fn next_part(text: &str, is_first: bool) -> Option<(Part, &str)> {
    if let Some(inside) = text.strip_prefix('[') {
        if inside.starts_with('"') {
            let mut keys = serde_json::Deserializer::from_str(inside).into_iter();
            let key = Step::Key(keys.next()?.ok()?);
            return Some((
                Part::Exactly(key),
                inside[keys.byte_offset()..].strip_prefix(']')?,
            ));
        }
        return Some(match inside.split_once(']')? {
            ("" | "*", rest) => (Part::AnyItem, rest),
            (index, rest) => (Part::Exactly(Step::Index(index.parse().ok()?)), rest),
        });
    }
    let text = if is_first {
        text
    } else {
        text.strip_prefix('.')?
    };
    match text.split_at(text.find(['.', '[', ']']).unwrap_or(text.len())) {
        ("", _) => None,
        ("**", rest) => Some((Part::AnyDepth, rest)),
        (glob, rest) => Some((Part::Glob(glob.to_owned()), rest)),
    }
}

fn matches(parts: &[Part], steps: &[Step], or_below: bool) -> bool {
    let Some((part, later)) = parts.split_first() else {
        return or_below || steps.is_empty();
    };
    let first_fits = match (part, steps.first()) {
        (Part::AnyDepth, _) => {
            return (0..=steps.len()).any(|skip| matches(later, &steps[skip..], or_below));
        }
        (Part::Exactly(wanted), Some(step)) => wanted == step,
        (Part::Glob(glob), Some(Step::Key(key))) => glob_matches(glob, key),
        (Part::AnyItem, Some(Step::Index(_))) => true,
        _ => false,
    };
    first_fits && matches(later, &steps[1..], or_below)
}

fn glob_matches(glob: &str, key: &str) -> bool {
    let Some((start, rest)) = glob.split_once('*') else {
        return glob == key;
    };
    key.strip_prefix(start).is_some_and(|key| {
        (0..=key.len())
            .filter_map(|skip| key.get(skip..))
            .any(|tail| glob_matches(rest, tail))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_covers_what_it_matches_and_all_below() {
        let text = r#"spec.pools[2].labels["a.b"].drainTimeout"#;
        let path = Path::of_error(text);
        assert_eq!(path.to_string(), text);
        let covers = |pattern| Pattern::parse(pattern).unwrap().covers(&path);
        for pattern in [
            text,
            "spec",
            "spec.pools[]",
            "spec.pools[].labels.*",
            "**.*Timeout",
            "spec.**.labels",
            "**.spec",
        ] {
            assert!(covers(pattern), "{pattern}");
        }
        for pattern in [
            "spec.pool",
            "pools",
            "spec.pools[1]",
            "spec.pools.*",
            "spec.*.labels",
            "**.drain",
            "**.*Timeout.x",
        ] {
            assert!(!covers(pattern), "{pattern}");
        }
    }

    #[test]
    fn malformed_patterns_are_refused() {
        for pattern in [
            "", ".spec", "spec.", "a..b", "a[", "a[x]", "a[]b", "a]", r#"a["b]"#,
        ] {
            assert!(Pattern::parse(pattern).is_err(), "{pattern}");
        }
    }
}
