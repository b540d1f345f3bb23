//! The tree of modules, and the files that they come from.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use convgen_engine::problem::Problem;
use convgen_engine::syntax::{Place, Placed};

use super::syntax::cfg::CfgOptions;
use super::syntax::parse;
use super::{Index, ModuleId, Namespace, Target};
use crate::sources::{is_generated, shown};
use crate::workspace::CrateId;

/// The one type that an output may declare.
pub const DECLARED_SCOPE: &str = "Scope";

pub struct Module {
    pub krate: CrateId,
    pub parent: Option<ModuleId>,
    pub name: String,
    /// Its file, unless it is written inline.
    pub path: Option<PathBuf>,
    /// The folder of its child modules' files.
    pub dir: PathBuf,
    pub declared_at: Option<Place>,
    pub contents: Option<Rc<Contents>>,
}

#[derive(Default)]
pub struct Contents {
    pub file: usize,
    pub bindings: BTreeMap<String, Vec<Binding>>,
    /// The modules and types that `cfg` leaves out.
    pub disabled: BTreeMap<String, Place>,
    pub globs: Vec<(UsePath, Visibility)>,
    pub children: Vec<ModuleId>,
    pub types: Vec<super::ItemId>,
    /// The impls of traits that take arguments, among which are the hooks.
    pub impls: Vec<syn::ItemImpl>,
    /// Where the body of each other impl is, by the last names of its trait and its type.
    pub implemented: HashMap<(String, String), proc_macro2::Span>,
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
    Imported(Placed<UsePath>),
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
        self.all_modules(krate).into_iter().find(|&module| {
            self.modules[module].path.as_deref() == Some(output)
                || self
                    .contents(module)
                    .macro_calls
                    .iter()
                    .any(|call| call.contains(&included))
        })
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

    pub(super) fn cfg_options(&self, module: ModuleId) -> CfgOptions {
        let krate = &self.workspace.crates[self.modules[module].krate];
        CfgOptions::new(&self.workspace.platform, &krate.features)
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
        let file = self.fatal_problems.ok(file)?;
        let text = &self.sources.0[file].text;
        let is_generated = is_generated(text);
        let mut syntax = parse::file(text)
            .map_err(|errors| self.fatal_problems.push_syn(file, errors))
            .ok()?;
        let is_enabled = self.cfg_options(module).apply(&mut syntax.attrs);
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
