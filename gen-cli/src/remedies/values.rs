//! Spells some value of a type, for a field that is opted out and has no `Default`.

use convgen_engine::model::{Definition, Record, Style, Ty};
use convgen_engine::syntax::{Code, ident};
use proc_macro2::{Span, TokenStream};
use quote::quote;

use crate::index::Index;

/// How deep a value is spelled out.
const MAX_DEPTH: usize = 6;

/// An expression of the type, if one can be written.
pub fn some_value(index: &mut Index<'_>, ty: &Ty) -> Option<Code> {
    value_within(index, ty, MAX_DEPTH)
}

/// The variant without a payload that most looks like a catch-all.
pub fn catch_all_variant(definition: &Definition) -> Option<Code> {
    let names: Vec<&str> = definition
        .variants()
        .iter()
        .filter(|variant| variant.record.fields.is_empty())
        .map(|variant| variant.name.as_str())
        .collect();
    let catch_all = names
        .iter()
        .find(|name| ["Unknown", "Other", "Default", "None"].contains(name));
    let name = catch_all.or(names.first())?;
    Some(Code::new(&ident(name, Span::call_site())))
}

fn value_within(index: &mut Index<'_>, ty: &Ty, depth: usize) -> Option<Code> {
    if index.has_default(ty) {
        return Some(Code::new(&quote!(Default::default())));
    }
    let definition = index.definition(ty)?;
    let depth = depth.checked_sub(1)?;
    let path: syn::Path = syn::parse_str(&index.type_name(&Ty::from(ty.head.clone()))).ok()?;
    if let Some(record) = definition.record() {
        return literal(index, &quote!(#path), record, depth);
    }
    if let Some(variant) = catch_all_variant(&definition) {
        return Some(Code::new(&quote!(#path::#variant)));
    }
    definition.variants().iter().find_map(|variant| {
        let name = ident(&variant.name, Span::call_site());
        literal(index, &quote!(#path::#name), &variant.record, depth)
    })
}

fn literal(
    index: &mut Index<'_>,
    path: &TokenStream,
    record: &Record,
    depth: usize,
) -> Option<Code> {
    if record.non_exhaustive || record.fields.iter().any(|field| !field.visible) {
        return None;
    }
    let mut values = Vec::new();
    for field in &record.fields {
        values.push(value_within(index, &field.ty, depth)?);
    }
    let names = record.names().map(|name| ident(name, Span::call_site()));
    Some(Code::new(&match record.style {
        Style::Unit => path.clone(),
        Style::Tuple => quote!(#path(#(#values),*)),
        Style::Braces => quote!(#path { #(#names: #values),* }),
    }))
}
