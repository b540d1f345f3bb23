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
    project.index.is_explaining = true;
    for planned in project.plan_soundly(Purpose::Explain)? {
        project.view(planned.output);
        let (index, mut explainer) = (&mut project.index, Explainer::new(&planned.plan));
        for root in &planned.roots {
            let resources =
                root.map(|ty| index.type_item(ty).and_then(|item| item.resource.clone()));
            let name = index.short_name(&root.own).to_owned();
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
            "rule": if row.rules.is_empty() { "same".to_owned() } else { row.rules.join(", ") },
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
        "fields": table.rows.iter().filter(|row| !row.is_heading).map(field).collect::<Vec<Value>>(),
        "lossy": { "own": lossy.own, "peer": lossy.peer },
    })
}

/// A row as the text shows it.
struct Line<'a> {
    row: &'a Row,
    /// How many lines it lies below.
    level: usize,
    /// The paths, of which those inside a nested struct start from it and are indented.
    paths: Pair<String>,
    is_changed: bool,
}

fn lines(rows: &[Row]) -> Vec<Line<'_>> {
    // Paths stay whole down to `spec.replicas`.
    const WHOLE: usize = 2;
    let (mut lines, mut around): (Vec<Line<'_>>, Vec<usize>) = (Vec::new(), Vec::new());
    for row in rows {
        around.truncate(row.depth);
        let parent = around.last().map(|&parent| &lines[parent]);
        let tails = Pair::from_fn(|side| {
            let start = parent.and_then(|parent| parent.row.paths[side].as_deref());
            row.paths[side]
                .as_deref()?
                .strip_prefix(start.unwrap_or_default())
        });
        // A list's line also introduces the fields of its items.
        if row.is_heading && matches!(tails.own, Some("[]" | ".*")) {
            around.extend(around.last().copied());
            continue;
        }
        let level = parent.map_or(0, |parent| parent.level + 1);
        let paths = Pair::from_fn(|side| match row.paths[side].as_deref() {
            _ if level > WHOLE => "  ".repeat(level - WHOLE) + tails[side].unwrap_or("-"),
            Some("") => "(all)".to_owned(),
            path => path.unwrap_or("-").to_owned(),
        });
        let is_changed = row.is_remarkable() || tails.own != tails.peer;
        for &outer in around.iter().filter(|_| is_changed) {
            lines[outer].is_changed |= lines[outer].level >= WHOLE;
        }
        around.push(lines.len());
        lines.push(Line {
            row,
            level,
            paths,
            is_changed,
        });
    }
    lines.retain(|line| line.is_changed || !line.row.is_heading || line.level >= WHOLE);
    lines
}

fn losses(Pair { own, peer }: &Pair<Vec<String>>) -> String {
    let arrows = if own == peer {
        vec![("<->", own)]
    } else {
        vec![("->", own), ("<-", peer)]
    };
    let lost = arrows.into_iter().filter(|(_, lost)| !lost.is_empty());
    lost.map(|(arrow, lost)| format!("{arrow} {}", lost.join(", ")))
        .collect::<Vec<String>>()
        .join("; ")
}

fn as_text(table: &Table, with_unchanged: bool) -> String {
    let label = |side: Side, otherwise: &str| {
        table.versions[side]
            .clone()
            .unwrap_or_else(|| otherwise.to_owned())
    };
    let (own, peer) = (label(Side::Own, "own"), label(Side::Peer, "peer"));
    let lost = format!("lost going to {peer} (->) or {own} (<-)");
    let (shown, hidden): (Vec<Line<'_>>, Vec<Line<'_>>) = lines(&table.rows)
        .into_iter()
        .partition(|line| with_unchanged || line.is_changed);
    let cells = |Line { row, paths, .. }: Line<'_>| {
        [
            paths.own,
            paths.peer,
            row.rules.join(", "),
            losses(&row.loses),
        ]
    };

    let mut text = format!(
        "{}: {} <-> {}\n",
        table.kind, table.types.own, table.types.peer
    );
    if !shown.is_empty() {
        let heading = [own, peer, "rule".to_owned(), lost];
        let all: Vec<[String; 4]> = [heading]
            .into_iter()
            .chain(shown.into_iter().map(cells))
            .collect();
        text.extend(["\n", &aligned(&all)]);
    }
    let unchanged = hidden.iter().filter(|line| !line.row.is_heading).count();
    if unchanged > 0 {
        let _ = writeln!(
            text,
            "\n  Unchanged fields: {unchanged}. `--all` lists them."
        );
    }
    text
}

fn aligned(rows: &[[String; 4]]) -> String {
    let width = |cell: &String| cell.chars().count();
    let widths: [usize; 4] = std::array::from_fn(|column| {
        rows.iter()
            .map(|row| width(&row[column]))
            .max()
            .unwrap_or(0)
    });
    let line = |row: &[String; 4]| {
        let padded = row.iter().zip(widths).flat_map(|(cell, full)| {
            [
                "  ".to_owned(),
                cell.replace(char::is_control, " "),
                " ".repeat(full - width(cell)),
            ]
        });
        padded.collect::<String>().trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}
