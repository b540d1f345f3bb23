//! Reports the TOML rules that nothing used.

use std::collections::HashSet;
use std::rc::Rc;

use convgen_engine::model::{Body, Definition, Head, Ty};
use convgen_engine::problem::Problem;
use convgen_engine::rules::{Key, Rule};
use convgen_engine::side::{Pair, Side};
use convgen_engine::syntax::{FieldPath, Place, Placed, nearest};
use convgen_planner::plan::{Gap, Plan};

use crate::config::RulesTable;
use crate::index::Index;
use crate::planning::RuleCatalog;
use crate::report::byte_range;

const NOT_GENERATED: &str = "rules apply where gen-cli generates the conversion: not to a type that is `skip`, that derives `Convert`, or that has a hook and is not `manual`";

#[derive(Default)]
pub struct Review {
    pub problems: Vec<Problem>,
    pub misspelled: Misspelled,
}

/// The own type, side and field that each misspelled rule was meant for.
#[derive(Default)]
pub struct Misspelled(Vec<(Head, Side, FieldPath)>);

/// The types that a table has applied to.
type Met = [(Ty, Option<Ty>)];

pub fn review(catalog: &mut RuleCatalog<'_, '_>, plan: &Plan) -> Review {
    let problems = catalog.problems.take();
    let mut reviewer = Reviewer {
        stopped_early: !plan.is_complete()
            || !problems.is_empty()
            || !catalog.index.problems.is_empty(),
        known_types: catalog.index.known_types(),
        catalog,
        matched_rules: HashSet::new(),
        already_reported: HashSet::new(),
        review: Review {
            problems,
            ..Review::default()
        },
    };
    for pair in &plan.pairs {
        reviewer.matched_rules.extend(&pair.matched_rules);
        let related = pair
            .rule_problems
            .iter()
            .flat_map(|problem| &problem.related);
        reviewer
            .already_reported
            .extend(related.map(|(place, _)| start_of(*place)));
    }
    for number in 0..reviewer.catalog.tables.len() {
        reviewer.review_table(number);
    }
    reviewer.review
}

impl Misspelled {
    /// Whether the gap follows from a misspelled rule, or from a type that does not resolve.
    pub fn explain(&self, index: &mut Index<'_>, types: &Pair<Ty>, gap: &Gap) -> bool {
        let (side, path) = gap.subject();
        let was_meant = self.0.iter().any(|(own, meant_side, at)| {
            let overlaps = at.starts_with(&path) || path.starts_with(at);
            *own == types.own.head && *meant_side == side && overlaps
        });
        let is_unresolved = matches!(gap, Gap::Absent(absence) if absence.ty.head == Head::Unknown);
        was_meant
            || is_unresolved
            || index
                .attribute_rules(&types.own)
                .iter()
                .any(|found| found.is_faulty)
    }

    fn add(&mut self, own: &Ty, rule: &Rule, at: FieldPath) {
        self.0.push((own.head.clone(), rule.key.side(), at));
        if let Key::Rename(to) = &*rule.key {
            self.0.push((own.head.clone(), Side::Peer, to.clone()));
        }
    }
}

struct Reviewer<'r, 'a, 'w> {
    catalog: &'r mut RuleCatalog<'a, 'w>,
    known_types: Vec<Ty>,
    /// An error can keep the planner from types that a rule would have matched.
    stopped_early: bool,
    matched_rules: HashSet<usize>,
    /// Where the rules start that other errors already point at.
    already_reported: HashSet<(usize, usize)>,
    review: Review,
}

fn start_of(place: Place) -> (usize, usize) {
    (place.file, byte_range(place).start)
}

