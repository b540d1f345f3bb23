//! The fields of two records, with the structs that moves open, and the links between them.

use crate::model::{Field, Record, Style, Ty};
use crate::rules::Key;
use crate::rules::settings::{Fill, Settings};
use crate::side::{Direction, Pair, Side};
use crate::syntax::{Code, FieldPath, Place, Placed};

pub type NodeId = usize;

/// The record itself.
pub const ROOT: NodeId = 0;

#[derive(Debug)]
pub struct Pairing {
    pub trees: Pair<Tree>,
    pub links: Vec<Link>,
}

/// Two fields that feed each other.
#[derive(Debug)]
pub struct Link {
    pub ends: Pair<NodeId>,
    pub settings: Settings,
    /// The absence rule of the nearest opened own struct that has one.
    pub inherited: Option<Placed<Fill>>,
}

/// One side's fields. A parent comes before its children.
#[derive(Debug)]
pub struct Tree {
    pub nodes: Vec<Node>,
}

#[derive(Debug)]
pub struct Node {
    pub parent: NodeId,
    pub path: FieldPath,
    pub field: Field,
    pub role: Role,
}

#[derive(Debug)]
pub enum Role {
    /// Converted, by the link of this index.
    Linked(usize),
    /// Opted out, and given `value` or its `Default`.
    Skipped {
        value: Option<Placed<Code>>,
        by_hook: bool,
    },
    Opened {
        ty: Ty,
        style: Style,
        sealed: bool,
        children: Vec<NodeId>,
    },
    /// Neither converted nor opted out, which is an error.
    Unsettled,
}

/// One reason why a source value is there whenever its target is built.
#[derive(Debug)]
pub struct Guarantee {
    /// A struct around the target that must be optional.
    pub optional_target: Option<NodeId>,
    /// The source fields that must all be non-optional.
    pub mandatory_sources: Vec<NodeId>,
}

impl Tree {
    pub(super) fn new(ty: &Ty, place: Place, record: &Record) -> Self {
        let field = Field::trusted("", place, ty.clone());
        let mut tree = Self {
            nodes: vec![Node {
                parent: ROOT,
                path: FieldPath::default(),
                field,
                role: Role::Unsettled,
            }],
        };
        tree.open(ROOT, ty, record);
        tree
    }

    pub(super) fn open(&mut self, parent: NodeId, ty: &Ty, record: &Record) {
        let first = self.nodes.len();
        for field in &record.fields {
            let path = self.nodes[parent].path.child(&field.name);
            self.nodes.push(Node {
                parent,
                path,
                field: field.clone(),
                role: Role::Unsettled,
            });
        }
        let children = (first..self.nodes.len()).collect();
        self.nodes[parent].role = Role::Opened {
            ty: ty.clone(),
            style: record.style,
            sealed: record.sealed,
            children,
        };
    }

    pub fn children(&self, id: NodeId) -> &[NodeId] {
        match &self.nodes[id].role {
            Role::Opened { children, .. } => children,
            _ => &[],
        }
    }

    /// The node and the opened structs around it, innermost first, without the root.
    pub fn lineage(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(id), |&id| Some(self.nodes[id].parent))
            .take_while(|&id| id != ROOT)
    }

    /// The indexes of the links at or below a node.
    pub fn links_below(&self, id: NodeId) -> Vec<usize> {
        match &self.nodes[id].role {
            Role::Linked(link) => vec![*link],
            _ => self
                .children(id)
                .iter()
                .flat_map(|&child| self.links_below(child))
                .collect(),
        }
    }

    /// The node's path in an error. A newtype's only field has no name of its own there.
    pub fn error_path(&self, id: NodeId, variant: Option<&str>) -> String {
        let steps = self.lineage(id).map(|id| &self.nodes[id]);
        let steps =
            steps.filter(|node| *node.field.name != "0" || self.children(node.parent).len() > 1);
        let mut names: Vec<&str> = steps
            .map(|node| node.field.name.as_str())
            .chain(variant)
            .collect();
        names.reverse();
        names.join(".")
    }
}

impl Pairing {
    pub fn node(&self, link: &Link, side: Side) -> &Node {
        &self.trees[side].nodes[link.ends[side]]
    }

    /// Whether the link's `Option`s say if there is a value, in place of being part of the value.
    pub fn peels_options(&self, link: &Link, direction: Direction) -> bool {
        let settings = &link.settings;
        let parent = self.node(link, direction.target()).parent;
        let is_only_child =
            || parent != ROOT && self.trees[direction.target()].links_below(parent).len() == 1;
        settings.fill().is_some()
            || settings.list_key().is_some()
            || (settings.adapter().is_none() && is_only_child())
    }

    /// Whether `omit_empty` also applies to a non-optional target, to leave its parent out.
    pub fn omits_for_parent(&self, link: &Link, direction: Direction) -> bool {
        link.settings.has(&Key::OmitEmpty)
            && !link.settings.has(&Key::Required)
            && self.node(link, direction.target()).parent != ROOT
    }

    /// The conditions under which the link's target needs no absence rule; one is enough.
    ///
    /// An optional struct is built only when one of its children is present. The deepest source
    /// struct that holds all those children is then present too, and so is whatever lies below it
    /// without an `Option` in between.
    pub fn guarantees(&self, link: &Link, direction: Direction, peeled: bool) -> Vec<Guarantee> {
        let (source, target) = (
            &self.trees[direction.source()],
            &self.trees[direction.target()],
        );
        let end = link.ends[direction.source()];
        let chain: Vec<NodeId> = source
            .lineage(end)
            .filter(|&id| peeled || id != end)
            .collect();
        let mut found = Vec::new();
        for parent in target.lineage(link.ends[direction.target()]).skip(1) {
            let siblings = target.links_below(parent);
            let holds_all = |&id: &NodeId| {
                let ends = siblings
                    .iter()
                    .map(|&sibling| self.links[sibling].ends[direction.source()]);
                ends.into_iter()
                    .all(|end| source.lineage(end).any(|around| around == id))
            };
            let mandatory_sources = chain
                .iter()
                .copied()
                .take_while(|id| !holds_all(id))
                .collect();
            found.push(Guarantee {
                optional_target: Some(parent),
                mandatory_sources,
            });
        }
        found.push(Guarantee {
            optional_target: None,
            mandatory_sources: chain,
        });
        found
    }
}
