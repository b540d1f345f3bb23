//! Writes drafts as TOML, and what they leave open as comments.

use std::collections::HashSet;
use std::ops::Range;

use convgen_engine::problem::Gap;
use convgen_engine::rules::Key;
use convgen_engine::rules::spelling::{toml_member, toml_peer_entry};
use convgen_engine::side::Side;
use convgen_engine::suggest::Suggestion;

use super::Draft;
use crate::config::Config;
use crate::project::{Planned, Project};
use crate::remedies::{Namesakes, Selector, continuation};

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// So that an error leads back to one draft.
    TablePerPair,
    /// Pairs with the same rules share a table.
    Merged,
}

#[derive(Default)]
pub struct Appendix {
    pub text: String,
    pub lines: Vec<Line>,
}

/// A stretch of the text, and the suggestions that stand or fall with it.
pub struct Line {
    pub range: Range<usize>,
    pub draft: usize,
    pub suggestions: Vec<Suggestion>,
}

struct Table {
    selector: Selector,
    draft: usize,
    is_enum: bool,
    rules: Vec<Suggestion>,
}

impl Table {
    /// Takes in a table of the same rules, if one selector can name the pairs of both and no others.
    fn absorb(&mut self, other: &Self) -> bool {
        let (ours, theirs) = (&mut self.selector, &other.selector);
        if self.rules != other.rules || self.is_enum != other.is_enum {
            return false;
        }
        let (names, more) = match (ours.peer_types.is_empty(), theirs.peer_types.is_empty()) {
            (true, true) => (&mut ours.types, &theirs.types),
            (false, false) if ours.types == theirs.types => {
                (&mut ours.peer_types, &theirs.peer_types)
            }
            _ => return false,
        };
        names.extend_from_slice(more);
        names.sort();
        names.dedup();
        true
    }
}

impl Appendix {
    pub(super) fn new(
        project: &mut Project<'_>,
        config: &Config,
        drafts: &[Draft],
        planned: &[Planned],
        layout: Layout,
    ) -> Self {
        let (mut appendix, mut current) = (Self::default(), config.last);
        for planned in planned {
            project.view(planned.output);
            let namesakes = Namesakes::new(&project.index, &planned.plan.pairs);
            let mut tables: Vec<Table> = Vec::new();
            let is_wanted =
                |draft: &Draft| draft.conversion == planned.conversion && !draft.kept.is_empty();
            for (position, draft) in drafts
                .iter()
                .enumerate()
                .filter(|(_, draft)| is_wanted(draft))
            {
                let mut table = Table {
                    selector: namesakes.selector(&mut project.index, &draft.types),
                    draft: position,
                    is_enum: project.index.is_enum(&draft.types.own),
                    rules: draft.kept.clone(),
                };
                table.rules.sort_by(|one, other| one.at.cmp(&other.at));
                if layout == Layout::TablePerPair
                    || !tables.iter_mut().any(|known| known.absorb(&table))
                {
                    tables.push(table);
                }
            }
            if !tables.is_empty() && current != planned.conversion {
                current = planned.conversion;
                appendix
                    .text
                    .extend(["\n", &continuation(&config.conversions[current])]);
            }
            for table in &tables {
                appendix.add_table(table);
            }
        }
        appendix
    }

    fn add_table(&mut self, table: &Table) {
        self.add(
            table,
            &format!("\n{}", table.selector.heading()),
            &table.rules,
        );
        let (own, peer): (Vec<Suggestion>, Vec<Suggestion>) = table
            .rules
            .iter()
            .cloned()
            .partition(|rule| rule.key.side() == Side::Own);
        for rules in own.chunk_by(|one, next| one.at == next.at) {
            let keys: Vec<&Key> = rules.iter().map(|rule| &rule.key).collect();
            self.add_rules(
                table,
                &toml_member(&rules[0].at, &keys, table.is_enum),
                rules,
            );
        }
        let entry = |rules: &[Suggestion]| toml_peer_entry(&rules[0].at, &rules[0].key);
        match peer.len() {
            0 => {}
            1 => self.add_rules(table, &format!("skip_peer = [{}]", entry(&peer)), &peer),
            _ => {
                self.text.push_str("skip_peer = [\n");
                for rule in peer.chunks(1) {
                    self.add_rules(table, &format!("    {},", entry(rule)), rule);
                }
                self.text.push_str("]\n");
            }
        }
    }

    fn add_rules(&mut self, table: &Table, line: &str, rules: &[Suggestion]) {
        let mark = if rules.iter().any(|rule| rule.is_guess) {
            " # guess"
        } else {
            ""
        };
        self.add(table, &format!("{line}{mark}\n"), rules);
    }

    fn add(&mut self, table: &Table, text: &str, suggestions: &[Suggestion]) {
        let start = self.text.len();
        self.text.push_str(text);
        self.lines.push(Line {
            range: start..self.text.len(),
            draft: table.draft,
            suggestions: suggestions.to_vec(),
        });
    }
}

/// The problems that no rule settles. A hook serves every field of its types, so it is given once.
pub fn remarks(planned: &[Planned]) -> String {
    let (mut text, mut hooks) = (String::new(), HashSet::new());
    for problem in planned.iter().flat_map(|planned| &planned.problems) {
        let hook = problem.gaps.iter().find_map(|gap| match gap {
            Gap::Mismatch(_, types, _) => Some(types),
            _ => None,
        });
        let (label, help) = match hook {
            Some(types) if hooks.insert(types) => ("Needs a hook", &problem.help[..]),
            Some(_) => ("Needs a hook given above", &[][..]),
            None => ("Still open", &problem.help[..]),
        };
        let heading = format!("{label}: {}", problem.message);
        text.push('\n');
        for line in heading
            .lines()
            .chain(help.iter().flat_map(|help| help.text.lines()))
        {
            text.extend(["# ", &line.replace(char::is_control, " "), "\n"]);
        }
    }
    text
}
