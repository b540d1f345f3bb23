//! Turns the rules of a link into its steps.

use super::condition::Condition;
use super::step::{Converter, Fill, Step, Unwrap};
use crate::merge::FieldRules;
use crate::pairing::{Arm, LinkId, NodeId, ROOT, Tree};
use crate::rules::Key;
use crate::side::{Direction, Side};
use crate::syntax::Placed;

/// The steps of one arm in one direction.
pub struct Lowering<'a> {
    arm: &'a Arm,
    direction: Direction,
    /// For each opened target struct, the innermost source field or struct that holds all that
    /// feeds it.
    common_sources: Vec<Option<NodeId>>,
}

impl<'a> Lowering<'a> {
    /// Prepares the steps of `arm`.
    #[must_use]
    pub fn new(arm: &'a Arm, direction: Direction) -> Self {
        let source = &arm.trees[direction.source()];
        let target = &arm.trees[direction.target()];
        let mut common_sources: Vec<Option<NodeId>> = vec![None; target.ids().len()];
        for ends in &arm.links {
            let from = ends[direction.source()];
            for parent in target.lineage(ends[direction.target()]).skip(1) {
                let known = common_sources[parent].unwrap_or(from);
                common_sources[parent] = Some(common_ancestor(source, known, from));
            }
        }
        Self {
            arm,
            direction,
            common_sources,
        }
    }

    /// What happens to the value of a link, in order.
    #[must_use]
    pub fn steps(&self, link: LinkId) -> Vec<Step> {
        let rules = self.rules(link);
        let converter = converter(rules);
        let mut steps = Vec::new();
        if let Some(unwrap) = self.unwrap(link, &converter) {
            steps.push(Step::Unwrap(unwrap));
        }
        if refills(rules) {
            let source_can_be_absent = Condition::any_source(self.source_lineage(link));
            let when = Condition::All(vec![self.target_is_mandatory(link), source_can_be_absent]);
            steps.push(Step::Refill { when });
        }
        steps.push(Step::Convert(converter));
        if rules.has(&Key::OmitEmpty) {
            let when = self.omits_empty(link);
            steps.push(Step::OmitEmpty { when });
        }
        steps.push(Step::Fill {
            when: self.needs_fill(link),
            rule: stated_fill(rules).or_else(|| self.inherited_fill(link)),
        });
        steps
    }

    /// An optional target struct is built if a value inside it is present, and so is each value that
    /// it cannot do without. This tells whether `parent` cannot do without the value of `link`.
    #[must_use]
    pub fn is_needed_by(&self, link: LinkId, parent: NodeId) -> Condition {
        let between = self.target_lineage(link).take_while(|&id| id != parent);
        Condition::Any(vec![Condition::any_target(between), self.needs_fill(link)]).negated()
    }

    /// The absence rule of the nearest opened own struct around the link that has one.
    #[must_use]
    pub fn inherited_fill(&self, link: LinkId) -> Option<Placed<Fill>> {
        let own = &self.arm.trees.own;
        let mut parents = own.lineage(self.arm.links[link].own).skip(1);
        parents.find_map(|parent| stated_fill(&own[parent].rules))
    }

    fn unwrap(&self, link: LinkId, converter: &Converter) -> Option<Unwrap> {
        let has_absence_rule = stated_fill(self.rules(link)).is_some();
        match converter {
            _ if has_absence_rule => Some(Unwrap::Always),
            Converter::ListKey(_) => Some(Unwrap::Always),
            Converter::Adapter(_) => None,
            // The `Option` says whether its target's parent is built, so no hook gets it.
            Converter::ByType if self.is_alone_in_parent(link) => Some(Unwrap::UnlessBoxed),
            Converter::ByType => Some(Unwrap::UnlessBoxedOrHooked),
        }
    }

    /// An empty value is left out of an optional target. It is also left out of any target inside an
    /// optional struct, so that the struct is not built for it, unless the target is `required`.
    fn omits_empty(&self, link: LinkId) -> Condition {
        let rules = self.rules(link);
        if !rules.has(&Key::OmitEmpty) {
            Condition::NEVER
        } else if rules.has(&Key::Required) {
            Condition::any_target(self.target_lineage(link).take(1))
        } else {
            Condition::any_target(self.target_lineage(link))
        }
    }

