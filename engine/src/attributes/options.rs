//! The keys that each position of `#[convert(...)]` accepts.

use darling::FromMeta;
use darling::util::{Flag, SpannedValue};
use proc_macro2::{Span, TokenTree};
use syn::Token;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;

#[derive(FromMeta)]
pub struct TypeOptions {
    #[darling(multiple)]
    pub peer: Vec<Type>,
    pub cli: Flag,
    pub only: Option<SpannedValue<String>>,
    pub scope: Option<Type>,
    pub manual: Flag,
    pub skip: Flag,
    #[darling(rename = "crate")]
    pub runtime: Option<syn::Path>,
    #[darling(multiple)]
    pub skip_peer: Vec<Entries>,
    #[darling(multiple)]
    pub by_hook_peer: Vec<Entries>,
    #[darling(multiple)]
    pub field: Vec<SpannedValue<FieldOptions>>,
    #[darling(multiple)]
    pub nested: Vec<NestedOptions>,
    #[darling(multiple)]
    pub nested_peer: Vec<NestedOptions>,
}

#[derive(FromMeta)]
pub struct VariantOptions {
    #[darling(multiple)]
    pub peer: Vec<Type>,
    pub rename: Option<SpannedValue<String>>,
    pub fallback: Option<syn::Expr>,
    #[darling(multiple)]
    pub skip_peer: Vec<Entries>,
    #[darling(multiple)]
    pub by_hook_peer: Vec<Entries>,
}

#[derive(FromMeta)]
pub struct FieldOptions {
    #[darling(multiple)]
    pub peer: Vec<Type>,
    pub at: Option<SpannedValue<String>>,
    pub skip: Flag,
    pub by_hook: Flag,
    pub rename: Option<SpannedValue<String>>,
    pub default: Option<Value>,
    pub required: Flag,
    pub omit_empty: Flag,
    pub with: Option<Type>,
    pub key: Option<SpannedValue<String>>,
    pub lossy: Flag,
}

#[derive(FromMeta)]
pub struct NestedOptions {
    pub at: SpannedValue<String>,
    pub ty: Type,
    #[darling(multiple)]
    pub fields: Vec<Entries>,
}

/// A type, bare or in quotes.
pub struct Type(pub syn::Type);

impl FromMeta for Type {
    fn from_expr(expr: &syn::Expr) -> darling::Result<Self> {
        let parsed = match expr {
            syn::Expr::Group(group) => return Self::from_expr(&group.expr),
            syn::Expr::Lit(syn::ExprLit {
                lit: syn::Lit::Str(text),
                ..
            }) => text.parse(),
            _ => syn::parse2(quote::ToTokens::to_token_stream(expr)),
        };
        parsed.map(Self).map_err(|_| {
            darling::Error::custom("expected a type, such as `v2::Spec`").with_span(expr)
        })
    }
}

/// `default` or `default = expr`. Unlike darling's `Expr`, it takes a string for a string.
pub struct Value(pub Span, pub Option<syn::Expr>);

impl FromMeta for Value {
    fn from_meta(meta: &syn::Meta) -> darling::Result<Self> {
        match meta {
            syn::Meta::Path(word) => Ok(Self(word.span(), None)),
            syn::Meta::NameValue(pair) => Ok(Self(pair.value.span(), Some(pair.value.clone()))),
            syn::Meta::List(_) => {
                Err(darling::Error::custom("write `default` or `default = value`").with_span(meta))
            }
        }
    }
}

/// A list such as `skip_peer(a, b.c = expr)`.
pub struct Entries(pub Vec<Entry>);

pub struct Entry {
    pub path: SpannedValue<String>,
    pub value: Option<syn::Expr>,
}

impl FromMeta for Entries {
    fn from_meta(meta: &syn::Meta) -> darling::Result<Self> {
        let entries = meta
            .require_list()?
            .parse_args_with(Punctuated::<Entry, Token![,]>::parse_terminated)?;
        Ok(Self(entries.into_iter().collect()))
    }
}

impl Parse for Entry {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let span = input.span();
        let mut parts = Vec::new();
        loop {
            parts.push(if input.peek(syn::LitStr) {
                input.parse::<syn::LitStr>()?.value()
            } else {
                input.parse::<TokenTree>()?.to_string()
            });
            if input.parse::<Option<Token![.]>>()?.is_none() {
                break;
            }
        }
        let value = input
            .parse::<Option<Token![=]>>()?
            .map(|_| input.parse())
            .transpose()?;
        Ok(Self {
            path: SpannedValue::new(parts.join("."), span),
            value,
        })
    }
}

/// darling calls a key a "field", which means something else here, and appends where it was.
pub fn reworded(error: &darling::Error) -> String {
    const WORDS: [(&str, &str); 5] = [
        ("Unknown field: ", "unknown key "),
        ("Duplicate field ", "repeated key "),
        ("Missing field ", "missing key "),
        (". Did you mean", "; did you mean"),
        (". Available values:", "; the keys here are"),
    ];
    let mut text = error.to_string();
    if let Some((message, location)) = text.rsplit_once(" at ")
        && location
            .chars()
            .all(|c| c.is_alphanumeric() || "_/[]".contains(c))
    {
        text = message.to_owned();
    }
    for (theirs, ours) in WORDS {
        text = text.replace(theirs, ours);
    }
    text
}
