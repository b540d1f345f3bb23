//! Signs that a macro declares a name. Macros are not expanded, so none of them is proof.

use quote::ToTokens;

use crate::index::modules::{Contents, ModuleTree, TypeItem};

/// As `Quota` is by `newtype!(Quota, u32);`.
pub fn is_mentioned_by_macro(contents: &Contents, name: &str) -> bool {
    contents.macro_calls.iter().any(|call| has_word(call, name))
}

/// Whether the module calls any macro, or has a derive that could add the name.
pub fn could_be_made_by_macro(tree: &ModuleTree, contents: &Contents, name: &str) -> bool {
    if !contents.macro_calls.is_empty() {
        return true;
    }
    contents.types.iter().any(|&id| {
        let item = &tree.items[id];
        item.as_type()
            .is_some_and(|declared| derive_could_add(declared, &item.name, name))
    })
}

/// A derive names what it adds in an attribute, or after its type: `SpecBuilder` beside `Spec`.
fn derive_could_add(declared: &TypeItem, type_name: &str, name: &str) -> bool {
    declared
        .syntax
        .attrs
        .iter()
        // What these two add is known.
        .filter(|attr| !attr.path().is_ident("convert") && !attr.path().is_ident("kube"))
        .any(|attr| {
            name.starts_with(type_name) || has_word(&attr.to_token_stream().to_string(), name)
        })
}

fn has_word(text: &str, word: &str) -> bool {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .any(|found| found == word)
}
