//! Sizes the arena by the object, so that its doubling does not decide the peak.

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;

use super::{Json, Member, Parser, SyntaxError};
use crate::{MAX_DEPTH, MAX_OBJECT_BYTES};

/// Below this, measuring an object costs more than a spare chunk.
const SMALL: usize = 64 * 1024;

/// The parsed object, the result, the way back, and the stash.
const TREES: usize = 4;

/// Room for one usual object, whose tree takes about three times its JSON. `json` may be a batch.
pub(crate) fn new(json: &[u8]) -> Bump {
    Bump::with_capacity(json.len().min(8 * 1024) * 3 * TREES)
}

/// Parses the next value within the limits on an object. One that is too large takes no memory.
pub(crate) fn parse_object<'a, 't: 'a>(
    parser: &mut Parser<'t>,
    arena: &'a Bump,
) -> Result<Json<'a>, SyntaxError> {
    if parser.remaining() > SMALL && matches!(parser.peek(), Some(b'{' | b'[')) {
        let mut ahead = *parser;
        let values = ahead.skip_container();
        let length = parser.remaining() - ahead.remaining();
        if length > MAX_OBJECT_BYTES {
            return Err(parser.too_large());
        }
        if let Ok(values) = values {
            reserve(arena, TREES * (length + values * size_of::<Member<'_>>()));
        }
    }
    parser.value(MAX_DEPTH, arena)
}

fn reserve(arena: &Bump, bytes: usize) {
    if arena.chunk_capacity() < bytes / 2 {
        // An arena takes its latest allocation back, and keeps the chunk that it got for it.
        drop(BumpVec::<u8>::with_capacity_in(
            bytes.min(4 * MAX_OBJECT_BYTES),
            arena,
        ));
    }
}
