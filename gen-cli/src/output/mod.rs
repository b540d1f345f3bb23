//! Turns plans into the text of a file, and guards the files that are not ours.

mod imports;
mod layout;

use std::io::ErrorKind;
use std::path::Path;

use convgen_engine::emit;
use convgen_engine::problem::Problem;
use convgen_engine::syntax::Place;

use self::imports::Imports;
use crate::index::DECLARED_SCOPE;
use crate::project::{Planned, Project};
use crate::sources::{MARKER, is_generated, read_text, shown};

/// What follows from the user's names and the size of their types, not from the code's style.
const ALLOWED: &str = "allow(
    deprecated,
    clippy::default_trait_access,
    clippy::many_single_char_names,
    clippy::match_same_arms,
    clippy::similar_names,
    clippy::too_many_lines
)";

/// Refuses an output that would replace a file of the user's.
pub fn check_ownership(path: &Path, place: Place) -> Result<(), Box<Problem>> {
    let problem = match read_text(path) {
        Ok(text) if is_generated(&text) || text.trim().is_empty() => return Ok(()),
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        Ok(_) => Problem::at(
            place,
            format!("{} exists, and gen-cli did not write it", shown(path)),
        )
        .help("choose another `output`, or delete the file"),
        Err(error) => Problem::at(
            place,
            format!("cannot use {} as the output: {error}", shown(path)),
        )
        .help("choose another `output`"),
    };
    Err(problem.into())
}

/// The text of one output.
pub fn render(project: &mut Project<'_>, number: usize, conversions: &[&Planned]) -> String {
    project.view(number);
    let declared_scope = project.declared_scope(number);
    let (index, output) = (&mut project.index, &project.outputs[number]);
    let mut text = format!("{MARKER} from conversion.toml. Do not edit.\n");
    let header = conversions.iter().find_map(|planned| {
        project.config.conversions[planned.conversion]
            .header
            .as_ref()
    });
    if let Some(header) = header {
        text.extend(["//\n", &comment(header)]);
    }

    let is_wanted = index.has_hook_in(&declared_scope);
    let versions = conversions
        .iter()
        .flat_map(|planned| [planned.modules.own, planned.modules.peer]);
    let mut imports = Imports::new(index, output.module, versions, declared_scope);
    let impls = conversions.iter().flat_map(|planned| &planned.plan.impls);
    let items = layout::pretty(impls.map(|planned| emit::plain(planned, &mut imports)));
    let items = items.unwrap_or_else(|error| {
        imports.report(Problem::new(format!(
            "a rule's expression does not fit where it is used: {error}"
        )));
        String::new()
    });
    let scope = if is_wanted || imports.uses_declared_scope {
        format!(
            "\n/// The scope of conversions between two types that this crate does not own.\n\
             #[derive(Clone, Copy, Debug, Default)]\npub struct {DECLARED_SCOPE};\n"
        )
    } else {
        String::new()
    };
    let mut lines = imports.lines();
    if !output.is_included {
        return format!(
            "{text}#![cfg_attr(rustfmt, rustfmt::skip)]\n#![{ALLOWED}]\n{lines}{scope}{items}"
        );
    }
    // A module keeps the output's names apart from those around the `include!`.
    if imports.uses_declared_scope {
        lines.extend(["use super::", DECLARED_SCOPE, ";\n"]);
    }
    let stem = Path::new(&*output.name).file_stem().unwrap_or_default();
    let name = stem
        .to_string_lossy()
        .replace(|c: char| !c.is_ascii_alphanumeric(), "_")
        .to_lowercase();
    format!("{text}{scope}\n#[{ALLOWED}]\nmod convgen_{name} {{{lines}{items}}}\n")
}

/// Text as `//` comments, whatever it holds.
fn comment(text: &str) -> String {
    // rustc refuses these in comments, because they can make code read differently than it runs.
    let is_hidden =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.lines()
        .flat_map(|line| {
            [
                format!("// {}", line.replace(is_hidden, " "))
                    .trim_end()
                    .to_owned(),
                "\n".to_owned(),
            ]
        })
        .collect()
}
