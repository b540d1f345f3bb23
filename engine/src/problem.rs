//! What is wrong, where, and what to write instead.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use crate::rules::Key;
use crate::syntax::{FieldPath, Place, nearest};

/// One error.
#[derive(Clone, Debug)]
pub struct Problem {
    /// What is wrong.
    pub message: String,
    /// Where, unless it concerns no file's contents.
    pub place: Option<Place>,
    /// Other places that explain it, each with a label.
    pub related: Vec<(Place, String)>,
    /// The remedies.
    pub help: Vec<Help>,
}

/// A remedy.
#[derive(Clone, Debug, PartialEq)]
pub struct Help {
    /// What to do.
    pub text: String,
    /// The rule to paste, which the front end spells.
    pub rule: Option<(FieldPath, Key)>,
}

impl Problem {
    /// A problem that concerns no file's contents.
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            place: None,
            related: Vec::new(),
            help: Vec::new(),
        }
    }

    /// A problem at a place.
    pub fn at(place: Place, message: impl Into<String>) -> Self {
        Self {
            place: Some(place),
            ..Self::new(message)
        }
    }

    /// Adds another place.
    #[must_use]
    pub fn see(mut self, place: Place, label: impl Into<String>) -> Self {
        self.related.push((place, label.into()));
        self
    }

    /// Adds a remedy.
    #[must_use]
    pub fn help(mut self, text: impl Into<String>) -> Self {
        self.help.push(Help {
            text: text.into(),
            rule: None,
        });
        self
    }

    /// Adds "did you mean", if one of the candidates is close to `name`.
    #[must_use]
    pub fn did_you_mean<'a>(
        self,
        name: &str,
        candidates: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        match nearest(name, candidates) {
            Some(near) => self.help(format!("did you mean `{near}`?")),
            None => self,
        }
    }

    /// Adds a remedy that ends in a rule to paste.
    #[must_use]
    pub fn paste(mut self, text: impl Into<String>, at: &FieldPath, key: Key) -> Self {
        self.help.push(Help {
            text: text.into(),
            rule: Some((at.clone(), key)),
        });
        self
    }
}

/// Every problem of a run, each once.
#[derive(Debug, Default)]
pub struct Problems {
    list: Vec<Problem>,
    positions: HashMap<String, usize>,
}

impl Problems {
    /// Adds a problem. One that is already there, say from the other direction, gains its remedies.
    pub fn push(&mut self, problem: Problem) {
        let identity = format!("{:?} {}", problem.place, problem.message);
        match self.positions.entry(identity) {
            Entry::Vacant(free) => {
                free.insert(self.list.len());
                self.list.push(problem);
            }
            Entry::Occupied(position) => {
                let known = &mut self.list[*position.get()];
                for help in problem.help {
                    if !known.help.contains(&help) {
                        known.help.push(help);
                    }
                }
            }
        }
    }

    /// The value, or `None` once its problem is added.
    pub fn ok<T>(&mut self, result: Result<T, Box<Problem>>) -> Option<T> {
        result.map_err(|problem| self.push(*problem)).ok()
    }

    /// Adds each of syn's errors, in the given file.
    pub fn push_syn(&mut self, file: usize, errors: syn::Error) {
        for error in errors {
            self.push(Problem::at(
                Place::token(file, error.span()),
                error.to_string(),
            ));
        }
    }

    /// Whether all is well.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// The problems, in the order found.
    #[must_use]
    pub fn as_slice(&self) -> &[Problem] {
        &self.list
    }

    /// Takes the problems out.
    pub fn take(&mut self) -> Vec<Problem> {
        std::mem::take(self).list
    }
}

impl Extend<Problem> for Problems {
    fn extend<I: IntoIterator<Item = Problem>>(&mut self, problems: I) {
        for problem in problems {
            self.push(problem);
        }
    }
}
