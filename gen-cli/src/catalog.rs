//! Gives the planner its types and rules, and reports the TOML rules that nothing used.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use convgen_engine::model::{Definition, Ty};
use convgen_engine::plan::{Catalog, Hook};
use convgen_engine::problem::{Problem, Problems};
use convgen_engine::rules::attributes::set_once;
use convgen_engine::rules::{Rule, Rules};
use convgen_engine::side::{Pair, Side};
use convgen_engine::syntax::{Code, Placed};
use wildmatch::WildMatch;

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
                    .with(index.lower(&Site::in_config(root, scope.place), scope))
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

    /// Reports what the rules got wrong, and each that matched nothing.
    pub fn finish(mut self, problems: &mut Problems) {
        problems.extend(self.problems.take());
        // An error can keep the planner from types that a rule would have matched.
        let stopped_early = !problems.is_empty() || !self.index.problems.is_empty();
        let known = self.index.known_types();
        for number in 0..self.tables.len() {
            let (block, met) = (
                self.tables[number].block,
                std::mem::take(&mut self.tables[number].met),
            );
            let unused_patterns = block
                .types
                .iter()
                .filter(|pattern| !met.iter().any(|(own, _)| self.fits(pattern, own)));
            for pattern in unused_patterns.collect::<Vec<&Placed<String>>>() {
                problems.extend(self.unused_pattern(pattern, &known, stopped_early));
            }
            let is_unused = |rule: &&Rule| {
                rule.shared
                    .is_some_and(|shared| !self.used_rules.contains(&shared))
            };
            for rule in block
                .rules
                .members
                .iter()
                .filter(is_unused)
                .filter(|_| !met.is_empty())
                .collect::<Vec<&Rule>>()
            {
                if !(stopped_early && self.may_match_later(block, rule, &met, &known)) {
                    problems.push(self.unused_rule(rule, &met));
                }
            }
        }
    }

    fn unused_pattern(
        &mut self,
        pattern: &Placed<String>,
        known: &[Ty],
        stopped_early: bool,
    ) -> Option<Problem> {
        if known.iter().any(|ty| self.fits(pattern, ty)) {
            let problem = Problem::at(
                pattern.place,
                format!(
                    "`{}` matches no type that this conversion generates",
                    **pattern
                ),
            );
            let help = "rules apply to own types that a root reaches and that differ from their peer; a type with a hook needs `manual = true`";
            return (!stopped_early).then(|| problem.help(help));
        }
        let names = known
            .iter()
            .filter_map(|ty| self.index.item(ty))
            .map(|item| item.name.as_str());
        Some(
            Problem::at(pattern.place, format!("no type is called `{}`", **pattern))
                .did_you_mean(pattern, names),
        )
    }

    fn may_match_later(
        &mut self,
        block: &Block,
        rule: &Rule,
        met: &[(Ty, Option<Ty>)],
        known: &[Ty],
    ) -> bool {
        known
            .iter()
            .filter(|ty| met.iter().all(|(own, _)| own.head != ty.head))
            .any(|ty| {
                self.index.crate_of(ty) == Some(self.api.own)
                    && block
                        .types
                        .iter()
                        .any(|pattern| pattern.contains('*') && self.fits(pattern, ty))
                    && (rule.key.side() == Side::Peer
                        || self
                            .index
                            .definition(ty)
                            .is_some_and(|own| own.member_names().any(|name| name == rule.at[0])))
            })
    }

    fn unused_rule(&mut self, rule: &Rule, met: &[(Ty, Option<Ty>)]) -> Problem {
        let types: Vec<&Ty> = met
            .iter()
            .filter_map(|(own, peer)| {
                if rule.key.side() == Side::Own {
                    Some(own)
                } else {
                    peer.as_ref()
                }
            })
            .collect();
        let mut level: Vec<Rc<Definition>> = types
            .iter()
            .filter_map(|ty| self.index.definition(ty))
            .collect();
        let member =
            if level.iter().all(|definition| definition.record().is_none()) && rule.at.len() == 1 {
                "variant"
            } else {
                "field"
            };
        let problem = Problem::at(
            rule.at.place,
            match types[..] {
                [only] => format!(
                    "`{}` has no {member} `{}`",
                    self.index.type_name(only),
                    *rule.at
                ),
                _ if rule.key.side() == Side::Peer => {
                    format!("no peer of these types has a {member} `{}`", *rule.at)
                }
                _ => format!("none of these types has a {member} `{}`", *rule.at),
            },
        );
        for name in rule.at.iter() {
            if !level
                .iter()
                .any(|definition| definition.member_names().any(|known| known == name))
            {
                return problem.did_you_mean(
                    name,
                    level
                        .iter()
                        .flat_map(|definition| definition.member_names()),
                );
            }
            let fields = level
                .iter()
                .filter_map(|definition| definition.record()?.field(name));
            level = fields
                .filter_map(|field| self.index.definition(field.ty.held()))
                .collect();
        }
        problem
    }
}

impl Catalog for RuleCatalog<'_, '_> {
    fn definition(&mut self, ty: &Ty) -> Option<Rc<Definition>> {
        self.index.definition(ty)
    }

    fn rules(&mut self, own: &Ty, peer: Option<&Ty>) -> Rules {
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
