//! Writes documents in kubectl's layout, with sorted keys.

use std::fmt::Write;

use serde_json::{Map, Value};

use super::scalar::Scalar;
use super::{Document, is_comment};

/// YAML parsers look no further than 1024 characters for the colon after a key.
const MAX_SIMPLE_KEY: usize = 1000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// Documents with `---` between them
    #[default]
    Yaml,
    /// One object a line
    Json,
}

impl Document {
    /// Gives the document another value. Of its text, only the comments at the top remain.
    pub(crate) fn replace(&mut self, value: Value) {
        if value == self.value {
            return;
        }
        if let Some(text) = &mut self.text {
            let header = text
                .split_inclusive('\n')
                .take_while(|line| is_comment(line));
            text.truncate(header.map(str::len).sum());
            write_root(text, &value);
        }
        self.value = value;
    }
}

/// As YAML, a document that was read from YAML and not replaced keeps its text.
pub(crate) fn write(documents: Vec<Document>, format: Format) -> String {
    let mut out = String::new();
    for Document {
        mut value, text, ..
    } in documents
    {
        if format == Format::Json {
            if !value.is_null() {
                value.sort_all_objects();
                let _ = writeln!(out, "{value}");
            }
            continue;
        }
        if !out.is_empty() {
            out.push_str("---\n");
        }
        match text {
            Some(text) => out.push_str(&text),
            None => write_root(&mut out, &value),
        }
        if !out.ends_with('\n') {
            out.push('\n');
        }
    }
    out
}

fn write_root(out: &mut String, value: &Value) {
    write_value(out, value, 0, 2);
}

/// Writes from the cursor to the end of a line. Further lines of a collection start at `indent`, and
/// those of a text at `text_indent`.
fn write_value(out: &mut String, value: &Value, indent: usize, text_indent: usize) {
    match value {
        Value::Object(fields) if !fields.is_empty() => write_mapping(out, fields, indent),
        Value::Array(items) if !items.is_empty() => {
            for (index, item) in items.iter().enumerate() {
                pad(out, if index == 0 { 0 } else { indent });
                out.push_str("- ");
                write_value(out, item, indent + 2, indent + 2);
            }
        }
        Value::String(text) if fits_a_block(text) => write_block(out, text, text_indent),
        Value::String(text) => {
            out.push_str(&inline(text));
            out.push('\n');
        }
        other => {
            let _ = writeln!(out, "{other}");
        }
    }
}

fn write_mapping(out: &mut String, fields: &Map<String, Value>, indent: usize) {
    let mut fields: Vec<_> = fields.iter().collect();
    fields.sort_unstable_by_key(|&(key, _)| key);
    for (index, (key, value)) in fields.into_iter().enumerate() {
        pad(out, if index == 0 { 0 } else { indent });
        let key = inline(key);
        if key.len() > MAX_SIMPLE_KEY {
            let _ = writeln!(out, "? {key}");
            pad(out, indent);
        } else {
            out.push_str(&key);
        }
        let below = match value {
            Value::Object(fields) if !fields.is_empty() => Some(indent + 2),
            Value::Array(items) if !items.is_empty() => Some(indent),
            _ => None,
        };
        out.push_str(if below.is_some() { ":\n" } else { ": " });
        pad(out, below.unwrap_or(0));
        write_value(out, value, below.unwrap_or(indent), indent + 2);
    }
}

fn pad(out: &mut String, width: usize) {
    out.extend(std::iter::repeat_n(' ', width));
}

/// Whether `|` or `|-` can hold the text, and an editor that trims lines would leave it alone.
fn fits_a_block(text: &str) -> bool {
    text.contains('\n')
        && !text.starts_with(char::is_whitespace)
        && !text.ends_with("\n\n")
        && text.split('\n').all(|line| {
            !line.ends_with(char::is_whitespace)
                && line.chars().all(|c| c == '\t' || is_printable(c))
        })
}

fn write_block(out: &mut String, text: &str, indent: usize) {
    out.push_str(if text.ends_with('\n') { "|\n" } else { "|-\n" });
    for line in text.lines() {
        pad(out, if line.is_empty() { 0 } else { indent });
        out.push_str(line);
        out.push('\n');
    }
}

/// The text on one line, in quotes only where it needs them.
fn inline(text: &str) -> String {
    if can_be_plain(text) {
        return text.to_owned();
    }
    if text.contains('"') && text.chars().all(is_printable) {
        return format!("'{}'", text.replace('\'', "''"));
    }
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' | '\n' | '\t' | '\r' => quoted.extend(c.escape_default()),
            _ if is_printable(c) => quoted.push(c),
            _ => {
                let _ = write!(quoted, "\\u{:04X}", u32::from(c));
            }
        }
    }
    quoted + "\""
}

fn can_be_plain(text: &str) -> bool {
    // kubectl leaves `2001-01-01` and `1:30` as text, but other readers of the same file do not.
    let looks_like_time = text.starts_with(|c: char| c.is_ascii_digit())
        && text.contains([':', '-'])
        && text
            .chars()
            .all(|c| c.is_ascii_digit() || "-:._+ TtZ".contains(c));
    text.starts_with(|c: char| c.is_alphanumeric() || "/_$(".contains(c))
        && !text.ends_with(|c: char| c == ':' || c.is_whitespace())
        && !text.contains(": ")
        && !text.contains(" #")
        && text.chars().all(is_printable)
        && !looks_like_time
        && matches!(Scalar::plain(text), Scalar::Text(_))
}

/// YAML 1.1 takes some of the others for line breaks, and refuses the rest.
fn is_printable(c: char) -> bool {
    !c.is_control()
        && !matches!(
            c,
            '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
        )
}
