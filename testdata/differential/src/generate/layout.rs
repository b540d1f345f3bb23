//! Gives fields their places in two structs, or two payloads, and writes the rules that follow.
//!
//! A field goes into the record itself or into a *group*, which is a struct that moves open. The two
//! sides choose apart, so own `a.b` may feed the peer's `c`. It gets a `rename` unless it would
//! arrive there by name.

use super::group::{Group, is_below, join};
use super::link::{Link, Ty};
use super::{absence, opened};
use crate::case::{Body, Case, Record, Rule, Side, Sides, Target, Value};
use crate::dice::Dice;

/// Few, so that names meet and moves cross. The last are awkward for generated code.
const NAMES: &[&str] = &["a", "b", "c", "d", "source", "scope", "value", "type"];

const GROUP_WRAPPERS: &[(usize, &str)] = &[
    (120, "_"),
    (160, "Option<_>"),
    (30, "Box<_>"),
    (50, "Option<Box<_>>"),
    (1, "Box<Option<_>>"),
    (1, "Option<Option<_>>"),
    (1, "Box<Box<_>>"),
    (1, "Vec<_>"),
];

/// The group that is the record itself.
const TOP: usize = 0;

pub struct Layout {
    groups: Sides<Vec<Group>>,
    /// The paths of each field. One that is opted out has only one.
    ends: Vec<Sides<Option<String>>>,
    /// The variant on each side, or nothing in a struct.
    variants: Sides<String>,
    is_scoped: bool,
    pub rules: Vec<Rule>,
}

impl Layout {
    pub fn new(is_tuple: &Sides<bool>, variants: Sides<String>, is_scoped: bool) -> Self {
        let mut groups = Sides::from_fn(|_| vec![Group::default()]);
        for side in Side::BOTH {
            groups[side][TOP].record.is_tuple = is_tuple[side];
        }
        Self {
            groups,
            ends: Vec::new(),
            variants,
            is_scoped,
            rules: Vec::new(),
        }
    }

    pub fn add_link(&mut self, case: &mut Case, dice: &mut Dice, mut link: Link) {
        let own = self.choose_own_group(case, &mut dice.fork(), true);
        let mut peer = self.groups.own[own].counterpart;
        // A counterpart that was just made must not stay empty.
        if let Some(mut dice) = dice.part(35)
            && !self.groups.peer[peer].record.fields.is_empty()
        {
            peer = dice.below(self.groups.peer.len());
        }
        peer = self.descend_in_peer(case, &mut dice.fork(), peer);

        let own_name = dice.pick(NAMES);
        let peer_name = match dice.part(20) {
            Some(mut dice) => dice.pick(NAMES),
            None => own_name,
        };
        let own_path = self.groups.own[own].add(own_name, &link.types.own.source);
        let peer_path = self.groups.peer[peer].add(peer_name, &link.types.peer.source);
        if peer_path != self.groups.own[own].arrival(&own_path) {
            link.rules.push(("rename", Value::name(&peer_path)));
        }
        case.note(match (own, peer) {
            (TOP, TOP) => "field in place",
            (TOP, _) => "move in",
            (_, TOP) => "move out",
            _ => "move across",
        });

        let groups = Sides {
            own: &self.groups.own[own],
            peer: &self.groups.peer[peer],
        };
        absence::add(case, dice, &mut link, &groups, self.is_scoped);
        case.combinations.push(combination(&link, &groups));
        for (key, value) in link.rules {
            self.add_rule(&own_path, key, value);
        }
        self.ends.push(Sides {
            own: Some(own_path),
            peer: Some(peer_path),
        });
    }

    /// Adds a field that only one side has, and opts it out.
    pub fn add_opt_out(&mut self, case: &mut Case, dice: &mut Dice, ty: &Ty, by_hook: bool) {
        let side = dice.pick(&Side::BOTH);
        let name = dice.pick(NAMES);
        let mut value = None;
        if let Some(mut dice) = dice.part(40).filter(|_| !by_hook) {
            case.note("opt-out with a value");
            value = Some(ty.value(&mut dice, self.is_scoped));
        }
        let mut ends = Sides::default();
        if side == Side::Own {
            let group = self.choose_own_group(case, dice, false);
            let path = self.groups.own[group].add(name, &ty.source);
            self.add_rule(&path, if by_hook { "by_hook" } else { "skip" }, Value::Flag);
            if let Some(value) = value {
                self.add_rule(&path, "default", value);
            }
            ends.own = Some(path);
        } else {
            let existing = dice.below(self.groups.peer.len());
            let group = self.descend_in_peer(case, dice, existing);
            let path = self.groups.peer[group].add(name, &ty.source);
            let key = if by_hook { "by_hook_peer" } else { "skip_peer" };
            let entry = Value::entry(&join(&self.variants.own, &path), value);
            self.rules.push(Rule::on_type(key, entry));
            ends.peer = Some(path);
        }
        self.ends.push(ends);
    }

    /// Adds a field to the record itself, with no rule. Returns its name.
    pub fn add_bare_field(&mut self, side: Side, name: &str, ty: &str) -> String {
        self.groups[side][TOP].add(name, ty)
    }

    /// Every own field and group, for a rule to stand on.
    pub fn targets(&self) -> Vec<Target> {
        let mut targets = Vec::new();
        for group in &self.groups.own {
            for field in &group.record.fields {
                let path = join(&group.path, &field.name);
                targets.push(Target::Field(join(&self.variants.own, &path)));
            }
        }
        targets
    }

