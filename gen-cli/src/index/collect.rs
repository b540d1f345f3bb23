//! Gathers what the items of a module declare and import.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use convgen_engine::problem::Problem;
use convgen_engine::syntax::Place;
use syn::ext::IdentExt;

use super::modules::{Binding, Contents, Module, Origin, UsePath};
use super::syntax::attributes::string;
use super::syntax::cfg::CfgOptions;
use super::syntax::custom_resource::root_type;
use super::{Index, ItemKind, ModuleId, Namespace, Target, TypeItem};
use crate::sources::normalized;

/// `#[path]` can make a module contain itself.
const MAX_DEPTH: usize = 64;

impl Index<'_> {
    pub(super) fn collect(
        &mut self,
        module: ModuleId,
        contents: Contents,
        items: Vec<syn::Item>,
    ) -> Contents {
        let mut collector = Collector {
            cfg: self.cfg_options(module),
            index: self,
            module,
            contents,
        };
        for item in items {
            collector.add(item);
        }
        collector.contents
    }
}

struct Collector<'a, 'w> {
    cfg: CfgOptions,
    index: &'a mut Index<'w>,
    module: ModuleId,
    contents: Contents,
}

impl Collector<'_, '_> {
    fn add(&mut self, mut item: syn::Item) {
        if !attributes(&mut item).is_some_and(|attrs| self.cfg.apply(attrs)) {
            return self.add_disabled(&item);
        }
        match item {
            syn::Item::Struct(item) => self.add_type(item.into()),
            syn::Item::Enum(item) => self.add_type(item.into()),
            syn::Item::Mod(item) => self.add_module(item),
            syn::Item::Use(item) => self.add_use(
                &item.tree,
                UsePath {
                    is_global: item.leading_colon.is_some(),
                    names: Vec::new(),
                },
                &item.vis,
            ),
            syn::Item::ExternCrate(item) => self.add_extern_crate(&item),
            syn::Item::Type(item) => {
                let (name, visibility) = (item.ident.clone(), item.vis.clone());
                self.declare(
                    &name,
                    ItemKind::Alias(Rc::new(item), self.contents.file),
                    Namespace::Types,
                    &visibility,
                );
            }
            syn::Item::Trait(syn::ItemTrait { ident, vis, .. })
            | syn::Item::Union(syn::ItemUnion { ident, vis, .. }) => {
                self.declare(&ident, ItemKind::Opaque, Namespace::Types, &vis);
            }
            syn::Item::Const(syn::ItemConst { ident, vis, .. })
            | syn::Item::Static(syn::ItemStatic { ident, vis, .. })
            | syn::Item::Fn(syn::ItemFn {
                sig: syn::Signature { ident, .. },
                vis,
                ..
            }) => {
                self.declare(&ident, ItemKind::Opaque, Namespace::Values, &vis);
            }
            syn::Item::Impl(item) => self.add_impl(item),
            syn::Item::Macro(item) if item.ident.is_none() => {
                self.contents.macro_calls.push(item.mac.tokens.to_string());
            }
            _ => {}
        }
    }

    fn place(&self, name: &syn::Ident) -> Place {
        Place::token(self.contents.file, name.span())
    }

    fn add_disabled(&mut self, item: &syn::Item) {
        if let syn::Item::Mod(syn::ItemMod { ident, .. })
        | syn::Item::Struct(syn::ItemStruct { ident, .. })
        | syn::Item::Enum(syn::ItemEnum { ident, .. })
        | syn::Item::Type(syn::ItemType { ident, .. }) = item
        {
            let place = self.place(ident);
            self.contents
                .disabled
                .insert(ident.unraw().to_string(), place);
        }
    }

    fn add_extern_crate(&mut self, item: &syn::ItemExternCrate) {
        let is_self = item.ident == "self";
        let name = if is_self {
            "crate".to_owned()
        } else {
            item.ident.to_string()
        };
        let path = UsePath {
            is_global: !is_self,
            names: vec![name],
        };
        self.bind(
            item.rename.as_ref().map_or(&item.ident, |(_, name)| name),
            Origin::Imported(self.place(&item.ident).with(path)),
            &item.vis,
        );
    }

    fn bind(&mut self, name: &syn::Ident, origin: Origin, visibility: &syn::Visibility) {
        let binding = Binding {
            origin,
            visibility: self.index.visibility(self.module, visibility),
        };
        self.contents
            .bindings
            .entry(name.unraw().to_string())
            .or_default()
            .push(binding);
    }

    fn declare(
        &mut self,
        name: &syn::Ident,
        kind: ItemKind,
        namespace: Namespace,
        visibility: &syn::Visibility,
    ) {
        let is_type = matches!(kind, ItemKind::Type(_));
        let id = self
            .index
            .add_item(self.module, &name.unraw().to_string(), kind);
        self.contents.types.extend(is_type.then_some(id));
        self.bind(
            name,
            Origin::Declared(Target::Item(id), namespace),
            visibility,
        );
    }

    fn add_type(&mut self, mut syntax: syn::DeriveInput) {
        self.cfg.apply_inside(&mut syntax.data);
        let file = self.contents.file;
        let root = root_type(&syntax).map(|root| TypeItem {
            syntax: root.syntax,
            file,
            resource: Some((root.kind, root.version)),
        });
        for mut item in root.into_iter().chain([TypeItem {
            syntax,
            file,
            resource: None,
        }]) {
            self.cfg.apply(&mut item.syntax.attrs);
            let (name, visibility) = (item.syntax.ident.clone(), item.syntax.vis.clone());
            self.declare(
                &name,
                ItemKind::Type(Rc::new(item)),
                Namespace::Types,
                &visibility,
            );
        }
    }

