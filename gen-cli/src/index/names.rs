//! Resolves paths through modules, imports and globs.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use convgen_engine::problem::Problem;
use convgen_engine::syntax::Place;

use super::guesses::{Guess, is_in_std, prelude};
use super::modules::{Binding, Origin, UsePath, Visibility};
use super::{Index, ItemId, ItemKind, ModuleId};

/// Imports of imports.
pub const MAX_CHAIN: usize = 1_000;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Module(ModuleId),
    Item(ItemId),
    /// A path in `std`, `core` or `alloc`, without the crate; or a primitive.
    Std(Rc<str>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Namespace {
    Types,
    Values,
}

/// A name by which a module offers a target.
#[derive(Clone, PartialEq)]
pub struct Route {
    pub module: ModuleId,
    pub name: String,
    pub visibility: Visibility,
}

type Key = (ModuleId, String, Namespace, Guess);

#[derive(Default)]
pub struct Names {
    found: HashMap<Key, (Target, Visibility)>,
    /// What the present query has looked for. Globs may form cycles.
    visited: HashSet<Key>,
    depth: usize,
    pub macro_made: HashMap<(ModuleId, String), ItemId>,
    /// The re-exports seen so far.
    pub routes: HashMap<Target, Vec<Route>>,
}

impl From<&syn::Path> for UsePath {
    fn from(path: &syn::Path) -> Self {
        let names = path
            .segments
            .iter()
            .map(|segment| syn::ext::IdentExt::unraw(&segment.ident).to_string());
        Self {
            is_global: path.leading_colon.is_some(),
            names: names.collect(),
        }
    }
}

impl Index<'_> {
    /// What a path of a type or a module means in `module`.
    pub fn resolve(
        &mut self,
        module: ModuleId,
        path: &syn::Path,
        place: Place,
    ) -> Result<Target, Box<Problem>> {
        let path = UsePath::from(path);
        let mut guesses = [Guess::Never, Guess::Mentioned, Guess::Anywhere].into_iter();
        guesses
            .find_map(|guess| self.query(module, &path, Namespace::Types, guess))
            .ok_or_else(|| self.not_found(module, place.with(path)).into())
    }

    /// Like [`resolve`](Self::resolve), where something that a macro makes would be of no use.
    pub fn resolve_exactly(
        &mut self,
        module: ModuleId,
        path: &syn::Path,
        place: Place,
    ) -> Result<Target, Box<Problem>> {
        let path = UsePath::from(path);
        self.resolve_declared(module, &path, Namespace::Types)
            .ok_or_else(|| self.not_found(module, place.with(path)).into())
    }

    /// What a path means, if an item declares it.
    pub(super) fn resolve_declared(
        &mut self,
        module: ModuleId,
        path: &UsePath,
        namespace: Namespace,
    ) -> Option<Target> {
        self.query(module, path, namespace, Guess::Never)
    }

    /// What `module` offers under `name`, and to whom.
    pub(super) fn offered(
        &mut self,
        module: ModuleId,
        name: &str,
        namespace: Namespace,
    ) -> Option<(Target, Visibility)> {
        self.names.visited.clear();
        self.lookup(module, name, namespace, Guess::Never)
    }

    /// The module that declares the target.
    pub(super) fn home(&self, target: &Target) -> Option<ModuleId> {
        match *target {
            Target::Module(module) => self.modules[module].parent,
            Target::Item(item) => Some(self.items[item].module),
            Target::Std(_) => None,
        }
    }

    fn query(
        &mut self,
        module: ModuleId,
        path: &UsePath,
        namespace: Namespace,
        guess: Guess,
    ) -> Option<Target> {
        self.names.visited.clear();
        self.follow(module, path, namespace, guess)
    }

    fn follow(
        &mut self,
        module: ModuleId,
        path: &UsePath,
        namespace: Namespace,
        guess: Guess,
    ) -> Option<Target> {
        let namespace_at = |position: usize| {
            if position + 1 == path.names.len() {
                namespace
            } else {
                Namespace::Types
            }
        };
        let mut target = self.start(module, path, namespace_at(0), guess)?;
        for (position, name) in path.names.iter().enumerate().skip(1) {
            target = match target {
                Target::Module(module) if name == "super" => {
                    Target::Module(self.modules[module].parent?)
                }
                Target::Module(module) => {
                    self.member(module, name, namespace_at(position), guess)?
                }
                Target::Std(parent) if parent.is_empty() => Target::Std(name.as_str().into()),
                Target::Std(parent) => Target::Std(format!("{parent}::{name}").into()),
                Target::Item(item)
                    if guess != Guess::Never
                        && matches!(self.items[item].kind, ItemKind::Opaque) =>
                {
                    let (module, inside) = (
                        self.items[item].module,
                        format!("{}::{name}", self.items[item].name),
                    );
                    Target::Item(self.macro_made(module, &inside))
                }
                Target::Item(_) => return None,
            };
        }
        Some(target)
    }

    /// What an item declares comes before what a macro might.
    fn member(
        &mut self,
        module: ModuleId,
        name: &str,
        namespace: Namespace,
        guess: Guess,
    ) -> Option<Target> {
        let declared = self.lookup(module, name, namespace, Guess::Never);
        Some(
            declared
                .or_else(|| self.lookup(module, name, namespace, guess))?
                .0,
        )
    }

    fn start(
        &mut self,
        module: ModuleId,
        path: &UsePath,
        namespace: Namespace,
        guess: Guess,
    ) -> Option<Target> {
        let (name, krate) = (path.names.first()?.as_str(), self.modules[module].krate);
        let root = self.crate_root(krate);
        match name {
            "crate" => return Some(Target::Module(root)),
            "self" => return Some(Target::Module(module)),
            "super" => return self.modules[module].parent.map(Target::Module),
            _ => {}
        }
        let local = if path.is_global {
            None
        } else {
            self.member(module, name, namespace, Guess::Never)
        };
        local
            .or_else(|| {
                self.dependency(krate, name)
                    .filter(|_| namespace == Namespace::Types)
            })
            .or_else(|| prelude(name).filter(|_| !path.is_global && namespace == Namespace::Types))
            .or_else(|| self.through_root(root, name, namespace))
            .or_else(|| {
                self.member(module, name, namespace, guess)
                    .filter(|_| !path.is_global)
            })
    }

    fn dependency(&mut self, krate: usize, name: &str) -> Option<Target> {
        if matches!(name, "std" | "core" | "alloc") {
            return Some(Target::Std("".into()));
        }
        let named = self.workspace.crates[krate].dependencies.get(name).copied();
        // Rules and suggestions say `convgen`, whatever the manifest calls it.
        let id = named.or_else(|| {
            Some(
                self.workspace
                    .runtime_of(krate)
                    .filter(|_| name == "convgen")?
                    .1,
            )
        })?;
        Some(Target::Module(self.crate_root(id)))
    }

    /// `extern crate` in the root serves every module, and in the 2015 edition all of the root does.
    fn through_root(&mut self, root: ModuleId, name: &str, namespace: Namespace) -> Option<Target> {
        let target = self.member(root, name, namespace, Guess::Never)?;
        let is_crate =
            matches!(target, Target::Module(module) if self.modules[module].parent.is_none());
        (is_crate || self.workspace.crates[self.modules[root].krate].is_2015).then_some(target)
    }

    fn lookup(
        &mut self,
        module: ModuleId,
        name: &str,
        namespace: Namespace,
        guess: Guess,
    ) -> Option<(Target, Visibility)> {
        let key = (module, name.to_owned(), namespace, guess);
        if let Some(known) = self.names.found.get(&key) {
            return Some(known.clone());
        }
        if self.names.depth > MAX_CHAIN || !self.names.visited.insert(key.clone()) {
            return None;
        }
        self.names.depth += 1;
        let found = self.search(module, name, namespace, guess);
        self.names.depth -= 1;
        let (target, visibility) = found?;
        if visibility != Visibility::Within(module) || self.home(&target) == Some(module) {
            self.add_route(
                target.clone(),
                Route {
                    module,
                    name: name.to_owned(),
                    visibility,
                },
            );
        }
        self.names.found.insert(key, (target.clone(), visibility));
        Some((target, visibility))
    }

    pub(super) fn add_route(&mut self, target: Target, route: Route) {
        let routes = self.names.routes.entry(target).or_default();
        if !routes.contains(&route) {
            routes.push(route);
        }
    }

    fn search(
        &mut self,
        module: ModuleId,
        name: &str,
        namespace: Namespace,
        guess: Guess,
    ) -> Option<(Target, Visibility)> {
        let contents = self.contents(module);
        let bindings = contents.bindings.get(name).map_or(&[][..], Vec::as_slice);
        let declared = bindings.iter().find_map(|binding| match &binding.origin {
            Origin::Declared(target, declared_in) if *declared_in == namespace => {
                Some((target.clone(), binding.visibility))
            }
            _ => None,
        });
        let imported = |binding: &Binding| match &binding.origin {
            Origin::Imported(path) => Some((
                self.follow(module, path, namespace, guess)?,
                binding.visibility,
            )),
            Origin::Declared(..) => None,
        };
        if let Some(found) = declared.or_else(|| bindings.iter().find_map(imported)) {
            return Some(found);
        }
        if self.may_make(module, name, guess) {
            return Some((
                Target::Item(self.macro_made(module, name)),
                Visibility::Public,
            ));
        }
        contents.globs.iter().find_map(|(path, visibility)| {
            match self.follow(module, path, Namespace::Types, Guess::Never)? {
                Target::Module(source) => {
                    let (target, offered) = self.lookup(source, name, namespace, guess)?;
                    self.is_visible(offered, module).then_some((
                        target,
                        if *visibility == Visibility::Public {
                            offered
                        } else {
                            *visibility
                        },
                    ))
                }
                Target::Std(parent) => is_in_std(&parent, name, guess)
                    .then(|| (Target::Std(format!("{parent}::{name}").into()), *visibility)),
                Target::Item(_) => None,
            }
        })
    }
}
