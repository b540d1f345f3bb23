//! `explain`.

use std::collections::BTreeSet;
use std::fmt::Write;

use convgen_engine::explain::{Explainer, Row};
use convgen_engine::side::{Pair, Side};
use serde_json::{Value, json};

use crate::project::{Project, Purpose};
use crate::{Error, Format};

/// One root.
pub struct Table {
    kind: String,
    types: Pair<String>,
    versions: Pair<Option<String>>,
    rows: Vec<Row>,
}

pub fn tables(project: &mut Project<'_>) -> Result<Vec<Table>, Error> {
    let mut tables = Vec::new();
    for planned in project.plan_soundly(Purpose::Explain)? {
        project.view(planned.output);
        let (index, mut explainer) = (&mut project.index, Explainer::new(&planned.plan));
        for root in &planned.roots {
            let resources =
                root.map(|ty| index.type_item(ty).and_then(|item| item.resource.clone()));
            let name = index
                .item(&root.own)
                .map(|item| item.name.clone())
                .unwrap_or_default();
            tables.push(Table {
                kind: resources
                    .own
                    .as_ref()
                    .map_or(name, |(kind, _)| kind.clone()),
                types: root.map(|ty| index.type_name(ty)),
                versions: resources
                    .map(|resource| resource.as_ref().map(|(_, version)| version.clone())),
                rows: explainer.rows(root),
            });
        }
    }
    Ok(tables)
}

pub fn render(tables: &[Table], format: Format) -> String {
    if format == Format::Json {
        return format!(
            "{:#}\n",
            json!({ "kinds": tables.iter().map(as_json).collect::<Vec<Value>>() })
        );
    }
    tables
        .iter()
        .map(|table| as_text(table, format == Format::FullText))
        .collect::<Vec<String>>()
        .join("\n")
}

fn as_json(table: &Table) -> Value {
    let field = |row: &Row| {
        json!({
            "own": row.paths.own,
            "peer": row.paths.peer,
            "rule": rule(row),
            "loses": { "own": row.loses.own, "peer": row.loses.peer },
        })
    };
    let lossy = Pair::from_fn(|side| {
        let paths = table.rows.iter().filter_map(|row| row.lossy_path(side));
        paths.collect::<BTreeSet<String>>()
    });
    json!({
        "kind": table.kind,
        "own": table.types.own,
        "peer": table.types.peer,
        "own_version": table.versions.own,
        "peer_version": table.versions.peer,
        "fields": table.rows.iter().map(field).collect::<Vec<Value>>(),
        "lossy": { "own": lossy.own, "peer": lossy.peer },
    })
}

fn rule(row: &Row) -> String {
    match (row.rules.is_empty(), row.paths.own == row.paths.peer) {
        (true, true) => "same".to_owned(),
        (true, false) => "moves with its parent".to_owned(),
        (false, _) => row.rules.join(", "),
    }
}

fn as_text(table: &Table, with_unchanged: bool) -> String {
    let labels = Pair::from_fn(|side| {
        table.versions[side]
            .clone()
            .unwrap_or_else(|| if side == Side::Own { "own" } else { "peer" }.to_owned())
    });
    let heading = [
        labels.own.clone(),
        labels.peer.clone(),
        "rule".to_owned(),
        format!("lost going to {}", labels.peer),
        format!("lost going to {}", labels.own),
    ];
    let cells = |row: &Row| {
        let [own, peer] = Side::BOTH.map(|side| match row.paths[side].as_deref() {
            None => "-".to_owned(),
            Some("") => "(all)".to_owned(),
            Some(path) => path.to_owned(),
        });
        [
            own,
            peer,
            rule(row),
            row.loses.own.join(", "),
            row.loses.peer.join(", "),
        ]
        .map(|cell| cell.replace(char::is_control, " "))
    };
    let shown = table
        .rows
        .iter()
        .filter(|row| with_unchanged || !row.is_unchanged());
    let lines: Vec<[String; 5]> = [heading].into_iter().chain(shown.map(cells)).collect();
    let widths: [usize; 5] = std::array::from_fn(|column| {
        lines
            .iter()
            .map(|line| line[column].chars().count())
            .max()
            .unwrap_or(0)
    });

    let mut text = format!(
        "{}: {} <-> {}\n\n",
        table.kind, table.types.own, table.types.peer
    );
    for line in &lines {
        let padded: Vec<String> = line
            .iter()
            .zip(widths)
            .map(|(cell, width)| format!("{cell}{}", " ".repeat(width - cell.chars().count())))
            .collect();
        text.extend(["  ", padded.join("  ").trim_end(), "\n"]);
    }
    let hidden = table.rows.len() + 1 - lines.len();
    if hidden > 0 {
        let _ = writeln!(text, "\n  Unchanged fields: {hidden}. `--all` lists them.");
    }
    text
}
