//! One crate with its `conversion.toml`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use convgen_engine::model::{Head, Ty};
use convgen_engine::plan::{Hook, HookScope, Impl, Plan, Request, plan};
use convgen_engine::problem::{Problem, Problems};
use convgen_engine::side::Pair;
use convgen_engine::syntax::Placed;

use crate::catalog::{Generated, RuleCatalog, report_strays};
use crate::config::{self, Config, Conversion};
use crate::index::{DECLARED_SCOPE, Index, ModuleId, Site, Target};
use crate::output::check_ownership;
use crate::remedies::{Namesakes, continuation, spell};
use crate::sources::{Sources, normalized, shown};
use crate::workspace::{CONFIG_NAME, CrateId, Workspace};
use crate::{Error, roots};

const OUT_DIR: &str = "$OUT_DIR/";

pub struct Project<'w> {
    pub index: Index<'w>,
    pub dir: PathBuf,
    /// The number of `conversion.toml` among the sources.
    pub config_file: usize,
    pub outputs: Vec<Output>,
    pub config: Rc<Config>,
}

/// A file that one or more conversions go to.
pub struct Output {
    /// As `conversion.toml` gives it.
    pub name: Placed<String>,
    /// Nothing for a file in `OUT_DIR`, outside a build script.
    pub path: Option<PathBuf>,
    /// Whether `include!` reads it, in place of a `mod` line.
    pub is_included: bool,
    pub is_declared: bool,
    pub module: ModuleId,
}

/// One `[[convert]]` table, planned.
pub struct Planned {
    pub conversion: usize,
    pub output: usize,
    pub modules: Pair<ModuleId>,
    pub roots: Vec<Placed<Pair<Ty>>>,
    pub plan: Plan,
    /// The own types whose rules were read.
    pub consulted: HashSet<Head>,
    pub problems: Vec<Problem>,
}

/// Why to plan: to generate what does not exist, or to explain derived impls as well.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Generate,
    Explain,
}

impl<'w> Project<'w> {
    pub fn open(
        workspace: &'w Workspace,
        dir: &Path,
        out_dir: Option<&Path>,
    ) -> Result<Self, Error> {
        let (mut sources, mut problems) = (Sources::default(), Problems::default());
        let path = dir.join(CONFIG_NAME);
        let config_file = sources
            .read(&path)
            .map_err(|error| Error::new(format!("cannot read {}: {error}", shown(&path))))?;
        let config = config::read(&sources.0[config_file].text, config_file, &mut problems);

        let mut names: Vec<(PathBuf, &Placed<String>)> = Vec::new();
        for Conversion { output, .. } in &config.conversions {
            let path = normalized(&dir.join(&**output));
            if names.iter().all(|(known, _)| *known != path) {
                problems.ok(check_ownership(&path, output.place));
                let namesake = names
                    .iter()
                    .find(|(known, _)| known.file_name() == path.file_name());
                if let Some((_, other)) = namesake.filter(|_| out_dir.is_some()) {
                    let problem = Problem::at(
                        output.place,
                        "two outputs have this file name, and go to one folder",
                    );
                    problems.push(
                        problem
                            .see(other.place, "the other one")
                            .help("rename one of them"),
                    );
                }
                names.push((path, output));
            }
        }
        let crates: Vec<CrateId> = (0..workspace.crates.len())
            .filter(|&id| is_same_dir(&workspace.crates[id].dir, dir))
            .collect();
        if crates.is_empty() {
            let problem = Problem::new(format!(
                "{} has no library or binary to receive the conversions",
                shown(dir)
            ));
            problems.push(problem.help(format!(
                "put {CONFIG_NAME} beside the Cargo.toml of a crate, not of a workspace"
            )));
        }
        if !problems.is_empty() {
            return Err(Error::of(problems.as_slice(), &sources));
        }

        // Cargo may spell the crate's folder differently, through a link.
        let in_crate = |name: &str| normalized(&workspace.crates[crates[0]].dir.join(name));
        let mut index = Index::new(
            workspace,
            sources,
            names.iter().map(|(_, name)| in_crate(name)).collect(),
        );
        let mut outputs = Vec::new();
        for (path, name) in names {
            let declared = crates
                .iter()
                .find_map(|&krate| index.module_of_output(krate, &in_crate(name)));
            let is_included = out_dir.is_some() || name.starts_with(OUT_DIR);
            outputs.push(Output {
                name: name.clone(),
                path: if is_included {
                    out_dir
                        .zip(path.file_name())
                        .map(|(dir, name)| dir.join(name))
                } else {
                    Some(path)
                },
                is_included,
                is_declared: declared.is_some(),
                module: declared
                    .unwrap_or_else(|| index.undeclared_module(crates[0], &in_crate(name))),
            });
        }
        Ok(Self {
            index,
            dir: dir.to_owned(),
            config_file,
            outputs,
            config: Rc::new(config),
        })
    }

    /// Plans each conversion. One whose modules do not resolve is reported and gives nothing.
    pub fn plan(&mut self, config: &Config, purpose: Purpose) -> Vec<Planned> {
        let mut generated = Generated::default();
        (0..config.conversions.len())
            .filter_map(|number| self.plan_one(config, number, purpose, &mut generated))
            .collect()
    }

