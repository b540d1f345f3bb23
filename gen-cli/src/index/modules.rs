//! The tree of modules, and what each declares.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use convgen_engine::problem::Problem;
use convgen_engine::syntax::Place;
use syn::ext::IdentExt;

use super::{Index, ItemKind, ModuleId, Namespace, Target, TypeItem, cfg, kube, skim};
use crate::output::{DECLARED_SCOPE, is_generated};
use crate::sources::{normalized, shown};
use crate::workspace::CrateId;

/// `#[path]` can make a module contain itself.
const MAX_DEPTH: usize = 64;

pub struct Module {
    pub krate: CrateId,
    pub parent: Option<ModuleId>,
    pub name: String,
    /// Its file, unless it is written inline.
    path: Option<PathBuf>,
    /// The folder of its child modules' files.
    dir: PathBuf,
    declared_at: Option<Place>,
    contents: Option<Rc<Contents>>,
}

#[derive(Default)]
pub struct Contents {
    pub file: usize,
    pub bindings: BTreeMap<String, Vec<Binding>>,
    pub globs: Vec<(UsePath, Visibility)>,
    pub children: Vec<ModuleId>,
    pub types: Vec<super::ItemId>,
    /// The impls of traits that take arguments, among which are the hooks.
    pub impls: Vec<syn::ItemImpl>,
    /// Each other impl, as the last names of its trait and its type.
    pub implemented: HashSet<(String, String)>,
    /// The arguments of each macro that is called where an item can stand.
    pub macro_calls: Vec<String>,
    /// Whether gen-cli wrote the file.
    pub is_generated: bool,
}

pub struct Binding {
    pub origin: Origin,
    pub visibility: Visibility,
}

pub enum Origin {
    Declared(Target, Namespace),
    Imported(UsePath),
}

#[derive(Clone, Default)]
pub struct UsePath {
    pub is_global: bool,
    pub names: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Visibility {
    Public,
    Within(ModuleId),
}

impl Index<'_> {
    pub fn crate_root(&mut self, krate: CrateId) -> ModuleId {
        *self.crate_roots.entry(krate).or_insert_with(|| {
            let about = &self.workspace.crates[krate];
            let (path, dir) = (
                Some(about.root_file.clone()),
                about.root_file.with_file_name(""),
            );
            self.modules.push(Module {
                krate,
                parent: None,
                name: about.name.clone(),
                path,
                dir,
                declared_at: None,
                contents: None,
            });
            self.modules.len() - 1
        })
    }

    /// The module and those around it, innermost first.
    pub(super) fn ancestry(&self, module: ModuleId) -> impl Iterator<Item = ModuleId> {
        std::iter::successors(Some(module), |&module| self.modules[module].parent)
    }

    pub(super) fn is_visible(&self, visibility: Visibility, from: ModuleId) -> bool {
        match visibility {
            Visibility::Public => true,
            Visibility::Within(scope) => self.ancestry(from).any(|module| module == scope),
        }
    }

    /// Every module of a crate, which parses all its files.
    pub(super) fn all_modules(&mut self, krate: CrateId) -> Vec<ModuleId> {
        let mut found = vec![self.crate_root(krate)];
        let mut next = 0;
        while let Some(&module) = found.get(next) {
            // Another crate's generated file may not be written yet.
            let children = self.contents(module).children.clone();
            let is_local = self.modules[self.viewer].krate == krate;
            found.extend(children.into_iter().filter(|&child| {
                is_local || self.modules[child].path.as_deref().is_none_or(Path::exists)
            }));
            next += 1;
        }
        found
    }

    /// The module of a crate that is the file `output`, or that includes a file of its name.
    pub fn module_of_output(&mut self, krate: CrateId, output: &Path) -> Option<ModuleId> {
        let root = self.crate_root(krate);
        self.view_from(root);
        let included = format!("{}\"", output.file_name()?.to_string_lossy());
        let module = self.all_modules(krate).into_iter().find(|&module| {
            self.modules[module].path.as_deref() == Some(output)
                || self
                    .contents(module)
                    .macro_calls
                    .iter()
                    .any(|call| call.contains(&included))
        })?;
        Some(module)
    }

    /// Stands in for an output that no `mod` line declares yet.
    pub fn undeclared_module(&mut self, krate: CrateId, output: &Path) -> ModuleId {
        let (parent, name) = (
            Some(self.crate_root(krate)),
            output
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
        );
        let contents = Some(Rc::default());
        self.modules.push(Module {
            krate,
            parent,
            name,
            path: None,
            dir: PathBuf::new(),
            declared_at: None,
            contents,
        });
        self.modules.len() - 1
    }

    pub(super) fn contents(&mut self, module: ModuleId) -> Rc<Contents> {
        if let Some(contents) = &self.modules[module].contents {
            return Rc::clone(contents);
        }
        let path = self.modules[module].path.clone().unwrap_or_default();
        let contents = Rc::new(if self.outputs.contains(&path) {
            Contents {
                macro_calls: vec![DECLARED_SCOPE.to_owned()],
                ..Contents::default()
            }
        } else {
            self.parse(module, &path).unwrap_or_default()
        });
        Rc::clone(self.modules[module].contents.insert(contents))
    }

