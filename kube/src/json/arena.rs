//! The arena that holds one object's trees.

use bumpalo::Bump;
use bumpalo::collections::{String as BumpString, Vec as BumpVec};

use super::tree::Member;
use crate::limits::MAX_OBJECT_BYTES;

/// Below this, measuring an object costs more than a spare chunk.
const SMALL_OBJECT: usize = 64 * 1024;

/// The parsed object, the result, the way back, and the stash.
const TREES: usize = 4;

/// Room for converting one usual object. `json` may be a batch.
pub(crate) fn new(json: &[u8]) -> Bump {
    Bump::with_capacity(TREES * usual_tree_size(json))
}

/// Room for only reading one.
pub(crate) fn for_one_tree(json: &[u8]) -> Bump {
    Bump::with_capacity(usual_tree_size(json))
}

/// A tree takes about three times its JSON.
fn usual_tree_size(json: &[u8]) -> usize {
    3 * json.len().min(8 * 1024)
}

/// Sizes the arena by a large object, so that its doubling does not decide the peak.
pub(super) fn reserve_for(object: &str, arena: &Bump) {
    if object.len() <= SMALL_OBJECT {
        return;
    }
    let value_ends = object.bytes().filter(|byte| b",]}".contains(byte));
    let bytes = TREES * (object.len() + value_ends.count() * size_of::<Member<'_>>());
    if arena.chunk_capacity() < bytes / 2 {
        // An arena takes its latest allocation back, and keeps the chunk that it got for it.
        let capacity = bytes.min(4 * MAX_OBJECT_BYTES);
        drop(BumpVec::<u8>::with_capacity_in(capacity, arena));
    }
}

pub(crate) fn concat<'a>(pieces: &[&str], arena: &'a Bump) -> &'a str {
    let length = pieces.iter().map(|piece| piece.len()).sum();
    let mut text = BumpString::with_capacity_in(length, arena);
    text.extend(pieces.iter().copied());
    text.into_bump_str()
}
