//! Finds the conversions that exist: hooks, and the impls of `#[derive(Convert)]`.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use convgen_engine::model::{Head, Ty};
use convgen_engine::plan::{Hook, HookScope};
use convgen_engine::problem::Problems;
use convgen_engine::rules::Rules;
use convgen_engine::rules::attributes::Attributes;
use convgen_engine::side::{Direction, Pair};
use convgen_engine::syntax::{Code, Place};

use super::modules::{Contents, Origin};
use super::types::with_elided_lifetimes;
use super::{Index, ItemId, ModuleId, Namespace, Site, Target};
use crate::workspace::CrateId;

#[derive(Default)]
pub struct Impls {
    scanned: HashSet<CrateId>,
    /// By their source's head. Those of a type parameter are under `None`.
    conversions: HashMap<Option<Head>, Vec<Known>>,
    adapter_scopes: HashMap<Head, Vec<HookScope>>,
    annotations: BTreeMap<ItemId, Rc<[Annotations]>>,
}

struct Known {
    source: Ty,
    target: Ty,
    hook: Hook,
    is_derived: bool,
}

/// What a type's attributes say: for one peer of the derive, or for gen-cli.
pub struct Annotations {
    pub peer: Option<Ty>,
    pub is_for_cli: bool,
    /// Whether some attribute could not be read, so that a rule may be missing.
    pub is_faulty: bool,
    pub rules: Rules,
}

