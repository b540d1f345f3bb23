//! `suggest`: drafts rules, plans with them appended, and repeats until nothing more is settled.
//!
//! What is printed has been read back and planned, so it is known to append cleanly.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::ops::Range;
use std::rc::Rc;

use convgen_engine::model::{Head, Ty};
use convgen_engine::problem::{Gap, Problem, Problems};
use convgen_engine::rules::Key;
use convgen_engine::rules::spelling::{toml_member, toml_peer_entry, toml_string};
use convgen_engine::side::{Pair, Side};
use convgen_engine::suggest::{self, Suggestion};
use convgen_engine::syntax::Code;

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

/// The drafts as TOML, and where each suggestion stands in it.
#[derive(Default)]
struct Appendix {
    text: String,
    lines: Vec<(Range<usize>, usize, Vec<Suggestion>)>,
}

pub fn suggest(project: &mut Project<'_>) -> Result<String, Error> {
    let original = Rc::clone(&project.config);
    let source = &project.index.sources.0[project.config_file];
    let (path, before) = (source.path.clone(), source.text.clone());
    let (mut drafts, mut planned): (Vec<Draft>, Vec<Option<Planned>>) = (Vec::new(), Vec::new());
    let mut appendix = Appendix::default();
    for _ in 0..MAX_ROUNDS {
        appendix = render(project, &original, &drafts, &planned);
        let file = project
            .index
            .sources
            .add(&path, format!("{before}{}", appendix.text));
        let mut problems = Problems::default();
        let config = config::read(&project.index.sources.0[file].text, file, &mut problems);
        planned = project.plan(&config, Purpose::Generate);
        project.fail_on(problems.take())?;

        let places = planned
            .iter()
            .flatten()
            .flat_map(|planned| &planned.problems)
            .filter(|problem| problem.gaps.is_empty());
        let places = places.flat_map(|problem| {
            problem
                .place
                .into_iter()
                .chain(problem.related.iter().map(|(place, _)| *place))
        });
        let blamed: Vec<usize> = places
            .filter(|place| place.file == file)
            .filter_map(|place| byte_range(place).start.checked_sub(before.len()))
            .collect();
        if !withdraw(&mut drafts, &appendix, &blamed)
            && !extend(project, &config, &planned, &mut drafts)
        {
            break;
        }
    }
    let remarks: String = planned
        .into_iter()
        .flatten()
        .flat_map(|planned| planned.problems)
        .map(|problem| remark(project, problem))
        .collect();
    Ok(if appendix.text.is_empty() && remarks.is_empty() {
        format!("\n# Nothing is open in {}.\n", shown(&path))
    } else {
        format!(
            "\n# Suggested for {}. Check each guess, and each opt-out: it loses data.\n{}{remarks}",
            shown(&path),
            &appendix.text[1.min(appendix.text.len())..]
        )
    })
}

/// Drops the suggestions that caused an error. Tells whether there were any.
fn withdraw(drafts: &mut [Draft], appendix: &Appendix, blamed: &[usize]) -> bool {
    let mut changed = false;
    for (_, draft, suggestions) in appendix
        .lines
        .iter()
        .filter(|(range, ..)| blamed.iter().any(|offset| range.contains(offset)))
    {
        drafts[*draft]
            .kept
            .retain(|kept| !suggestions.contains(kept));
        changed = true;
    }
    changed
}

