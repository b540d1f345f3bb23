//! Matches `**` against steps, and `*` against the characters of a key.
//!
//! Both let a wildcard take as little as it can. Take `**.a.b` and the path `a.a.b`. First `**` takes
//! nothing: `a` fits, but `b` does not fit the second `a`. So `**` takes one step, and the rest fits.
//! Only the latest wildcard ever takes more, since it can take whatever an earlier one could have.
//! So the time is at most the pattern's length times the path's, however many wildcards there are.

use super::concrete::Step;
use super::syntax::Part;

/// How much of a path a pattern must match.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Extent {
    Whole,
    Start,
}

/// `fits` compares one step with one part other than `**`.
pub(super) fn matches<Steps: Iterator + Clone>(
    mut parts: &[Part],
    mut steps: Steps,
    fits: impl Fn(&Part, Steps::Item) -> bool,
    extent: Extent,
) -> bool {
    // The parts after the latest `**`, and the steps that it has not taken.
    let mut retry: Option<(&[Part], Steps)> = None;
    loop {
        match parts {
            [] if extent == Extent::Start || steps.next().is_none() => return true,
            [Part::AnyDepth, later @ ..] => {
                retry = Some((later, steps.clone()));
                parts = later;
            }
            [part, later @ ..] if steps.next().is_some_and(|step| fits(part, step)) => {
                parts = later;
            }
            _ => {
                let Some((later, not_taken)) = &mut retry else {
                    return false;
                };
                if not_taken.next().is_none() {
                    return false;
                }
                parts = later;
                steps = not_taken.clone();
            }
        }
    }
}

pub(super) fn fits_step(part: &Part, step: &Step) -> bool {
    match step {
        Step::Key(key) => fits_key(part, key),
        Step::Index(index) => *part == Part::AnyItem || *part == Part::Index(*index),
    }
}

pub(super) fn fits_key(part: &Part, key: &str) -> bool {
    match part {
        Part::Key(wanted) => wanted == key,
        Part::AnyKey => true,
        Part::Glob(glob) => glob_matches(glob, key),
        Part::Index(_) | Part::AnyItem | Part::AnyDepth => false,
    }
}

fn glob_matches(glob: &str, key: &str) -> bool {
    let mut pieces = glob.split('*');
    let first = pieces.next().unwrap_or_default();
    let Some(last) = pieces.next_back() else {
        return glob == key;
    };
    let Some(mut rest) = key.strip_prefix(first) else {
        return false;
    };
    for piece in pieces {
        let Some((_, after)) = rest.split_once(piece) else {
            return false;
        };
        rest = after;
    }
    rest.ends_with(last)
}
