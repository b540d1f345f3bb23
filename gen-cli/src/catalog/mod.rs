//! Gives the planner its types and rules.

mod strays;
mod unused;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use convgen_engine::model::{Definition, Head, Ty};
use convgen_engine::plan::{Catalog, Hook};
use convgen_engine::problem::Problems;
use convgen_engine::rules::Rules;
use convgen_engine::rules::attributes::set_once;
use convgen_engine::side::Pair;
use convgen_engine::syntax::Code;
use wildmatch::WildMatch;

pub use self::strays::report_strays;
use crate::config::{Block, Conversion};
use crate::index::{Index, ModuleId, Site};
use crate::project::Purpose;
use crate::workspace::CrateId;

/// The impls of a file's earlier conversions, by source and target.
pub type Generated = HashMap<(Ty, Ty), Vec<Hook>>;

pub struct RuleCatalog<'a, 'w> {
    pub index: &'a mut Index<'w>,
    pub tables: Vec<Table<'a>>,
    /// The tables that name a type in full, by that name.
    by_name: HashMap<&'a str, Vec<usize>>,
    with_patterns: Vec<usize>,
    generated: &'a Generated,
    purpose: Purpose,
    local: CrateId,
    api: Pair<CrateId>,
    used_rules: HashSet<usize>,
    /// The own types whose rules were asked for.
    pub consulted: HashSet<Head>,
    problems: Problems,
}

/// A `[[convert.rules]]` table, resolved.
pub struct Table<'a> {
    pub block: &'a Block,
    pub peer: Option<Ty>,
    rules: Rules,
    /// The types that it has applied to.
    met: Vec<(Ty, Option<Ty>)>,
}

impl<'a, 'w> RuleCatalog<'a, 'w> {
    pub fn new(
        index: &'a mut Index<'w>,
        conversion: &'a Conversion,
        root: ModuleId,
        modules: Pair<ModuleId>,
        generated: &'a Generated,
        purpose: Purpose,
    ) -> Self {
        let (mut tables, mut by_name, mut with_patterns) =
            (Vec::new(), HashMap::<&str, Vec<usize>>::new(), Vec::new());
        for (number, block) in conversion.blocks.iter().enumerate() {
            let mut rules = block.rules.clone();
            rules.scope = block.scope.as_ref().map(|scope| {
                scope
                    .place
                    .with(index.lower_scope(&Site::in_config(root, scope.place), scope))
            });
            index.make_absolute(root, &mut rules.members);
            let peer = block
                .peer
                .as_ref()
                .map(|peer| crate::roots::lower_in(index, modules.peer, root, peer));
            tables.push(Table {
                block,
                peer,
                rules,
                met: Vec::new(),
            });
            for pattern in &block.types {
                let name = pattern.rsplit("::").next().unwrap_or_default();
                if name.contains(['*', '?']) {
                    &mut with_patterns
                } else {
                    by_name.entry(name).or_default()
                }
                .push(number);
            }
        }
        let (local, api) = (
            index.crate_of_module(root),
            modules.map(|&module| index.crate_of_module(module)),
        );
        Self {
            index,
            tables,
            by_name,
            with_patterns,
            generated,
            purpose,
            local,
            api,
            used_rules: HashSet::new(),
            consulted: HashSet::new(),
            problems: Problems::default(),
        }
    }

    /// Whether a pattern fits the type's name, or the end of its path if the pattern has `::`.
    pub fn fits(&mut self, pattern: &str, ty: &Ty) -> bool {
        let Some(item) = self.index.item(ty) else {
            return false;
        };
        if !pattern.contains("::") {
            return item.name == pattern
                || (pattern.contains(['*', '?']) && WildMatch::new(pattern).matches(&item.name));
        }
        let path = format!("::{}", self.index.type_name(&Ty::plain(ty.head.clone())));
        WildMatch::new(&format!("*::{pattern}")).matches(&path)
    }

    fn applies(&mut self, number: usize, own: &Ty, peer: Option<&Ty>) -> bool {
        let block = self.tables[number].block;
        self.tables[number]
            .peer
            .as_ref()
            .is_none_or(|named| peer.is_some_and(|peer| peer.head == named.head))
            && block.types.iter().any(|pattern| self.fits(pattern, own))
            && (block.peer_types.is_empty()
                || peer.is_some_and(|peer| {
                    block
                        .peer_types
                        .iter()
                        .any(|pattern| self.fits(pattern, peer))
                }))
    }
}

impl Catalog for RuleCatalog<'_, '_> {
    fn definition(&mut self, ty: &Ty) -> Option<Rc<Definition>> {
        self.index.definition(ty)
    }

    fn rules(&mut self, own: &Ty, peer: Option<&Ty>) -> Rules {
        self.consulted.insert(own.head.clone());
        let annotations = self.index.annotations(own);
        let for_this_peer = annotations.iter().find(|found| {
            found
                .peer
                .as_ref()
                .is_none_or(|named| peer.is_some_and(|peer| peer.head == named.head))
        });
        let mut merged = for_this_peer
            .map(|found| found.rules.clone())
            .unwrap_or_default();
        let named = self
            .index
            .item(own)
            .and_then(|item| self.by_name.get(item.name.as_str()));
        let mut numbers: Vec<usize> = named
            .into_iter()
            .flatten()
            .chain(&self.with_patterns)
            .copied()
            .collect();
        numbers.sort_unstable();
        numbers.dedup();
        numbers.retain(|&number| self.applies(number, own, peer));
        for number in numbers {
            let Table { rules, met, .. } = &mut self.tables[number];
            let pair = (own.clone(), peer.cloned());
            if met.last() != Some(&pair) {
                met.push(pair);
            }
            set_once(
                "only",
                &mut merged.only,
                rules.only.clone(),
                |only| *only,
                &mut self.problems,
            );
            set_once(
                "scope",
                &mut merged.scope,
                rules.scope.clone(),
                Ty::clone,
                &mut self.problems,
            );
            merged.manual = merged.manual.or(rules.manual);
            merged.skip = merged.skip.or(rules.skip);
            merged.members.extend_from_slice(&rules.members);
        }
        // The derive already implements `AutoConvertFrom`.
        if self.purpose == Purpose::Generate
            && for_this_peer.is_some_and(|found| found.peer.is_some())
        {
            merged.skip = merged.skip.or(merged.manual.take());
        }
        merged
    }

    fn matched(&mut self, shared: usize) {
        self.used_rules.insert(shared);
    }

    fn hooks(&mut self, source: &Ty, target: &Ty) -> Vec<Hook> {
        let mut hooks = self
            .index
            .hooks(source, target, self.purpose == Purpose::Generate);
        hooks.extend(
            self.generated
                .get(&(source.clone(), target.clone()))
                .into_iter()
                .flatten()
                .cloned(),
        );
        hooks
    }

    fn adapter_is_unscoped(&mut self, adapter: &Code) -> bool {
        self.index.adapter_is_unscoped(adapter)
    }

    fn has_default(&mut self, ty: &Ty) -> bool {
        self.index.has_default(ty)
    }

    fn is_local(&self, ty: &Ty) -> bool {
        self.index.crate_of(ty) == Some(self.local)
    }

    fn is_outside_api(&self, ty: &Ty) -> bool {
        self.index
            .crate_of(ty)
            .is_none_or(|krate| ![self.local, self.api.own, self.api.peer].contains(&krate))
    }

    fn name(&mut self, ty: &Ty) -> String {
        self.index.type_name(ty)
    }
}
