//! Lists what a module offers.

use std::collections::{BTreeSet, HashSet};

use super::modules::{Binding, Visibility};
use super::{Index, ModuleId, Namespace, Target};

impl Index<'_> {
    /// The types and modules that `module` offers to the output, in order of name.
    pub fn exports(&mut self, module: ModuleId) -> Vec<(String, Target)> {
        let names = self.all_names(module).into_iter();
        let offered = names.filter_map(|name| {
            let (target, visibility) = self.offered(module, &name, Namespace::Types)?;
            let is_private_import =
                visibility == Visibility::Within(module) && self.home(&target) != Some(module);
            (self.is_visible(visibility, self.viewer) && !is_private_import)
                .then_some((name, target))
        });
        offered.collect()
    }

    pub(super) fn all_names(&mut self, module: ModuleId) -> BTreeSet<String> {
        let (mut names, mut seen, mut pending) =
            (BTreeSet::new(), HashSet::from([module]), vec![module]);
        while let Some(module) = pending.pop() {
            let contents = self.contents(module);
            let is_wanted = |bindings: &[Binding]| {
                bindings
                    .iter()
                    .any(|binding| self.is_visible(binding.visibility, self.viewer))
            };
            names.extend(
                contents
                    .bindings
                    .iter()
                    .filter(|(_, bindings)| is_wanted(bindings))
                    .map(|(name, _)| name.clone()),
            );
            for (path, visibility) in &contents.globs {
                if self.is_visible(*visibility, self.viewer)
                    && let Some(Target::Module(source)) =
                        self.resolve_declared(module, path, Namespace::Types)
                    && seen.insert(source)
                {
                    pending.push(source);
                }
            }
        }
        names
    }
}