    fn parse(&mut self, module: ModuleId, path: &Path) -> Option<Contents> {
        let file = self.sources.read(path).map_err(|error| {
            let Module {
                name, declared_at, ..
            } = &self.modules[module];
            let problem = Problem::new(format!(
                "cannot read module `{name}` from {}: {error}",
                shown(path)
            ));
            Problem {
                place: *declared_at,
                ..problem
            }
            .help("create the file, or remove its `mod` line; gen-cli creates only its own outputs")
            .into()
        });
        let file = self.broken_files.ok(file)?;
        let text = &self.sources.0[file].text;
        let is_generated = is_generated(text);
        let mut syntax = skim::file(text)
            .map_err(|errors| self.broken_files.push_syn(file, errors))
            .ok()?;
        let is_enabled = cfg::apply(
            &mut syntax.attrs,
            &self.workspace.crates[self.modules[module].krate],
        );
        is_enabled.then(|| {
            self.collect(
                module,
                Contents {
                    file,
                    is_generated,
                    ..Contents::default()
                },
                syntax.items,
            )
        })
    }

    fn collect(&mut self, module: ModuleId, contents: Contents, items: Vec<syn::Item>) -> Contents {
        let mut collector = Collector {
            index: self,
            module,
            contents,
        };
        items.into_iter().for_each(|item| collector.add(item));
        collector.contents
    }

    pub(super) fn visibility(&self, module: ModuleId, written: &syn::Visibility) -> Visibility {
        let syn::Visibility::Restricted(restricted) = written else {
            return if matches!(written, syn::Visibility::Public(_)) {
                Visibility::Public
            } else {
                Visibility::Within(module)
            };
        };
        // The path leads to a module around this one, so its depth tells which.
        let mut line: Vec<ModuleId> = self.ancestry(module).collect();
        line.reverse();
        let depth =
            restricted
                .path
                .segments
                .iter()
                .fold(line.len(), |depth, segment| {
                    match segment.ident.to_string().as_str() {
                        "crate" => 1,
                        "self" => depth,
                        "super" => depth.saturating_sub(1),
                        _ => depth + 1,
                    }
                });
        Visibility::Within(line[depth.clamp(1, line.len()) - 1])
    }
}

struct Collector<'a, 'w> {
    index: &'a mut Index<'w>,
    module: ModuleId,
    contents: Contents,
}

impl Collector<'_, '_> {
    fn add(&mut self, mut item: syn::Item) {
        let krate = &self.index.workspace.crates[self.index.modules[self.module].krate];
        if !attributes(&mut item).is_some_and(|attrs| cfg::apply(attrs, krate)) {
            return;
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
            syn::Item::ExternCrate(item) => {
                let is_self = item.ident == "self";
                let path = UsePath {
                    is_global: !is_self,
                    names: vec![if is_self {
                        "crate".to_owned()
                    } else {
                        item.ident.to_string()
                    }],
                };
                self.bind(
                    item.rename.as_ref().map_or(&item.ident, |(_, name)| name),
                    Origin::Imported(path),
                    &item.vis,
                );
            }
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
                self.contents.macro_calls.push(item.mac.tokens.to_string())
            }
            _ => {}
        }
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
        let krate = &self.index.workspace.crates[self.index.modules[self.module].krate];
        cfg::apply_inside(&mut syntax.data, krate);
        let file = self.contents.file;
        let root = kube::root_type(&syntax, file);
        for mut item in root.into_iter().chain([TypeItem {
            syntax,
            file,
            resource: None,
        }]) {
            cfg::apply(&mut item.syntax.attrs, krate);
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
            self.contents.implemented.extend(
                ty.path
                    .segments
                    .last()
                    .map(|ty| (last.ident.to_string(), ty.ident.to_string())),
            );
        }
    }

    fn add_module(&mut self, item: syn::ItemMod) {
        let (name, place) = (
            item.ident.unraw().to_string(),
            Place::token(self.contents.file, item.ident.span()),
        );
        let parent = &self.index.modules[self.module];
        let explicit = item
            .attrs
            .iter()
            .find_map(|attr| cfg::string(&attr.meta, "path"))
            .map(syn::LitStr::value);
        // At the top of a file `#[path]` starts from the file's folder, and inside `mod { }` from the module's.
        let base = parent
            .path
            .as_deref()
            .and_then(Path::parent)
            .unwrap_or(&parent.dir);
        let (nested, flat) = (
            parent.dir.join(&name),
            parent.dir.join(format!("{name}.rs")),
        );
        let is_there =
            |path: &Path| self.index.outputs.iter().any(|output| output == path) || path.exists();
        let (path, dir) = match (
            explicit.map(|path| normalized(&base.join(path))),
            item.content.is_some(),
        ) {
            (explicit, true) => (None, explicit.unwrap_or(nested)),
            (Some(path), false) => (Some(path.clone()), path.with_file_name("")),
            (None, false) if !is_there(&flat) && is_there(&nested.join("mod.rs")) => {
                (Some(nested.join("mod.rs")), nested)
            }
            (None, false) => (Some(flat), nested),
        };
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
                .broken_files
                .push(problem.help("check its `#[path]`"));
        }
        let (id, krate) = (self.index.modules.len(), parent.krate);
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
            origin: Origin::Imported(path),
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
