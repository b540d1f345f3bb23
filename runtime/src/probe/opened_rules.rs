//! Lets a parent's derive ask whether a struct that it opens has rules of its own.

use std::marker::PhantomData;

/// A label for each rule, and the error to give if a move passes over it.
pub type RuleList = &'static [(&'static str, &'static str)];

/// A struct whose derive has rules against `Peer`.
pub trait HasRules<Peer> {
    const RULES: RuleList;
}

/// Its `RULES` are the struct's if that has any, since rustc prefers an inherent constant. Otherwise
/// they come from [`HasNoRules`].
pub struct RulesOf<Own, Peer>(PhantomData<(Own, Peer)>);

impl<Own: HasRules<Peer>, Peer> RulesOf<Own, Peer> {
    pub const RULES: RuleList = Own::RULES;
}

pub trait HasNoRules {
    const RULES: RuleList = &[];
}

impl<Own, Peer> HasNoRules for RulesOf<Own, Peer> {}

/// Runs in a constant.
///
/// # Panics
///
/// With the error of the first rule that has one of these labels, which stops the build.
#[track_caller]
pub const fn refuse_rules(mut rules: RuleList, labels: &[&str]) {
    while let [(label, error), rest @ ..] = rules {
        assert!(!contains(labels, label), "{}", *error);
        rules = rest;
    }
}

const fn contains(mut labels: &[&str], wanted: &str) -> bool {
    while let [label, rest @ ..] = labels {
        if is_equal(label.as_bytes(), wanted.as_bytes()) {
            return true;
        }
        labels = rest;
    }
    false
}

const fn is_equal(mut one: &[u8], mut other: &[u8]) -> bool {
    while let ([first, rest @ ..], [other_first, other_rest @ ..]) = (one, other) {
        if *first != *other_first {
            return false;
        }
        one = rest;
        other = other_rest;
    }
    one.is_empty() && other.is_empty()
}
