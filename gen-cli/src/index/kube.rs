//! The root type that kube's `#[derive(CustomResource)]` adds beside a spec.

use quote::quote_spanned;
use syn::Meta;

use super::cfg::{arguments, arguments_of, string};
use super::{TypeItem, skim};

pub fn root_type(spec: &syn::DeriveInput, file: usize) -> Option<TypeItem> {
    let options = arguments_of(&spec.attrs, "kube");
    let option = |key: &str| options.iter().find_map(|meta| string(meta, key));
    let all = |key: &'static str| options.iter().filter_map(move |meta| string(meta, key));
    let (kind, version) = (option("kind")?, option("version")?);
    let name: syn::Ident = parse(option("root").unwrap_or(kind))?;

    let crates: Vec<Meta> = options
        .iter()
        .filter(|meta| meta.path().is_ident("crates"))
        .flat_map(arguments)
        .collect();
    let span = kind.span();
    let openapi = path(&crates, "k8s_openapi")
        .unwrap_or_else(|| syn::parse_quote_spanned!(span=> ::k8s_openapi));
    let derives = all("derive").filter_map(parse::<syn::Path>);
    let attrs = all("attr").filter_map(parse::<Meta>);
    let (vis, spec) = (&spec.vis, &spec.ident);
    let status = path(&options, "status")
        .map(|status| quote_spanned!(span=> #vis status: ::std::option::Option<#status>,));
    let syntax = syn::parse2(quote_spanned! {span=>
        #[derive(Serialize #(, #derives)*)]
        #(#[#attrs])*
        #vis struct #name {
            #vis metadata: #openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta,
            #vis spec: #spec,
            #status
        }
    });
    Some(TypeItem {
        syntax: syntax.ok()?,
        file,
        resource: Some((kind.value(), version.value())),
    })
}

/// A path that is given bare or in quotes.
fn path(options: &[Meta], key: &str) -> Option<syn::Path> {
    options
        .iter()
        .filter(|meta| meta.path().is_ident(key))
        .find_map(|meta| match meta {
            Meta::NameValue(syn::MetaNameValue {
                value: syn::Expr::Path(bare),
                ..
            }) => Some(bare.path.clone()),
            _ => parse(string(meta, key)?),
        })
}

/// The string's contents, placed at the string.
fn parse<T: syn::parse::Parse>(text: &syn::LitStr) -> Option<T> {
    skim::fragment::<proc_macro2::TokenStream>(&text.value()).ok()?;
    text.parse().ok()
}
