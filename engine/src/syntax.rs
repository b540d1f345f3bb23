//! What users write: places, names, dotted paths and pieces of Rust.

use std::fmt::{self, Display, Formatter};
use std::hash::{Hash, Hasher};
use std::ops::Deref;

use proc_macro2::{Delimiter, Ident, Spacing, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::Parser;

/// Where the user wrote something.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    /// The front end's number for the file.
    pub file: usize,
    /// The place in that file.
    pub extent: Extent,
}

/// A stretch of a file.
#[derive(Clone, Copy, Debug)]
pub enum Extent {
    /// Rust tokens.
    Token(Span),
    /// From one byte offset up to another.
    Bytes(usize, usize),
}

impl Place {
    /// The place of Rust tokens.
    #[must_use]
    pub fn token(file: usize, span: Span) -> Self {
        Self {
            file,
            extent: Extent::Token(span),
        }
    }

    /// The span for rustc to report at.
    #[must_use]
    pub fn span(self) -> Span {
        match self.extent {
            Extent::Token(span) => span,
            Extent::Bytes(..) => Span::call_site(),
        }
    }

    /// `value`, written here.
    pub fn with<T>(self, value: T) -> Placed<T> {
        Placed { value, place: self }
    }
}

/// A value and where the user wrote it.
#[derive(Clone, Debug)]
pub struct Placed<T> {
    /// The value.
    pub value: T,
    /// Where it is written.
    pub place: Place,
}

impl<T> Deref for Placed<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

/// A type or an expression of the user's. Two are equal when their tokens are.
#[derive(Clone, Debug)]
pub struct Code(TokenStream);

impl Code {
    /// Keeps the tokens of `syntax`.
    pub fn new(syntax: &impl ToTokens) -> Self {
        Self(syntax.to_token_stream())
    }

    /// The name, if the code is one bare identifier.
    #[must_use]
    pub fn as_word(&self) -> Option<Ident> {
        syn::parse2(self.0.clone()).ok()
    }

    /// Whether the code is one string literal.
    #[must_use]
    pub fn is_text(&self) -> bool {
        syn::parse2::<syn::LitStr>(self.0.clone()).is_ok()
    }
}

impl ToTokens for Code {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.0.to_tokens(tokens);
    }
}

impl PartialEq for Code {
    fn eq(&self, other: &Self) -> bool {
        self.to_string() == other.to_string()
    }
}

impl Eq for Code {}

impl Hash for Code {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.to_string().hash(state);
    }
}

impl Display for Code {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_tightly(self.0.clone(), f)
    }
}

/// Writes tokens with the spaces that a person would, as far as tokens alone can tell.
fn write_tightly(tokens: TokenStream, f: &mut Formatter<'_>) -> fmt::Result {
    let (mut wants_space, mut is_joined, mut after_operand) = (false, false, false);
    for token in tokens {
        let mark = match &token {
            TokenTree::Punct(punct) => Some((punct.as_char(), punct.spacing() == Spacing::Joint)),
            _ => None,
        };
        let clings = match &token {
            TokenTree::Group(group) => after_operand && group.delimiter() != Delimiter::Brace,
            _ => {
                after_operand
                    && matches!(
                        mark,
                        Some((',' | ';' | '.' | ':' | '?' | '!' | '<' | '>', _))
                    )
            }
        };
        if wants_space && !clings {
            f.write_str(" ")?;
        }
        match &token {
            TokenTree::Group(group) => {
                let (open, close) = match group.delimiter() {
                    Delimiter::Parenthesis => ("(", ")"),
                    Delimiter::Bracket => ("[", "]"),
                    Delimiter::Brace => ("{ ", " }"),
                    Delimiter::None => ("", ""),
                };
                write!(f, "{open}{}{close}", Code(group.stream()))?;
            }
            other => write!(f, "{other}")?,
        }
        wants_space = match mark {
            None | Some((',' | ';', _)) => true,
            Some((_, true) | ('.' | '<' | '!', _)) => false,
            Some((':', _)) => !is_joined,
            Some(_) => after_operand || is_joined,
        };
        is_joined = matches!(mark, Some((_, true)));
        after_operand = matches!(mark, None | Some(('>' | '?', _)));
    }
    Ok(())
}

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
    let is_position = name
        .parse::<u16>()
        .is_ok_and(|position| position.to_string() == name);
    let is_word = || {
        Ident::parse_any
            .parse_str(name)
            .is_ok_and(|ident| ident.unraw() == name)
    };
    is_position || (!matches!(name, "_" | "self" | "Self" | "super" | "crate") && is_word())
}

/// The identifier for a name, raw if the name is a keyword in any edition.
#[must_use]
pub fn ident(name: &str, span: Span) -> Ident {
    const KEYWORDS: [&str; 48] = [
        "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do",
        "dyn", "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in",
        "let", "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref",
        "return", "static", "struct", "trait", "true", "try", "type", "typeof", "unsafe",
        "unsized", "use", "virtual", "where", "while", "yield",
    ];
    if KEYWORDS.binary_search(&name).is_ok() {
        Ident::new_raw(name, span)
    } else {
        Ident::new(name, span)
    }
}

/// The name of a field: its identifier without `r#`, or its position.
#[must_use]
pub fn field_name(field: &syn::Field, position: usize) -> String {
    field
        .ident
        .as_ref()
        .map_or_else(|| position.to_string(), |ident| ident.unraw().to_string())
}

/// The span that stands for a field in a message.
#[must_use]
pub fn field_span(field: &syn::Field) -> Span {
    field
        .ident
        .as_ref()
        .map_or_else(|| syn::spanned::Spanned::span(&field.ty), Ident::span)
}

/// A name without case or underscores, so that `providerID` equals `provider_id`.
#[must_use]
pub fn folded(name: &str) -> String {
    name.chars()
        .filter(|&c| c != '_')
        .flat_map(char::to_lowercase)
        .collect()
}

/// The candidate that `name` is most likely a slip for.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = folded(name);
    let slips = |candidate: &'a str| (strsim::osa_distance(&name, &folded(candidate)), candidate);
    let (distance, candidate) = candidates.into_iter().map(slips).min()?;
    (distance <= (name.len() / 3).max(1) && distance < name.len()).then_some(candidate)
}
