use std::fmt::{self, Display, Formatter};

use bumpalo::Bump;
use bumpalo::collections::String as BumpString;

use super::text::{plain_run, unescape};
use super::{Json, Member};
use crate::{MAX_DEPTH, MAX_OBJECT_BYTES};

/// Reads JSON text one value at a time, so that a batch never has to be one tree.
#[derive(Clone, Copy)]
pub(crate) struct Parser<'t> {
    text: &'t str,
    at: usize,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct SyntaxError {
    problem: Problem,
    offset: usize,
}

#[derive(Clone, Copy, Debug)]
enum Problem {
    Expected(&'static str),
    TooDeep,
    TooLarge,
}

impl SyntaxError {
    /// Whether the text may well be JSON, but is more than we take.
    pub(crate) fn is_past_a_limit(self) -> bool {
        !matches!(self.problem, Problem::Expected(_))
    }
}

impl Display for SyntaxError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.problem {
            Problem::Expected(what) => {
                write!(f, "not JSON: expected {what} at byte {}", self.offset)
            }
            Problem::TooDeep => write!(f, "nested deeper than the limit of {MAX_DEPTH} levels"),
            Problem::TooLarge => write!(f, "larger than the limit of {MAX_OBJECT_BYTES} bytes"),
        }
    }
}

impl<'t> Parser<'t> {
    pub(crate) fn new(text: &'t str) -> Self {
        let at = text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len();
        Self { text, at }
    }

    pub(crate) fn from_bytes(bytes: &'t [u8]) -> Result<Self, SyntaxError> {
        str::from_utf8(bytes)
            .map(Self::new)
            .map_err(|error| SyntaxError {
                problem: Problem::Expected("UTF-8"),
                offset: error.valid_up_to(),
            })
    }

    /// Reads a text that is one value.
    pub(crate) fn document(
        mut self,
        max_depth: usize,
        arena: &'t Bump,
    ) -> Result<Json<'t>, SyntaxError> {
        let value = self.value(max_depth, arena)?;
        self.end()?;
        Ok(value)
    }

    pub(crate) fn value<'a>(
        &mut self,
        max_depth: usize,
        arena: &'a Bump,
    ) -> Result<Json<'a>, SyntaxError>
    where
        't: 'a,
    {
        let mut tree = TreeBuilder {
            parser: *self,

            arena,
            open_items: Vec::new(),
            open_members: Vec::new(),
        };
        let value = tree.value(max_depth)?;
        self.at = tree.parser.at;
        Ok(value)
    }

    /// Passes over a container of any depth and size, and returns about how many values it has.
    /// It checks only that the brackets close.
    pub(crate) fn skip_container(&mut self) -> Result<usize, SyntaxError> {
        let (mut depth, mut values) = (0_usize, 0);
        while let Some(byte) = self.byte() {
            self.at += 1;
            match byte {
                b'"' => self.skip_string(),
                b',' => values += 1,
                b'[' | b'{' => depth += 1,
                b']' | b'}' if depth <= 1 => return Ok(values + 1),
                b']' | b'}' => (depth, values) = (depth - 1, values + 1),
                _ => {}
            }
        }
        Err(self.expected("a closing bracket"))
    }

    fn skip_string(&mut self) {
        loop {
            self.at += plain_run(&self.text.as_bytes()[self.at..]);
            let byte = self.byte();
            self.at = self
                .text
                .len()
                .min(self.at + 1 + usize::from(byte == Some(b'\\')));
            if matches!(byte, Some(b'"') | None) {
                return;
            }
        }
    }

    pub(super) fn remaining(&self) -> usize {
        self.text.len() - self.at
    }

    pub(super) fn too_large(&self) -> SyntaxError {
        self.error(Problem::TooLarge)
    }

    pub(crate) fn end(&mut self) -> Result<(), SyntaxError> {
        self.peek()
            .map_or(Ok(()), |_| Err(self.expected("the end")))
    }

    /// The next byte that is not white space.
    #[inline]
    pub(crate) fn peek(&mut self) -> Option<u8> {
        match self.byte()? {
            byte @ b'!'.. => Some(byte),
            _ => self.peek_past_space(),
        }
    }

    #[cold]
    fn peek_past_space(&mut self) -> Option<u8> {
        while matches!(self.byte()?, b' ' | b'\n' | b'\r' | b'\t') {
            self.at += 1;
        }
        self.byte()
    }

    /// Enters the container that [`Self::peek`] found, and tells whether it has content.
    #[inline]
    pub(crate) fn enter(&mut self, close: u8) -> bool {
        self.at += 1;
        !self.eat(close)
    }

    /// Moves on after a container's element, and tells whether another follows.
    #[inline]
    pub(crate) fn advance(&mut self, close: u8) -> Result<bool, SyntaxError> {
        if self.eat(b',') {
            Ok(true)
        } else if self.eat(close) {
            Ok(false)
        } else {
            Err(self.expected("a comma or a closing bracket"))
        }
    }

    /// Reads a member's key and its colon.
    #[inline(always)]
    pub(crate) fn key<'a>(&mut self, arena: &'a Bump) -> Result<&'a str, SyntaxError>
    where
        't: 'a,
    {
        if self.peek() != Some(b'"') {
            return Err(self.expected("a key"));
        }
        let key = self.string(arena)?;
        if self.eat(b':') {
            Ok(key)
        } else {
            Err(self.expected("a colon"))
        }
    }

    #[inline]
    fn byte(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    #[inline]
    fn eat(&mut self, byte: u8) -> bool {
        let found = self.byte() == Some(byte) || self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    #[inline(always)]
    fn plain_text(&mut self) -> &'t str {
        let start = self.at;
        self.at += plain_run(&self.text.as_bytes()[start..]);
        self.text.get(start..self.at).unwrap_or_default()
    }

    #[inline(always)]
    fn string<'a>(&mut self, arena: &'a Bump) -> Result<&'a str, SyntaxError>
    where
        't: 'a,
    {
        self.at += 1;
        let plain = self.plain_text();
        if self.byte() == Some(b'"') {
            self.at += 1;
            return Ok(plain);
        }
        self.escaped_string(plain, arena)
    }

    #[inline(never)]
    fn escaped_string<'a>(&mut self, start: &str, arena: &'a Bump) -> Result<&'a str, SyntaxError> {
        let mut text = BumpString::from_str_in(start, arena);
        while self.byte() == Some(b'\\') {
            let (character, length) = unescape(&self.text.as_bytes()[self.at..])
                .ok_or_else(|| self.expected("a valid escape"))?;
            self.at += length;
            text.push(character);
            text.push_str(self.plain_text());
        }
        if self.byte() != Some(b'"') {
            return Err(self.expected("a closing quote"));
        }
        self.at += 1;
        Ok(text.into_bump_str())
    }

    fn word(&mut self, word: &str, value: Json<'t>) -> Result<Json<'t>, SyntaxError> {
        if !self.text[self.at..].starts_with(word) {
            return Err(self.expected("a value"));
        }
        self.at += word.len();
        Ok(value)
    }

    fn number(&mut self) -> Result<Json<'t>, SyntaxError> {
        let start = self.at;
        self.one_of(b"-");
        if !self.one_of(b"0") {
            self.digits()?;
        }
        if self.one_of(b".") {
            self.digits()?;
        }
        if self.one_of(b"eE") {
            self.one_of(b"+-");
            self.digits()?;
        }
        let text = &self.text[start..self.at];
        Ok(text.parse().map_or(Json::Number(text), Json::Int))
    }

    fn one_of(&mut self, bytes: &[u8]) -> bool {
        let found = self.byte().is_some_and(|byte| bytes.contains(&byte));
        self.at += usize::from(found);
        found
    }

    fn digits(&mut self) -> Result<(), SyntaxError> {
        let start = self.at;
        while self.byte().is_some_and(|byte| byte.is_ascii_digit()) {
            self.at += 1;
        }
        if self.at > start {
            Ok(())
        } else {
            Err(self.expected("a digit"))
        }
    }

    #[cold]
    fn expected(&self, what: &'static str) -> SyntaxError {
        self.error(Problem::Expected(what))
    }

    fn error(&self, problem: Problem) -> SyntaxError {
        SyntaxError {
            problem,
            offset: self.at,
        }
    }
}

