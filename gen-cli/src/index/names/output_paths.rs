//! Finds a path by which the output can name an item, which may be declared in a private module.
//!
//! Each way is tried only if the cheaper ones before it fail:
//!
//! 1. the path of the declaration, such as `storage::disks::Disk`, if every step is visible;
//! 2. the shortest path over the re-exports seen so far, such as `storage::prelude::Disk`;
//! 3. the same, after parsing the item's whole crate for more re-exports.

use std::collections::{HashMap, HashSet, VecDeque};
use std::rc::Rc;

use convgen_engine::syntax::ident;
use proc_macro2::Span;

use super::resolver::Resolver;
use crate::index::modules::{Contents, ModuleId, Namespace, Target, Visibility};

/// The paths that have been found from one output's module.
#[derive(Default)]
pub struct OutputPaths(HashMap<Target, Option<Rc<[String]>>>);

impl OutputPaths {
    /// A path that starts with `crate`, `std` or a dependency's name.
    pub fn path_to(
        &mut self,
        resolver: &mut Resolver<'_>,
        target: &Target,
    ) -> Option<Rc<[String]>> {
        if let Some(known) = self.0.get(target) {
            return known.clone();
        }
        let found = find_path(resolver, target).map(Rc::from);
        self.0.insert(target.clone(), found.clone());
        found
    }
}

/// A path as Rust, with `r#` where it is needed.
pub fn joined(path: &[String]) -> String {
    path.iter()
        .map(|name| ident(name, Span::call_site()).to_string())
        .collect::<Vec<String>>()
        .join("::")
}

fn find_path(resolver: &mut Resolver<'_>, target: &Target) -> Option<Vec<String>> {
    if let Target::Std(path) = target {
        let mut names = vec!["std".to_owned()];
        names.extend(path.split_terminator("::").map(String::from));
        return Some(names);
    }
    declared_path(resolver, target)
        .or_else(|| reexported_path(resolver, target))
        .or_else(|| {
            discover_reexports(resolver, target);
            reexported_path(resolver, target)
        })
}

fn declared_path(resolver: &mut Resolver<'_>, target: &Target) -> Option<Vec<String>> {
    let Some(parent) = resolver.tree().parent_of(target) else {
        return Some(vec![crate_name(resolver, target)?]);
    };
    let visibility = visibility_in(resolver, parent, target)?;
    if !resolver.tree().is_visible_to_output(visibility) {
        return None;
    }
    let mut path = declared_path(resolver, &Target::Module(parent))?;
    path.push(resolver.tree().name_of(target).to_owned());
    Some(path)
}

/// Searches breadth first, from the target through the modules that export it to a crate's root.
fn reexported_path(resolver: &mut Resolver<'_>, target: &Target) -> Option<Vec<String>> {
    let mut seen = HashSet::from([target.clone()]);
    let mut pending = VecDeque::from([(target.clone(), Vec::new())]);
    while let Some((step, rest_of_path)) = pending.pop_front() {
        if let Some(root) = crate_name(resolver, &step) {
            return Some([vec![root], rest_of_path].concat());
        }
        // Most re-exports are in a module around the item, and asking makes the resolver note them.
        for around in resolver.tree().modules_around(&step) {
            visibility_in(resolver, around, &step);
        }
        for export in resolver.known_exports(&step) {
            let exporter = Target::Module(export.module);
            if resolver.tree().is_visible_to_output(export.visibility)
                && seen.insert(exporter.clone())
            {
                // A type in a module that a macro makes has both names as its own.
                let mut path: Vec<String> = export.name.split("::").map(String::from).collect();
                path.extend_from_slice(&rest_of_path);
                pending.push_back((exporter, path));
            }
        }
    }
    None
}

/// Makes the resolver note the exports of the target and of the modules around it: those in every
/// module of its crate, and those in the roots of other crates.
fn discover_reexports(resolver: &mut Resolver<'_>, target: &Target) {
    let tree = resolver.tree();
    let around = tree.modules_around(target);
    let Some(&root) = around.last() else {
        return;
    };
    let krate = tree.modules[root].krate;
    let mut wanted = vec![tree.name_of(target).to_owned()];
    wanted.extend(
        around
            .iter()
            .map(|&module| tree.modules[module].name.clone()),
    );

    let mut modules = resolver.loader.known_crate_roots();
    if crate_name(resolver, &Target::Module(root)).is_some() {
        modules.extend(resolver.loader.all_modules(krate));
    }
    for module in modules {
        let contents = resolver.contents(module);
        let aliases = contents
            .bindings
            .keys()
            .filter(|name| imports_one_of(&contents, name, &wanted));
        for name in aliases.chain(&wanted) {
            resolver.resolve_member(module, name, Namespace::Types);
        }
    }
}

/// Whether the module has `use ...::wanted as name`.
fn imports_one_of(contents: &Contents, name: &str, wanted: &[String]) -> bool {
    let mut originals = contents
        .imports_of(name)
        .filter_map(|path| path.names.last());
    originals.any(|original| wanted.contains(original))
}

/// What the output calls the target, if that is the root of its own crate or of a dependency.
fn crate_name(resolver: &Resolver<'_>, target: &Target) -> Option<String> {
    let tree = resolver.tree();
    let &Target::Module(module) = target else {
        return None;
    };
    let module = &tree.modules[module];
    if module.parent.is_some() {
        return None;
    }
    if module.krate == tree.output_crate() {
        return Some("crate".to_owned());
    }
    let dependencies = &resolver.loader.workspace.crates[tree.output_crate()].dependencies;
    let (name, _) = dependencies.iter().find(|&(_, &id)| id == module.krate)?;
    Some(name.clone())
}

/// Who can reach the target through `module`, under the target's own name.
fn visibility_in(
    resolver: &mut Resolver<'_>,
    module: ModuleId,
    target: &Target,
) -> Option<Visibility> {
    let name = resolver.tree().name_of(target).to_owned();
    [Namespace::Types, Namespace::Values]
        .into_iter()
        .filter_map(|namespace| resolver.resolve_member(module, &name, namespace))
        .find(|found| found.target == *target)
        .map(|found| found.visibility)
}
