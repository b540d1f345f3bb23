//! How alike two names are.

use std::collections::HashMap;

use convgen_engine::syntax::folded;

/// Up to this many names, each is worth comparing with every name of the other side.
const FEW_NAMES: usize = 200;

/// Among more names, a word that more than this many have says nothing.
const COMMON_WORD: usize = 50;

/// The words of a name in snake case or camel case.
pub fn words(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut word = String::new();
    let mut after_lowercase = false;
    for c in name.chars() {
        if c == '_' || c == '.' || (c.is_uppercase() && after_lowercase) {
            words.push(std::mem::take(&mut word));
        }
        if c.is_alphanumeric() {
            word.extend(c.to_lowercase());
        }
        after_lowercase = c.is_lowercase();
    }
    words.push(word);
    words.retain(|word| !word.is_empty());
    words
}

/// A short word that differs by one letter is another word.
fn allows_a_typo(word: &str) -> bool {
    word.len() > 3
}

fn is_same_word(one: &str, other: &str) -> bool {
    one == other
        || (allows_a_typo(one) && allows_a_typo(other) && strsim::osa_distance(one, other) <= 1)
}

/// How alike two names are, out of 100, if they are alike at all.
///
/// `providerID` and `provider_id` score 100. `drain_timeout` and `drain_timeout_seconds` have four of
/// their five words in common, which is 72 of the 90 that words can give.
pub fn likeness(one: &str, other: &str) -> Option<usize> {
    const FOR_ALL_WORDS: usize = 90;
    const AT_LEAST: usize = 55;
    if folded(one) == folded(other) {
        return Some(100);
    }
    let ours = words(one);
    let theirs = words(other);
    let shared = ours
        .iter()
        .filter(|word| theirs.iter().any(|other| is_same_word(word, other)));
    let score = (FOR_ALL_WORDS * 2 * shared.count()).checked_div(ours.len() + theirs.len())?;
    (score >= AT_LEAST).then_some(score.min(FOR_ALL_WORDS))
}

/// Whether two names have a word in common, or the stem of one: `delete` and `deletion`.
///
/// Short words such as `name`, `key` and `ref` are everywhere, and say nothing.
pub fn share_a_stem(one: &str, other: &str) -> bool {
    let theirs = stems(other);
    stems(one).iter().any(|stem| theirs.contains(stem))
}

fn stems(name: &str) -> Vec<String> {
    const STEM: usize = 5;
    let long_words = words(name)
        .into_iter()
        .filter(|word| word.chars().count() >= STEM);
    long_words
        .map(|word| word.chars().take(STEM).collect())
        .collect()
}

/// One side's names, so that a name of the other need not be compared with thousands.
pub struct NameIndex {
    count: usize,
    /// The positions of the names that have each key. Empty for a few names.
    positions: HashMap<String, Vec<usize>>,
}

impl NameIndex {
    pub fn new(names: &[impl AsRef<str>]) -> Self {
        let mut positions: HashMap<String, Vec<usize>> = HashMap::new();
        if names.len() > FEW_NAMES {
            for (position, name) in names.iter().enumerate() {
                for key in keys(name.as_ref()) {
                    positions.entry(key).or_default().push(position);
                }
            }
        }
        Self {
            count: names.len(),
            positions,
        }
    }

    /// The positions of the names that are worth comparing with `name`, in order.
    pub fn worth_comparing(&self, name: &str) -> Vec<usize> {
        if self.count <= FEW_NAMES {
            return (0..self.count).collect();
        }
        let mut found = Vec::new();
        for key in keys(name) {
            match self.positions.get(&key) {
                Some(positions) if positions.len() <= COMMON_WORD => found.extend(positions),
                _ => {}
            }
        }
        found.sort_unstable();
        found.dedup();
        found
    }
}

/// The whole name, its words, and each word without one of its letters: two words that differ by a
/// typo have one of those in common.
fn keys(name: &str) -> Vec<String> {
    let mut keys = vec![folded(name)];
    for word in words(name) {
        if allows_a_typo(&word) {
            for (position, _) in word.char_indices() {
                let mut shorter = word.clone();
                shorter.remove(position);
                keys.push(shorter);
            }
        }
        keys.push(word);
    }
    keys.sort_unstable();
    keys.dedup();
    keys
}