impl Index<'_> {
    /// Reads a crate's impls, unless it cannot have any because it does not depend on convgen.
    pub fn scan(&mut self, krate: CrateId) {
        if self.workspace.runtime_of(krate).is_none() || !self.impls.scanned.insert(krate) {
            return;
        }
        for module in self.all_modules(krate) {
            let contents = self.contents(module);
            contents
                .impls
                .iter()
                .for_each(|item| self.add_impl(module, &contents, item));
            contents
                .types
                .iter()
                .for_each(|&item| self.add_annotations(item));
        }
    }

    pub fn hooks(&mut self, source: &Ty, target: &Ty, with_derived: bool) -> Vec<Hook> {
        for krate in [source, target]
            .map(|ty| self.crate_of(ty))
            .into_iter()
            .flatten()
        {
            self.scan(krate);
        }
        let candidates =
            [Some(source.head.clone()), None].map(|head| self.impls.conversions.get(&head));
        let applies = |known: &&Known| {
            let mut bound = HashMap::new();
            (with_derived || !known.is_derived)
                && unify(&known.source, source, &mut bound)
                && unify(&known.target, target, &mut bound)
        };
        candidates
            .into_iter()
            .flatten()
            .flatten()
            .filter(applies)
            .map(|known| known.hook.clone())
            .collect()
    }

    /// Whether a hook that has been read is for this scope.
    pub fn has_hook_in(&self, scope: &Ty) -> bool {
        let mut scopes = self
            .impls
            .conversions
            .values()
            .flatten()
            .map(|known| &known.hook.scope);
        scopes.any(|known| matches!(known, HookScope::Named(named) if named == scope))
    }

    /// What the type's attributes say.
    pub fn annotations(&mut self, ty: &Ty) -> Rc<[Annotations]> {
        self.crate_of(ty)
            .into_iter()
            .for_each(|krate| self.scan(krate));
        let found = if let Head::Item(item) = ty.head {
            self.impls.annotations.get(&item)
        } else {
            None
        };
        found.cloned().unwrap_or_default()
    }

    /// The types marked `cli` in the crates that have been read, with their rules.
    pub fn marked_for_cli(&self) -> impl Iterator<Item = (Ty, &Rules)> {
        self.impls.annotations.iter().filter_map(|(&id, all)| {
            let marked = all.iter().find(|annotations| annotations.is_for_cli)?;
            Some((Ty::plain(Head::Item(id)), &marked.rules))
        })
    }

    pub fn adapter_is_unscoped(&mut self, adapter: &Code) -> bool {
        let Ok(path) = syn::parse2::<syn::Path>(quote::quote!(#adapter)) else {
            return false;
        };
        let Some(Target::Item(item)) =
            self.resolve_declared(self.viewer, &(&path).into(), Namespace::Types)
        else {
            return false;
        };
        self.scan(self.modules[self.items[item].module].krate);
        let scopes = self.impls.adapter_scopes.get(&Head::Item(item));
        scopes.is_some_and(|scopes| {
            scopes
                .iter()
                .all(|scope| !matches!(scope, HookScope::Named(_)))
                && scopes.contains(&HookScope::Unit)
        })
    }

    fn add_impl(&mut self, module: ModuleId, contents: &Contents, item: &syn::ItemImpl) {
        let Some((path, last)) = item
            .trait_
            .as_ref()
            .and_then(|(path, _)| Some((path, path.segments.last()?)))
        else {
            return;
        };
        let name = original_name(contents, last.ident.to_string());
        if name != "ConvertFrom" && name != "Adapter" {
            return;
        }
        let mut site = self.bind(Site::in_file(module, contents.file), &item.generics, &[]);
        let target = self.lower(&site, &item.self_ty);
        site.parameters.push(("Self".to_owned(), target.clone()));
        match (name.as_str(), &self.lower_arguments(&site, path)[..]) {
            ("Adapter", [_, _, scope @ ..]) => self
                .impls
                .adapter_scopes
                .entry(target.head)
                .or_default()
                .push(hook_scope(scope.first())),
            ("ConvertFrom", [source, scope @ ..]) => {
                let written_at = (!contents.is_generated)
                    .then(|| Place::token(contents.file, last.ident.span()));
                self.add_known(Known {
                    source: source.clone(),
                    target,
                    hook: Hook {
                        scope: hook_scope(scope.first()),
                        written_at,
                    },
                    is_derived: false,
                });
            }
            _ => {}
        }
    }

    fn add_known(&mut self, known: Known) {
        let head = Some(known.source.head.clone()).filter(|head| !matches!(head, Head::Param(_)));
        self.impls.conversions.entry(head).or_default().push(known);
    }

    fn add_annotations(&mut self, id: ItemId) {
        let Some(item) = self.type_item(&Ty::plain(Head::Item(id))) else {
            return;
        };
        if !item
            .syntax
            .attrs
            .iter()
            .any(|attr| attr.path().is_ident("convert"))
        {
            return;
        }
        let mut faults = Problems::default();
        let attributes = Attributes::read(&item.syntax, item.file, &mut faults);
        let is_faulty = !faults.is_empty();
        self.problems.extend(faults.take());
        let site = self.bind(
            Site::in_file(self.items[id].module, item.file),
            &item.syntax.generics,
            &[],
        );
        let own = Ty::new(
            Head::Item(id),
            site.parameters
                .iter()
                .map(|(_, ty)| ty.clone())
                .collect::<Vec<Ty>>(),
        );
        let written_peers = attributes
            .peers
            .iter()
            .map(Some)
            .chain(attributes.peers.is_empty().then_some(None));
        let mut all = Vec::new();
        for written in written_peers {
            let section = attributes.section(written, &mut self.problems);
            let mut rules = section.rules;
            rules.scope = section
                .scope
                .map(|scope| scope.place.with(self.lower_scope(&site, &scope)));
            self.make_absolute(site.module, &mut rules.members);
            // The derive gives a peer without arguments the type's own.
            let peer = written
                .map(|written| self.lower(&site, written))
                .map(|peer| {
                    if peer
                        .args
                        .iter()
                        .all(|arg| matches!(arg.head, Head::Param(_)))
                    {
                        Ty {
                            args: own.args.clone(),
                            ..peer
                        }
                    } else {
                        peer
                    }
                });
            if let Some(peer) = peer.clone().filter(|_| rules.manual.is_none()) {
                self.add_derived(
                    &Pair {
                        own: own.clone(),
                        peer,
                    },
                    &rules,
                );
            }
            all.push(Annotations {
                peer,
                is_for_cli: attributes.cli.is_some(),
                is_faulty,
                rules,
            });
        }
        self.impls.annotations.insert(id, all.into());
    }

    fn add_derived(&mut self, types: &Pair<Ty>, rules: &Rules) {
        let scope = rules
            .scope
            .as_deref()
            .map_or(HookScope::Any, |scope| hook_scope(Some(scope)));
        for direction in Direction::BOTH
            .into_iter()
            .filter(|direction| rules.only.as_deref().is_none_or(|only| only == direction))
        {
            let (source, target) = (
                types[direction.source()].clone(),
                types[direction.target()].clone(),
            );
            self.add_known(Known {
                source,
                target,
                hook: Hook {
                    scope: scope.clone(),
                    written_at: None,
                },
                is_derived: true,
            });
        }
    }
}

/// The name behind `use ... as name`.
fn original_name(contents: &Contents, name: String) -> String {
    let mut origins = contents
        .bindings
        .get(&name)
        .into_iter()
        .flatten()
        .map(|binding| &binding.origin);
    origins
        .find_map(|origin| {
            if let Origin::Imported(path) = origin {
                path.names.last().cloned()
            } else {
                None
            }
        })
        .unwrap_or(name)
}

fn hook_scope(written: Option<&Ty>) -> HookScope {
    match written {
        Some(Ty {
            head: Head::Param(_),
            ..
        }) => HookScope::Any,
        Some(ty) if ty.head != Head::Form("()".into()) => {
            HookScope::Named(with_elided_lifetimes(ty))
        }
        _ => HookScope::Unit,
    }
}

fn unify<'a>(pattern: &'a Ty, ty: &'a Ty, bound: &mut HashMap<&'a str, &'a Ty>) -> bool {
    match &pattern.head {
        Head::Param(name) => *bound.entry(name).or_insert(ty) == ty,
        head => {
            *head == ty.head
                && pattern.args.len() == ty.args.len()
                && pattern
                    .args
                    .iter()
                    .zip(&*ty.args)
                    .all(|(pattern, ty)| unify(pattern, ty, bound))
        }
    }
}
