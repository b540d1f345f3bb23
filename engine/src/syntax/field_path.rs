//! The dotted paths by which rules name fields.

use std::fmt::{self, Display, Formatter};
use std::ops::Deref;

use proc_macro2::Ident;
use syn::ext::IdentExt;
use syn::parse::Parser;

/// Field names from a struct down to one of its nested fields, without `r#`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FieldPath(Vec<String>);

impl FieldPath {
    /// How many structs a rule may pass through.
    pub const MAX_DEPTH: usize = 32;

    /// Reads `a.b.c`.
    ///
    /// # Errors
    ///
    /// With a message, when a part is no field name or there are too many.
    pub fn parse(text: &str) -> Result<Self, String> {
        if text.split('.').nth(Self::MAX_DEPTH).is_some() {
            return Err(format!("a path has at most {} parts", Self::MAX_DEPTH));
        }
        let parts = text
            .split('.')
            .map(|part| part.strip_prefix("r#").unwrap_or(part));
        if parts.clone().all(is_field_name) {
            Ok(Self(parts.map(str::to_owned).collect()))
        } else {
            Err(format!(
                "{text:?} is not a Rust name or a dotted path of names, such as \"deletion.timeout\""
            ))
        }
    }

    /// The path with one more name.
    #[must_use]
    pub fn child(&self, name: &str) -> Self {
        self.join(&[name.to_owned()])
    }

    /// The path with more names.
    #[must_use]
    pub fn join(&self, rest: &[String]) -> Self {
        Self([&self.0, rest].concat())
    }

    /// The last name, or nothing for the struct itself.
    #[must_use]
    pub fn name(&self) -> &str {
        self.last().map_or("", String::as_str)
    }
}

impl From<&[String]> for FieldPath {
    fn from(names: &[String]) -> Self {
        Self(names.to_vec())
    }
}

impl From<&str> for FieldPath {
    fn from(name: &str) -> Self {
        Self(vec![name.to_owned()])
    }
}

impl Deref for FieldPath {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.0
    }
}

impl Display for FieldPath {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join("."))
    }
}

fn is_field_name(name: &str) -> bool {
    if let Ok(position) = name.parse::<u16>() {
        return position.to_string() == name;
    }
    let is_reserved = matches!(name, "_" | "self" | "Self" | "super" | "crate");
    let parsed = Ident::parse_any.parse_str(name);
    !is_reserved && parsed.is_ok_and(|ident| ident.unraw() == name)
}
