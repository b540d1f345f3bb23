//! `suggest`: drafts rules, plans with them appended, and repeats until nothing more is settled.
//!
//! The rules that are printed have been read back and planned, so they are known to apply.

mod appendix;

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use convgen_engine::model::Ty;
use convgen_engine::problem::{Gap, Problem, Problems};
use convgen_engine::side::Pair;
use convgen_engine::suggest::{self, Suggestion};

use self::appendix::{Appendix, Layout, remarks};
use crate::Error;
use crate::catalog::{Generated, RuleCatalog};
use crate::config::{self, Config};
use crate::project::{Planned, Project, Purpose};
use crate::report::byte_range;
use crate::sources::shown;

/// Each round settles one more level of renamed types.
const MAX_ROUNDS: usize = 200;

/// The suggestions for one pair of types in one conversion.
struct Draft {
    conversion: usize,
    types: Pair<Ty>,
    kept: Vec<Suggestion>,
    tried: Vec<Suggestion>,
}

pub fn suggest(project: &mut Project<'_>) -> Result<String, Error> {
    let original = Rc::clone(&project.config);
    let source = &project.index.sources().0[project.config_file];
    let (path, before) = (source.path.clone(), source.text.clone());
    let (mut drafts, mut planned): (Vec<Draft>, Vec<Planned>) = (Vec::new(), Vec::new());
    for _ in 0..MAX_ROUNDS {
        let appendix = Appendix::new(project, &original, &drafts, &planned, Layout::TablePerPair);
        let sources = project.index.sources_mut();
        let file = sources.add(&path, format!("{before}\n{}", appendix.text));
        let mut problems = Problems::default();
        let config = config::read(&sources.0[file].text, file, &mut problems);
        planned = project.plan(&config, Purpose::Generate);
        project.fail_on(problems.take())?;

        let faults = planned
            .iter()
            .flat_map(|planned| &planned.problems)
            .filter(|problem| problem.gaps.is_empty());
        let blamed: Vec<usize> = faults
            .flat_map(|problem| offsets_in(file, problem))
            .filter_map(|offset| offset.checked_sub(before.len() + 1))
            .collect();
        if !withdraw(&mut drafts, &appendix, &blamed)
            && !extend(project, &config, &planned, &mut drafts)
        {
            break;
        }
    }
    let rules = Appendix::new(project, &original, &drafts, &planned, Layout::Merged).text;
    let (remarks, path) = (remarks(&planned), shown(&path));
    Ok(if rules.is_empty() && remarks.is_empty() {
        format!("\n# Nothing is open in {path}.\n")
    } else {
        format!(
            "\n# Suggested for {path}. Check each guess, and each opt-out: it loses data.\n{rules}{remarks}"
        )
    })
}

/// Where the problem points in one file.
fn offsets_in(file: usize, problem: &Problem) -> impl Iterator<Item = usize> {
    let related = problem.related.iter().map(|(place, _)| *place);
    let places = problem.place.into_iter().chain(related);
    places
        .filter(move |place| place.file == file)
        .map(|place| byte_range(place).start)
}

/// Drops the suggestions that caused an error. Tells whether there were any.
fn withdraw(drafts: &mut [Draft], appendix: &Appendix, blamed: &[usize]) -> bool {
    let mut changed = false;
    for line in &appendix.lines {
        if blamed.iter().any(|offset| line.range.contains(offset)) {
            drafts[line.draft]
                .kept
                .retain(|kept| !line.suggestions.contains(kept));
            changed = true;
        }
    }
    changed
}

/// Adds suggestions for what is still open. Tells whether there were any.
fn extend(
    project: &mut Project<'_>,
    config: &Config,
    planned: &[Planned],
    drafts: &mut Vec<Draft>,
) -> bool {
    let mut changed = false;
    for planned in planned {
        let (root, generated) = (project.view(planned.output), Generated::default());
        let conversion = &config.conversions[planned.conversion];
        let mut catalog = RuleCatalog::new(
            &mut project.index,
            conversion,
            root,
            planned.modules,
            &generated,
            Purpose::Generate,
        );
        for (position, gaps) in gaps_by_draft(planned, drafts) {
            let Draft {
                types, kept, tried, ..
            } = &mut drafts[position];
            for found in suggest::suggest(&mut catalog, types, &gaps, tried) {
                let is_repeat = |known: &Suggestion| {
                    known.at == found.at && known.key.name() == found.key.name()
                };
                if !kept.iter().any(is_repeat) {
                    kept.push(found.clone());
                }
                tried.push(found);
                changed = true;
            }
        }
    }
    changed
}

/// A conversion's gaps, by the position of their pair's draft. Starts the drafts that are missing.
fn gaps_by_draft(planned: &Planned, drafts: &mut Vec<Draft>) -> BTreeMap<usize, Vec<Gap>> {
    let conversion = planned.conversion;
    let known = drafts
        .iter()
        .enumerate()
        .filter(|(_, draft)| draft.conversion == conversion);
    let mut positions: HashMap<Pair<Ty>, usize> = known
        .map(|(position, draft)| (draft.types.clone(), position))
        .collect();
    let mut gaps: BTreeMap<usize, Vec<Gap>> = BTreeMap::new();
    for problem in &planned.problems {
        let Some(types) = &problem.pair else { continue };
        let position = *positions.entry(types.clone()).or_insert_with(|| {
            drafts.push(Draft {
                conversion,
                types: types.clone(),
                kept: Vec::new(),
                tried: Vec::new(),
            });
            drafts.len() - 1
        });
        gaps.entry(position)
            .or_default()
            .extend_from_slice(&problem.gaps);
    }
    gaps
}
