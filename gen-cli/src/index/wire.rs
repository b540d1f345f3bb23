//! What serde calls a field in JSON.

use heck::{
    ToKebabCase, ToLowerCamelCase, ToShoutyKebabCase, ToShoutySnakeCase, ToSnakeCase,
    ToUpperCamelCase,
};
use syn::Meta;
use syn::ext::IdentExt;

use super::cfg::{arguments, arguments_of, string};

/// How the fields of one struct or variant are written.
pub struct Wire {
    options: Vec<Meta>,
    /// The key around the fields, for a variant.
    tag: String,
    case: Option<String>,
}

impl Wire {
    /// A hand-written `Serialize`, like k8s-openapi's, is taken to follow Kubernetes' camel case.
    pub fn of_type(attrs: &[syn::Attribute], is_hand_written: bool) -> Self {
        let options = arguments_of(attrs, "serde");
        let case = option(&options, "rename_all")
            .or_else(|| is_hand_written.then(|| "camelCase".to_owned()));
        Self {
            options,
            tag: String::new(),
            case,
        }
    }

    pub fn of_variant(&self, variant: &syn::Variant) -> Self {
        let options = arguments_of(&variant.attrs, "serde");
        let is_inline = has(&self.options, "untagged")
            || has(&self.options, "tag")
            || has(&options, "untagged");
        let name = || option(&options, "rename").unwrap_or_else(|| self.cased(&variant.ident));
        let tag = option(&self.options, "content")
            .unwrap_or_else(|| if is_inline { String::new() } else { name() });
        let case =
            option(&options, "rename_all").or_else(|| option(&self.options, "rename_all_fields"));
        Self { options, tag, case }
    }

    pub fn field_path(&self, field: &syn::Field, field_count: usize) -> String {
        let options = arguments_of(&field.attrs, "serde");
        let name = match &field.ident {
            None if field_count > 1 => return format!("{}[]", self.tag),
            Some(name) if !has(&options, "flatten") && !has(&self.options, "transparent") => {
                option(&options, "rename").unwrap_or_else(|| self.cased(name))
            }
            _ => return self.tag.clone(),
        };
        if self.tag.is_empty() {
            name
        } else {
            format!("{}.{name}", self.tag)
        }
    }

    fn cased(&self, name: &syn::Ident) -> String {
        let name = name.unraw().to_string();
        match self.case.as_deref() {
            Some("lowercase") => name.to_lowercase(),
            Some("UPPERCASE") => name.to_uppercase(),
            Some("camelCase") => name.to_lower_camel_case(),
            Some("PascalCase") => name.to_upper_camel_case(),
            Some("snake_case") => name.to_snake_case(),
            Some("SCREAMING_SNAKE_CASE") => name.to_shouty_snake_case(),
            Some("kebab-case") => name.to_kebab_case(),
            Some("SCREAMING-KEBAB-CASE") => name.to_shouty_kebab_case(),
            _ => name,
        }
    }
}

fn has(options: &[Meta], key: &str) -> bool {
    options.iter().any(|meta| meta.path().is_ident(key))
}

/// The value of `key = "..."` or of `key(serialize = "...")`.
fn option(options: &[Meta], key: &str) -> Option<String> {
    let meta = options.iter().find(|meta| meta.path().is_ident(key))?;
    let for_serializing = || {
        arguments(meta)
            .iter()
            .find_map(|inner| string(inner, "serialize"))
            .map(syn::LitStr::value)
    };
    string(meta, key)
        .map(syn::LitStr::value)
        .or_else(for_serializing)
}
