//! What `serde_json` does not hand over: a number's spelling, and half a surrogate pair.
//!
//! Few objects have either. Nothing here checks the text, which `serde_json` has done before.

use std::ops::Range;

/// The place of each number in a JSON text.
pub(super) struct NumberPlaces<'t> {
    text: &'t [u8],
    at: usize,
}

impl<'t> NumberPlaces<'t> {
    pub(super) fn new(text: &'t str) -> Self {
        Self {
            text: text.as_bytes(),
            at: 0,
        }
    }
}

impl Iterator for NumberPlaces<'_> {
    type Item = Range<usize>;

    fn next(&mut self) -> Option<Range<usize>> {
        let mut is_in_string = false;
        loop {
            match self.text.get(self.at)? {
                b'"' => is_in_string = !is_in_string,
                b'\\' => self.at += 1,
                b'-' | b'0'..=b'9' if !is_in_string => break,
                _ => {}
            }
            self.at += 1;
        }
        let start = self.at;
        while let Some(b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E') = self.text.get(self.at) {
            self.at += 1;
        }
        Some(start..self.at)
    }
}

/// Valid JSON without the two things that `serde_json` refuses in it.
///
/// `["\ud83d", 1e999]` gives `["\ufffd", 0.0  ]`. Go reads half a pair in that way too. The number
/// is a stand-in, whose spelling the reader takes from the original.
pub(super) fn readable_copy(text: &str) -> String {
    const FLOAT: &str = "0.0";
    let mut copy = text.to_owned();
    for place in NumberPlaces::new(text).filter(|place| place.len() > FLOAT.len()) {
        let padding = " ".repeat(place.len() - FLOAT.len());
        copy.replace_range(place, &format!("{FLOAT}{padding}"));
    }
    let mut at = 0;
    while let Some(distance) = text[at..].find('\\') {
        at += distance;
        match code_unit(text, at) {
            Some(0xd800..0xdc00) if matches!(code_unit(text, at + 6), Some(0xdc00..0xe000)) => {
                at += 6;
            }
            Some(0xd800..0xe000) => copy.replace_range(at..at + 6, r"\ufffd"),
            _ => {}
        }
        at += 2;
    }
    copy
}

/// The value of the escape `\uXXXX`, if one starts at `at`.
fn code_unit(text: &str, at: usize) -> Option<u16> {
    let digits = text.get(at..at + 6)?.strip_prefix(r"\u")?;
    u16::from_str_radix(digits, 16).ok()
}
