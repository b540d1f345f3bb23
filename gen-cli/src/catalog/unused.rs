//! Reports the TOML rules that nothing used.

use std::collections::HashSet;
use std::rc::Rc;

use convgen_engine::model::{Body, Definition, Head, Ty};
use convgen_engine::problem::{Gap, Problem};
use convgen_engine::rules::{Key, Rule};
use convgen_engine::side::Side;
use convgen_engine::syntax::{FieldPath, Place, Placed, nearest};

use super::RuleCatalog;
use crate::config::Block;
use crate::report::byte_range;

const NOT_GENERATED: &str = "rules apply where gen-cli generates the conversion: not to a type that is `skip`, that derives `Convert`, or that has a hook and is not `manual`";

impl RuleCatalog<'_, '_> {
    /// The planner's problems, with those of the rules and without what follows from them.
    pub fn review(&mut self, mut planned: Vec<Problem>) -> Vec<Problem> {
        let problems = self.problems.take();
        let mut review = Review {
            stopped_early: !(planned.is_empty()
                && problems.is_empty()
                && self.index.problems.is_empty()),
            known: self.index.known_types(),
            catalog: self,
            problems,
            meant: Vec::new(),
            blamed: planned
                .iter()
                .flat_map(|problem| &problem.related)
                .map(|(place, _)| start_of(*place))
                .collect(),
        };
        for number in 0..review.catalog.tables.len() {
            review.table(number);
        }
        planned.retain(|problem| !review.accounts_for(problem));
        review.problems.extend(planned);
        review.problems
    }
}

struct Review<'r, 'a, 'w> {
    catalog: &'r mut RuleCatalog<'a, 'w>,
    known: Vec<Ty>,
    /// An error can keep the planner from types that a rule would have matched.
    stopped_early: bool,
    problems: Vec<Problem>,
    /// The own type, side and field that each misspelled rule was meant for.
    meant: Vec<(Head, Side, FieldPath)>,
    /// Where the rules start that the planner's errors already point at.
    blamed: HashSet<(usize, usize)>,
}

fn start_of(place: Place) -> (usize, usize) {
    (place.file, byte_range(place).start)
}

