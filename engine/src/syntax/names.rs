//! The names of fields and variants, as text and as tokens.

use proc_macro2::{Ident, Span};
use syn::ext::IdentExt;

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

/// A field's name or position, as it stands in a pattern or a struct literal.
#[must_use]
pub fn member(name: &str, span: Span) -> syn::Member {
    match name.parse() {
        Ok(index) => syn::Member::Unnamed(syn::Index { index, span }),
        Err(_) => syn::Member::Named(ident(name, span)),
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

/// The candidate that `name` is most likely a misspelling of.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = folded(name);
    let (distance, candidate) = candidates
        .into_iter()
        .map(|candidate| (strsim::osa_distance(&name, &folded(candidate)), candidate))
        .min()?;
    let tolerated = (name.len() / 3).max(1);
    (distance <= tolerated && distance < name.len()).then_some(candidate)
}
