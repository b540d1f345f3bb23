//! Chooses the pairs that a conversion starts from.

use std::collections::{HashMap, HashSet};

use convgen_engine::model::{Head, Ty};
use convgen_engine::problem::Problem;
use convgen_engine::side::Pair;
use convgen_engine::syntax::{Place, Placed};

use crate::catalog::RuleCatalog;
use crate::config::Conversion;
use crate::index::{Index, ModuleId, Site, Target};

/// A type that a version's module offers, and its path from there.
struct Export {
    path: String,
    ty: Ty,
}

pub fn find(
    catalog: &mut RuleCatalog<'_, '_>,
    conversion: &Conversion,
    modules: Pair<ModuleId>,
) -> Vec<Placed<Pair<Ty>>> {
    let known_problems = catalog.index.problems.as_slice().len();
    let mut roots = match &conversion.roots {
        Some(named) => named
            .iter()
            .filter_map(|root| named_root(catalog, modules, root))
            .collect(),
        None => default_roots(catalog, modules, conversion.module.place),
    };
    roots.retain(|root| {
        root.own != root.peer && root.own.head != Head::Unseen && root.peer.head != Head::Unseen
    });
    if roots.is_empty() && catalog.index.problems.as_slice().len() == known_problems {
        let problem = Problem::at(
            conversion.module.place,
            "no type of this module has a peer to convert to",
        );
        catalog.index.problems.push(problem.help("types pair by their path from `module` and from `peer`; pair others with `peer = \"...\"` in a `[[convert.rules]]` table"));
    }
    roots
}

/// A type that is named from a version's module, or else from the crate's root.
pub fn lower_in(
    index: &mut Index<'_>,
    module: ModuleId,
    root: ModuleId,
    written: &Placed<syn::Type>,
) -> Ty {
    let mut resolves_in = |module| matches!(&**written, syn::Type::Path(ty) if index.resolve_exactly(module, &ty.path, written.place).is_ok());
    let is_absolute = matches!(&**written, syn::Type::Path(ty) if ty.path.segments.first().is_some_and(|first| first.ident == "crate"));
    let module = if is_absolute || (!resolves_in(module) && resolves_in(root)) {
        root
    } else {
        module
    };
    index.lower(&Site::in_config(module, written.place), written)
}

fn named_root(
    catalog: &mut RuleCatalog<'_, '_>,
    modules: Pair<ModuleId>,
    written: &Placed<syn::Type>,
) -> Option<Placed<Pair<Ty>>> {
    let own = catalog
        .index
        .lower(&Site::in_config(modules.own, written.place), written);
    if own.any(&mut |head| matches!(head, Head::Param(_))) {
        let problem = Problem::at(written.place, "this root is generic")
            .help("give its arguments, as in \"Page<Spec>\"");
        catalog.index.problems.push(problem);
        return None;
    }
    let peer = match (named_peer(catalog, &own), &own.head) {
        (_, Head::Unseen) => return None,
        (Some(peer), _) => peer,
        (None, _) => catalog
            .index
            .lower(&Site::in_config(modules.peer, written.place), written),
    };
    if own == peer {
        let problem = Problem::at(written.place, "this root is the same type in both versions");
        catalog
            .index
            .problems
            .push(problem.help("write it from the version's module, as in \"machines::Machine\""));
    }
    Some(written.place.with(Pair { own, peer }))
}

/// The peer that a table's `peer` key gives the type.
fn named_peer(catalog: &mut RuleCatalog<'_, '_>, own: &Ty) -> Option<Ty> {
    (0..catalog.tables.len()).find_map(|number| {
        let (block, peer) = (
            catalog.tables[number].block,
            catalog.tables[number].peer.clone()?,
        );
        block
            .types
            .iter()
            .any(|pattern| catalog.fits(pattern, own))
            .then_some(peer)
    })
}

/// The custom resources, or else every type with a peer; and in any case the types that ask for it.
fn default_roots(
    catalog: &mut RuleCatalog<'_, '_>,
    modules: Pair<ModuleId>,
    place: Place,
) -> Vec<Placed<Pair<Ty>>> {
    let index = &mut *catalog.index;
    let own = exports(index, modules.own, modules.peer);
    let peers: HashMap<String, Ty> = exports(index, modules.peer, modules.own)
        .into_iter()
        .map(|export| (export.path, export.ty))
        .collect();
    let kind = |index: &Index<'_>, ty: &Ty| {
        index
            .type_item(ty)?
            .resource
            .as_ref()
            .map(|(kind, _)| kind.clone())
    };
    let has_kinds = own.iter().any(|export| kind(index, &export.ty).is_some());
    let has_named_peers = catalog.tables.iter().any(|table| table.peer.is_some());

    let mut roots = Vec::new();
    for Export { path, ty } in own {
        let named = if has_named_peers {
            named_peer(catalog, &ty)
        } else {
            None
        };
        let index = &mut *catalog.index;
        let own_kind = kind(index, &ty);
        let is_marked = index
            .annotations(&ty)
            .iter()
            .any(|annotations| annotations.is_for_cli);
        let same_kind = || {
            let mut found = peers
                .values()
                .filter(|peer| own_kind.is_some() && kind(index, peer) == own_kind);
            found
                .next()
                .filter(|first| found.all(|other| other == *first))
        };
        let by_path = peers
            .get(&path)
            .or_else(same_kind)
            .filter(|_| !has_kinds || own_kind.is_some() || is_marked);
        let is_pairable = |peer: &&Ty| index.is_enum(&ty) == index.is_enum(peer);
        if let Some(peer) = named.or_else(|| by_path.filter(is_pairable).cloned()) {
            roots.push(
                index
                    .type_item(&ty)
                    .map_or(place, |item| item.place())
                    .with(Pair { own: ty, peer }),
            );
        }
    }
    let mut seen = HashSet::new();
    roots.retain(|root| seen.insert(root.value.clone()));
    roots
}

/// The structs and enums that `module` and the modules below it offer, but for generic ones.
fn exports(index: &mut Index<'_>, module: ModuleId, other_version: ModuleId) -> Vec<Export> {
    let (mut found, mut seen) = (Vec::new(), HashSet::from([module, other_version]));
    let mut pending = vec![(String::new(), module)];
    while let Some((prefix, module)) = pending.pop() {
        let mut inner = Vec::new();
        for (name, target) in index.exports(module) {
            let path = format!("{prefix}{name}");
            match target {
                Target::Module(child)
                    if index.crate_of_module(child) == index.crate_of_module(module)
                        && seen.insert(child) =>
                {
                    inner.push((format!("{path}::"), child));
                }
                Target::Item(item) => {
                    let ty = index
                        .instantiate_plainly(item)
                        .filter(|ty| index.type_item(ty).is_some());
                    found.extend(ty.map(|ty| Export { path, ty }));
                }
                _ => {}
            }
        }
        pending.extend(inner.into_iter().rev());
    }
    found
}
