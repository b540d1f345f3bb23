//! Walks the own record, opening the structs that moves pass through, and gives each field its
//! path in the peer.

use std::collections::BTreeMap;

use super::{NodeId, ROOT, Records, Role, Sight, Tree};
use crate::model::Record;
use crate::problem::{Problem, Problems};
use crate::rules::settings::{Fill, Settings};
use crate::rules::{Key, Rule};
use crate::side::Side;
use crate::syntax::{FieldPath, Place, Placed};

pub struct Walked {
    pub tree: Tree,
    pub feeds: Vec<Feed>,
    pub opt_outs: Vec<Anchored>,
    /// Whether a struct could not be opened, so that some feeds are unknown.
    pub incomplete: bool,
}

/// An own field that is to be converted.
pub struct Feed {
    pub node: NodeId,
    pub target: Placed<FieldPath>,
    /// The depth of the struct whose rule, or lack of one, chose the target.
    pub depth: usize,
    pub settings: Settings,
    pub inherited: Option<Placed<Fill>>,
}

/// A rule of the record or of an opened struct, with its path made absolute.
pub struct Anchored {
    pub rule: Rule,
    pub path: FieldPath,
    pub depth: usize,
}

/// Opening an own struct can open a peer's, and that another own struct, so this walks until no
/// more open. Most records need one walk.
pub fn walk(
    records: &Records<'_>,
    rules: &[Rule],
    sight: &mut dyn Sight,
    problems: &mut Problems,
) -> Walked {
    let subject = records.subject;
    let mut peer_opened = BTreeMap::new();
    loop {
        let tree = Tree::new(&subject.types.own, subject.own.name.place, records.own);
        let mut walker = Walker {
            records,
            sight,
            peer_opened: &peer_opened,
            problems: Problems::default(),
            rules: Vec::new(),
            bases: Vec::new(),
            walked: Walked {
                tree,
                feeds: Vec::new(),
                opt_outs: Vec::new(),
                incomplete: false,
            },
        };
        walker.enter(ROOT, records.own, rules, &FieldPath::default(), None);
        let Walker {
            walked,
            problems: mut found,
            ..
        } = walker;

        let known = peer_opened.len();
        let opt_outs = walked
            .opt_outs
            .iter()
            .map(|opt_out| (&opt_out.path, opt_out.rule.at.place));
        for (path, place) in walked
            .feeds
            .iter()
            .map(|feed| (&*feed.target, feed.target.place))
            .chain(opt_outs)
        {
            for length in 1..path.len() {
                peer_opened
                    .entry(FieldPath::from(&path[..length]))
                    .or_insert(place);
            }
        }
        if peer_opened.len() == known || walked.tree.nodes.len() > MAX_FIELDS {
            problems.extend(found.take());
            return walked;
        }
    }
}

/// Rules on a recursive type can open it without end.
const MAX_FIELDS: usize = 10_000;

struct Walker<'a> {
    records: &'a Records<'a>,
    sight: &'a mut dyn Sight,
    peer_opened: &'a BTreeMap<FieldPath, Place>,
    problems: Problems,
    /// The own-side rules of the structs being walked, outermost first.
    rules: Vec<Anchored>,
    /// The peer path of each struct being walked.
    bases: Vec<FieldPath>,
    walked: Walked,
}

