//! Reports the types marked `cli` whose attributes no conversion reads.

use convgen_engine::model::Ty;
use convgen_engine::problem::Problem;
use convgen_engine::rules::Rules;
use convgen_engine::side::Side;
use convgen_engine::syntax::Place;

use crate::config::Config;
use crate::index::Index;
use crate::planning::Planned;
use crate::workspace::CONFIG_NAME;

/// `is_complete` tells that no error has kept the planner from any type.
pub fn report(
    index: &mut Index<'_>,
    config: &Config,
    planned: &[Planned],
    is_complete: bool,
) -> Vec<Problem> {
    let unread: Vec<(Ty, Place)> = index
        .marked_for_cli()
        .filter(|(ty, _)| {
            planned
                .iter()
                .all(|planned| !planned.consulted.contains(&ty.head))
        })
        .filter_map(|(ty, rules)| Some((ty, first_place(rules)?)))
        .collect();
    let mut problems = Vec::new();
    for (ty, place) in unread {
        let side = version_of(index, planned, &ty).filter(|_| !is_for_another_crate(index, &ty));
        let (reason, help) = match side {
            Some((Side::Peer, _)) => (
                "it is on the peer's side",
                "put rules on the type in `module`, where `skip_peer` opts out a peer's field; or swap `module` and `peer`",
            ),
            // Named roots leave the other types for later.
            Some((Side::Own, conversion))
                if is_complete && config.conversions[conversion].roots.is_none() =>
            {
                (
                    "it has no peer of its name, and no converted field holds it",
                    "pair it with `peer = \"...\"` in a `[[convert.rules]]` table, or remove the rules",
                )
            }
            _ => continue,
        };
        let message = format!(
            "the rules of `{}` have no effect: {reason}",
            index.type_name(&ty)
        );
        problems.push(Problem::at(place, message).help(help));
    }
    problems
}

fn first_place(rules: &Rules) -> Option<Place> {
    let member = rules.members.first().map(|rule| rule.key.place);
    member
        .or(rules.manual)
        .or(rules.only.as_ref().map(|only| only.place))
}

/// The side and the conversion of the innermost version around the type; the own side if it is both.
fn version_of(index: &Index<'_>, planned: &[Planned], ty: &Ty) -> Option<(Side, usize)> {
    for module in index.modules_around(ty) {
        for side in Side::BOTH {
            if let Some(found) = planned
                .iter()
                .find(|planned| planned.modules[side] == module)
            {
                return Some((side, found.conversion));
            }
        }
    }
    let as_peer = planned.iter().find(|planned| {
        let mut pairs = planned.plan.pairs.iter();
        pairs.any(|pair| pair.types.peer.head == ty.head)
    })?;
    Some((Side::Peer, as_peer.conversion))
}

/// A dependency with a configuration of its own reads its attributes itself.
fn is_for_another_crate(index: &Index<'_>, ty: &Ty) -> bool {
    let Some(home) = index.crate_of(ty) else {
        return false;
    };
    let crates = &index.workspace.crates;
    let dir = &crates[home].dir;
    *dir != crates[index.viewing_crate()].dir && dir.join(CONFIG_NAME).exists()
}
