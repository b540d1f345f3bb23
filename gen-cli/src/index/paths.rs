//! Finds a path by which the output can name an item, which may be declared in a private module.

use std::collections::{HashSet, VecDeque};
use std::rc::Rc;

use super::modules::{Origin, Visibility};
use super::{Index, ModuleId, Namespace, Target};

impl Index<'_> {
    /// A path that starts with `crate`, `std` or a dependency's name.
    pub fn path_to(&mut self, target: &Target) -> Option<Rc<[String]>> {
        if let Target::Std(path) = target {
            return Some(
                ["std"]
                    .into_iter()
                    .chain(path.split("::"))
                    .filter(|name| !name.is_empty())
                    .map(String::from)
                    .collect(),
            );
        }
        if let Some(known) = self.paths.get(target) {
            return known.clone();
        }
        let found = self
            .declared_path(target)
            .or_else(|| self.reexported_path(target))
            .or_else(|| {
                self.search_everywhere(target);
                self.reexported_path(target)
            });
        self.paths
            .entry(target.clone())
            .or_insert(found.map(Rc::from))
            .clone()
    }

    /// The path of the declaration, for messages about what the output cannot name.
    pub fn canonical_name(&self, target: &Target) -> String {
        let around = self
            .home(target)
            .into_iter()
            .flat_map(|home| self.ancestry(home));
        let mut names: Vec<&str> = [self.own_name(target)]
            .into_iter()
            .chain(around.map(|module| &*self.modules[module].name))
            .collect();
        names.reverse();
        names.join("::")
    }

    fn own_name<'a>(&'a self, target: &'a Target) -> &'a str {
        match target {
            Target::Module(module) => &self.modules[*module].name,
            Target::Item(item) => &self.items[*item].name,
            Target::Std(path) => path,
        }
    }

    /// The name of a crate's root module, if the output's crate has one for it.
    fn root_name(&self, target: &Target) -> Option<String> {
        let &Target::Module(module) = target else {
            return None;
        };
        let (krate, local) = (self.modules[module].krate, self.modules[self.viewer].krate);
        let mut dependencies = self.workspace.crates[local].dependencies.iter();
        let name = if krate == local {
            "crate"
        } else {
            dependencies.find(|&(_, &id)| id == krate)?.0
        };
        self.modules[module]
            .parent
            .is_none()
            .then(|| name.to_owned())
    }

    /// How `module` offers the target under its own name.
    fn offer(&mut self, module: ModuleId, target: &Target, name: &str) -> Option<Visibility> {
        let mut offers = [Namespace::Types, Namespace::Values]
            .into_iter()
            .filter_map(|namespace| self.offered(module, name, namespace));
        offers
            .find(|(offered, _)| offered == target)
            .map(|(_, visibility)| visibility)
    }

    fn declared_path(&mut self, target: &Target) -> Option<Vec<String>> {
        let Some(home) = self.home(target) else {
            return Some(vec![self.root_name(target)?]);
        };
        let name = self.own_name(target).to_owned();
        self.offer(home, target, &name)
            .filter(|&visibility| self.is_visible(visibility, self.viewer))?;
        let mut path = self.declared_path(&Target::Module(home))?;
        path.push(name);
        Some(path)
    }

    /// The shortest path over the re-exports seen so far, and those in the modules around each step.
    fn reexported_path(&mut self, target: &Target) -> Option<Vec<String>> {
        let mut seen = HashSet::from([target.clone()]);
        let mut pending = VecDeque::from([(target.clone(), Vec::new())]);
        while let Some((target, tail)) = pending.pop_front() {
            if let Some(root) = self.root_name(&target) {
                return Some([vec![root], tail].concat());
            }
            let name = self.own_name(&target).to_owned();
            for around in self
                .home(&target)
                .into_iter()
                .flat_map(|home| self.ancestry(home))
                .collect::<Vec<ModuleId>>()
            {
                self.offer(around, &target, &name);
            }
            for route in self.names.routes.get(&target).into_iter().flatten() {
                if self.is_visible(route.visibility, self.viewer)
                    && seen.insert(Target::Module(route.module))
                {
                    let names = route
                        .name
                        .split("::")
                        .map(String::from)
                        .chain(tail.iter().cloned());
                    pending.push_back((Target::Module(route.module), names.collect()));
                }
            }
        }
        None
    }

    /// Looks for re-exports in every module of the target's crate, and in what else is parsed.
    fn search_everywhere(&mut self, target: &Target) {
        let Some(home) = self.home(target) else {
            return;
        };
        let krate = self.modules[home].krate;
        let steps: Vec<Target> = [target.clone()]
            .into_iter()
            .chain(self.ancestry(home).map(Target::Module))
            .collect();
        let wanted: Vec<String> = steps
            .iter()
            .map(|step| self.own_name(step).to_owned())
            .collect();
        let mut modules: Vec<ModuleId> = self.crate_roots.values().copied().collect();
        modules.sort_unstable();
        if self.root_name(&steps[steps.len() - 1]).is_some() {
            modules.extend(self.all_modules(krate));
        }
        for module in modules {
            let contents = self.contents(module);
            let imports_a_step = |origin: &Origin| matches!(origin, Origin::Imported(path) if path.names.last().is_some_and(|last| wanted.contains(last)));
            let aliases = contents.bindings.iter().filter(|(_, bindings)| {
                bindings
                    .iter()
                    .any(|binding| imports_a_step(&binding.origin))
            });
            for name in aliases.map(|(name, _)| name).chain(&wanted) {
                self.offered(module, name, Namespace::Types);
            }
        }
    }
}