impl Review<'_, '_, '_> {
    fn table(&mut self, number: usize) {
        let table = &mut self.catalog.tables[number];
        let (block, met) = (table.block, std::mem::take(&mut table.met));
        let mut peers_exist = true;
        for pattern in &block.peer_types {
            let is_met = met
                .iter()
                .flat_map(|(_, peer)| peer)
                .any(|peer| self.catalog.fits(pattern, peer));
            if !is_met && self.named_by(pattern).is_empty() {
                self.unknown_type(pattern);
                peers_exist = false;
            }
        }
        for pattern in &block.types {
            if !met.iter().any(|(own, _)| self.catalog.fits(pattern, own)) {
                self.unused_pattern(block, pattern, peers_exist);
            }
        }
        for rule in block.rules.members.iter().filter(|_| !met.is_empty()) {
            let is_used = rule
                .shared
                .is_none_or(|shared| self.catalog.used_rules.contains(&shared));
            let is_reported = self.blamed.contains(&start_of(rule.at.place));
            if !(is_used
                || is_reported
                || (self.stopped_early && self.may_match_later(block, rule, &met)))
            {
                self.unused_rule(rule, &met);
            }
        }
    }

    fn named_by(&mut self, pattern: &str) -> Vec<Ty> {
        self.known
            .iter()
            .filter(|ty| self.catalog.fits(pattern, ty))
            .cloned()
            .collect()
    }

    /// Returns the types that were most likely meant.
    fn unknown_type(&mut self, pattern: &Placed<String>) -> Vec<Ty> {
        let names = self
            .known
            .iter()
            .map(|ty| self.catalog.index.short_name(ty));
        let near = nearest(pattern, names).map(str::to_owned);
        let problem = Problem::at(pattern.place, format!("no type is called `{}`", **pattern));
        self.problems
            .push(problem.did_you_mean(pattern, near.as_deref()));
        near.map_or_else(Vec::new, |near| self.named_by(&near))
    }

    fn unused_pattern(&mut self, block: &Block, pattern: &Placed<String>, peers_exist: bool) {
        let mut meant = self.named_by(pattern);
        if meant.is_empty() {
            meant = self.unknown_type(pattern);
        } else if peers_exist && self.stopped_early {
            return;
        } else if peers_exist {
            let message = format!(
                "`{}` matches no type that this conversion generates",
                **pattern
            );
            let help = "`types` names types of `module`, not of `peer`, that a root reaches and that differ from their peer";
            self.problems
                .push(Problem::at(pattern.place, message).help(help));
        }
        for own in &meant {
            for rule in &block.rules.members {
                self.mean(own, rule, rule.at.value.clone());
            }
        }
    }

    /// Whether the table names a type that the planner has not reached, and that the rule may fit.
    fn may_match_later(&mut self, block: &Block, rule: &Rule, met: &[(Ty, Option<Ty>)]) -> bool {
        let catalog = &mut *self.catalog;
        let is_unreached = |pattern: &&Placed<String>| {
            pattern.contains('*') || met.iter().all(|(own, _)| !catalog.fits(pattern, own))
        };
        let patterns: Vec<&Placed<String>> = block.types.iter().filter(is_unreached).collect();
        let has_field = |own: Rc<Definition>| own.member_names().any(|name| name == rule.at[0]);
        self.known.iter().any(|ty| {
            catalog.index.crate_of(ty) == Some(catalog.api.own)
                && met.iter().all(|(own, _)| own.head != ty.head)
                && patterns.iter().any(|pattern| catalog.fits(pattern, ty))
                && (rule.key.side() == Side::Peer
                    || catalog.index.definition(ty).is_some_and(has_field))
        })
    }

    fn unused_rule(&mut self, rule: &Rule, met: &[(Ty, Option<Ty>)]) {
        let side = rule.key.side();
        let mut types: Vec<&Ty> = met
            .iter()
            .filter_map(|(own, peer)| {
                if side == Side::Own {
                    Some(own)
                } else {
                    peer.as_ref()
                }
            })
            .collect();
        types.dedup();
        let Some((depth, near)) = self.first_unknown(&types, &rule.at) else {
            let problem = Problem::at(
                rule.at.place,
                format!("the rule for `{}` has no effect", *rule.at),
            );
            return self
                .problems
                .extend((!self.stopped_early).then(|| problem.help(NOT_GENERATED)));
        };
        let (index, at) = (&mut *self.catalog.index, &*rule.at);
        let is_variant = depth == 0 && types.iter().all(|ty| index.is_enum(ty));
        let member = if is_variant { "variant" } else { "field" };
        let message = match (&types[..], side) {
            ([only], _) => format!("`{}` has no {member} `{at}`", index.type_name(only)),
            (_, Side::Own) => format!("none of these types has a {member} `{at}`"),
            (_, Side::Peer) => format!("no peer of these types has a {member} `{at}`"),
        };
        let problem = Problem::at(rule.at.place, message);
        self.problems
            .push(problem.did_you_mean(&at[depth], near.as_deref()));
        if let Some(near) = near {
            for (own, _) in met {
                self.mean(own, rule, FieldPath::from(&at[..depth]).child(&near));
            }
        }
    }

    /// The position of the first name of the path that none of the types has, and the nearest that one has.
    fn first_unknown(
        &mut self,
        types: &[&Ty],
        path: &FieldPath,
    ) -> Option<(usize, Option<String>)> {
        let index = &mut *self.catalog.index;
        let mut level: Vec<Rc<Definition>> =
            types.iter().filter_map(|ty| index.definition(ty)).collect();
        for (depth, name) in path.iter().enumerate() {
            let names = || {
                level
                    .iter()
                    .flat_map(|definition| definition.member_names())
            };
            if names().all(|known| known != name) {
                return Some((depth, nearest(name, names()).map(str::to_owned)));
            }
            let mut inside = |definition: &Definition| {
                if let Some(record) = definition.record() {
                    return index.definition(record.field(name)?.ty.held());
                }
                let variant = definition
                    .variants()
                    .iter()
                    .find(|variant| *variant.name == *name)?;
                Some(Rc::new(Definition {
                    name: variant.name.clone(),
                    body: Body::Struct(variant.record.clone()),
                }))
            };
            level = level
                .iter()
                .filter_map(|definition| inside(definition))
                .collect();
        }
        None
    }

    fn mean(&mut self, own: &Ty, rule: &Rule, at: FieldPath) {
        self.meant.push((own.head.clone(), rule.key.side(), at));
        if let Key::Rename(to) = &*rule.key {
            self.meant.push((own.head.clone(), Side::Peer, to.clone()));
        }
    }

    /// Whether the problem follows from a misspelled rule, or from a type that does not resolve.
    fn accounts_for(&mut self, problem: &Problem) -> bool {
        let Some(types) = problem.pair.as_ref().filter(|_| !problem.gaps.is_empty()) else {
            return false;
        };
        let is_meant = |gap: &Gap| {
            let (side, path) = match gap {
                Gap::Absent(_, ty) if ty.head == Head::Unseen => return true,
                Gap::Field(side, at, _) => (*side, at.clone()),
                Gap::Variant(side, name) => (*side, name.as_str().into()),
                Gap::Absent(at, _) | Gap::Mismatch(at, ..) => (Side::Own, at.clone()),
            };
            self.meant.iter().any(|(own, meant_side, at)| {
                *own == types.own.head
                    && *meant_side == side
                    && (at.starts_with(&path) || path.starts_with(at))
            })
        };
        problem.gaps.iter().any(is_meant)
            || self
                .catalog
                .index
                .annotations(&types.own)
                .iter()
                .any(|found| found.is_faulty)
    }
}
