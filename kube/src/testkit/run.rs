//! One run: learn each version's shape, make objects for each direction, then try them.

use std::collections::HashMap;

use fastrand::Rng;

use super::Kit;
use super::checks::Checker;
use super::lossy::Lossy;
use super::report::{Check, Direction, Failure, Report};
use super::route::{Route, Side};
use super::supply::{Supply, supply};
use super::trials::Trials;
use super::values::{shapes_of_crd, shapes_of_types};
use crate::RegisteredKind;

pub(super) fn run(kit: &Kit<'_>, kind: &RegisteredKind) -> Result<Report, Failure> {
    let sides = sides(kit, kind);
    if sides.len() < 2 {
        return Err(Failure::new(format!(
            "{} has one version, so there is no conversion to check",
            kind.kind()
        )));
    }
    let mut rng = Rng::with_seed(kit.seed);
    let mut supplies = Vec::new();
    for from in &sides {
        for to in sides.iter().filter(|to| to.name != from.name) {
            let route = Route {
                registry: kit.registry,
                from,
                to,
            };
            supplies.push((route, objects_for(kit, route, rng.fork())?));
        }
    }
    // A fault between two spokes is one between the hub and a spoke, where it is easier to read.
    let touches_hub = |route: &Route<'_>| [route.from.name, route.to.name].contains(&kind.hub());
    supplies.sort_by_key(|(route, _)| !touches_hub(route));

    let lossless = Lossy::default();
    let mut directions = Vec::new();
    for (route, supply) in &supplies {
        let is_opposite = |other: &Route<'_>| {
            (other.from.name, other.to.name) == (route.to.name, route.from.name)
        };
        let opposite = supplies
            .iter()
            .find(|(other, _)| is_opposite(other))
            .map_or(supply, |(_, supply)| supply);
        let lossy = |route: Route<'_>| {
            let paths = kit
                .lossy
                .get(&(route.from.name.to_owned(), route.to.name.to_owned()));
            touches_hub(&route).then(|| paths.unwrap_or(&lossless))
        };
        let trials = Trials {
            checker: Checker {
                route: *route,
                lossy: lossy(*route),
                lossy_back: lossy(route.back()),
            },
            skipped: &kit.skipped,
            always_sent: &kit.always_sent,
            new_values: &opposite.values,
            rng: rng.fork(),
            turns: HashMap::new(),
            held: HashMap::new(),
        };
        directions.push(try_all(trials, supply)?);
    }
    if let Some(unused) = kit
        .given
        .iter()
        .find(|given| !given.is_used.get())
        .filter(|_| kit.cases > 0)
    {
        return Err(Failure::new(format!(
            "no random {} has the path {}",
            kind.kind(),
            unused.pattern
        )));
    }
    Ok(Report {
        seed: kit.seed,
        directions,
    })
}

fn sides<'a>(kit: &Kit<'_>, kind: &'a RegisteredKind) -> Vec<Side<'a>> {
    let types: Vec<_> = kind.typed_versions().map(|version| &version.rust).collect();
    let versions = kind
        .typed_versions()
        .zip(shapes_of_types(&types, &kit.samples));
    let sides = versions.map(|(version, of_type)| Side {
        name: &version.name,
        api_version: format!("{}/{}", kind.group(), version.name)
            .trim_start_matches('/')
            .to_owned(),
        kind: kind.kind(),
        rust: &version.rust,
        shapes: kit
            .crd
            .as_ref()
            .and_then(|crd| shapes_of_crd(crd, &version.name))
            .unwrap_or(of_type),
    });
    sides.collect()
}

fn objects_for(kit: &Kit<'_>, route: Route<'_>, rng: Rng) -> Result<Supply, Failure> {
    let samples = kit
        .samples
        .iter()
        .filter(|sample| sample["apiVersion"] == route.from.api_version);
    let samples = samples
        .map(|sample| route.without_stash(sample.clone()))
        .collect();
    supply(route, kit, samples, rng).map_err(|problems| {
        let remedy = "Give values that convert with `.values(path, [..])`, or do without a field with `.leave_out(path)`.";
        Failure::new(format!("{}: too few values to check\n  {problems}\n{remedy}", title(route)))
    })
}

fn try_all(mut trials: Trials<'_>, supply: &Supply) -> Result<Direction, Failure> {
    let title = title(trials.checker.route);
    for object in &supply.objects {
        trials
            .run(object)
            .map_err(|finding| Failure::of_finding(&title, *finding))?;
    }
    if supply.objects.is_empty() {
        return Err(Failure::new(format!(
            "{title}: there are no cases, and no samples of this version"
        )));
    }
    // This check needs objects that the Rust type reads whole, and those from a CRD may not be.
    let check = Check::RoundTripWithoutStash;
    let (held, objects) = (
        trials.held.get(&check).copied().unwrap_or(0),
        supply.objects.len(),
    );
    if trials.checker.lossy.is_some() && !trials.skipped.contains(&check) && held * 4 < objects {
        return Err(Failure::new(format!(
            "{title}: too few values to check: the Rust type reads only {held} of {objects} objects whole"
        )));
    }
    Ok(Direction {
        title,
        objects,
        paths: supply.values.len(),
        refusals: supply.refusals,
        held: trials.held,
    })
}

fn title(route: Route<'_>) -> String {
    format!(
        "{} {} to {} and back",
        route.from.kind, route.from.name, route.to.name
    )
}
