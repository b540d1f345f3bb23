//! One place in one JSON value.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use serde_json::Value;

use super::syntax::{self, NotAPath, Part};

/// One step of a [`Path`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Step {
    /// A key of an object.
    Key(String),
    /// An item of a list.
    Index(usize),
}

/// One place in a JSON value, such as `spec.pools[2].size`. The root is written as no text at all.
///
/// ```
/// use convgen_schema::path::Path;
/// use serde_json::json;
///
/// let object = json!({"pools": [{"size": 3}]});
/// let path: Path = "pools[0].size".parse()?;
/// assert_eq!(path.get(&object), Some(&json!(3)));
/// assert_eq!(path.removed_from(&object), Some(json!({"pools": [{}]})));
/// # Ok::<(), convgen_schema::path::NotAPath>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Path {
    steps: Vec<Step>,
}

impl Path {
    /// The value as a whole.
    #[must_use]
    pub fn root() -> Self {
        Self::default()
    }

    /// The steps, from the root down.
    #[must_use]
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The path of a key of the object here.
    #[must_use]
    pub fn key(&self, key: impl Into<String>) -> Self {
        self.join(Step::Key(key.into()))
    }

    /// The path of an item of the list here.
    #[must_use]
    pub fn index(&self, index: usize) -> Self {
        self.join(Step::Index(index))
    }

    fn join(&self, step: Step) -> Self {
        self.steps.iter().cloned().chain([step]).collect()
    }

    /// Goes one step down, in place.
    pub fn push(&mut self, step: Step) {
        self.steps.push(step);
    }

    /// Goes one step up, in place.
    pub fn pop(&mut self) {
        self.steps.pop();
    }

    /// The path without its last step. `None` for the root.
    #[must_use]
    pub fn parent(&self) -> Option<Self> {
        self.ancestors().nth(1)
    }

    /// This path, then each of its parents, and last the root.
    pub fn ancestors(&self) -> impl Iterator<Item = Self> {
        let lengths = (0..=self.steps.len()).rev();
        lengths.map(|length| self.steps[..length].iter().cloned().collect())
    }

    /// Whether this is `ancestor`, or lies below it.
    #[must_use]
    pub fn starts_with(&self, ancestor: &Self) -> bool {
        self.steps.starts_with(&ancestor.steps)
    }

    /// Whether there is no step.
    #[must_use]
    pub fn is_root(&self) -> bool {
        self.steps.is_empty()
    }

    /// Whether the last step is a key.
    #[must_use]
    pub fn ends_in_key(&self) -> bool {
        matches!(self.steps.last(), Some(Step::Key(_)))
    }

    /// The value at this place in `root`.
    #[must_use]
    pub fn get<'a>(&self, root: &'a Value) -> Option<&'a Value> {
        self.steps.iter().try_fold(root, |value, step| match step {
            Step::Key(key) => value.get(key),
            Step::Index(index) => value.get(index),
        })
    }

    /// A copy of `root` with `new` at this place. It adds a last key that is missing, but no parent and no item.
    #[must_use]
    pub fn set_in(&self, root: &Value, new: Value) -> Option<Value> {
        let Some((last, parents)) = self.steps.split_last() else {
            return Some(new);
        };
        let mut root = root.clone();
        match (get_mut(&mut root, parents)?, last) {
            (Value::Object(fields), Step::Key(key)) => drop(fields.insert(key.clone(), new)),
            (Value::Array(items), &Step::Index(index)) => *items.get_mut(index)? = new,
            _ => return None,
        }
        Some(root)
    }

    /// A copy of `root` without this key or item. `None` if it has none.
    #[must_use]
    pub fn removed_from(&self, root: &Value) -> Option<Value> {
        let (last, parents) = self.steps.split_last()?;
        let mut root = root.clone();
        match (get_mut(&mut root, parents)?, last) {
            (Value::Object(fields), Step::Key(key)) => fields.remove(key)?,
            (Value::Array(items), &Step::Index(index)) if index < items.len() => {
                items.remove(index)
            }
            _ => return None,
        };
        Some(root)
    }
}

fn get_mut<'a>(root: &'a mut Value, steps: &[Step]) -> Option<&'a mut Value> {
    steps.iter().try_fold(root, |value, step| match step {
        Step::Key(key) => value.get_mut(key),
        Step::Index(index) => value.get_mut(index),
    })
}

impl FromIterator<Step> for Path {
    fn from_iter<I: IntoIterator<Item = Step>>(steps: I) -> Self {
        let steps = steps.into_iter().collect();
        Self { steps }
    }
}

/// Refuses wildcards.
impl FromStr for Path {
    type Err = NotAPath;

    fn from_str(text: &str) -> Result<Self, NotAPath> {
        let steps = syntax::tokens(text)?
            .into_iter()
            .map(|token| match token.part {
                Part::Key(key) => Ok(Step::Key(key)),
                Part::Index(index) => Ok(Step::Index(index)),
                Part::AnyKey | Part::Glob(_) | Part::AnyItem | Part::AnyDepth => {
                    Err(NotAPath::new(text, "name one place, with no wildcard"))
                }
            });
        steps.collect()
    }
}

impl Display for Path {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (position, step) in self.steps.iter().enumerate() {
            match step {
                Step::Key(key) => syntax::write_key(f, key, position == 0)?,
                Step::Index(index) => write!(f, "[{index}]")?,
            }
        }
        Ok(())
    }
}