/// Adds suggestions for what is still open. Tells whether there were any.
fn extend(
    project: &mut Project<'_>,
    config: &Config,
    planned: &[Option<Planned>],
    drafts: &mut Vec<Draft>,
) -> bool {
    let mut positions: HashMap<(usize, Pair<Ty>), usize> = drafts
        .iter()
        .enumerate()
        .map(|(at, draft)| ((draft.conversion, draft.types.clone()), at))
        .collect();
    let mut changed = false;
    for (conversion, planned) in planned
        .iter()
        .enumerate()
        .filter_map(|(number, planned)| Some((number, planned.as_ref()?)))
    {
        let mut gaps: BTreeMap<usize, Vec<Gap>> = BTreeMap::new();
        for (types, problem) in planned
            .problems
            .iter()
            .filter_map(|problem| Some((problem.pair.as_ref()?, problem)))
        {
            let position = *positions
                .entry((conversion, types.clone()))
                .or_insert_with(|| {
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
        let (root, generated) = (project.view(planned.output), Generated::default());
        let mut catalog = RuleCatalog::new(
            &mut project.index,
            &config.conversions[conversion],
            root,
            planned.modules,
            &generated,
            Purpose::Generate,
        );
        for (position, gaps) in gaps {
            let draft = &mut drafts[position];
            for found in suggest::suggest(&mut catalog, &draft.types, &gaps, &draft.tried) {
                let is_repeat =
                    |kept: &Suggestion| kept.at == found.at && kept.key.name() == found.key.name();
                draft
                    .kept
                    .extend((!draft.kept.iter().any(is_repeat)).then(|| found.clone()));
                draft.tried.push(found);
                changed = true;
            }
        }
    }
    changed
}

fn render(
    project: &mut Project<'_>,
    config: &Config,
    drafts: &[Draft],
    planned: &[Option<Planned>],
) -> Appendix {
    let mut appendix = Appendix {
        text: "\n".to_owned(),
        ..Appendix::default()
    };
    let mut current = config.last;
    for (number, conversion) in config.conversions.iter().enumerate() {
        let Some(Some(planned)) = planned.get(number) else {
            continue;
        };
        let mut namesakes: HashMap<String, Vec<&Pair<Ty>>> = HashMap::new();
        for types in &planned.plan.pairs {
            namesakes
                .entry(
                    project
                        .index
                        .item(&types.own)
                        .map(|item| item.name.clone())
                        .unwrap_or_default(),
                )
                .or_default()
                .push(types);
        }
        for (position, draft) in drafts
            .iter()
            .enumerate()
            .filter(|(_, draft)| draft.conversion == number && !draft.kept.is_empty())
        {
            if std::mem::replace(&mut current, number) != number {
                let [module, peer] = [&conversion.module, &conversion.peer]
                    .map(|path| toml_string(&Code::new(&**path).to_string()));
                let _ = write!(
                    appendix.text,
                    "\n[[convert]]\nmodule = {module}\npeer = {peer}\noutput = {}\n",
                    toml_string(&conversion.output)
                );
            }
            let start = appendix.text.len();
            let name = project
                .index
                .item(&draft.types.own)
                .map(|item| item.name.clone())
                .unwrap_or_default();
            let others = namesakes.get(&name).map_or(&[][..], Vec::as_slice);
            let mut path = |side: Side| {
                toml_string(
                    &project
                        .index
                        .type_name(&Ty::plain(draft.types[side].head.clone())),
                )
            };
            let differs = |side: Side, own: Option<&Head>| {
                others.iter().any(|other| {
                    other[side].head != draft.types[side].head
                        && own.is_none_or(|own| other.own.head == *own)
                })
            };
            let own = if differs(Side::Own, None) {
                path(Side::Own)
            } else {
                toml_string(&name)
            };
            let _ = write!(appendix.text, "\n[[convert.rules]]\ntypes = [{own}]\n");
            if differs(Side::Peer, Some(&draft.types.own.head)) {
                let _ = writeln!(appendix.text, "peer_types = [{}]", path(Side::Peer));
            }
            appendix
                .lines
                .push((start..appendix.text.len(), position, draft.kept.clone()));
            let is_enum = project
                .index
                .definition(&draft.types.own)
                .is_some_and(|own| own.record().is_none());
            appendix.add_rules(position, &draft.kept, is_enum);
        }
    }
    if appendix.lines.is_empty() {
        Appendix::default()
    } else {
        appendix
    }
}

impl Appendix {
    fn add_rules(&mut self, draft: usize, kept: &[Suggestion], is_enum: bool) {
        let (mut own, peer): (Vec<Suggestion>, Vec<Suggestion>) = kept
            .iter()
            .cloned()
            .partition(|rule| rule.key.side() == Side::Own);
        own.sort_by(|one, other| one.at.cmp(&other.at));
        for rules in own.chunk_by(|one, next| one.at == next.at) {
            let keys: Vec<&Key> = rules.iter().map(|rule| &rule.key).collect();
            self.add_line(draft, &toml_member(&rules[0].at, &keys, is_enum), rules);
        }
        if !peer.is_empty() {
            self.text.push_str("skip_peer = [\n");
            for rule in peer.chunks(1) {
                self.add_line(
                    draft,
                    &format!("    {},", toml_peer_entry(&rule[0].at, &rule[0].key)),
                    rule,
                );
            }
            self.text.push_str("]\n");
        }
    }

    fn add_line(&mut self, draft: usize, line: &str, rules: &[Suggestion]) {
        let start = self.text.len();
        self.text.extend([
            line,
            if rules.iter().any(|rule| rule.is_guess) {
                " # guess\n"
            } else {
                "\n"
            },
        ]);
        self.lines
            .push((start..self.text.len(), draft, rules.to_vec()));
    }
}

/// A problem that no rule settles, as a comment.
fn remark(project: &mut Project<'_>, mut problem: Problem) -> String {
    project.spell_remedies(&mut problem);
    let needs_hook = problem
        .gaps
        .iter()
        .any(|gap| matches!(gap, Gap::Mismatch(..)));
    let heading = format!(
        "{}: {}",
        if needs_hook {
            "Needs a hook"
        } else {
            "Still open"
        },
        problem.message
    );
    let lines = [&heading]
        .into_iter()
        .chain(problem.help.iter().map(|help| &help.text))
        .flat_map(|text| text.lines());
    lines.fold("\n".to_owned(), |text, line| {
        text + "# " + &line.replace(char::is_control, " ") + "\n"
    })
}
