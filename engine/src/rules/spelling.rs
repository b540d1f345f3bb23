//! Writes rules as users would, for messages and for `suggest`.

use super::Key;
use crate::syntax::FieldPath;

/// The rule as an attribute on the own type.
#[must_use]
pub fn attribute(at: &FieldPath, key: &Key) -> String {
    let name = key.name();
    let entry = match key {
        Key::SkipPeer(None) | Key::ByHookPeer => {
            return format!("#[convert({name}({at}))] on the type");
        }
        Key::SkipPeer(Some(value)) => {
            return format!("#[convert({name}({at} = {value}))] on the type");
        }
        Key::Rename(path) => format!("{name} = \"{path}\""),
        Key::Keyed(field) => format!("{name} = \"{field}\""),
        Key::Default(Some(code)) | Key::With(code) | Key::Fallback(code) => {
            format!("{name} = {code}")
        }
        _ => name.to_owned(),
    };
    match at.len() {
        1 => format!("#[convert({entry})] on `{at}`"),
        _ => format!("#[convert(field(at = \"{at}\", {entry}))] on the type"),
    }
}

/// The line of a `[[convert.rules]]` table that puts `keys` on one own field or variant.
#[must_use]
pub fn toml_member(at: &FieldPath, keys: &[&Key], in_enum: bool) -> String {
    let table = if in_enum && at.len() == 1 {
        "variants"
    } else {
        "fields"
    };
    let is_bare = at.len() == 1 && at.name().is_ascii();
    let at = if is_bare {
        at.to_string()
    } else {
        toml_string(&at.to_string())
    };
    let entries: Vec<String> = keys
        .iter()
        .map(|key| format!("{} = {}", key.name(), toml_value(key)))
        .collect();
    format!("{table}.{at} = {{ {} }}", entries.join(", "))
}

/// An entry of the list `skip_peer` or `by_hook_peer`.
#[must_use]
pub fn toml_peer_entry(at: &FieldPath, key: &Key) -> String {
    match key {
        Key::SkipPeer(Some(value)) => toml_string(&format!("{at} = {value}")),
        _ => toml_string(&at.to_string()),
    }
}

fn toml_value(key: &Key) -> String {
    match key {
        Key::Rename(path) => toml_string(&path.to_string()),
        Key::Keyed(field) => toml_string(field),
        Key::Default(Some(code)) | Key::With(code) | Key::Fallback(code) => {
            toml_string(&code.to_string())
        }
        _ => "true".to_owned(),
    }
}

/// A TOML string.
#[must_use]
pub fn toml_string(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_control() => format!("\\u{:04X}", u32::from(c)),
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}
