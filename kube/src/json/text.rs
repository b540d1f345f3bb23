//! The inside of JSON strings.

use bumpalo::Bump;
use bumpalo::collections::String as BumpString;

/// The length of the run at the start of `bytes` without a quote, backslash or control character.
#[inline(always)]
pub(super) fn plain_run(bytes: &[u8]) -> usize {
    let mut rest = bytes;
    while let Some((word, after)) = rest.split_first_chunk() {
        match special_bytes(u64::from_le_bytes(*word)) {
            0 => rest = after,
            marks => return bytes.len() - rest.len() + marks.trailing_zeros() as usize / 8,
        }
    }
    bytes.len() - rest.len() + short_plain_run(rest)
}

#[cold]
fn short_plain_run(bytes: &[u8]) -> usize {
    bytes.iter().take_while(|byte| !is_special(**byte)).count()
}

/// Whether all of `bytes` is one plain run. The last word overlaps the one before it.
#[inline(always)]
pub(super) fn is_plain(bytes: &[u8]) -> bool {
    if let Some(last) = bytes.last_chunk() {
        let marks = |word: &[u8; 8]| special_bytes(u64::from_le_bytes(*word));
        marks(last) == 0 && bytes.as_chunks().0.iter().all(|word| marks(word) == 0)
    } else if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        let half = |half: &[u8; 4]| u64::from(u32::from_le_bytes(*half));
        special_bytes(half(first) << 32 | half(last)) == 0
    } else {
        !bytes.iter().copied().any(is_special)
    }
}

fn is_special(byte: u8) -> bool {
    matches!(byte, b'"' | b'\\' | ..0x20)
}

/// Tests eight bytes at once. A borrow can mark a later byte wrongly, but never the first.
#[inline]
fn special_bytes(word: u64) -> u64 {
    const EACH: u64 = u64::MAX / 0xff;
    let below = |word: u64, bound: u8| word.wrapping_sub(EACH * u64::from(bound));
    let flipped = |bits: u8| word ^ (EACH * u64::from(bits));
    // Flipping bit 1 puts the quote, 0x22, right after the control characters.
    (below(flipped(2), 0x21) | below(flipped(b'\\'), 1)) & !word & (EACH << 7)
}

/// Reads the escape that `bytes` starts with, and returns its character and its length.
pub(super) fn unescape(bytes: &[u8]) -> Option<(char, usize)> {
    let character = match bytes.get(1)? {
        b'"' => '"',
        b'\\' => '\\',
        b'/' => '/',
        b'b' => '\u{8}',
        b'f' => '\u{c}',
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        _ => {
            let units = [Some(code_unit(bytes)?), code_unit(&bytes[6..])];
            let decoded = char::decode_utf16(units.into_iter().flatten()).next()?;
            // Go reads half a surrogate pair in the same way.
            let character = decoded.unwrap_or(char::REPLACEMENT_CHARACTER);
            return Some((character, 6 * character.len_utf16()));
        }
    };
    Some((character, 2))
}

fn code_unit(bytes: &[u8]) -> Option<u16> {
    let digits = bytes.strip_prefix(b"\\u")?.get(..4)?;
    let value = digits.iter().try_fold(0, |value, digit| {
        Some(value * 16 + char::from(*digit).to_digit(16)?)
    })?;
    value.try_into().ok()
}

pub(crate) fn concat<'a>(pieces: &[&str], arena: &'a Bump) -> &'a str {
    let mut text =
        BumpString::with_capacity_in(pieces.iter().map(|piece| piece.len()).sum(), arena);
    text.extend(pieces.iter().copied());
    text.into_bump_str()
}
