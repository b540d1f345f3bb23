//! Manifest files, read as kubectl reads them and written so that it reads the same values back.

mod scalar;
#[cfg(test)]
mod tests;
#[cfg(feature = "cli")]
mod write;
mod yaml;

use std::fmt::{self, Display, Formatter};
use std::io::Read;
use std::path::Path;

use serde_json::Value;

#[cfg(feature = "cli")]
pub(crate) use write::{Format, write};

/// One YAML document or top-level JSON value.
#[derive(Debug)]
#[cfg_attr(
    not(feature = "cli"),
    expect(dead_code, reason = "only the writer reads the text")
)]
pub(crate) struct Document {
    pub(crate) place: Place,
    /// Null for a document of nothing but comments.
    pub(crate) value: Value,
    /// What the text holds and the value does not, such as a repeated key.
    pub(crate) warnings: Vec<String>,
    /// The YAML that the value was read from, if it can be written out again as it is.
    text: Option<String>,
}

/// Where a document starts.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    file: String,
    document: usize,
    line: usize,
}

impl Display for Place {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: document {}", self.file, self.line, self.document)
    }
}

/// What is wrong with a text, and in which of its lines, counted from 1.
#[derive(Debug)]
struct Fault {
    line: usize,
    message: String,
}

/// What messages call a file.
pub(crate) fn name(path: &Path) -> String {
    if path == Path::new("-") {
        "<stdin>".to_owned()
    } else {
        path.display().to_string()
    }
}

/// Reads a file, or standard input for `-`.
pub(crate) fn read(path: &Path) -> Result<Vec<Document>, String> {
    let bytes = if path == Path::new("-") {
        let mut bytes = Vec::new();
        std::io::stdin()
            .lock()
            .read_to_end(&mut bytes)
            .map(|_| bytes)
    } else {
        std::fs::read(path)
    };
    let name = name(path);
    let bytes = bytes.map_err(|error| format!("cannot read {name}: {error}"))?;
    parse(&name, &bytes)
}

/// Reads YAML documents, or a stream of JSON values. `file` is the name for messages.
pub(crate) fn parse(file: &str, bytes: &[u8]) -> Result<Vec<Document>, String> {
    let text =
        decode(bytes).map_err(|Fault { line, message }| format!("{file}:{line}: {message}"))?;
    let mut reader = Reader {
        file,
        documents: Vec::new(),
        count: 0,
        budget: yaml::Budget::for_file(text.len()),
    };
    for (line, section) in sections(&text) {
        reader.section(line, section).map_err(|fault| {
            let place = reader.next_place(line + fault.line - 1);
            format!("{place}: {}{}", fault.message, likely_cause(section))
        })?;
    }
    Ok(reader.documents)
}

/// The text of a file in UTF-8 or, after a byte order mark, UTF-16, with `\n` for every line break.
fn decode(bytes: &[u8]) -> Result<String, Fault> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = bytes.as_chunks();
        let units: Vec<u16> = pairs.iter().copied().map(unit).collect();
        String::from_utf16(&units)
            .ok()
            .filter(|_| odd.is_empty())
            .ok_or(0)
    };
    let text = match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ => String::from_utf8(bytes.to_vec()).map_err(|error| error.utf8_error().valid_up_to()),
    };
    let not_text = |before: &[u8]| Fault {
        line: before.split(|&byte| byte == b'\n').count(),
        message:
            "this is not UTF-8 text, nor UTF-16 with a byte order mark; save the file as UTF-8"
                .into(),
    };
    let text = text.map_err(|valid| not_text(&bytes[..valid]))?;
    match text.find('\0') {
        Some(at) => Err(not_text(&text.as_bytes()[..at])),
        None => Ok(text.replace("\r\n", "\n").replace('\r', "\n")),
    }
}

/// Cuts a text at its `---` lines before any parsing, as kubectl does. Each piece comes with its first line's number.
fn sections(text: &str) -> Vec<(usize, &str)> {
    let mut sections = Vec::new();
    let (mut first_line, mut start, mut offset) = (1, 0, 0);
    let mut after_directive = false;
    for (line, number) in text.split_inclusive('\n').zip(1..) {
        let end = offset + line.len();
        let line = without_bom(line);
        match line.strip_prefix("---") {
            Some(rest)
                if !after_directive && rest.chars().next().is_none_or(char::is_whitespace) =>
            {
                sections.push((first_line, &text[start..offset]));
                (first_line, start) = match rest.trim_start() {
                    "" => (number + 1, end),
                    comment if comment.starts_with('#') => (number, end - comment.len()),
                    _ => (number, offset),
                };
            }
            _ if is_comment(line) => {}
            _ => after_directive = line.starts_with("%YAML") || line.starts_with("%TAG"),
        }
        offset = end;
    }
    sections.push((first_line, &text[start..]));
    sections
}

