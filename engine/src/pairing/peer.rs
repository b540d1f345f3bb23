//! Follows each own field to the peer's, and reports what is left over on either side.

use super::own::{Anchored, Feed, Walked};
use super::{Link, Node, NodeId, Pairing, ROOT, Records, Role, Sight, Tree};
use crate::model::Record;
use crate::problem::{Gap, Problem, Problems};
use crate::rules::Key;
use crate::rules::settings::Settings;
use crate::side::{Pair, Side};
use crate::syntax::{FieldPath, Placed, nearest};

pub fn connect(
    records: &Records<'_>,
    walked: Walked,
    sight: &mut dyn Sight,
    problems: &mut Problems,
) -> Pairing {
    let Walked {
        tree,
        feeds,
        opt_outs,
        incomplete,
    } = walked;
    let opted_out = opt_outs
        .iter()
        .map(|opt_out| opt_out.rule.at.place.with(opt_out.path.clone()));
    let wanted: Vec<Placed<FieldPath>> = feeds
        .iter()
        .map(|feed| feed.target.clone())
        .chain(opted_out)
        .collect();
    let subject = records.subject;
    let record = records
        .peer
        .cloned()
        .unwrap_or_else(|| Record::trusted(&wanted, &FieldPath::default()));
    let place = sight.peer().unwrap_or(subject.own).name.place;
    let trees = Pair {
        own: tree,
        peer: Tree::new(&subject.types.peer, place, &record),
    };
    let mut connector = Connector {
        records,
        sight,
        problems,
        wanted,
        pairing: Pairing {
            trees,
            links: Vec::new(),
        },
        origins: Vec::new(),
        explained: Vec::new(),
    };
    let strays: Vec<NodeId> = feeds
        .into_iter()
        .filter_map(|feed| connector.link(feed))
        .collect();
    for opt_out in &opt_outs {
        connector.opt_out(opt_out, &opt_outs);
    }
    for stray in strays {
        connector.report_open(Side::Own, stray);
    }
    for id in 0..connector.pairing.trees.peer.nodes.len() {
        if !incomplete && connector.is_open(id) {
            connector.report_open(Side::Peer, id);
        }
    }
    connector.pairing
}

struct Connector<'a> {
    records: &'a Records<'a>,
    sight: &'a mut dyn Sight,
    problems: &'a mut Problems,
    wanted: Vec<Placed<FieldPath>>,
    pairing: Pairing,
    /// For each link, the depth and place of what chose its target.
    origins: Vec<Placed<usize>>,
    /// The peer's fields that an error already accounts for.
    explained: Vec<NodeId>,
}

enum Miss {
    /// This struct has no field of this name.
    NoField(NodeId, String),
    Reported,
}

