//! Applies `cfg` and `cfg_attr`, for the resolved features on this platform.

use std::env::consts;

use proc_macro2::TokenTree;
use syn::punctuated::Punctuated;
use syn::{Attribute, Meta, Token};

use crate::workspace::Crate;

/// Expands `cfg_attr`, and tells whether every `cfg` holds.
pub fn apply(attrs: &mut Vec<Attribute>, krate: &Crate) -> bool {
    while let Some(position) = attrs
        .iter()
        .position(|attr| attr.path().is_ident("cfg_attr"))
    {
        let attr = attrs.remove(position);
        let mut list = arguments(&attr.meta).into_iter();
        if list
            .next()
            .is_some_and(|condition| holds(&condition, krate))
        {
            attrs.splice(
                position..position,
                list.map(|meta| Attribute {
                    meta,
                    ..attr.clone()
                }),
            );
        }
    }
    let mut conditions = attrs.iter().filter(|attr| attr.path().is_ident("cfg"));
    conditions.all(|attr| {
        arguments(&attr.meta)
            .first()
            .is_some_and(|condition| holds(condition, krate))
    })
}

/// Drops the fields and variants that are configured out.
pub fn apply_inside(data: &mut syn::Data, krate: &Crate) {
    fn retain<T>(list: &mut Punctuated<T, Token![,]>, mut keep: impl FnMut(&mut T) -> bool) {
        *list = std::mem::take(list)
            .into_iter()
            .filter_map(|mut item| keep(&mut item).then_some(item))
            .collect();
    }
    let fields = |fields: &mut syn::Fields| match fields {
        syn::Fields::Named(fields) => {
            retain(&mut fields.named, |field| apply(&mut field.attrs, krate));
        }
        syn::Fields::Unnamed(fields) => {
            retain(&mut fields.unnamed, |field| apply(&mut field.attrs, krate));
        }
        syn::Fields::Unit => {}
    };
    match data {
        syn::Data::Struct(data) => fields(&mut data.fields),
        syn::Data::Enum(data) => retain(&mut data.variants, |variant| {
            fields(&mut variant.fields);
            apply(&mut variant.attrs, krate)
        }),
        syn::Data::Union(_) => {}
    }
}

/// The comma-separated contents of `name(...)`, without those that have another form.
pub fn arguments(meta: &Meta) -> Vec<Meta> {
    let list = meta.require_list().into_iter();
    let tokens: Vec<TokenTree> = list.flat_map(|list| list.tokens.clone()).collect();
    let parse = |argument: &[TokenTree]| match argument {
        [TokenTree::Ident(word)] if word == "true" => Some(syn::parse_quote!(all())),
        [TokenTree::Ident(word)] if word == "false" => Some(syn::parse_quote!(any())),
        _ => syn::parse2(argument.iter().cloned().collect()).ok(),
    };
    let is_comma =
        |token: &TokenTree| matches!(token, TokenTree::Punct(punct) if punct.as_char() == ',');
    tokens.split(is_comma).filter_map(parse).collect()
}

/// The contents of every attribute `#[name(...)]`.
pub fn arguments_of(attrs: &[Attribute], name: &str) -> Vec<Meta> {
    attrs
        .iter()
        .filter(|attr| attr.path().is_ident(name))
        .flat_map(|attr| arguments(&attr.meta))
        .collect()
}

/// The string of `key = "string"`.
pub fn string<'a>(meta: &'a Meta, key: &str) -> Option<&'a syn::LitStr> {
    match meta {
        Meta::NameValue(syn::MetaNameValue {
            path,
            value:
                syn::Expr::Lit(syn::ExprLit {
                    lit: syn::Lit::Str(text),
                    ..
                }),
            ..
        }) if path.is_ident(key) => Some(text),
        _ => None,
    }
}

fn holds(condition: &Meta, krate: &Crate) -> bool {
    let Some(name) = condition.path().get_ident().map(ToString::to_string) else {
        return false;
    };
    let inner = || {
        arguments(condition)
            .into_iter()
            .map(|inner| holds(&inner, krate))
    };
    let value = string(condition, &name)
        .map(syn::LitStr::value)
        .unwrap_or_default();
    match name.as_str() {
        "all" => inner().all(|holds| holds),
        "any" => inner().any(|holds| holds),
        "not" => inner().all(|holds| !holds),
        "feature" => krate.features.contains(&value),
        // k8s-openapi's build script sets this from its `v1_NN` feature.
        "k8s_openapi_enabled_version" => krate
            .features
            .contains(&format!("v{}", value.replace('.', "_"))),
        "unix" | "windows" => name == consts::FAMILY,
        "target_family" => value == consts::FAMILY,
        "target_os" => value == consts::OS,
        "target_arch" => value == consts::ARCH,
        "target_pointer_width" => value == usize::BITS.to_string(),
        "target_endian" => (value == "little") == cfg!(target_endian = "little"),
        "debug_assertions" | "target_has_atomic" => true,
        _ => false,
    }
}
