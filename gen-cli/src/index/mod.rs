//! Finds and resolves types in source, without compiling it. A file is parsed when first needed.

mod code;
mod collect;
mod definitions;
mod exports;
mod guesses;
mod impls;
mod json_keys;
mod missing;
mod modules;
mod names;
mod paths;
mod syntax;
mod types;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::rc::Rc;

use convgen_engine::model::{Definition, Head, Ty};
use convgen_engine::problem::Problems;
use convgen_engine::syntax::Place;

use self::impls::Impls;
pub use self::modules::DECLARED_SCOPE;
use self::modules::Module;
use self::names::Names;
pub use self::names::{Namespace, Target};
pub use self::syntax::parse::fragment as parse_fragment;
pub use self::types::{Site, joined};
use crate::sources::Sources;
use crate::workspace::{CrateId, Workspace};

pub type ModuleId = usize;
pub type ItemId = usize;

pub struct Index<'w> {
    pub workspace: &'w Workspace,
    sources: Sources,
    /// What is wrong with the source, as opposed to the rules.
    pub problems: Problems,
    /// Why types are missing altogether, which makes every other problem a likely consequence.
    fatal_problems: Problems,
    /// Whether definitions are for `explain`, which needs JSON names and also shows private fields.
    pub is_explaining: bool,
    /// Files that this run generates, and so never reads.
    outputs: Vec<PathBuf>,
    /// The module from which types must be visible.
    viewer: ModuleId,
    modules: Vec<Module>,
    crate_roots: HashMap<CrateId, ModuleId>,
    items: Vec<Item>,
    names: Names,
    paths: HashMap<Target, Option<Rc<[String]>>>,
    definitions: HashMap<Ty, Option<Rc<Definition>>>,
    /// How many of the definitions each generic type has.
    instances: HashMap<Head, usize>,
    /// What each alias stands for. Aliases of aliases would otherwise take exponential time.
    aliases: HashMap<(ItemId, Vec<Ty>), Ty>,
    aliases_in_progress: HashSet<ItemId>,
    impls: Impls,
}

pub struct Item {
    pub module: ModuleId,
    pub name: String,
    pub kind: ItemKind,
}

#[derive(Clone)]
pub enum ItemKind {
    /// A struct or an enum.
    Type(Rc<TypeItem>),
    Alias(Rc<syn::ItemType>, usize),
    /// A trait, function, constant or union, or something that a macro makes.
    Opaque,
}

pub struct TypeItem {
    /// With `cfg` and `cfg_attr` applied.
    pub syntax: syn::DeriveInput,
    pub file: usize,
    /// Its kind and version, if it is the root type of a custom resource.
    pub resource: Option<(String, String)>,
}

impl TypeItem {
    pub fn place(&self) -> Place {
        Place::token(self.file, self.syntax.ident.span())
    }
}

impl<'w> Index<'w> {
    pub fn new(workspace: &'w Workspace, sources: Sources, outputs: Vec<PathBuf>) -> Self {
        Self {
            workspace,
            sources,
            problems: Problems::default(),
            fatal_problems: Problems::default(),
            is_explaining: false,
            outputs,
            viewer: 0,
            modules: Vec::new(),
            crate_roots: HashMap::new(),
            items: Vec::new(),
            names: Names::default(),
            paths: HashMap::new(),
            definitions: HashMap::new(),
            instances: HashMap::new(),
            aliases: HashMap::new(),
            aliases_in_progress: HashSet::new(),
            impls: Impls::default(),
        }
    }

    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    pub fn sources_mut(&mut self) -> &mut Sources {
        &mut self.sources
    }

    pub fn take_fatal_problems(&mut self) -> Vec<convgen_engine::problem::Problem> {
        self.fatal_problems.take()
    }

    /// Sets the module that receives generated code.
    pub fn view_from(&mut self, module: ModuleId) {
        if self.viewer != module {
            self.viewer = module;
            self.paths.clear();
            self.definitions.clear();
            self.instances.clear();
        }
    }

    pub fn item(&self, ty: &Ty) -> Option<&Item> {
        if let Head::Item(id) = ty.head {
            Some(&self.items[id])
        } else {
            None
        }
    }

    /// The type's name without its module; empty unless an item declares it.
    pub fn short_name(&self, ty: &Ty) -> &str {
        self.item(ty).map_or("", |item| &item.name)
    }

    pub fn is_enum(&self, ty: &Ty) -> bool {
        self.type_item(ty)
            .is_some_and(|item| matches!(item.syntax.data, syn::Data::Enum(_)))
    }

    /// The modules around the type's declaration, innermost first.
    pub fn modules_around(&self, ty: &Ty) -> impl Iterator<Item = ModuleId> {
        self.item(ty)
            .into_iter()
            .flat_map(|item| self.ancestry(item.module))
    }

    pub fn type_item(&self, ty: &Ty) -> Option<Rc<TypeItem>> {
        if let ItemKind::Type(item) = &self.item(ty)?.kind {
            Some(Rc::clone(item))
        } else {
            None
        }
    }

    pub fn crate_of(&self, ty: &Ty) -> Option<CrateId> {
        self.item(ty).map(|item| self.modules[item.module].krate)
    }

    /// The crate that receives generated code.
    pub fn viewing_crate(&self) -> CrateId {
        self.crate_of_module(self.viewer)
    }

    pub fn crate_of_module(&self, module: ModuleId) -> CrateId {
        self.modules[module].krate
    }

    /// Every struct and enum that has been parsed.
    pub fn known_types(&self) -> Vec<Ty> {
        let types = self
            .items
            .iter()
            .enumerate()
            .filter(|(_, item)| matches!(item.kind, ItemKind::Type(_)));
        types.map(|(id, _)| Ty::plain(Head::Item(id))).collect()
    }

    fn add_item(&mut self, module: ModuleId, name: &str, kind: ItemKind) -> ItemId {
        self.items.push(Item {
            module,
            name: name.to_owned(),
            kind,
        });
        self.items.len() - 1
    }
}
