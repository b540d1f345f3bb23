//! Lists the names in a module that the output can use.

use std::collections::{BTreeSet, HashSet};

use super::resolver::{Resolution, Resolver};
use crate::index::modules::{ModuleId, Namespace, Target};

/// The types and modules that `module` declares or re-exports, in order of name.
pub fn exports(resolver: &mut Resolver<'_>, module: ModuleId) -> Vec<(String, Target)> {
    let mut exports = Vec::new();
    for name in visible_names(resolver, module) {
        let Some(Resolution { target, visibility }) =
            resolver.resolve_member(module, &name, Namespace::Types)
        else {
            continue;
        };
        let tree = resolver.tree();
        if tree.is_visible_to_output(visibility)
            && !tree.is_private_import(module, &target, visibility)
        {
            exports.push((name, target));
        }
    }
    exports
}

/// The names of every kind in `module`, with those that its globs bring in.
pub fn visible_names(resolver: &mut Resolver<'_>, module: ModuleId) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    let mut seen = HashSet::from([module]);
    let mut pending = vec![module];
    while let Some(module) = pending.pop() {
        let contents = resolver.contents(module);
        let tree = resolver.tree();
        for (name, bindings) in &contents.bindings {
            if bindings
                .iter()
                .any(|binding| tree.is_visible_to_output(binding.visibility))
            {
                names.insert(name.clone());
            }
        }
        for (path, visibility) in &contents.globs {
            if resolver.tree().is_visible_to_output(*visibility)
                && let Some(Target::Module(source)) =
                    resolver.resolve(module, path, Namespace::Types)
                && seen.insert(source)
            {
                pending.push(source);
            }
        }
    }
    names
}
