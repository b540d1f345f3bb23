//! What a field's rules are called in a table, and what they lose.

use super::Row;
use crate::model::{Container, Ty};
use crate::pairing::Link;
use crate::plan::{Landing, Transfer};
use crate::rules::Key;
use crate::side::{Direction, Pair, Side};
use crate::syntax::Code;

pub const EMPTY_VALUE: &str = "an empty value";
pub const ABSENCE: &str = "absence";

pub fn describe_rules(row: &mut Row, link: &Link, transfers: [Option<&Transfer>; 2]) {
    let omits = transfers
        .iter()
        .flatten()
        .any(|transfer| transfer.omits_empty);
    for key in link.settings.keys() {
        row.rules.extend(match &**key {
            Key::With(adapter) => Some(format!("with {}", short_name(adapter))),
            Key::Default(Some(value)) => Some(format!("default = {value}")),
            Key::Keyed(name) => Some(format!("key = {name}")),
            Key::OmitEmpty if !omits => None,
            other => Some(other.name().to_owned()),
        });
    }
    for (direction, transfer) in Direction::BOTH.into_iter().zip(transfers) {
        let Some(transfer) = transfer else { continue };
        let filled = matches!(
            transfer.landing,
            Landing::Default | Landing::Refilled | Landing::Value(_)
        );
        if filled && link.settings.fill().is_none() {
            row.rules.push("default".to_owned());
        }
        let lost = &mut row.loses[direction.source()];
        lost.extend(link.settings.has(&Key::Lossy).then(|| "detail".to_owned()));
        lost.extend(
            (transfer.omits_empty && transfer.peels_source).then(|| EMPTY_VALUE.to_owned()),
        );
        lost.extend((filled && !transfer.omits_empty).then(|| ABSENCE.to_owned()));
    }
}

/// The adapter's name without its module.
fn short_name(adapter: &Code) -> String {
    let text = adapter.to_string().replace(' ', "");
    let (path, arguments) = text.split_at(text.find('<').unwrap_or(text.len()));
    format!(
        "{}{arguments}",
        path.trim_end_matches("::")
            .rsplit("::")
            .next()
            .unwrap_or(path)
    )
}

/// What a shipped adapter loses, and on which sides. Other adapters say so with the rule `lossy`.
pub fn adapter_loss(adapter: &Code, types: Pair<&Ty>) -> Option<(Vec<Side>, &'static str)> {
    let holding = |test: fn(&Ty) -> bool| {
        Side::BOTH
            .into_iter()
            .filter(|&side| test(types[side].without(Container::Option)))
            .collect()
    };
    let name = short_name(adapter);
    Some(
        match name
            .split('<')
            .next()
            .filter(|_| adapter.to_string().contains("adapt::"))?
        {
            "GoDurationSeconds" | "Parsed" | "Displayed" => {
                (holding(ends_in_string), "spelling and precision")
            }
            "First" | "FirstOrDefault" | "FirstWith" => (
                holding(|ty| ty.family() == Some(Container::Vec)),
                "items after the first",
            ),
            "Saturating" => (Side::BOTH.to_vec(), "values out of range"),
            "ApiGroup" => (vec![Side::Own], "the version"),
            _ => return None,
        },
    )
}

fn ends_in_string(ty: &Ty) -> bool {
    match (ty.family(), ty.args.last()) {
        (Some(_), Some(inner)) => ends_in_string(inner),
        _ => ty.is_std(&["String"]),
    }
}