fn without_bom(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

fn is_comment(line: &str) -> bool {
    line.trim_start()
        .chars()
        .next()
        .is_none_or(|first| first == '#')
}

struct Reader<'a> {
    file: &'a str,
    documents: Vec<Document>,
    /// How many documents so far were more than comments.
    count: usize,
    budget: yaml::Budget,
}

impl Reader<'_> {
    fn section(&mut self, first_line: usize, text: &str) -> Result<(), Fault> {
        let text = without_bom(text);
        if text.trim().is_empty() {
            return Ok(());
        }
        if text.lines().all(is_comment) {
            self.push(first_line, Value::Null, Vec::new(), Some(text));
            return Ok(());
        }
        if text.trim_start().starts_with("//") {
            return Err(Fault {
                line: 1,
                message: "this is neither JSON nor YAML".into(),
            });
        }
        if !text.trim_start().starts_with('{') {
            return self.yaml(first_line, text);
        }
        // What starts like JSON may be YAML's flow style, or JSON with a comment or a trailing comma.
        let (kept, count) = (self.documents.len(), self.count);
        let Err(json_fault) = self.json(first_line, text) else {
            return Ok(());
        };
        if self.count > count + 1 {
            return Err(json_fault);
        }
        let json_count = std::mem::replace(&mut self.count, count);
        self.documents.truncate(kept);
        let outcome = self.yaml(first_line, text);
        if !text.trim_start()[1..].trim_start().starts_with(['"', '/']) {
            return outcome;
        }
        if outcome.is_err() {
            self.count = json_count;
            return Err(json_fault);
        }
        if let Some(Document {
            place, warnings, ..
        }) = self.documents.get_mut(kept)
        {
            let place = Place {
                line: first_line + json_fault.line - 1,
                ..place.clone()
            };
            warnings.push(format!(
                "{place}: {}; reading it as YAML, as kubectl does",
                json_fault.message
            ));
        }
        Ok(())
    }

    fn json(&mut self, first_line: usize, text: &str) -> Result<(), Fault> {
        let mut values = serde_json::Deserializer::from_str(text).into_iter::<Value>();
        let (mut line, mut counted) = (first_line, 0);
        loop {
            let start = text.len() - text[values.byte_offset()..].trim_start().len();
            line += text[counted..start].matches('\n').count();
            counted = start;
            let Some(value) = values.next() else {
                return Ok(());
            };
            let mut value = value.map_err(|error| json_fault(&error))?;
            scalar::make_whole_numbers_integers(&mut value);
            self.push(line, value, Vec::new(), None);
        }
    }

    fn yaml(&mut self, first_line: usize, text: &str) -> Result<(), Fault> {
        // YAML 1.1 has one more line break than the parser knows.
        let parsed = yaml::parse(&text.replace('\u{85}', "\n"), &mut self.budget)?;
        // kubectl refuses directives, and anything after `---` but a comment.
        let is_marked = text.lines().any(|line| line.starts_with("---"));
        let text = (parsed.len() == 1 && !is_marked).then_some(text);
        for document in parsed {
            let warning = |fault: Fault| {
                format!(
                    "{}: {}",
                    self.next_place(first_line + fault.line - 1),
                    fault.message
                )
            };
            let warnings = document.warnings.into_iter().map(warning).collect();
            if !document.value.is_null() {
                self.push(
                    first_line + document.line - 1,
                    document.value,
                    warnings,
                    text,
                );
            }
        }
        Ok(())
    }

    fn push(&mut self, line: usize, value: Value, warnings: Vec<String>, text: Option<&str>) {
        let place = self.next_place(line);
        self.count += usize::from(!value.is_null());
        let text = text.map(str::to_owned);
        self.documents.push(Document {
            place,
            value,
            warnings,
            text,
        });
    }

    fn next_place(&self, line: usize) -> Place {
        Place {
            file: self.file.to_owned(),
            document: self.count + 1,
            line,
        }
    }
}

fn json_fault(error: &serde_json::Error) -> Fault {
    let message = error.to_string();
    let cause = message
        .rsplit_once(" at line ")
        .map_or(&*message, |(cause, _)| cause);
    Fault {
        line: error.line().max(1),
        message: format!("invalid JSON in column {}: {cause}", error.column()),
    }
}

/// Slips from copying and pasting, which a parser's message would not name.
fn likely_cause(text: &str) -> &'static str {
    let has_line = |start: &str| {
        text.lines()
            .any(|line| line.trim_start().starts_with(start))
    };
    if has_line("```") {
        "; is a Markdown fence (```) left in the file?"
    } else if has_line("//") {
        "; note that `//` starts no comment in JSON or YAML"
    } else if text.contains('\u{a0}') {
        "; does a no-break space (U+00A0) stand for a space?"
    } else {
        ""
    }
}
