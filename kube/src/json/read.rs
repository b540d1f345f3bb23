//! From JSON text to a tree.

use std::fmt::{self, Display, Formatter};
use std::str::Utf8Error;

use bumpalo::Bump;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::arena;
use super::tokens::{NumberPlaces, readable_copy};
use super::tree::{Json, Member};
use crate::limits::{MAX_DEPTH, MAX_OBJECT_BYTES};

/// If any crate of the program turns on `arbitrary_precision`, `serde_json` shows a number as an
/// object with this one key.
pub(crate) const EXACT_NUMBER: &str = "$serde_json::private::Number";

const BOM: char = '\u{feff}';

#[derive(Debug)]
pub(crate) enum ReadError {
    NotUtf8(Utf8Error),
    Syntax(serde_json::Error),
    TooDeep,
    TooLarge,
}

impl Display for ReadError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotUtf8(error) => {
                let offset = error.valid_up_to();
                write!(f, "not JSON: expected UTF-8 at byte {offset}")
            }
            Self::Syntax(error) => write!(f, "not JSON: {error}"),
            Self::TooDeep => write!(f, "nested deeper than the limit of {MAX_DEPTH} levels"),
            Self::TooLarge => write!(f, "larger than the limit of {MAX_OBJECT_BYTES} bytes"),
        }
    }
}

/// The text of a file or a request, without a byte order mark and the white space at its end.
pub(crate) fn decode(bytes: &[u8]) -> Result<&str, ReadError> {
    let text = str::from_utf8(bytes).map_err(ReadError::NotUtf8)?;
    let text = text.strip_prefix(BOM).unwrap_or(text);
    Ok(text.trim_end_matches([' ', '\t', '\r', '\n']))
}

/// Reads a value within the limits on an object. One that is too large takes no memory.
pub(crate) fn read_object<'a>(text: &'a str, arena: &'a Bump) -> Result<Json<'a>, ReadError> {
    if text.trim_ascii_start().len() > MAX_OBJECT_BYTES {
        return Err(ReadError::TooLarge);
    }
    arena::reserve_for(text, arena);
    read(text, MAX_DEPTH, arena)
}

/// Reads a text that is one value.
pub(crate) fn read<'a>(
    text: &'a str,
    max_depth: usize,
    arena: &'a Bump,
) -> Result<Json<'a>, ReadError> {
    match TreeBuilder::new(text, text, max_depth, arena).build() {
        Err(ReadError::Syntax(_)) => {
            // When it only passes over a text, `serde_json` takes all that the grammar allows.
            serde_json::from_str::<IgnoredAny>(text).map_err(ReadError::Syntax)?;
            let copy = arena.alloc_str(&readable_copy(text));
            TreeBuilder::new(copy, text, max_depth, arena).build()
        }
        outcome => outcome,
    }
}

/// Reads a text in which nothing is odd. `None` for an error, but also for a repeated key.
pub(crate) fn read_usual<'a>(text: &'a str, max_depth: usize, arena: &'a Bump) -> Option<Json<'a>> {
    let mut builder = TreeBuilder::new(text, text, max_depth, arena);
    let tree = builder.build().ok()?;
    (!builder.has_repeated_key).then_some(tree)
}

struct TreeBuilder<'a> {
    arena: &'a Bump,
    depth_left: usize,
    has_repeated_key: bool,
    /// The text that `serde_json` reads.
    input: &'a str,
    /// The text that numbers are spelt in. It is searched only for those that are no `i64`.
    original: &'a str,
    number_places: NumberPlaces<'a>,
    /// How many numbers `number_places` lags behind.
    integers_passed: usize,
    /// The elements of open containers wait on two stacks, so that the arena gets exact slices.
    open_items: Vec<Json<'a>>,
    open_members: Vec<Member<'a>>,
}

impl<'a> TreeBuilder<'a> {
    fn new(input: &'a str, original: &'a str, max_depth: usize, arena: &'a Bump) -> Self {
        Self {
            arena,
            depth_left: max_depth,
            has_repeated_key: false,
            input,
            original,
            number_places: NumberPlaces::new(original),
            integers_passed: 0,
            open_items: Vec::new(),
            open_members: Vec::new(),
        }
    }

