//! A plan as a table: where each field goes, by which rule, and what a round trip can change.

mod losses;

use std::collections::HashMap;

use self::losses::{ABSENCE, EMPTY_VALUE, adapter_loss, describe_rules};
use crate::model::{Container, Field, JsonKeys, Ty};
use crate::pairing::{Arm, NodeId, Role, Tree};
use crate::plan::{Conversion, Impl, Plan, Transfer};
use crate::rules::Key;
use crate::side::{Direction, Pair, Side};

/// One field, with paths as the JSON spells them: `[]` is every item, and `*` every key.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// The field on each side that has it.
    pub paths: Pair<Option<String>>,
    /// How many rows of structs, lists and maps it lies below.
    pub depth: usize,
    /// Whether it only introduces the rows below it.
    pub is_heading: bool,
    /// The rules that apply; none for a value that is copied.
    pub rules: Vec<String>,
    /// What an object of each side can lose on its way to the other.
    pub loses: Pair<Vec<String>>,
}

impl Row {
    /// The path where a round trip can change an object of `side`, as the test kit spells it.
    ///
    /// It ends in `?` if the field can only appear or vanish, which leaves what is inside it checked.
    #[must_use]
    pub fn lossy_path(&self, side: Side) -> Option<String> {
        let losses = &self.loses[side];
        let path = self.paths[side].as_ref().filter(|_| !losses.is_empty())?;
        let is_presence = |loss: &String| loss == EMPTY_VALUE || loss == ABSENCE;
        Some(if losses.iter().all(is_presence) {
            format!("{path}?")
        } else {
            path.clone()
        })
    }

    /// Whether a rule applies to the field itself, or it loses something.
    #[must_use]
    pub fn is_remarkable(&self) -> bool {
        !self.rules.is_empty() || self.loses != Pair::default()
    }
}

/// Past this many rows, types that repeat are summed up in place of being spelled out.
const MAX_ROWS: usize = 100_000;

/// The side that has a keyed list, and the field of its items that holds the key.
type ListKey<'a> = (Side, &'a str);

