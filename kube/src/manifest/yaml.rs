//! Builds JSON values from the YAML parser's events, within limits on nesting and on what aliases copy.

use std::collections::{HashMap, HashSet};

use granit_parser::{Event, Parser, ScalarStyle, StrInput, Tag};
use serde_json::{Map, Value};

use super::Fault;
use super::scalar::Scalar;

/// The deepest nesting that `serde_json` reads, so that both formats have one limit.
const MAX_DEPTH: usize = 127;
/// About what a value costs in memory, besides its text.
const VALUE_SIZE: usize = 64;

/// How many more bytes the anchors and aliases of one file may copy.
pub(super) struct Budget(usize);

impl Budget {
    pub(super) fn for_file(length: usize) -> Self {
        Self(length.saturating_mul(16).saturating_add(16 << 20))
    }

    fn spend(&mut self, value: &Value, depth: usize) -> Result<(), String> {
        let mut size = VALUE_SIZE;
        match value {
            Value::String(text) => size += text.len(),
            Value::Array(items) => {
                let depth = deeper(depth)?;
                items.iter().try_for_each(|item| self.spend(item, depth))?;
            }
            Value::Object(fields) => {
                let depth = deeper(depth)?;
                size += fields
                    .keys()
                    .map(|key| VALUE_SIZE + key.len())
                    .sum::<usize>();
                fields
                    .values()
                    .try_for_each(|field| self.spend(field, depth))?;
            }
            _ => {}
        }
        let left = self.0.checked_sub(size);
        self.0 = left.ok_or("aliases expand to more than 16 MiB plus 16 times the file's size")?;
        Ok(())
    }
}

fn deeper(depth: usize) -> Result<usize, String> {
    if depth < MAX_DEPTH {
        Ok(depth + 1)
    } else {
        Err(format!("values are nested more than {MAX_DEPTH} deep"))
    }
}

pub(super) struct Parsed {
    pub(super) line: usize,
    pub(super) value: Value,
    pub(super) warnings: Vec<Fault>,
}

pub(super) fn parse(text: &str, budget: &mut Budget) -> Result<Vec<Parsed>, Fault> {
    let mut builder = Builder {
        parser: Parser::new_from_str_with_options(
            text,
            granit_parser::options! { emit_comments: false },
        ),
        text,
        line: 1,
        anchors: HashMap::new(),
        warnings: Vec::new(),
        budget,
    };
    builder.documents().map_err(|message| Fault {
        line: builder.line,
        message,
    })
}

struct Builder<'a> {
    parser: Parser<'a, StrInput<'a>>,
    text: &'a str,
    /// Of the latest event, which is where any error is.
    line: usize,
    anchors: HashMap<usize, Value>,
    warnings: Vec<Fault>,
    budget: &'a mut Budget,
}

impl<'a> Builder<'a> {
    fn documents(&mut self) -> Result<Vec<Parsed>, String> {
        let mut documents = Vec::new();
        loop {
            match self.next()? {
                Event::StreamEnd { .. } => return Ok(documents),
                event if event.is_node() => documents.push(Parsed {
                    line: self.line,
                    value: self.value(&event, 0)?,
                    warnings: std::mem::take(&mut self.warnings),
                }),
                _ => {}
            }
        }
    }