    fn build(&mut self) -> Result<Json<'a>, ReadError> {
        let mut deserializer = serde_json::Deserializer::from_str(self.input);
        // Its own limit is one level short of ours.
        deserializer.disable_recursion_limit();
        match self.deserialize(&mut deserializer) {
            Ok(tree) => deserializer.end().map(|()| tree).map_err(ReadError::Syntax),
            // The builder refuses nothing else.
            Err(error) if error.is_data() => Err(ReadError::TooDeep),
            Err(error) => Err(ReadError::Syntax(error)),
        }
    }

    fn descend<E: de::Error>(&mut self) -> Result<(), E> {
        if self.depth_left == 0 {
            return Err(E::custom(ReadError::TooDeep));
        }
        self.depth_left -= 1;
        Ok(())
    }

    /// Whether `serde_json` made the key up. An object may really have one that is spelt alike.
    fn marks_a_number(&self, key: Key<'_>) -> bool {
        let input = self.input.as_bytes().as_ptr_range();
        key.text == EXACT_NUMBER && !key.was_escaped && !input.contains(&key.text.as_ptr())
    }

    /// The number that `serde_json` has just read, as the text spells it.
    fn spelt_number(&mut self) -> Json<'a> {
        let place = self.number_places.nth(self.integers_passed);
        self.integers_passed = 0;
        let spelling = &self.original[place.expect("the text has each number that was read")];
        spelling.parse().map_or(Json::Number(spelling), Json::Int)
    }
}

impl<'a> DeserializeSeed<'a> for &mut TreeBuilder<'a> {
    type Value = Json<'a>;

    #[inline]
    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<Json<'a>, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'a> Visitor<'a> for &mut TreeBuilder<'a> {
    type Value = Json<'a>;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<Json<'a>, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Json<'a>, E> {
        Ok(Json::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Json<'a>, E> {
        self.integers_passed += 1;
        Ok(Json::Int(value))
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Json<'a>, E> {
        match i64::try_from(value) {
            Ok(value) => self.visit_i64(value),
            Err(_) => Ok(self.spelt_number()),
        }
    }

    fn visit_f64<E>(self, _: f64) -> Result<Json<'a>, E> {
        Ok(self.spelt_number())
    }

    fn visit_borrowed_str<E>(self, text: &'a str) -> Result<Json<'a>, E> {
        Ok(Json::String(text))
    }

    fn visit_str<E>(self, text: &str) -> Result<Json<'a>, E> {
        Ok(Json::String(self.arena.alloc_str(text)))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<Json<'a>, A::Error> {
        self.descend()?;
        self.open_items.reserve(16);
        let start = self.open_items.len();
        while let Some(item) = list.next_element_seed(&mut *self)? {
            self.open_items.push(item);
        }
        let items = self.arena.alloc_slice_copy(&self.open_items[start..]);
        self.open_items.truncate(start);
        self.depth_left += 1;
        Ok(Json::Array(items))
    }

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<Json<'a>, A::Error> {
        let mut next_key = object.next_key_seed(KeyReader(self.arena))?;
        if next_key.is_some_and(|key| self.marks_a_number(key)) {
            object.next_value::<IgnoredAny>()?;
            return Ok(self.spelt_number());
        }
        self.descend()?;
        self.open_members.reserve(32);
        let start = self.open_members.len();
        while let Some(key) = next_key {
            let value = object.next_value_seed(&mut *self)?;
            self.open_members.push((key.text, value));
            next_key = object.next_key_seed(KeyReader(self.arena))?;
        }
        let members = self.arena.alloc_slice_copy(&self.open_members[start..]);
        self.open_members.truncate(start);
        self.depth_left += 1;
        let count = members.len();
        let object = Json::object_in(members);
        self.has_repeated_key |= object.members().len() < count;
        Ok(object)
    }
}

#[derive(Clone, Copy)]
struct Key<'a> {
    text: &'a str,
    was_escaped: bool,
}

struct KeyReader<'a>(&'a Bump);

impl<'a> DeserializeSeed<'a> for KeyReader<'a> {
    type Value = Key<'a>;

    #[inline]
    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<Key<'a>, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl<'a> Visitor<'a> for KeyReader<'a> {
    type Value = Key<'a>;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_borrowed_str<E>(self, text: &'a str) -> Result<Key<'a>, E> {
        Ok(Key {
            text,
            was_escaped: false,
        })
    }

    fn visit_str<E>(self, text: &str) -> Result<Key<'a>, E> {
        Ok(Key {
            text: self.0.alloc_str(text),
            was_escaped: true,
        })
    }
}