    fn plan_one(
        &mut self,
        config: &Config,
        number: usize,
        purpose: Purpose,
        generated: &mut Generated,
    ) -> Option<Planned> {
        let conversion = &config.conversions[number];
        let place_of = |name: &str| normalized(&self.dir.join(name));
        let output = self
            .outputs
            .iter()
            .position(|output| place_of(&output.name) == place_of(&conversion.output))?;
        let root = self.view(output);
        let modules = Pair {
            own: self.module(root, &conversion.module),
            peer: self.module(root, &conversion.peer),
        }
        .both()?;
        if modules.own == modules.peer {
            self.index.problems.push(
                Problem::at(
                    conversion.peer.place,
                    "`peer` is the same module as `module`",
                )
                .help("name the other version"),
            );
            return None;
        }
        let scope = conversion.scope.as_ref().map(|scope| {
            self.index
                .lower_scope(&Site::in_config(root, scope.place), scope)
        });
        if let Some(krate) = scope.as_ref().and_then(|scope| self.index.crate_of(scope)) {
            self.index.scan(krate);
        }
        let declared_scope = self.declared_scope(output);

        let mut problems = Problems::default();
        let mut catalog = RuleCatalog::new(
            &mut self.index,
            conversion,
            root,
            modules,
            generated,
            purpose,
        );
        let roots = roots::find(&mut catalog, conversion, modules);
        let request = Request {
            roots,
            scope,
            declared_scope,
            only: conversion.only.as_deref().copied(),
        };
        let mut plan = plan(&request, &mut catalog, &mut problems);
        let reviewed = catalog.review(problems.take());
        problems.extend(reviewed);
        let consulted = catalog.consulted;
        if purpose == Purpose::Generate {
            plan.impls.retain(|planned| record(generated, planned));
        }
        let mut problems = problems.take();
        if !problems.is_empty() {
            let namesakes = Namesakes::new(&self.index, &plan.pairs);
            let preamble = if number == config.last {
                String::new()
            } else {
                continuation(conversion)
            };
            for problem in &mut problems {
                spell(&mut self.index, &namesakes, &preamble, problem);
            }
        }
        Some(Planned {
            conversion: number,
            output,
            modules,
            roots: request.roots,
            plan,
            consulted,
            problems,
        })
    }

    /// Looks at types from an output's module. Returns the root of its crate.
    pub fn view(&mut self, output: usize) -> ModuleId {
        let Output { module, name, .. } = &self.outputs[output];
        let krate = self.index.crate_of_module(*module);
        self.index.view_from(*module);
        self.index.scan(krate);
        if self.index.workspace.runtime_of(krate).is_none() {
            let problem = Problem::at(
                name.place,
                format!(
                    "the output calls convgen, but `{}` does not depend on it",
                    self.index.workspace.crates[krate].package
                ),
            );
            self.index.problems.push(problem.help("add `convgen` to its `[dependencies]`; without default features it depends on nothing"));
        }
        self.index.crate_root(krate)
    }

    pub fn declared_scope(&mut self, output: usize) -> Ty {
        Ty::plain(Head::Item(
            self.index
                .macro_made(self.outputs[output].module, DECLARED_SCOPE),
        ))
    }

    fn module(&mut self, root: ModuleId, path: &Placed<syn::Path>) -> Option<ModuleId> {
        let found = self.index.resolve_exactly(root, path, path.place);
        let module = found.and_then(|target| match target {
            Target::Module(module) => Ok(module),
            _ => Err(Problem::at(
                path.place,
                "this is not a module whose source gen-cli can read",
            )
            .help("name single types in `roots`")
            .into()),
        });
        self.index.problems.ok(module)
    }

    /// Plans the configuration, and fails on any problem.
    pub fn plan_soundly(&mut self, purpose: Purpose) -> Result<Vec<Planned>, Error> {
        let mut planned = self.plan(&Rc::clone(&self.config), purpose);
        let strays = report_strays(&mut self.index, &self.config, &planned);
        let problems = planned
            .iter_mut()
            .flat_map(|planned| std::mem::take(&mut planned.problems));
        self.fail_on(strays.into_iter().chain(problems).collect())?;
        Ok(planned)
    }

    /// Fails if there are problems, here or in the source.
    pub fn fail_on(&mut self, problems: Vec<Problem>) -> Result<(), Error> {
        // What a broken file declares would be reported as missing at each use.
        let mut all = self.index.take_fatal_problems();
        if all.is_empty() {
            all.extend(self.index.problems.take().into_iter().chain(problems));
        }
        if all.is_empty() {
            Ok(())
        } else {
            Err(Error::of(&all, self.index.sources()))
        }
    }
}

/// Makes an impl known to later conversions. Tells whether it is new.
fn record(generated: &mut Generated, planned: &Impl) -> bool {
    let [source, target] = [planned.direction.source(), planned.direction.target()]
        .map(|side| planned.types[side].clone());
    let scope = planned
        .scope
        .clone()
        .map_or(HookScope::Any, HookScope::Named);
    let known = generated.entry((source, target)).or_default();
    let is_new = known.iter().all(|hook| hook.scope != scope);
    known.extend(is_new.then_some(Hook {
        scope,
        written_at: None,
    }));
    is_new
}

fn is_same_dir(one: &Path, other: &Path) -> bool {
    one == other
        || (one.file_name() == other.file_name()
            && one.canonicalize().is_ok_and(|one| one == other))
}
