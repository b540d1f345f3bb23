//! One run: learn each version's shapes, make objects for each direction, then check them.

use fastrand::Rng;

use super::checks::{Check, Checker, Runner};
use super::corpus::Corpus;
use super::direction::{Direction, TestedVersion};
use super::failure::Failure;
use super::infer::shapes_of_types;
use super::lossy::LossyPaths;
use super::report::{Report, Summary};
use super::settings::Settings;
use super::shape::shapes_of_schema;
use crate::{RegisteredKind, Registry};

pub(super) fn run(
    registry: &Registry,
    kind: &RegisteredKind,
    settings: &Settings,
) -> Result<Report, Failure> {
    let versions = versions(kind, settings);
    if versions.len() < 2 {
        return Err(Failure::new(format!(
            "{} has one version, so there is no conversion to check",
            kind.kind()
        )));
    }

    let mut rng = Rng::with_seed(settings.seed);
    let mut corpora = Vec::new();
    for from in &versions {
        for to in versions.iter().filter(|to| to.name != from.name) {
            let direction = Direction { registry, from, to };
            corpora.push((direction, corpus(direction, settings, rng.fork())?));
        }
    }
    // A fault between two spokes is one between the hub and a spoke, where it is easier to read.
    corpora.sort_by_key(|(direction, _)| !direction.touches_hub());

    let mut summaries = Vec::new();
    for (direction, corpus) in &corpora {
        let opposite = corpora
            .iter()
            .find(|(other, _)| other.is_opposite_of(*direction))
            .map_or(corpus, |(_, opposite)| opposite);
        summaries.push(check(*direction, corpus, opposite, settings, rng.fork())?);
    }

    let unused = settings.given.iter().find(|given| !given.is_used.get());
    if let Some(unused) = unused
        && settings.cases > 0
    {
        return Err(Failure::new(format!(
            "no random {} has the path {}",
            kind.kind(),
            unused.path
        )));
    }
    Ok(Report {
        seed: settings.seed,
        summaries,
    })
}

fn versions<'a>(kind: &'a RegisteredKind, settings: &Settings) -> Vec<TestedVersion<'a>> {
    let types: Vec<_> = kind.typed_versions().map(|version| &version.rust).collect();
    let inferred = shapes_of_types(&types, &settings.samples);
    let mut versions = Vec::new();
    for (version, shapes_of_type) in kind.typed_versions().zip(inferred) {
        let name = version.name.as_str();
        let schema = settings.crd.as_ref().and_then(|crd| crd.schema(name));
        versions.push(TestedVersion {
            name,
            api_version: match kind.group() {
                "" => name.to_owned(),
                group => format!("{group}/{name}"),
            },
            kind: kind.kind(),
            is_hub: name == kind.hub(),
            rust: &version.rust,
            shapes: schema.map_or(shapes_of_type, shapes_of_schema),
        });
    }
    versions
}

fn corpus(direction: Direction<'_>, settings: &Settings, rng: Rng) -> Result<Corpus, Failure> {
    Corpus::build(direction, settings, rng).map_err(|problems| {
        Failure::new(format!(
            "{}: too few values to check\n  {}\n\
             Give values that convert with `.values(path, [..])`, or do without a field with `.leave_out(path)`.",
            direction.title(),
            problems.join("\n  ")
        ))
    })
}

/// An edit takes its new value from the objects of the `opposite` direction.
fn check(
    direction: Direction<'_>,
    corpus: &Corpus,
    opposite: &Corpus,
    settings: &Settings,
    rng: Rng,
) -> Result<Summary, Failure> {
    let title = direction.title();
    let objects = corpus.objects.len();
    if objects == 0 {
        return Err(Failure::new(format!(
            "{title}: there are no cases, and no samples of this version"
        )));
    }
    let runner = Runner {
        checker: Checker {
            direction,
            lossy: lossy_paths(direction, settings),
            lossy_back: lossy_paths(direction.back(), settings),
        },
        skipped: &settings.skipped,
        always_sent: &settings.always_sent,
        new_values: &opposite.scalars,
        rng,
    };
    let passed = runner
        .run(&corpus.objects)
        .map_err(|counterexample| Failure::of_check(&title, counterexample))?;

    // This check needs objects that the Rust type reads whole, and those from a CRD may not be.
    let check = Check::RoundTripWithoutStash;
    let checked = passed.get(&check).copied().unwrap_or(0);
    if direction.touches_hub() && !settings.skipped.contains(&check) && checked * 4 < objects {
        return Err(Failure::new(format!(
            "{title}: too few values to check: the Rust type reads only {checked} of {objects} objects whole"
        )));
    }
    Ok(Summary {
        title,
        objects,
        paths: corpus.scalars.len(),
        refusals: corpus.refusals,
        passed,
    })
}

/// `None` between two spokes, which have no list of their own.
fn lossy_paths(direction: Direction<'_>, settings: &Settings) -> Option<LossyPaths> {
    if !direction.touches_hub() {
        return None;
    }
    let versions = (direction.from.name.to_owned(), direction.to.name.to_owned());
    Some(settings.lossy.get(&versions).cloned().unwrap_or_default())
}
