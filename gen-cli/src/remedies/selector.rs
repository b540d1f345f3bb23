//! Names a pair of types in the head of a `[[convert.rules]]` table.

use std::collections::{HashMap, HashSet};

use convgen_engine::model::{Head, Ty};
use convgen_engine::side::Pair;

use crate::index::Index;
use crate::planning::RuleCatalog;

/// Finds the shortest names that select one pair, and no other whose rules the planner has read.
pub struct Selector {
    /// The peers of each own type, by that type's name.
    by_name: HashMap<String, HashMap<Head, HashSet<Option<Head>>>>,
}

/// The `types` and `peer_types` of a table.
pub struct Selection {
    pub own: String,
    pub peer: Option<String>,
}

impl Selector {
    pub fn new(catalog: &RuleCatalog<'_, '_>) -> Self {
        let mut selector = Self {
            by_name: HashMap::new(),
        };
        for (own, peers) in &catalog.consulted {
            let name = short_name(catalog.index, own).to_owned();
            selector
                .by_name
                .entry(name)
                .or_default()
                .insert(own.clone(), peers.clone());
        }
        selector
    }

    pub fn select(&self, index: &mut Index<'_>, types: &Pair<Ty>) -> Selection {
        let namesakes = self.by_name.get(index.short_name(&types.own));
        let own_types = namesakes.into_iter().flat_map(HashMap::keys);
        let peers = namesakes.and_then(|namesakes| namesakes.get(&types.own.head));
        let several_peers = peers.filter(|peers| peers.len() > 1);
        Selection {
            own: name_among(index, &types.own.head, own_types),
            peer: several_peers
                .map(|peers| name_among(index, &types.peer.head, peers.iter().flatten())),
        }
    }
}

/// The type's name, or its whole path if one of the others has that name too.
fn name_among<'a>(
    index: &mut Index<'_>,
    ty: &Head,
    mut others: impl Iterator<Item = &'a Head>,
) -> String {
    let name = short_name(index, ty);
    if others.any(|other| other != ty && short_name(index, other) == name) {
        index.type_name(&Ty::from(ty.clone()))
    } else {
        name.to_owned()
    }
}

fn short_name<'i>(index: &'i Index<'_>, ty: &Head) -> &'i str {
    index.short_name(&Ty::from(ty.clone()))
}