impl Connector<'_> {
    /// Links a feed to its target. Returns the field if it has no rule and no peer.
    fn link(&mut self, feed: Feed) -> Option<NodeId> {
        let end = match self.locate(&feed.target) {
            Ok(end) => end,
            Err(Miss::NoField(..)) if feed.settings.rename().is_none() => return Some(feed.node),
            Err(miss) => {
                self.report_miss(&feed.target, miss);
                return None;
            }
        };
        if let Role::Linked(first) = self.pairing.trees.peer.nodes[end].role {
            let first_field = &self
                .pairing
                .node(&self.pairing.links[first], Side::Own)
                .path;
            let second_field = &self.pairing.trees.own.nodes[feed.node].path;
            let message = format!(
                "`{first_field}` and `{second_field}` both feed the peer's `{}`",
                *feed.target
            );
            let problem = Problem::at(feed.target.place, message)
                .see(self.origins[first].place, "the other one");
            self.problems
                .push(problem.help("give one of them `rename` or `skip`"));
            return None;
        }
        let ends = Pair {
            own: feed.node,
            peer: end,
        };
        for side in Side::BOTH {
            self.pairing.trees[side].nodes[ends[side]].role =
                Role::Linked(self.pairing.links.len());
        }
        self.origins.push(feed.target.place.with(feed.depth));
        self.pairing.links.push(Link {
            ends,
            settings: feed.settings,
            inherited: feed.inherited,
        });
        None
    }

    fn opt_out(&mut self, opt_out: &Anchored, all: &[Anchored]) {
        let path = opt_out.rule.at.place.with(opt_out.path.clone());
        let id = match self.locate(&path) {
            Ok(id) => id,
            Err(miss) => return self.report_miss(&path, miss),
        };
        if let Some(&link) = self.pairing.trees.peer.links_below(id).first() {
            // A parent that feeds the field overrides the opened struct that opts it out.
            if *self.origins[link] >= opt_out.depth {
                let own = &self.pairing.node(&self.pairing.links[link], Side::Own).path;
                let message = format!("the peer's `{}` is opted out, but `{own}` feeds it", *path);
                let problem =
                    Problem::at(path.place, message).see(self.origins[link].place, "fed from here");
                self.problems.push(problem.paste(
                    "to leave it out on both sides, add",
                    &self.records.rule_path(own),
                    Key::Skip,
                ));
            }
            return;
        }
        let here = all.iter().filter(|other| other.path == opt_out.path);
        let settings = Settings::merge(here.map(|other| (&other.rule, other.depth)), self.problems);
        let by_hook = settings.has(&Key::ByHookPeer);
        let node = &mut self.pairing.trees.peer.nodes[id];
        if matches!(node.role, Role::Unsettled) {
            node.role = Role::Skipped {
                value: settings.value(),
                by_hook,
            };
        }
    }

    /// Finds the peer's field, and opens the structs on the way.
    fn locate(&mut self, path: &Placed<FieldPath>) -> Result<NodeId, Miss> {
        let mut id = ROOT;
        for name in path.iter() {
            let tree = &mut self.pairing.trees.peer;
            let node = &tree.nodes[id];
            if !matches!(node.role, Role::Opened { .. }) {
                if self.explained.contains(&id) {
                    return Err(Miss::Reported);
                }
                let at = self.records.prefix.peer.join(&node.path);
                match self.sight.open_peer(
                    &at,
                    &node.field,
                    Record::trusted(&self.wanted, &node.path),
                ) {
                    Ok(opening) => tree.open(id, &opening.ty, &opening.record),
                    Err(problem) => {
                        self.problems.push(Problem {
                            place: Some(path.place),
                            ..*problem
                        });
                        self.explained.push(id);
                        return Err(Miss::Reported);
                    }
                }
            }
            let child = tree
                .children(id)
                .iter()
                .find(|&&child| *tree.nodes[child].field.name == *name);
            id = *child.ok_or_else(|| Miss::NoField(id, name.clone()))?;
        }
        Ok(id)
    }

    fn report_miss(&mut self, path: &Placed<FieldPath>, miss: Miss) {
        let Miss::NoField(parent, name) = miss else {
            return;
        };
        let (owner, shown) = (
            &self.records.subject.names.peer,
            self.records.shown(Side::Peer, path),
        );
        let mut problem = Problem::at(path.place, format!("`{owner}` has no field `{shown}`"));
        let tree = &self.pairing.trees.peer;
        let name_of = |id: NodeId| tree.nodes[id].field.name.as_str();
        if let Some(near) = nearest(&name, tree.children(parent).iter().map(|&id| name_of(id))) {
            problem = problem.help(format!("did you mean `{near}`?"));
            self.explained.extend(
                tree.children(parent)
                    .iter()
                    .filter(|&&id| name_of(id) == near),
            );
        }
        self.problems.push(problem);
    }

    fn is_open(&self, id: NodeId) -> bool {
        matches!(self.pairing.trees.peer.nodes[id].role, Role::Unsettled)
            && !self.explained.contains(&id)
    }

    fn report_open(&mut self, side: Side, id: NodeId) {
        let (records, names) = (self.records, &self.records.subject.names);
        let node = &self.pairing.trees[side].nodes[id];
        if node.parent == ROOT && records.subject.list_key == Some((side, &node.field.name)) {
            self.pairing.trees[side].nodes[id].role = Role::Skipped {
                value: None,
                by_hook: true,
            };
            return;
        }
        let (shown, at) = (
            records.shown(side, &node.path),
            records.rule_path(&node.path),
        );
        let message = format!(
            "field `{shown}` of `{}` has no peer in `{}`",
            names[side],
            names[side.other()]
        );
        let mut problem = Problem::at(node.field.name.place, message).gap(Gap::Field(
            side,
            at.clone(),
            node.field.ty.clone(),
        ));
        problem = match side {
            Side::Own => match self.likely_peer(&node.field.name) {
                Some(near) => {
                    self.explained.push(near);
                    let Node { path, field, .. } = &self.pairing.trees.peer.nodes[near];
                    problem
                        .see(field.name.place, "this has no peer either")
                        .gap(Gap::Field(
                            Side::Peer,
                            records.rule_path(path),
                            field.ty.clone(),
                        ))
                        .paste(
                            format!("did you mean `{path}`? Then add"),
                            &at,
                            Key::Rename(path.clone()),
                        )
                }
                None => problem.help("if it was renamed or moved, give it `rename`"),
            }
            .paste("to leave it out, add", &at, Key::Skip),
            Side::Peer => problem
                .help("if it was renamed or moved, give the own field `rename`")
                .paste("to leave it at its default, add", &at, Key::SkipPeer(None))
                .help("if a hook sets it, list it in `by_hook_peer`"),
        };
        self.problems.push(problem);
    }

    fn likely_peer(&self, name: &str) -> Option<NodeId> {
        let nodes = &self.pairing.trees.peer.nodes;
        let mut open = (0..nodes.len()).filter(|&id| self.is_open(id));
        let near = nearest(name, open.clone().map(|id| nodes[id].path.name()))?;
        open.find(|&id| nodes[id].path.name() == near)
    }
}