impl Walker<'_> {
    fn enter(
        &mut self,
        id: NodeId,
        record: &Record,
        rules: &[Rule],
        base: &FieldPath,
        fill: Option<&Placed<Fill>>,
    ) {
        let path = self.walked.tree.nodes[id].path.clone();
        let (depth, outer_rules) = (path.len(), self.rules.len());
        for rule in rules {
            match rule.key.side() {
                Side::Own => self.rules.push(Anchored {
                    rule: rule.clone(),
                    path: path.join(&rule.at),
                    depth,
                }),
                Side::Peer => self.add_opt_out(Anchored {
                    rule: rule.clone(),
                    path: base.join(&rule.at),
                    depth,
                }),
            }
        }
        self.report_unknown_fields(&path, record);
        self.bases.push(base.clone());
        for child in self.walked.tree.children(id).to_vec() {
            self.visit(child, base, fill);
        }
        self.bases.pop();
        self.rules.truncate(outer_rules);
    }

    fn add_opt_out(&mut self, opt_out: Anchored) {
        let exists = self
            .sight
            .peer_type(&self.records.prefix.peer.join(&opt_out.path))
            .is_some();
        if let Some(shared) = opt_out.rule.shared.filter(|_| exists) {
            self.sight.matched(shared);
        }
        // An opened struct's own peer may differ from what its parent pairs it with.
        if exists || (opt_out.rule.shared.is_none() && opt_out.depth == 0) {
            self.walked.opt_outs.push(opt_out);
        }
    }

    fn report_unknown_fields(&mut self, parent: &FieldPath, record: &Record) {
        for Anchored { rule, path, .. } in self
            .rules
            .iter()
            .filter(|anchored| anchored.rule.shared.is_none())
        {
            if let Some([name, ..]) = path.strip_prefix(&**parent)
                && record.field(name).is_none()
            {
                let (owner, shown) = (
                    &self.records.subject.names.own,
                    self.records.shown(Side::Own, path),
                );
                let problem =
                    Problem::at(rule.at.place, format!("`{owner}` has no field `{shown}`"));
                self.problems
                    .push(problem.did_you_mean(name, record.names()));
            }
        }
    }

    fn visit(&mut self, id: NodeId, base: &FieldPath, inherited: Option<&Placed<Fill>>) {
        let node = &self.walked.tree.nodes[id];
        let here = self
            .rules
            .iter()
            .filter(|anchored| anchored.path == node.path);
        here.clone()
            .filter_map(|anchored| anchored.rule.shared)
            .for_each(|shared| self.sight.matched(shared));
        let settings = Settings::merge(
            here.map(|anchored| (&anchored.rule, anchored.depth)),
            &mut self.problems,
        );
        if let Some(key) = settings
            .keys()
            .find(|key| matches!(***key, Key::Fallback(_)))
        {
            self.problems.push(
                Problem::at(key.place, "`fallback` is for variants")
                    .help("on a field, use `default`"),
            );
        }

        let (target, depth) = match settings.rename() {
            Some((to, rule)) => (
                rule.key.place.with(self.bases[rule.depth].join(to)),
                rule.depth,
            ),
            None => (
                node.field.name.place.with(base.child(&node.field.name)),
                node.path.len() - 1,
            ),
        };
        let by_hook = settings.has(&Key::ByHook);
        let skipped = by_hook || settings.has(&Key::Skip);
        let below = self
            .rules
            .iter()
            .find(|rule| rule.path.len() > node.path.len() && rule.path.starts_with(&node.path));
        let moved_into = self.peer_opened.get(&target).copied().filter(|_| !skipped);
        let inherited = inherited.cloned();
        match below.map(|anchored| anchored.rule.at.place).or(moved_into) {
            Some(cause) => {
                if let Err(problem) = self.open(id, &target, &settings, inherited) {
                    self.problems.push(problem.see(cause, "this rule opens it"));
                    self.walked.incomplete = true;
                }
            }
            None if skipped => {
                self.walked.tree.nodes[id].role = Role::Skipped {
                    value: settings.value(),
                    by_hook,
                }
            }
            None => self.walked.feeds.push(Feed {
                node: id,
                target,
                depth,
                settings,
                inherited,
            }),
        }
    }

    fn open(
        &mut self,
        id: NodeId,
        target: &FieldPath,
        settings: &Settings,
        inherited: Option<Placed<Fill>>,
    ) -> Result<(), Box<Problem>> {
        let node = &self.walked.tree.nodes[id];
        let path = self.records.rule_path(&node.path);
        let needs_whole_value = |key: &&Placed<Key>| {
            !matches!(
                ***key,
                Key::Rename(_) | Key::Default(None) | Key::Required | Key::OmitEmpty
            )
        };
        if let Some(key) = settings.keys().find(needs_whole_value) {
            let message = format!(
                "this `{}` cannot apply to `{path}`, because a move opens that struct",
                key.name()
            );
            return Err(Problem::at(key.place, message)
                .help("put the rule on the struct's fields")
                .into());
        }
        if node.path.len().max(target.len()) >= FieldPath::MAX_DEPTH
            || self.walked.tree.nodes.len() > MAX_FIELDS
        {
            let message = format!(
                "the moves of `{}` open structs without end",
                self.records.subject.names.own
            );
            let problem = Problem::at(self.records.subject.own.name.place, message);
            return Err(problem
                .help("a move cannot pass through a recursive field; write a hook")
                .into());
        }
        let peer = self.sight.peer_type(&self.records.prefix.peer.join(target));
        let opening = self.sight.open_own(&path, &node.field, peer.as_ref())?;
        self.walked.tree.open(id, &opening.ty, &opening.record);
        self.enter(
            id,
            &opening.record,
            &opening.rules,
            target,
            settings.fill().or(inherited).as_ref(),
        );
        Ok(())
    }
}