    fn next(&mut self) -> Result<Event<'a>, String> {
        match self.parser.next_event().ok_or("the YAML ends early")? {
            Ok((event, span)) => {
                self.line = span.start.line();
                if let Some((
                    word,
                    ScalarStyle::Plain {
                        implicit: false, ..
                    },
                )) = event.scalar()
                    && let Some(rest) = span.end.byte_offset().and_then(|end| self.text.get(end..))
                    && matches!(rest.as_bytes(), [b':', b',' | b']' | b'}', ..])
                {
                    return Err(format!(
                        "`{word}:` is a text to kubectl and a key in YAML 1.2; put it in quotes, or add a space"
                    ));
                }
                Ok(event)
            }
            Err(error) => {
                self.line = error.marker().line();
                Err(format!(
                    "invalid YAML in column {}: {}",
                    error.marker().col() + 1,
                    error.info()
                ))
            }
        }
    }

    fn value(&mut self, event: &Event<'_>, depth: usize) -> Result<Value, String> {
        let value = match event {
            Event::Alias { anchor_id, .. } => {
                let value = self
                    .anchors
                    .get(anchor_id)
                    .ok_or("an alias stands inside its own anchor")?;
                self.budget.spend(value, depth)?;
                return Ok(value.clone());
            }
            Event::SequenceStart { .. } => self.sequence(deeper(depth)?)?,
            Event::MappingStart { .. } => self.mapping(deeper(depth)?)?,
            _ => scalar(event)?.into_value()?,
        };
        self.remember(event, &value)?;
        Ok(value)
    }

    fn remember(&mut self, event: &Event<'_>, value: &Value) -> Result<(), String> {
        if let Some(anchor) = event.anchor_id() {
            self.budget.spend(value, 0)?;
            self.anchors.insert(anchor, value.clone());
        }
        Ok(())
    }

    fn sequence(&mut self, depth: usize) -> Result<Value, String> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                Event::SequenceEnd { .. } => return Ok(items.into()),
                event => items.push(self.value(&event, depth)?),
            }
        }
    }

    fn mapping(&mut self, depth: usize) -> Result<Value, String> {
        let mut fields = Map::new();
        let mut written = HashSet::new();
        loop {
            let key = match self.next()? {
                Event::MappingEnd { .. } => return Ok(fields.into()),
                event if is_merge_key(&event) => None,
                event => Some(self.key(&event, depth)?),
            };
            let line = self.line;
            let event = self.next()?;
            let value = self.value(&event, depth)?;
            let Some(key) = key else {
                merge(&mut fields, value)?;
                continue;
            };
            if !written.insert(key.clone()) {
                let message =
                    format!("the key {key:?} is repeated; its last value counts, as in kubectl");
                self.warnings.push(Fault { line, message });
            }
            fields.insert(key, value);
        }
    }

    fn key(&mut self, event: &Event<'_>, depth: usize) -> Result<String, String> {
        if let Event::Alias { .. } = event {
            return match self.value(event, depth)? {
                Value::String(text) => Ok(text),
                value @ (Value::Bool(_) | Value::Number(_)) => {
                    Scalar::plain(&value.to_string()).into_key()
                }
                _ => Err(KEY_IS_NO_SCALAR.into()),
            };
        }
        if event.anchor_id().is_some() && event.scalar().is_some() {
            self.value(event, depth)?;
        }
        scalar(event)?.into_key()
    }
}

const KEY_IS_NO_SCALAR: &str =
    "a key must be text, a number or a boolean; if this is a template, render it first";

fn scalar(event: &Event<'_>) -> Result<Scalar, String> {
    let (text, style) = event.scalar().ok_or(KEY_IS_NO_SCALAR)?;
    match (event.tag(), style) {
        (None, ScalarStyle::Plain { .. }) => Ok(Scalar::plain(text)),
        (None, _) => Ok(Scalar::Text(text.to_owned())),
        (Some(tag), ScalarStyle::Plain { implicit: true, .. }) => {
            Scalar::tagged(&standard_name(tag), "")
        }
        (Some(tag), _) => Scalar::tagged(&standard_name(tag), text),
    }
}

/// `int` for `!!int`, and nothing for a tag of the user's.
fn standard_name(tag: &Tag) -> String {
    tag.suffix_in_namespace("tag:yaml.org,2002:")
        .unwrap_or_default()
        .into_owned()
}

fn is_merge_key(event: &Event<'_>) -> bool {
    match (event.scalar(), event.tag()) {
        (Some(("<<", style)), None) => matches!(style, ScalarStyle::Plain { .. }),
        (Some(("<<", _)), Some(tag)) => standard_name(tag) == "merge",
        _ => false,
    }
}

/// Unlike the YAML specification, kubectl lets `<<` override the keys that stand before it.
fn merge(fields: &mut Map<String, Value>, sources: Value) -> Result<(), String> {
    let sources = match sources {
        Value::Array(sources) => sources,
        source => vec![source],
    };
    for source in sources.into_iter().rev() {
        let Value::Object(source) = source else {
            return Err("`<<` merges a mapping, or a list of mappings".into());
        };
        fields.extend(source);
    }
    Ok(())
}