    fn needs_fill(&self, link: LinkId) -> Condition {
        let mut causes = vec![self.omits_empty(link)];
        if !refills(self.rules(link)) {
            causes.push(self.source_can_be_missed(link));
        }
        Condition::All(vec![self.target_is_mandatory(link), Condition::Any(causes)])
    }

    /// Whether the source can be absent while its target's struct is built.
    ///
    /// Say that `probe.path` and `probe.port` move to `check.path` and `check.port`, and that `probe`
    /// and `check` are optional. `check` is built only if one of the two is present, and then `probe`
    /// is present too. So `probe.path` can be missed only if it is an `Option` itself.
    fn source_can_be_missed(&self, link: LinkId) -> Condition {
        let mut all = vec![Condition::any_source(self.source_lineage(link))];
        for parent in self.target_lineage(link).skip(1) {
            let common = self.common_sources[parent];
            let inside_common = self
                .source_lineage(link)
                .take_while(|&id| Some(id) != common);
            all.push(Condition::Any(vec![
                Condition::TargetIsOptional(parent).negated(),
                Condition::any_source(inside_common),
            ]));
        }
        Condition::All(all)
    }

    fn is_alone_in_parent(&self, link: LinkId) -> bool {
        let parent = self.arm.end(link, self.direction.target()).parent;
        let source = self.arm.links[link][self.direction.source()];
        parent != ROOT && self.common_sources[parent] == Some(source)
    }

    fn target_is_mandatory(&self, link: LinkId) -> Condition {
        Condition::TargetIsOptional(self.arm.links[link][self.direction.target()]).negated()
    }

    fn rules(&self, link: LinkId) -> &'a FieldRules {
        &self.arm.end(link, Side::Own).rules
    }

    fn source_lineage(&self, link: LinkId) -> impl Iterator<Item = NodeId> {
        let side = self.direction.source();
        self.arm.trees[side].lineage(self.arm.links[link][side])
    }

    fn target_lineage(&self, link: LinkId) -> impl Iterator<Item = NodeId> {
        let side = self.direction.target();
        self.arm.trees[side].lineage(self.arm.links[link][side])
    }
}

fn converter(rules: &FieldRules) -> Converter {
    for key in rules.keys() {
        match &**key {
            Key::With(adapter) => return Converter::Adapter(adapter.clone()),
            Key::Keyed(field) => return Converter::ListKey(key.place.with(field.clone())),
            _ => {}
        }
    }
    Converter::ByType
}

/// `omit_empty` implies a bare `default`.
fn stated_fill(rules: &FieldRules) -> Option<Placed<Fill>> {
    let mut implied = None;
    for key in rules.keys() {
        match &**key {
            Key::Default(None) => return Some(key.place.with(Fill::Default)),
            Key::Default(Some(value)) => return Some(key.place.with(Fill::Value(value.clone()))),
            Key::Required => return Some(key.place.with(Fill::Required)),
            Key::OmitEmpty => implied = Some(key.place.with(Fill::Default)),
            _ => {}
        }
    }
    implied
}

/// Whether absence stands for the value that `omit_empty` left out. That is the `Default` of the
/// optional side, which need not convert to the `Default` of the other.
fn refills(rules: &FieldRules) -> bool {
    let has_other_rule = rules
        .keys()
        .any(|key| matches!(**key, Key::Default(_) | Key::Required));
    rules.has(&Key::OmitEmpty) && !has_other_rule
}

/// The innermost node that is, or holds, both.
fn common_ancestor(tree: &Tree, mut one: NodeId, mut other: NodeId) -> NodeId {
    // A parent comes before its children, so the later of the two cannot hold the other.
    while one != other {
        if one > other {
            one = tree[one].parent;
        } else {
            other = tree[other].parent;
        }
    }
    one
}
