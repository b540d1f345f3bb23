//! The JSON keys of one type's fields.

use std::collections::HashMap;

use convgen_engine::model::JsonKeys;
use syn::ext::IdentExt;

/// A field of a struct, or of one variant of an enum.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FieldId {
    variant: Option<syn::Ident>,
    /// Its name without `r#`, or its position.
    pub name: String,
}

impl FieldId {
    pub fn new(variant: Option<&syn::Ident>, member: &syn::Member) -> Self {
        let name = match member {
            syn::Member::Named(name) => name.unraw().to_string(),
            syn::Member::Unnamed(position) => position.index.to_string(),
        };
        Self {
            variant: variant.cloned(),
            name,
        }
    }
}

/// A field that has no entry is `Unknown`.
#[derive(Default)]
pub struct FieldKeys(HashMap<FieldId, JsonKeys>);

impl FieldKeys {
    pub fn get(&self, variant: Option<&syn::Ident>, name: &str) -> JsonKeys {
        let field = FieldId {
            variant: variant.cloned(),
            name: name.to_owned(),
        };
        self.0.get(&field).cloned().unwrap_or(JsonKeys::Unknown)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A field that is written in two places has no one path, and becomes `Unknown`.
    pub fn insert(&mut self, field: FieldId, keys: JsonKeys) {
        let conflicts = self.0.get(&field).is_some_and(|known| *known != keys);
        let keys = if conflicts { JsonKeys::Unknown } else { keys };
        self.0.insert(field, keys);
    }
}
