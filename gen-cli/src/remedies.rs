//! Spells the rules that errors and `suggest` offer, so that they work as they are pasted.

use std::collections::HashMap;

use convgen_engine::model::Ty;
use convgen_engine::problem::Problem;
use convgen_engine::rules::spelling::{attribute, toml_member, toml_peer_entry, toml_string};
use convgen_engine::side::{Pair, Side};
use convgen_engine::syntax::Code;

use crate::config::Conversion;
use crate::index::Index;

/// The `types` and `peer_types` of a `[[convert.rules]]` table.
#[derive(Clone, PartialEq)]
pub struct Selector {
    pub types: Vec<String>,
    pub peer_types: Vec<String>,
}

impl Selector {
    pub fn heading(&self) -> String {
        let peers = if self.peer_types.is_empty() {
            String::new()
        } else {
            list("peer_types", &self.peer_types)
        };
        format!("[[convert.rules]]\n{}{peers}", list("types", &self.types))
    }
}

fn list(key: &str, names: &[String]) -> String {
    const WIDTH: usize = 100;
    let names: Vec<String> = names.iter().map(|name| toml_string(name)).collect();
    let line = format!("{key} = [{}]\n", names.join(", "));
    if line.len() <= WIDTH || names.len() == 1 {
        return line;
    }
    format!("{key} = [\n    {},\n]\n", names.join(",\n    "))
}

/// The pairs of a plan, by the name of their own type.
pub struct Namesakes<'a>(HashMap<String, Vec<&'a Pair<Ty>>>);

impl<'a> Namesakes<'a> {
    pub fn new(index: &Index<'_>, pairs: &'a [Pair<Ty>]) -> Self {
        let mut by_name: HashMap<String, Vec<&Pair<Ty>>> = HashMap::new();
        for types in pairs {
            by_name
                .entry(index.short_name(&types.own).to_owned())
                .or_default()
                .push(types);
        }
        Self(by_name)
    }

    /// The shortest selector that tells the pair from the others.
    pub fn selector(&self, index: &mut Index<'_>, types: &Pair<Ty>) -> Selector {
        let others = self
            .0
            .get(index.short_name(&types.own))
            .map_or(&[][..], Vec::as_slice);
        let name = |index: &mut Index<'_>, side: Side| {
            let ty = &types[side];
            let is_namesake = |other: &Ty| {
                other.head != ty.head && index.short_name(other) == index.short_name(ty)
            };
            if others.iter().any(|other| is_namesake(&other[side])) {
                index.type_name(&Ty::plain(ty.head.clone()))
            } else {
                index.short_name(ty).to_owned()
            }
        };
        let has_other_peer = others
            .iter()
            .any(|other| other.own.head == types.own.head && other.peer.head != types.peer.head);
        Selector {
            types: vec![name(index, Side::Own)],
            peer_types: has_other_peer
                .then(|| name(index, Side::Peer))
                .into_iter()
                .collect(),
        }
    }
}

/// The table that makes the rules after it join an earlier conversion.
pub fn continuation(conversion: &Conversion) -> String {
    let [module, peer] = [&conversion.module, &conversion.peer]
        .map(|path| toml_string(&Code::new(&**path).to_string()));
    let output = toml_string(&conversion.output);
    format!("[[convert]]\nmodule = {module}\npeer = {peer}\noutput = {output}\n")
}

/// Writes each rule to paste the way its type has its other rules. TOML starts with `preamble`.
pub fn spell(
    index: &mut Index<'_>,
    namesakes: &Namesakes<'_>,
    preamble: &str,
    problem: &mut Problem,
) {
    let Some(types) = &problem.pair else {
        return;
    };
    let has_attributes = index.annotations(&types.own).iter().any(|found| {
        found.is_for_cli
            || found
                .peer
                .as_ref()
                .is_some_and(|peer| peer.head == types.peer.head)
    });
    for help in &mut problem.help {
        let Some((at, key)) = help.rule.take() else {
            continue;
        };
        if has_attributes {
            help.text.extend([" ", &attribute(&at, &key)]);
            continue;
        }
        let line = match key.side() {
            Side::Own => toml_member(&at, &[&key], index.is_enum(&types.own)),
            Side::Peer => format!("{} = [{}]", key.name(), toml_peer_entry(&at, &key)),
        };
        help.text.extend([
            "\n",
            preamble,
            &namesakes.selector(index, types).heading(),
            &line,
        ]);
    }
}
