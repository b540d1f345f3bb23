//! The inside of JSON strings.

use bumpalo::Bump;
use bumpalo::collections::String as BumpString;

/// The length of the run at the start of `bytes` without a quote, backslash or control character.
#[inline]
pub(super) fn plain_run(bytes: &[u8]) -> usize {
    let (words, tail) = bytes.as_chunks::<8>();
    for (index, word) in words.iter().enumerate() {
        if let Some(offset) = first_special(*word) {
            return index * 8 + offset;
        }
    }
    if let Some(last) = bytes.last_chunk::<8>() {
        return bytes.len() - 8 + first_special(*last).unwrap_or(8);
    }
    tail.iter()
        .position(|byte| matches!(byte, b'"' | b'\\' | ..0x20))
        .unwrap_or(tail.len())
}

/// Tests eight bytes at once. A borrow can mark a later byte wrongly, but never the first.
#[inline]
fn first_special(word: [u8; 8]) -> Option<usize> {
    const EACH: u64 = u64::MAX / 0xff;
    let word = u64::from_le_bytes(word);
    let below = |word: u64, bound: u8| word.wrapping_sub(EACH * u64::from(bound)) & !word;
    let equal = |byte: u8| below(word ^ (EACH * u64::from(byte)), 1);
    let marks = (below(word, 0x20) | equal(b'"') | equal(b'\\')) & (EACH << 7);
    (marks != 0).then(|| marks.trailing_zeros() as usize / 8)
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