impl Reviewer<'_, '_, '_> {
    fn review_table(&mut self, number: usize) {
        let table = self.catalog.tables[number].written;
        let met = std::mem::take(&mut self.catalog.tables[number].met);
        let mut peers_exist = true;
        for pattern in &table.peer_types {
            let mut peers = met.iter().flat_map(|(_, peer)| peer);
            if !peers.any(|peer| self.catalog.fits(pattern, peer))
                && self.named_by(pattern).is_empty()
            {
                self.report_unknown_type(pattern);
                peers_exist = false;
            }
        }
        for pattern in &table.types {
            if !met.iter().any(|(own, _)| self.catalog.fits(pattern, own)) {
                self.report_unused_pattern(table, pattern, peers_exist);
            }
        }
        if met.is_empty() {
            return;
        }
        for rule in &table.rules.members {
            let is_used = rule
                .shared
                .is_none_or(|number| self.matched_rules.contains(&number));
            let is_excused = is_used
                || self.already_reported.contains(&start_of(rule.at.place))
                || (self.stopped_early && self.may_match_later(table, rule, &met));
            if !is_excused {
                self.report_unused_rule(rule, &met);
            }
        }
    }

    fn named_by(&mut self, pattern: &str) -> Vec<Ty> {
        let named = self
            .known_types
            .iter()
            .filter(|ty| self.catalog.fits(pattern, ty));
        named.cloned().collect()
    }

    /// Returns the types that were most likely meant.
    fn report_unknown_type(&mut self, pattern: &Placed<String>) -> Vec<Ty> {
        let names = self
            .known_types
            .iter()
            .map(|ty| self.catalog.index.short_name(ty));
        let near = nearest(pattern, names).map(str::to_owned);
        let problem = Problem::at(pattern.place, format!("no type is called `{}`", **pattern));
        self.review
            .problems
            .push(problem.did_you_mean(pattern, near.as_deref()));
        near.map_or_else(Vec::new, |near| self.named_by(&near))
    }

    fn report_unused_pattern(
        &mut self,
        table: &RulesTable,
        pattern: &Placed<String>,
        peers_exist: bool,
    ) {
        let mut meant = self.named_by(pattern);
        if meant.is_empty() {
            meant = self.report_unknown_type(pattern);
        } else if peers_exist && self.stopped_early {
            return;
        } else if peers_exist {
            let message = format!(
                "`{}` matches no type that this conversion generates",
                **pattern
            );
            let help = "`types` names types of `module`, not of `peer`, that a root reaches and that differ from their peer";
            self.review
                .problems
                .push(Problem::at(pattern.place, message).help(help));
        }
        for own in &meant {
            for rule in &table.rules.members {
                self.review.misspelled.add(own, rule, rule.at.value.clone());
            }
        }
    }

    /// Whether the table names a type that the planner has not reached, and that the rule may fit.
    fn may_match_later(&mut self, table: &RulesTable, rule: &Rule, met: &Met) -> bool {
        let catalog = &mut *self.catalog;
        let mut patterns: Vec<&Placed<String>> = table.types.iter().collect();
        patterns.retain(|pattern| {
            pattern.contains('*') || met.iter().all(|(own, _)| !catalog.fits(pattern, own))
        });
        self.known_types.iter().any(|ty| {
            catalog.index.crate_of(ty) == Some(catalog.api_crates.own)
                && met.iter().all(|(own, _)| own.head != ty.head)
                && patterns.iter().any(|pattern| catalog.fits(pattern, ty))
                && (rule.key.side() == Side::Peer || has_member(catalog.index, ty, &rule.at[0]))
        })
    }

    fn report_unused_rule(&mut self, rule: &Rule, met: &Met) {
        let index = &mut *self.catalog.index;
        let at = &*rule.at;
        let side = rule.key.side();
        let mut types: Vec<&Ty> = match side {
            Side::Own => met.iter().map(|(own, _)| own).collect(),
            Side::Peer => met.iter().flat_map(|(_, peer)| peer).collect(),
        };
        types.dedup();
        let Some(UnknownName { depth, near }) = first_unknown_name(index, &types, at) else {
            if !self.stopped_early {
                let problem =
                    Problem::at(rule.at.place, format!("the rule for `{at}` has no effect"));
                self.review.problems.push(problem.help(NOT_GENERATED));
            }
            return;
        };
        let is_variant = depth == 0 && types.iter().all(|ty| index.is_enum(ty));
        let member = if is_variant { "variant" } else { "field" };
        let message = match (&types[..], side) {
            ([only], _) => format!("`{}` has no {member} `{at}`", index.type_name(only)),
            (_, Side::Own) => format!("none of these types has a {member} `{at}`"),
            (_, Side::Peer) => format!("no peer of these types has a {member} `{at}`"),
        };
        let problem = Problem::at(rule.at.place, message);
        self.review
            .problems
            .push(problem.did_you_mean(&at[depth], near.as_deref()));
        if let Some(near) = near {
            let meant = FieldPath::from(&at[..depth]).child(&near);
            for (own, _) in met {
                self.review.misspelled.add(own, rule, meant.clone());
            }
        }
    }
}

/// A name in a rule's path that none of its types has.
struct UnknownName {
    /// Its position in the path.
    depth: usize,
    /// The nearest name that one of them has.
    near: Option<String>,
}

fn first_unknown_name(
    index: &mut Index<'_>,
    types: &[&Ty],
    path: &FieldPath,
) -> Option<UnknownName> {
    let mut owners: Vec<Rc<Definition>> =
        types.iter().filter_map(|ty| index.definition(ty)).collect();
    for (depth, name) in path.iter().enumerate() {
        let known: Vec<&str> = owners
            .iter()
            .flat_map(|owner| owner.member_names())
            .collect();
        if !known.contains(&name.as_str()) {
            let near = nearest(name, known).map(str::to_owned);
            return Some(UnknownName { depth, near });
        }
        owners = owners
            .iter()
            .filter_map(|owner| inside(index, owner, name))
            .collect();
    }
    None
}

/// What a path goes on in after the field or variant `name`.
fn inside(index: &mut Index<'_>, owner: &Definition, name: &str) -> Option<Rc<Definition>> {
    if let Some(record) = owner.record() {
        return index.definition(record.field(name)?.ty.without_wrappers());
    }
    let variant = owner.variant(name)?;
    Some(Rc::new(Definition {
        name: variant.name.clone(),
        body: Body::Struct(variant.record.clone()),
    }))
}

fn has_member(index: &mut Index<'_>, ty: &Ty, name: &str) -> bool {
    let definition = index.definition(ty);
    definition.is_some_and(|definition| definition.member_names().any(|known| known == name))
}