    /// Defines the groups' structs, and returns the two records and their rules.
    pub fn finish(mut self, case: &mut Case, dice: &mut Dice) -> (Sides<Record>, Vec<Rule>) {
        self.open_every_group();
        for side in Side::BOTH {
            for group in &self.groups[side][1..] {
                opened::declare(&mut self.rules, side, &self.variants[side], group);
            }
        }
        for group in &mut self.groups.peer {
            if !group.record.is_tuple && dice.chance(50) {
                group.record.fields.reverse();
            }
        }
        for side in Side::BOTH {
            for group in self.groups[side].split_off(1) {
                let mut rules = Vec::new();
                if side == Side::Own && dice.part(40).is_some() {
                    rules =
                        opened::hand_rules_down(case, &mut self.rules, &self.variants.own, &group);
                }
                case.define(side, &group.type_name, Body::Struct(group.record), rules);
            }
        }
        let records = Sides::from_fn(|side| self.groups[side][TOP].record.clone());
        (records, self.rules)
    }

    fn add_rule(&mut self, own_path: &str, key: &'static str, value: Value) {
        let path = join(&self.variants.own, own_path);
        self.rules.push(Rule::on_field(&path, key, value));
    }

    fn choose_own_group(&mut self, case: &mut Case, dice: &mut Dice, feeds_peer: bool) -> usize {
        let mut group = TOP;
        if let Some(mut dice) = dice.part(60) {
            group = dice.below(self.groups.own.len());
        }
        for mut dice in dice.parts(2, 14) {
            group = self.add_own_group(case, &mut dice, group, feeds_peer);
        }
        group
    }

    fn descend_in_peer(&mut self, case: &mut Case, dice: &mut Dice, mut group: usize) -> usize {
        for mut dice in dice.parts(2, 14) {
            let name = dice.pick(NAMES);
            group = self.add_group(case, &mut dice, Side::Peer, group, name);
        }
        group
    }

    fn add_own_group(
        &mut self,
        case: &mut Case,
        dice: &mut Dice,
        parent: usize,
        feeds_peer: bool,
    ) -> usize {
        let name = dice.pick(NAMES);
        let index = self.add_group(case, dice, Side::Own, parent, name);
        let path = self.groups.own[index].path.clone();
        let mut target = self.groups.own[parent].arrival(&path);
        let mut counterpart = self.groups.own[parent].counterpart;
        if let Some(mut dice) = dice.part(50).filter(|_| feeds_peer) {
            case.note("opened on both sides");
            let name = if dice.chance(25) { "renamed" } else { name };
            counterpart = self.add_group(case, &mut dice, Side::Peer, counterpart, name);
            if self.groups.peer[counterpart].path != target {
                target.clone_from(&self.groups.peer[counterpart].path);
                self.add_rule(&path, "rename", Value::name(&target));
            }
        }
        let mut has_absence_rule = self.groups.own[parent].has_absence_rule;
        if let Some(mut dice) = dice.part(35) {
            case.note("absence rule on an opened struct");
            let key = dice.weighted(&[(3, "default"), (2, "required"), (1, "omit_empty")]);
            self.add_rule(&path, key, Value::Flag);
            has_absence_rule = true;
        }
        let group = &mut self.groups.own[index];
        group.target = target;
        group.counterpart = counterpart;
        group.has_absence_rule = has_absence_rule;
        index
    }

    fn add_group(
        &mut self,
        case: &mut Case,
        dice: &mut Dice,
        side: Side,
        parent: usize,
        name: &str,
    ) -> usize {
        if parent != TOP {
            case.note("move through several levels");
        }
        let type_name = case.new_name("Group");
        let wrapper = dice.weighted(GROUP_WRAPPERS);
        if wrapper.contains("Box") {
            case.note("move through a box");
        }
        let mut ty = wrapper.replace('_', &type_name);
        if dice.part(6).is_some() {
            ty = case.alias(side, ty);
        }
        let parent = &mut self.groups[side][parent];
        let group = Group {
            path: parent.add(name, &ty),
            wrappers: format!("{}{wrapper}.", parent.wrappers),
            record: Record {
                is_tuple: dice.part(8).is_some(),
                fields: Vec::new(),
            },
            type_name,
            ..Group::default()
        };
        self.groups[side].push(group);
        self.groups[side].len() - 1
    }

    /// A group that no rule reaches into would be a nested pair, and need a derive of its own. So
    /// one of its fields states the path that it has anyway.
    fn open_every_group(&mut self) {
        for index in (1..self.groups.own.len()).rev() {
            let group = &self.groups.own[index];
            let is_inside =
                |ends: &&Sides<Option<String>>| is_below(ends.own.as_ref(), &group.path);
            let mut outside = self.ends.iter().filter(|ends| !is_inside(ends));
            let is_moved_into = outside.any(|ends| is_below(ends.peer.as_ref(), &group.target));
            let path = join(&self.variants.own, &group.path);
            let has_rule_inside = opened::has_rule_below(&self.rules, &path);
            if !is_moved_into
                && !has_rule_inside
                && let Some(ends) = self.ends.iter().find(is_inside).cloned()
                && let (Some(own), Some(peer)) = (ends.own, ends.peer)
            {
                self.add_rule(&own, "rename", Value::Name(peer));
            }
        }
    }
}

/// What matters about a field: its types, the structs around it and its rules, but no names.
fn combination(link: &Link, groups: &Sides<&Group>) -> String {
    let own = format!("{}{}", groups.own.wrappers, link.types.own.source);
    let peer = format!("{}{}", groups.peer.wrappers, link.types.peer.source);
    let keys: Vec<&str> = link.rules.iter().map(|(key, _)| *key).collect();
    format!("{own} {peer} {keys:?}").replace(|c: char| c.is_ascii_digit(), "")
}
