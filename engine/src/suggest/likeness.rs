//! How alike two names, or two types, are.

use super::rule_for_mismatch;
use crate::model::Ty;
use crate::plan::Catalog;
use crate::side::Pair;
use crate::syntax::{FieldPath, folded};

/// How well two types fit, if rules alone could convert between them.
#[derive(Clone, Copy, PartialEq)]
pub enum Fit {
    /// Through an adapter.
    Adapted,
    /// Two structs or two enums with this share of their members in common, out of 100.
    Partly(usize),
    Identical,
    /// Two structs or two enums with several members, all in common.
    SameShape,
}

impl Fit {
    pub fn of(catalog: &mut dyn Catalog, at: &FieldPath, types: &Pair<Ty>) -> Option<Self> {
        let types = types.map(|ty| ty.held().clone());
        if types.own == types.peer {
            return Some(Self::Identical);
        }
        if types.own.family().is_some() && types.own.family() == types.peer.family() {
            return Self::of(
                catalog,
                at,
                &types.map(|ty| ty.args.last().cloned()).both()?,
            );
        }
        let Some(Pair { own, peer }) = types.map(|ty| catalog.definition(ty)).both() else {
            return rule_for_mismatch(catalog, at, &types).map(|_| Self::Adapted);
        };
        let is_shared = |name: &&str| {
            peer.member_names()
                .any(|other| likeness(name, other).is_some())
        };
        let shared = own.member_names().filter(is_shared).count();
        let most = own.member_names().count().max(peer.member_names().count());
        let is_alike = own.record().is_some() == peer.record().is_some() && shared > 0;
        let is_same = own
            .member_names()
            .all(|name| peer.member_names().any(|other| other == name));
        is_alike.then(|| {
            if is_same && shared == most && most > 1 {
                Self::SameShape
            } else {
                Self::Partly(100 * shared / most)
            }
        })
    }

    /// What it adds to the likeness of two names.
    pub fn points(self) -> usize {
        match self {
            Self::Adapted => 0,
            Self::Partly(share) => share / 5,
            Self::Identical => 20,
            Self::SameShape => 30,
        }
    }
}

/// The words of a name in snake case or camel case.
pub fn words(name: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    for (c, before) in name.chars().zip(" ".chars().chain(name.chars())) {
        if c == '_' || c == '.' || (c.is_uppercase() && before.is_lowercase()) {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| c.is_alphanumeric()) {
            word.extend(c.to_lowercase());
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

fn is_same_word(one: &str, other: &str) -> bool {
    one == other || (one.len().min(other.len()) > 3 && strsim::osa_distance(one, other) <= 1)
}

/// How alike two names are, out of 100, if they are alike at all.
pub fn likeness(one: &str, other: &str) -> Option<usize> {
    if folded(one) == folded(other) {
        return Some(100);
    }
    let (words, others) = (words(one), words(other));
    let shared = words
        .iter()
        .filter(|word| others.iter().any(|other| is_same_word(word, other)));
    let share = (90 * 2 * shared.count()).checked_div(words.len() + others.len())?;
    (share >= 55).then_some(share.min(90))
}

/// Whether two names have a word in common, or the stem of one: `delete` and `deletion`.
///
/// Short words such as `name`, `key` and `ref` are everywhere, and say nothing.
pub fn share_a_stem(one: &str, other: &str) -> bool {
    const STEM: usize = 5;
    let others = words(other);
    words(one).iter().any(|word| {
        others.iter().any(|other| {
            word.chars()
                .zip(other.chars())
                .take_while(|(a, b)| a == b)
                .count()
                >= STEM
        })
    })
}
