//! Patterns, literals and local names for records.

use std::collections::HashSet;

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};

use crate::model::Style;
use crate::pairing::{Node, NodeId, Role, Tree};
use crate::syntax::ident;

pub fn member(name: &str, span: Span) -> syn::Member {
    match name.parse() {
        Ok(index) => syn::Member::Unnamed(syn::Index { index, span }),
        Err(_) => syn::Member::Named(ident(name, span)),
    }
}

/// The opened struct `id` as a pattern or a literal, with `part` in the place of each field.
pub fn record(
    path: &TokenStream,
    tree: &Tree,
    id: NodeId,
    part: impl FnMut(NodeId) -> TokenStream,
) -> TokenStream {
    record_ending(path, tree, id, false, part)
}

/// Like [`record`], and with `..` at its end if `is_partial`.
pub fn record_ending(
    path: &TokenStream,
    tree: &Tree,
    id: NodeId,
    is_partial: bool,
    mut part: impl FnMut(NodeId) -> TokenStream,
) -> TokenStream {
    let Role::Opened {
        style,
        sealed,
        children,
        ..
    } = &tree.nodes[id].role
    else {
        return TokenStream::new();
    };
    let field = |child: NodeId| &tree.nodes[child].field;
    let is_whole = !is_partial && !sealed && children.iter().all(|&child| field(child).visible);
    let parts = children
        .iter()
        .filter(|&&child| field(child).visible)
        .map(|&child| (child, part(child)));
    match style {
        Style::Unit if is_whole => quote!(#path),
        Style::Tuple if is_whole => {
            let parts = parts.map(|(_, part)| part);
            quote!(#path(#(#parts),*))
        }
        _ => {
            let parts = parts.map(|(child, part)| {
                let member = member(&field(child).name, field(child).name.place.span());
                let mut tokens = part.clone().into_iter();
                match (&member, tokens.next(), tokens.next()) {
                    (syn::Member::Named(name), Some(TokenTree::Ident(value)), None)
                        if *name == value =>
                    {
                        part
                    }
                    _ => quote!(#member: #part),
                }
            });
            let parts = parts.chain((!is_whole).then(|| quote!(..)));
            // rustc names a missing field only in a pattern that seems to be the user's.
            let span = path
                .clone()
                .into_iter()
                .last()
                .map_or_else(Span::call_site, |last| last.span());
            quote_spanned!(span=> #path { #(#parts),* })
        }
    }
}

/// A snake-case name for each node: its own where that is free, or else its whole path.
pub fn local_names(tree: &Tree) -> Vec<String> {
    let mut taken: HashSet<String> = [
        "source",
        "scope",
        "convert",
        "convert_in",
        "self",
        "super",
        "crate",
    ]
    .map(String::from)
    .into();
    let name = |(id, node): (NodeId, &Node)| {
        let is_newtype = node.path.name() == "0" && tree.children(node.parent).len() == 1;
        let short = if is_newtype {
            "value".to_owned()
        } else {
            snake(node.path.name())
        };
        let numbered = (id..).map(|number| format!("{short}_{number}"));
        let mut candidates = [
            short.clone(),
            snake(&node.path[..].join("_")),
            format!("{short}_field"),
        ]
        .into_iter()
        .chain(numbered);
        candidates
            .find(|candidate| taken.insert(candidate.clone()))
            .unwrap_or_default()
    };
    let fields = tree.nodes.iter().enumerate().skip(1).map(name);
    std::iter::once("source".to_owned()).chain(fields).collect()
}

fn snake(name: &str) -> String {
    let lower = name.to_lowercase();
    let words: Vec<&str> = lower.split('_').filter(|word| !word.is_empty()).collect();
    let name = words.join("_");
    if name.starts_with(char::is_alphabetic) {
        name
    } else {
        format!("field{name}")
    }
}
