//! How a path is read from text and written as text.

use std::fmt::{self, Display, Formatter, Write};

/// One step of a [`Pattern`](super::Pattern).
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Part {
    /// `spec` or `["a.b"]`: this key of an object.
    Key(String),
    /// `*`: every key of an object.
    AnyKey,
    /// `node*Timeout`: a key, where each `*` is any part of it.
    Glob(String),
    /// `[2]`: this item of a list.
    Index(usize),
    /// `[]`: every item of a list.
    AnyItem,
    /// `**`: any number of steps, also none.
    AnyDepth,
}

/// Text that is not in the [language of paths](super).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NotAPath {
    text: String,
    remedy: &'static str,
}

impl NotAPath {
    pub(super) fn new(text: &str, remedy: &'static str) -> Self {
        let text = text.to_owned();
        Self { text, remedy }
    }
}

impl Display for NotAPath {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} is not a path; {}", self.text, self.remedy)
    }
}

impl std::error::Error for NotAPath {}

/// A part, and the text that it was read from.
pub(super) struct Token<'a> {
    pub(super) part: Part,
    pub(super) text: &'a str,
}

/// At least one token.
pub(super) fn tokens(text: &str) -> Result<Vec<Token<'_>>, NotAPath> {
    let mut tokens = Vec::new();
    let mut rest = text;
    while !rest.is_empty() || tokens.is_empty() {
        let Some((part, after)) = next_part(rest, tokens.is_empty()) else {
            let remedy = r#"write one like spec.pools[].labels["a.b"]"#;
            return Err(NotAPath::new(text, remedy));
        };
        let text = &rest[..rest.len() - after.len()];
        tokens.push(Token { part, text });
        rest = after;
    }
    Ok(tokens)
}

/// The part that `text` starts with, and the text after it.
fn next_part(text: &str, is_first: bool) -> Option<(Part, &str)> {
    match text.strip_prefix('[') {
        Some(inside) if inside.starts_with('"') => {
            let (key, rest) = json_key(inside).or_else(|| verbatim_key(inside))?;
            Some((Part::Key(key), rest))
        }
        Some(inside) => list_item(inside),
        None if is_first => bare_key(text),
        None => bare_key(text.strip_prefix('.')?),
    }
}

/// Reads `"a.b"]`.
fn json_key(text: &str) -> Option<(String, &str)> {
    let mut strings = serde_json::Deserializer::from_str(text).into_iter();
    let key = strings.next()?.ok()?;
    let rest = text[strings.byte_offset()..].strip_prefix(']')?;
    Some((key, rest))
}

/// Reads `"a\d"]`, which is no JSON string. Released registries take such a key as it stands.
fn verbatim_key(text: &str) -> Option<(String, &str)> {
    let (key, rest) = text.strip_prefix('"')?.split_once("\"]")?;
    Some((key.to_owned(), rest))
}

/// Reads `2]`, `*]` or `]`.
fn list_item(text: &str) -> Option<(Part, &str)> {
    let (inside, rest) = text.split_once(']')?;
    let part = match inside {
        "" | "*" => Part::AnyItem,
        index => Part::Index(index.parse().ok()?),
    };
    Some((part, rest))
}

fn bare_key(text: &str) -> Option<(Part, &str)> {
    let end = text.find(['.', '[', ']']).unwrap_or(text.len());
    let (word, rest) = text.split_at(end);
    let part = match word {
        "" => return None,
        "*" => Part::AnyKey,
        "**" => Part::AnyDepth,
        _ if word.contains('*') => Part::Glob(word.to_owned()),
        _ => Part::Key(word.to_owned()),
    };
    Some((part, rest))
}

pub(super) fn write_part(f: &mut Formatter<'_>, part: &Part, is_first: bool) -> fmt::Result {
    match part {
        Part::Key(key) => write_key(f, key, is_first),
        Part::AnyKey => write_bare(f, "*", is_first),
        Part::Glob(glob) => write_bare(f, glob, is_first),
        Part::Index(index) => write!(f, "[{index}]"),
        Part::AnyItem => f.write_str("[]"),
        Part::AnyDepth => write_bare(f, "**", is_first),
    }
}

pub(super) fn write_key(f: &mut Formatter<'_>, key: &str, is_first: bool) -> fmt::Result {
    if needs_quotes(key) {
        Quoted(key).fmt(f)
    } else {
        write_bare(f, key, is_first)
    }
}

fn write_bare(f: &mut Formatter<'_>, word: &str, is_first: bool) -> fmt::Result {
    if !is_first {
        f.write_char('.')?;
    }
    f.write_str(word)
}

fn needs_quotes(key: &str) -> bool {
    // A final `?` has a meaning of its own in a lossy path.
    key.is_empty()
        || key.ends_with('?')
        || key.contains(['.', '[', ']', '*', '"', ' '])
        || key.contains(char::is_control)
}

/// Displays a key in brackets and quotes, whether it needs them or not.
///
/// ```
/// use convgen_schema::path::Quoted;
///
/// assert_eq!(format!("labels{}", Quoted("team")), r#"labels["team"]"#);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Quoted<'a>(pub &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        // JSON itself lets through characters that would garble a log, such as U+202E.
        let json = serde_json::Value::from(self.0).to_string();
        f.write_char('[')?;
        for character in json.chars() {
            if is_printable(character) {
                f.write_char(character)?;
            } else {
                for unit in character.encode_utf16(&mut [0; 2]) {
                    write!(f, "\\u{unit:04x}")?;
                }
            }
        }
        f.write_char(']')
    }
}

fn is_printable(character: char) -> bool {
    character.is_ascii_graphic() || character.escape_debug().len() == 1
}
