//! A plan as a table: where each field goes, by which rule, and what a round trip can change.

use std::collections::HashMap;

use crate::model::{Container, Ty};
use crate::pairing::{Arm, Link, NodeId, Role, Tree};
use crate::plan::{Conversion, Impl, Landing, Plan, Transfer};
use crate::rules::Key;
use crate::side::{Direction, Pair, Side};
use crate::syntax::Code;

/// One field, with paths as the JSON spells them: `[]` is every item, and `*` every key.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// The field on each side that has it.
    pub paths: Pair<Option<String>>,
    /// The rules that apply; none for a value that is copied.
    pub rules: Vec<String>,
    /// What an object of each side can lose on its way to the other.
    pub loses: Pair<Vec<String>>,
}

const EMPTY_VALUE: &str = "an empty value";
const ABSENCE: &str = "absence";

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

    /// Whether the field keeps both its path and its value.
    #[must_use]
    pub fn is_unchanged(&self) -> bool {
        self.rules.is_empty() && self.loses == Pair::default() && self.paths.own == self.paths.peer
    }
}

/// Past this many rows, types that repeat are summed up in place of being spelled out.
const MAX_ROWS: usize = 100_000;

/// Explains the pairs of one plan.
pub struct Explainer<'a> {
    impls: HashMap<(&'a Pair<Ty>, Direction), &'a Impl>,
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
            rows: Vec::new(),
            enclosing: Vec::new(),
            recursions: Vec::new(),
        }
    }

    /// The rows of a root.
    pub fn rows(&mut self, root: &'a Pair<Ty>) -> Vec<Row> {
        self.pair(root, row(Pair::from_fn(|_| Some(String::new()))));
        std::mem::take(&mut self.rows)
    }

    /// Explains a nested pair below `row`, which holds what is said about the field as a whole.
    fn pair(&mut self, types: &'a Pair<Ty>, mut row: Row) {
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
        if !has_fields || !row.rules.is_empty() || row.loses != Pair::default() {
            self.rows.push(row);
        }
        for (index, arm) in planned.pairing.arms.iter().enumerate() {
            self.arm(arm, &paths, |link| {
                impls.map(|planned| Some(&planned?.arms[index].transfers[link]))
            });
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

    fn arm(
        &mut self,
        arm: &'a Arm,
        parent: &Pair<String>,
        transfers: impl Fn(usize) -> [Option<&'a Transfer>; 2],
    ) {
        let trees = &arm.fields.trees;
        let path = |side: Side, id| wire_path(&parent[side], &trees[side], id);
        for (index, link) in arm.fields.links.iter().enumerate() {
            let mut row = row(Pair::from_fn(|side| Some(path(side, link.ends[side]))));
            let transfers = transfers(index);
            describe_rules(&mut row, link, transfers);
            let conversions = transfers
                .into_iter()
                .flatten()
                .map(|transfer| &transfer.conversion);
            let types = Pair::from_fn(|side| &arm.fields.node(link, side).field.ty);
            conversions
                .take(1)
                .for_each(|conversion| self.conversion(conversion, types, row.clone()));
        }
        for side in Side::BOTH {
            for (id, node) in trees[side].nodes.iter().enumerate() {
                let Role::Skipped { by_hook, value } = &node.role else {
                    continue;
                };
                let mut row = row(Pair::from_fn(|has| (has == side).then(|| path(side, id))));
                let key = match (side, by_hook) {
                    (Side::Own, false) => Key::Skip,
                    (Side::Own, true) => Key::ByHook,
                    (Side::Peer, false) => Key::SkipPeer(None),
                    (Side::Peer, true) => Key::ByHookPeer,
                };
                row.rules.push(value.as_ref().map_or_else(
                    || key.name().to_owned(),
                    |value| format!("{} = {}", key.name(), **value),
                ));
                row.loses[side].extend((!by_hook).then(|| "the field".to_owned()));
                self.rows.push(row);
            }
        }
    }

    fn conversion(&mut self, conversion: &'a Conversion, types: Pair<&Ty>, mut row: Row) {
        let descend = |row: &mut Row, steps: Pair<&str>| {
            // What was said so far is about the container, so it keeps the container's path.
            let whole = row.clone();
            *row = self::row(Pair::from_fn(|side| {
                whole.paths[side]
                    .as_ref()
                    .map(|path| format!("{path}{}", steps[side]))
            }));
            (!whole.rules.is_empty() || whole.loses != Pair::default()).then_some(whole)
        };
        let (inner, steps) = match conversion {
            Conversion::Move => return self.rows.push(row),
            Conversion::Call(types, _) => return self.pair(types, row),
            Conversion::Adapt(adapter, _) => {
                if let Some((side, lost)) = adapter_loss(adapter, types) {
                    side.iter()
                        .for_each(|&side| row.loses[side].push(lost.to_owned()));
                }
                return self.rows.push(row);
            }
            Conversion::Each(Container::Option | Container::Box, inner)
            | Conversion::Wrap(_, inner)
            | Conversion::Unbox(inner) => {
                return self.conversion(inner, types, row);
            }
            Conversion::Each(_, inner) => (inner, Pair::from_fn(|_| "[]")),
            Conversion::Map { keys, values } => {
                if !matches!(**keys, Conversion::Move) {
                    row.rules.push("keys converted".to_owned());
                }
                (values, Pair::from_fn(|_| ".*"))
            }
            Conversion::Keyed { list, items, .. } => {
                row.loses[*list].push("order and repeated keys".to_owned());
                (
                    items,
                    Pair::from_fn(|side| if side == *list { "[]" } else { ".*" }),
                )
            }
        };
        if !matches!(innermost(inner), Conversion::Adapt(..) | Conversion::Move) {
            self.rows.extend(descend(&mut row, steps));
        }
        self.conversion(inner, types, row);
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

fn row(paths: Pair<Option<String>>) -> Row {
    Row {
        paths,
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
    let names: Vec<&str> = tree
        .lineage(id)
        .map(|id| tree.nodes[id].field.wire_name.as_str())
        .collect();
    names.iter().rev().fold(parent.to_owned(), |path, name| {
        if *name == "[]" {
            format!("{path}[]")
        } else {
            child(&path, name)
        }
    })
}

fn describe_rules(row: &mut Row, link: &Link, transfers: [Option<&Transfer>; 2]) {
    let omits = transfers
        .iter()
        .flatten()
        .any(|transfer| transfer.omits_empty);
    for key in link.settings.keys() {
        row.rules.extend(match &**key {
            Key::With(adapter) => Some(format!("with {}", short_name(adapter))),
            Key::Default(Some(value)) => Some(format!("default = {value}")),
            Key::Keyed(name) => Some(format!("key = {name}")),
            Key::OmitEmpty if !omits => None,
            other => Some(other.name().to_owned()),
        });
    }
    for (direction, transfer) in Direction::BOTH.into_iter().zip(transfers) {
        let Some(transfer) = transfer else { continue };
        let filled = matches!(transfer.landing, Landing::Default | Landing::Value(_));
        if filled && link.settings.fill().is_none() {
            row.rules.push("default".to_owned());
        }
        let lost = &mut row.loses[direction.source()];
        lost.extend(link.settings.has(&Key::Lossy).then(|| "detail".to_owned()));
        lost.extend(
            (transfer.omits_empty && transfer.peels_source).then(|| EMPTY_VALUE.to_owned()),
        );
        lost.extend((filled && !transfer.omits_empty).then(|| ABSENCE.to_owned()));
    }
}

/// The adapter's name without its module.
fn short_name(adapter: &Code) -> String {
    let text = adapter.to_string().replace(' ', "");
    let (path, arguments) = text.split_at(text.find('<').unwrap_or(text.len()));
    format!(
        "{}{arguments}",
        path.trim_end_matches("::")
            .rsplit("::")
            .next()
            .unwrap_or(path)
    )
}

/// What a shipped adapter loses, and on which sides. Other adapters say so with the rule `lossy`.
fn adapter_loss(adapter: &Code, types: Pair<&Ty>) -> Option<(Vec<Side>, &'static str)> {
    let holding = |test: fn(&Ty) -> bool| {
        Side::BOTH
            .into_iter()
            .filter(|&side| test(types[side].without(Container::Option)))
            .collect()
    };
    let name = short_name(adapter);
    Some(
        match name
            .split('<')
            .next()
            .filter(|_| adapter.to_string().contains("adapt::"))?
        {
            "GoDurationSeconds" | "Parsed" | "Displayed" => {
                (holding(ends_in_string), "spelling and precision")
            }
            "First" | "FirstOrDefault" | "FirstWith" => (
                holding(|ty| ty.family() == Some(Container::Vec)),
                "items after the first",
            ),
            "Saturating" => (Side::BOTH.to_vec(), "values out of range"),
            "ApiGroup" => (vec![Side::Own], "the version"),
            _ => return None,
        },
    )
}

fn ends_in_string(ty: &Ty) -> bool {
    match (ty.family(), ty.args.last()) {
        (Some(_), Some(inner)) => ends_in_string(inner),
        _ => ty.is_std(&["String"]),
    }
}
