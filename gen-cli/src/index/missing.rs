//! Says why a path does not resolve.

use std::collections::BTreeSet;

use convgen_engine::problem::Problem;
use convgen_engine::syntax::Placed;

use super::modules::{Origin, UsePath};
use super::names::MAX_CHAIN;
use super::{Index, ModuleId, Namespace, Target};

impl Index<'_> {
    /// A broken import is reported where it stands, and so only once however often it is used.
    pub(super) fn not_found(&mut self, mut module: ModuleId, mut path: Placed<UsePath>) -> Problem {
        let mut trail: Vec<Placed<(ModuleId, String)>> = Vec::new();
        loop {
            let (length, within) = self.known_start(module, &path);
            let step = within.map(|within| (within, path.names[length].clone()));
            let import = step
                .as_ref()
                .and_then(|(within, name)| self.import(*within, name));
            let Some((step, import)) = step.zip(import) else {
                return self.missing(&path, length, within);
            };
            if let Some(start) = trail.iter().position(|known| **known == step) {
                let first = trail[start..]
                    .iter()
                    .min_by_key(|known| &known.value)
                    .unwrap_or(&trail[start]);
                let message = format!("the imports of `{}` form a cycle", first.1);
                return Problem::at(first.place, message)
                    .help("none of these modules declares it; import it from one that does");
            }
            if trail.len() == MAX_CHAIN {
                let message = format!("this import passes through more than {MAX_CHAIN} others");
                return Problem::at(trail[0].place, message)
                    .help("import it from the module that declares it");
            }
            module = step.0;
            trail.push(import.place.with(step));
            path = import;
        }
    }

    /// How many names of the path resolve, and the module in which the next is missing.
    fn known_start(&mut self, module: ModuleId, path: &UsePath) -> (usize, Option<ModuleId>) {
        for length in (1..path.names.len()).rev() {
            let start = UsePath {
                is_global: path.is_global,
                names: path.names[..length].to_vec(),
            };
            match self.resolve_declared(module, &start, Namespace::Types) {
                Some(Target::Module(within)) => return (length, Some(within)),
                Some(_) => return (length, None),
                None => {}
            }
        }
        (0, Some(module))
    }

    /// What `module` imports under `name`, unless that is a crate of the same name.
    fn import(&mut self, module: ModuleId, name: &str) -> Option<Placed<UsePath>> {
        let contents = self.contents(module);
        contents
            .bindings
            .get(name)?
            .iter()
            .find_map(|binding| match &binding.origin {
                Origin::Imported(path) if path.names != [name] => Some(path.clone()),
                _ => None,
            })
    }

    fn missing(
        &mut self,
        path: &Placed<UsePath>,
        length: usize,
        within: Option<ModuleId>,
    ) -> Problem {
        let name = &path.names[length];
        let mut candidates = within.map_or_else(BTreeSet::new, |within| self.all_names(within));
        let searched = match within.filter(|_| length == 0) {
            Some(module) => {
                let krate = &self.workspace.crates[self.modules[module].krate];
                candidates.extend(krate.dependencies.keys().cloned());
                candidates.extend(self.contents(module).bindings.keys().cloned());
                let module = self.canonical_name(&Target::Module(module));
                format!("`{module}` or among its crate's dependencies")
            }
            None => format!("`{}`", path.names[..length].join("::")),
        };
        let problem = Problem::at(path.place, format!("cannot find `{name}` in {searched}"));
        if let Some(place) =
            within.and_then(|within| self.contents(within).disabled.get(name).copied())
        {
            return problem
                .see(place, "`cfg` leaves it out")
                .help("turn its feature on, in Cargo.toml or with `--features`");
        }
        candidates.remove(name);
        let problem = problem.did_you_mean(name, candidates.iter().map(String::as_str));
        if problem.help.is_empty() && length == 0 && path.names.len() > 1 {
            return problem.help(
                "if it is a crate, add it to `[dependencies]`, or turn on the feature that does",
            );
        }
        problem
    }
}