/// The elements of open containers wait on two stacks, so that the arena gets exact slices.
struct TreeBuilder<'a> {
    parser: Parser<'a>,

    arena: &'a Bump,
    open_items: Vec<Json<'a>>,
    open_members: Vec<Member<'a>>,
}

impl<'a> TreeBuilder<'a> {
    #[inline(always)]
    fn value(&mut self, depth_left: usize) -> Result<Json<'a>, SyntaxError> {
        match self.parser.peek() {
            Some(b'"') => Ok(Json::String(self.parser.string(self.arena)?)),
            first => self.other_than_string(first, depth_left),
        }
    }

    #[inline(never)]
    fn other_than_string(
        &mut self,
        first: Option<u8>,
        depth_left: usize,
    ) -> Result<Json<'a>, SyntaxError> {
        match first {
            Some(b'{' | b'[') if depth_left == 0 => Err(self.parser.error(Problem::TooDeep)),
            Some(b'{') => self.object(depth_left - 1),
            Some(b'[') => self.array(depth_left - 1),
            Some(b'-' | b'0'..=b'9') => self.parser.number(),
            Some(b't') => self.parser.word("true", Json::Bool(true)),
            Some(b'f') => self.parser.word("false", Json::Bool(false)),
            _ => self.parser.word("null", Json::Null),
        }
    }

    fn object(&mut self, depth_left: usize) -> Result<Json<'a>, SyntaxError> {
        self.open_members.reserve(32);
        let start = self.open_members.len();
        let mut more = self.parser.enter(b'}');
        while more {
            let key = self.parser.key(self.arena)?;
            let value = self.value(depth_left)?;
            self.open_members.push((key, value));
            more = self.parser.advance(b'}')?;
        }
        let members = self.arena.alloc_slice_copy(&self.open_members[start..]);
        self.open_members.truncate(start);
        Ok(Json::object_in(members))
    }

    fn array(&mut self, depth_left: usize) -> Result<Json<'a>, SyntaxError> {
        self.open_items.reserve(16);
        let start = self.open_items.len();
        let mut more = self.parser.enter(b']');
        while more {
            let item = self.value(depth_left)?;
            self.open_items.push(item);
            more = self.parser.advance(b']')?;
        }
        let items = self.arena.alloc_slice_copy(&self.open_items[start..]);
        self.open_items.truncate(start);
        Ok(Json::Array(items))
    }
}