/// Explains the pairs of one plan.
pub struct Explainer<'a> {
    impls: HashMap<(&'a Pair<Ty>, Direction), &'a Impl>,
    /// Whether the plan has both directions, so that a pair with one stands out.
    is_two_way: bool,
    rows: Vec<Row>,
    /// The pairs being explained, and how many rows there were before each.
    enclosing: Vec<(&'a Pair<Ty>, usize)>,
    /// Rows that stand for a recursive type, and the first row of that type.
    recursions: Vec<(usize, usize)>,
}

impl<'a> Explainer<'a> {
    /// Prepares to explain `plan`.
    #[must_use]
    pub fn new(plan: &'a Plan) -> Self {
        let impls = plan
            .impls
            .iter()
            .map(|planned| ((&planned.types, planned.direction), planned))
            .collect();
        Self {
            impls,
            is_two_way: Direction::BOTH.iter().all(|&direction| {
                plan.impls
                    .iter()
                    .any(|planned| planned.direction == direction)
            }),
            rows: Vec::new(),
            enclosing: Vec::new(),
            recursions: Vec::new(),
        }
    }

    /// The rows of a root.
    pub fn rows(&mut self, root: &'a Pair<Ty>) -> Vec<Row> {
        self.pair(root, row(Pair::from_fn(|_| Some(String::new())), 0), None);
        std::mem::take(&mut self.rows)
    }

    /// Explains a nested pair below `row`, which holds what is said about the field as a whole.
    fn pair(&mut self, types: &'a Pair<Ty>, mut row: Row, key: Option<ListKey<'a>>) {
        let impls = Direction::BOTH.map(|direction| self.impls.get(&(types, direction)).copied());
        let Some(planned) = impls.into_iter().flatten().next() else {
            row.rules.push("hook".to_owned());
            return self.rows.push(row);
        };
        if let Some(&(_, first_row)) = self
            .enclosing
            .iter()
            .find(|(enclosing, _)| *enclosing == types)
        {
            row.rules.push("recursive: as above".to_owned());
            self.recursions.push((self.rows.len(), first_row));
            return self.rows.push(row);
        }
        if self.rows.len() > MAX_ROWS {
            row.rules.push("not shown: too many rows".to_owned());
            return self.rows.push(row);
        }
        if self.is_two_way && impls.iter().any(Option::is_none) {
            row.rules
                .push(format!("generated only {}", planned.direction.name()));
        }
        if planned.manual {
            row.rules.push("manual".to_owned());
        }
        for fallback in &planned.pairing.fallbacks {
            row.rules.push(format!(
                "{} becomes {}",
                *fallback.variant.name, *fallback.to
            ));
            row.loses[fallback.side].push(format!("variant {}", *fallback.variant.name));
        }
        let first_row = self.rows.len();
        self.enclosing.push((types, first_row));
        let paths = row.paths.map(|path| path.clone().unwrap_or_default());
        for names in planned
            .pairing
            .arms
            .iter()
            .filter_map(|arm| arm.variants.as_ref())
            .filter(|names| *names.own != *names.peer)
        {
            row.rules.push(format!("{} is {}", *names.own, *names.peer));
        }
        let has_fields = planned
            .pairing
            .arms
            .iter()
            .any(|arm| arm.fields.trees.own.nodes.len() > 1);
        row.is_heading = has_fields && !row.is_remarkable();
        let depth = row.depth + 1;
        self.rows.push(row);
        for (index, arm) in planned.pairing.arms.iter().enumerate() {
            self.links(arm, &paths, depth, |link| {
                impls.map(|planned| Some(&planned?.arms[index].transfers[link]))
            });
            self.opt_outs(arm, &paths, depth, key);
        }
        self.enclosing.pop();
        self.close_recursions(first_row);
    }

    /// A recursive field loses whatever its type does.
    fn close_recursions(&mut self, first_row: usize) {
        let loses = Pair::from_fn(|side| {
            self.rows[first_row..]
                .iter()
                .any(|row| !row.loses[side].is_empty())
        });
        for (row, _) in self
            .recursions
            .extract_if(.., |(_, first)| *first >= first_row)
        {
            for side in Side::BOTH.into_iter().filter(|&side| loses[side]) {
                self.rows[row].loses[side].push("as above".to_owned());
            }
        }
    }

    fn links(
        &mut self,
        arm: &'a Arm,
        parent: &Pair<String>,
        depth: usize,
        transfers: impl Fn(usize) -> [Option<&'a Transfer>; 2],
    ) {
        let trees = &arm.fields.trees;
        let path = |side: Side, id| wire_path(&parent[side], &trees[side], id);
        for (index, link) in arm.fields.links.iter().enumerate() {
            let mut row = row(
                Pair::from_fn(|side| Some(path(side, link.ends[side]))),
                depth,
            );
            let transfers = transfers(index);
            describe_rules(&mut row, link, transfers);
            let types = Pair::from_fn(|side| &arm.fields.node(link, side).field.ty);
            if let Some(transfer) = transfers.into_iter().flatten().next() {
                self.conversion(&transfer.conversion, types, row, None);
            }
        }
    }

    fn opt_outs(
        &mut self,
        arm: &Arm,
        parent: &Pair<String>,
        depth: usize,
        key: Option<ListKey<'_>>,
    ) {
        for side in Side::BOTH {
            let tree = &arm.fields.trees[side];
            for (id, node) in tree.nodes.iter().enumerate() {
                let Role::Skipped { by_hook, value } = &node.role else {
                    continue;
                };
                let paths =
                    Pair::from_fn(|has| (has == side).then(|| wire_path(&parent[side], tree, id)));
                let mut row = row(paths, depth);
                let rule = match (side, by_hook) {
                    _ if node.path.len() == 1 && key == Some((side, node.path.name())) => {
                        "the map's key"
                    }
                    (Side::Own, false) => Key::Skip.name(),
                    (Side::Own, true) => Key::ByHook.name(),
                    (Side::Peer, false) => Key::SkipPeer(None).name(),
                    (Side::Peer, true) => Key::ByHookPeer.name(),
                };
                row.rules.push(rule.to_owned());
                row.rules
                    .extend(value.as_ref().map(|value| format!("default = {}", **value)));
                row.loses[side].extend((!by_hook).then(|| "the field".to_owned()));
                self.rows.push(row);
            }
        }
    }

    fn conversion(
        &mut self,
        conversion: &'a Conversion,
        types: Pair<&Ty>,
        mut row: Row,
        mut key: Option<ListKey<'a>>,
    ) {
        let (inner, steps) = match conversion {
            Conversion::Move => return self.rows.push(row),
            Conversion::Call(types, _) => return self.pair(types, row, key),
            Conversion::Adapt(adapter, _) => {
                if let Some((sides, lost)) = adapter_loss(adapter, types) {
                    for side in sides {
                        row.loses[side].push(lost.to_owned());
                    }
                }
                return self.rows.push(row);
            }
            Conversion::Each(Container::Option | Container::Box, inner)
            | Conversion::Wrap(_, inner)
            | Conversion::Unbox(inner) => {
                return self.conversion(inner, types, row, key);
            }
            Conversion::Each(_, inner) => (inner, Pair::from_fn(|_| "[]")),
            Conversion::Map { keys, values } => {
                if !matches!(**keys, Conversion::Move) {
                    row.rules.push("keys converted".to_owned());
                }
                (values, Pair::from_fn(|_| ".*"))
            }
            Conversion::Keyed {
                list,
                items,
                key: name,
                ..
            } => {
                key = Some((*list, name));
                row.loses[*list].push("order and repeated keys".to_owned());
                (
                    items,
                    Pair::from_fn(|side| if side == *list { "[]" } else { ".*" }),
                )
            }
        };
        if !matches!(innermost(inner), Conversion::Adapt(..) | Conversion::Move) {
            let paths =
                Pair::from_fn(|side| Some(format!("{}{}", row.paths[side].as_ref()?, steps[side])));
            // What was said so far is about the container, so it keeps the container's path.
            let items = self::row(paths, row.depth + usize::from(row.is_remarkable()));
            let whole = std::mem::replace(&mut row, items);
            self.rows.extend(whole.is_remarkable().then_some(whole));
        }
        self.conversion(inner, types, row, key);
    }
}

fn innermost(conversion: &Conversion) -> &Conversion {
    match conversion {
        Conversion::Each(_, inner)
        | Conversion::Wrap(_, inner)
        | Conversion::Unbox(inner)
        | Conversion::Map { values: inner, .. } => innermost(inner),
        other => other,
    }
}

fn row(paths: Pair<Option<String>>, depth: usize) -> Row {
    Row {
        paths,
        depth,
        is_heading: false,
        rules: Vec::new(),
        loses: Pair::default(),
    }
}

fn child(parent: &str, name: &str) -> String {
    if parent.is_empty() || name.is_empty() {
        format!("{parent}{name}")
    } else {
        format!("{parent}.{name}")
    }
}

fn wire_path(parent: &str, tree: &Tree, id: NodeId) -> String {
    let fields: Vec<&Field> = tree.lineage(id).map(|id| &tree.nodes[id].field).collect();
    fields
        .iter()
        .rev()
        .fold(parent.to_owned(), |path, field| match &field.json_keys {
            JsonKeys::At(keys) | JsonKeys::Custom(keys) => child(&path, &keys.join(".")),
            JsonKeys::ItemOf(keys) => child(&path, &keys.join(".")) + "[]",
            JsonKeys::Skipped | JsonKeys::Unknown => child(&path, &field.name),
        })
}
