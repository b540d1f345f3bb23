//! Finds a type's impls of `Default` and of `Serialize`.

use convgen_engine::model::{Container, Head, Ty};

use super::json_keys::{self, FieldKeys};
use crate::index::modules::{ItemId, ModuleId, Namespace, Target};
use crate::index::names::{Resolver, is_mentioned_by_macro};
use crate::index::syntax::attributes::derives;

const STD_TYPES_WITH_DEFAULT: [&str; 3] = ["string::String", "time::Duration", "path::PathBuf"];

/// Whether the type is known to implement `Default`.
pub fn has_default(resolver: &mut Resolver<'_>, ty: &Ty) -> bool {
    let head_has_default = match &ty.head {
        Head::Container(Container::Box) => true,
        // These start out empty, whatever they hold.
        Head::Container(_) => return true,
        Head::Std(path) => {
            path.starts_with("primitive::") || STD_TYPES_WITH_DEFAULT.contains(&&**path)
        }
        Head::Compound(template) => template.starts_with('('),
        Head::Item(id) => item_has_default(resolver, *id),
        Head::Param(_) | Head::Written(_) | Head::Unknown => false,
    };
    head_has_default && ty.args.iter().all(|arg| has_default(resolver, arg))
}

/// Looks only in the item's own module, so that no more files are parsed.
fn item_has_default(resolver: &mut Resolver<'_>, id: ItemId) -> bool {
    let contents = resolver.contents(resolver.tree().items[id].module);
    let item = &resolver.tree().items[id];
    let attrs = item
        .as_type()
        .map_or(&[][..], |declared| &declared.syntax.attrs);
    contents.impls_of("Default", &item.name).next().is_some()
        || derives(attrs).iter().any(|name| name == "Default")
}

/// Where the type's `Serialize` writes its fields. A type without one gets the derive's keys.
pub fn field_keys(resolver: &mut Resolver<'_>, id: ItemId, syntax: &syn::DeriveInput) -> FieldKeys {
    let derives = derives(&syntax.attrs);
    if derives.iter().any(|name| name == "Serialize") {
        return json_keys::derived(syntax);
    }
    // Such as `SerializeDisplay` and `Serialize_tuple`.
    if derives.iter().any(|name| name.contains("Serialize")) {
        return FieldKeys::default();
    }
    let own_module = resolver.tree().items[id].module;
    if let Some(keys) = keys_from_impl_in(resolver, own_module, id, syntax) {
        return keys;
    }
    let krate = resolver.tree().modules[own_module].krate;
    if resolver.loader.workspace.depends_on_serde(krate) {
        for module in resolver.loader.all_modules(krate) {
            if let Some(keys) = keys_from_impl_in(resolver, module, id, syntax) {
                return keys;
            }
        }
        // That macro may write the impl.
        if is_mentioned_by_macro(&resolver.contents(own_module), &syntax.ident.to_string()) {
            return FieldKeys::default();
        }
    }
    json_keys::derived(syntax)
}

/// Reads the item's hand-written `Serialize`, if `module` has it.
fn keys_from_impl_in(
    resolver: &mut Resolver<'_>,
    module: ModuleId,
    id: ItemId,
    syntax: &syn::DeriveInput,
) -> Option<FieldKeys> {
    let contents = resolver.contents(module);
    let name = resolver.tree().items[id].name.clone();
    let found = contents.impls_of("Serialize", &name).find(|candidate| {
        resolver.resolve(module, &candidate.self_type, Namespace::Types) == Some(Target::Item(id))
    })?;
    let body = found.body.source_text().unwrap_or_default();
    Some(json_keys::handwritten(syntax, &body))
}
