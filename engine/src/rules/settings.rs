//! Merges the rules that meet at one field.

use super::{Key, Rule};
use crate::problem::{Problem, Problems};
use crate::syntax::{Code, FieldPath, Placed};

/// The keys in force at a field or variant.
#[derive(Clone, Debug, Default)]
pub struct Settings(Vec<Setting>);

#[derive(Clone, Debug)]
pub struct Setting {
    pub key: Placed<Key>,
    /// How many opened structs lie between the converted type and the one that has the rule.
    pub depth: usize,
}

/// What a non-optional field gets when the source has no value.
#[derive(Clone, Debug, PartialEq)]
pub enum Fill {
    Default,
    Value(Code),
    Required,
}

impl Settings {
    /// Merges rules, outermost struct first. An outer rule overrides an inner one that contradicts it.
    pub fn merge<'a>(
        rules: impl IntoIterator<Item = (&'a Rule, usize)>,
        problems: &mut Problems,
    ) -> Self {
        let mut merged: Vec<Setting> = Vec::new();
        for (rule, depth) in rules {
            let key = &rule.key;
            let clashes =
                |known: &&Setting| contradict(&known.key, key) || contradict(key, &known.key);
            match merged.iter().find(clashes) {
                Some(known) if known.depth < depth => {}
                Some(known) => problems.push(clash(&rule.at, &known.key, key)),
                None if merged.iter().any(|known| *known.key == **key) => {}
                None => merged.push(Setting {
                    key: key.clone(),
                    depth,
                }),
            }
        }
        Self(merged)
    }

    pub fn keys(&self) -> impl Iterator<Item = &Placed<Key>> {
        self.0.iter().map(|setting| &setting.key)
    }

    pub fn has(&self, key: &Key) -> bool {
        self.keys().any(|known| **known == *key)
    }

    pub fn rename(&self) -> Option<(&FieldPath, &Setting)> {
        self.0.iter().find_map(|setting| match &*setting.key {
            Key::Rename(path) => Some((path, setting)),
            _ => None,
        })
    }

    pub fn adapter(&self) -> Option<Placed<&Code>> {
        self.keys().find_map(|key| match &**key {
            Key::With(adapter) => Some(key.place.with(adapter)),
            _ => None,
        })
    }

    pub fn list_key(&self) -> Option<Placed<&str>> {
        self.keys().find_map(|key| match &**key {
            Key::Keyed(name) => Some(key.place.with(name.as_str())),
            _ => None,
        })
    }

    /// The expression of `default`, `fallback` or `skip_peer`.
    pub fn value(&self) -> Option<Placed<Code>> {
        self.keys().find_map(|key| match &**key {
            Key::Default(Some(value)) | Key::SkipPeer(Some(value)) | Key::Fallback(value) => {
                Some(key.place.with(value.clone()))
            }
            _ => None,
        })
    }

    /// Whether absence stands for the value that `omit_empty` left out. That is the `Default` of the
    /// optional side, which need not convert to the `Default` of the other.
    pub fn refills_source(&self) -> bool {
        self.has(&Key::OmitEmpty)
            && !self
                .keys()
                .any(|key| matches!(**key, Key::Default(_) | Key::Required))
    }

    pub fn fill(&self) -> Option<Placed<Fill>> {
        let stated = self.keys().find_map(|key| match &**key {
            Key::Default(None) => Some(key.place.with(Fill::Default)),
            Key::Default(Some(value)) => Some(key.place.with(Fill::Value(value.clone()))),
            Key::Required => Some(key.place.with(Fill::Required)),
            _ => None,
        });

        let omitted = self.keys().find(|key| ***key == Key::OmitEmpty);
        stated.or_else(|| omitted.map(|key| key.place.with(Fill::Default)))
    }
}

fn contradict(one: &Key, other: &Key) -> bool {
    use Key::{
        ByHook, ByHookPeer, Default, Fallback, Keyed, OmitEmpty, Rename, Required, Skip, SkipPeer,
        With,
    };
    match (one, other) {
        (Skip | ByHook, Rename(_) | Required | OmitEmpty | With(_) | Keyed(_))
        | (Skip, ByHook)
        | (SkipPeer(_), ByHookPeer)
        | (Default(_), Required)
        | (Default(Some(_)), OmitEmpty)
        | (Keyed(_), With(_))
        | (Fallback(_), Rename(_)) => true,
        _ => one.name() == other.name() && one != other,
    }
}

fn clash(at: &FieldPath, first: &Placed<Key>, second: &Placed<Key>) -> Problem {
    let (one, other) = (first.name(), second.name());
    let message = if one == other {
        format!("`{one}` has two values for `{at}`")
    } else {
        format!("`{one}` and `{other}` contradict each other on `{at}`")
    };
    let help = match (&**first, &**second) {
        (Key::Default(_), Key::OmitEmpty) | (Key::OmitEmpty, Key::Default(_)) => {
            "keep one: an omitted empty value would come back as the `default`"
        }
        _ => "keep one of them",
    };
    Problem::at(second.place, message)
        .see(first.place, "the other one")
        .help(help)
}