    fn add_impl(&mut self, item: syn::ItemImpl) {
        let Some(last) = item
            .trait_
            .as_ref()
            .and_then(|(path, _)| path.segments.last())
        else {
            return;
        };
        if !last.arguments.is_none() {
            self.contents.impls.push(item);
        } else if let syn::Type::Path(ty) = &*item.self_ty {
            let names = ty
                .path
                .segments
                .last()
                .map(|ty| (last.ident.to_string(), ty.ident.to_string()));
            let body = item.brace_token.span.join();
            self.contents
                .implemented
                .extend(names.map(|names| (names, body)));
        }
    }

    /// A child module's file, unless it is inline, and the folder of its own children.
    fn files_of(&self, item: &syn::ItemMod, name: &str) -> (Option<PathBuf>, PathBuf) {
        let parent = &self.index.modules[self.module];
        let explicit = item
            .attrs
            .iter()
            .find_map(|attr| string(&attr.meta, "path"))
            .map(syn::LitStr::value);
        // At the top of a file `#[path]` starts from the file's folder, and inside `mod { }` from the module's.
        let base = parent
            .path
            .as_deref()
            .and_then(Path::parent)
            .unwrap_or(&parent.dir);
        let (nested, flat) = (parent.dir.join(name), parent.dir.join(format!("{name}.rs")));
        let is_there =
            |path: &Path| self.index.outputs.iter().any(|output| output == path) || path.exists();
        match (
            explicit.map(|path| normalized(&base.join(path))),
            item.content.is_some(),
        ) {
            (explicit, true) => (None, explicit.unwrap_or(nested)),
            (Some(path), false) => (Some(path.clone()), path.with_file_name("")),
            (None, false) if !is_there(&flat) && is_there(&nested.join("mod.rs")) => {
                (Some(nested.join("mod.rs")), nested)
            }
            (None, false) => (Some(flat), nested),
        }
    }

    fn add_module(&mut self, item: syn::ItemMod) {
        let (name, place) = (item.ident.unraw().to_string(), self.place(&item.ident));
        let (path, dir) = self.files_of(&item, &name);
        let contains_itself = path.is_some()
            && self
                .index
                .ancestry(self.module)
                .any(|around| self.index.modules[around].path == path);
        if contains_itself || self.index.ancestry(self.module).count() > MAX_DEPTH {
            let problem = Problem::at(
                place,
                format!(
                    "module `{name}` contains itself, or lies more than {MAX_DEPTH} modules deep"
                ),
            );
            return self
                .index
                .fatal_problems
                .push(problem.help("check its `#[path]`"));
        }
        let (id, krate) = (
            self.index.modules.len(),
            self.index.modules[self.module].krate,
        );
        self.index.modules.push(Module {
            krate,
            parent: Some(self.module),
            name,
            path,
            dir,
            declared_at: Some(place),
            contents: None,
        });
        if let Some((_, items)) = item.content {
            let contents = Contents {
                file: self.contents.file,
                is_generated: self.contents.is_generated,
                ..Contents::default()
            };
            self.index.modules[id].contents =
                Some(Rc::new(self.index.collect(id, contents, items)));
        }
        self.contents.children.push(id);
        self.bind(
            &item.ident,
            Origin::Declared(Target::Module(id), Namespace::Types),
            &item.vis,
        );
    }

    fn add_use(&mut self, tree: &syn::UseTree, mut path: UsePath, visibility: &syn::Visibility) {
        let (last, alias) = match tree {
            syn::UseTree::Path(step) => {
                path.names.push(step.ident.unraw().to_string());
                return self.add_use(&step.tree, path, visibility);
            }
            syn::UseTree::Group(group) => {
                return group
                    .items
                    .iter()
                    .for_each(|tree| self.add_use(tree, path.clone(), visibility));
            }
            syn::UseTree::Glob(_) => {
                return self
                    .contents
                    .globs
                    .push((path, self.index.visibility(self.module, visibility)));
            }
            syn::UseTree::Name(name) => (&name.ident, None),
            syn::UseTree::Rename(rename) => (&rename.ident, Some(&rename.rename)),
        };
        if last != "self" || path.names.is_empty() {
            path.names.push(last.unraw().to_string());
        }
        let name = alias.map_or_else(
            || path.names[path.names.len() - 1].clone(),
            |alias| alias.unraw().to_string(),
        );
        let binding = Binding {
            origin: Origin::Imported(self.place(last).with(path)),
            visibility: self.index.visibility(self.module, visibility),
        };
        self.contents
            .bindings
            .entry(name)
            .or_default()
            .push(binding);
    }
}

/// The attributes of the kinds of item that matter.
fn attributes(item: &mut syn::Item) -> Option<&mut Vec<syn::Attribute>> {
    Some(match item {
        syn::Item::Const(item) => &mut item.attrs,
        syn::Item::Enum(item) => &mut item.attrs,
        syn::Item::ExternCrate(item) => &mut item.attrs,
        syn::Item::Fn(item) => &mut item.attrs,
        syn::Item::Impl(item) => &mut item.attrs,
        syn::Item::Macro(item) => &mut item.attrs,
        syn::Item::Mod(item) => &mut item.attrs,
        syn::Item::Static(item) => &mut item.attrs,
        syn::Item::Struct(item) => &mut item.attrs,
        syn::Item::Trait(item) => &mut item.attrs,
        syn::Item::Type(item) => &mut item.attrs,
        syn::Item::Union(item) => &mut item.attrs,
        syn::Item::Use(item) => &mut item.attrs,
        _ => return None,
    })
}
