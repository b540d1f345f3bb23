//! `generate` and `check`.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::project::{Planned, Project, Purpose};
use crate::sources::{read_text, shown};
use crate::{Error, Summary, output};

/// A project's outputs, before anything is written.
pub struct Draft {
    files: Vec<File>,
    read: Vec<PathBuf>,
}

struct File {
    path: PathBuf,
    text: String,
    /// What is there now, with the line ends that Git may have changed put back.
    old_text: Option<String>,
    conversions: usize,
    is_declared: bool,
}

pub fn draft(project: &mut Project<'_>) -> Result<Draft, Error> {
    let planned = project.plan_soundly(Purpose::Generate)?;
    let mut files = Vec::new();
    for number in 0..project.outputs.len() {
        let conversions: Vec<&Planned> = planned
            .iter()
            .filter(|planned| planned.output == number)
            .collect();
        let text = output::render(project, number, &conversions);
        let output = &project.outputs[number];
        files.extend(output.path.clone().map(|path| {
            File {
                old_text: read_text(&path).ok().map(|old| old.replace("\r\n", "\n")),
                path,
                text,
                conversions: conversions
                    .iter()
                    .map(|planned| planned.plan.impls.len())
                    .sum(),
                is_declared: output.is_declared || output.is_included,
            }
        }));
    }
    project.fail_on(Vec::new())?;
    let manifests = [
        project.dir.join("Cargo.toml"),
        project.index.workspace.root.join("Cargo.lock"),
    ];
    let read = project
        .index
        .sources()
        .0
        .iter()
        .map(|source| source.path.clone())
        .chain(manifests);
    Ok(Draft {
        files,
        read: read.collect(),
    })
}

/// The outputs that must change, and a summary as if they had.
fn stale(drafts: Vec<Draft>) -> (Vec<File>, Summary) {
    let (mut stale, mut summary) = (Vec::new(), Summary::default());
    for draft in drafts {
        summary.read.extend(draft.read);
        for file in draft.files {
            summary.conversions += file.conversions;
            summary
                .undeclared
                .extend((!file.is_declared).then(|| file.path.clone()));
            if file.old_text.as_ref() == Some(&file.text) {
                summary.unchanged.push(file.path);
            } else {
                summary.written.push(file.path.clone());
                stale.push(file);
            }
        }
    }
    summary.read.sort();
    summary.read.dedup();
    (stale, summary)
}

/// Writes every file beside its place first, so that one that cannot be written stops them all.
pub fn write(drafts: Vec<Draft>) -> Result<Summary, Error> {
    let (files, summary) = stale(drafts);
    let failed = |path: &Path, error: io::Error| {
        Error::with_help(
            format!("cannot write {}: {error}", shown(path)),
            "make it and its folder writable, or choose another `output`",
        )
    };
    let staged = Error::gather(
        files
            .iter()
            .map(|file| stage(file).map_err(|error| failed(&file.path, error))),
    )?;
    for (temporary, path) in staged {
        temporary
            .persist(&path)
            .map_err(|refusal| failed(&path, refusal.error))?;
    }
    Ok(summary)
}

fn stage(file: &File) -> io::Result<(NamedTempFile, PathBuf)> {
    // A link stays a link.
    let path = file
        .path
        .canonicalize()
        .unwrap_or_else(|_| file.path.clone());
    let permissions = fs::metadata(&path)
        .ok()
        .map(|metadata| metadata.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::other("it is read-only"));
    }
    let dir = path.with_file_name("");
    fs::create_dir_all(&dir)?;
    // A plain temporary file would be readable by its owner alone.
    let mut temporary = tempfile::Builder::new().make_in(dir, |path| fs::File::create_new(path))?;
    temporary.write_all(file.text.as_bytes())?;
    if let Some(permissions) = permissions {
        temporary.as_file().set_permissions(permissions)?;
    }
    Ok((temporary, path))
}

pub fn check(drafts: Vec<Draft>) -> Result<Summary, Error> {
    let (files, summary) = stale(drafts);
    let report = |file: &File| -> Result<(), Error> {
        let (path, help) = (shown(&file.path), "run `gen-cli generate`");
        let Some(old) = &file.old_text else {
            return Err(Error::with_help(format!("{path} is missing"), help));
        };
        let diff = similar::TextDiff::configure()
            .timeout(std::time::Duration::from_secs(1))
            .diff_lines(old, &file.text);
        Err(Error::with_help(format!("{path} is stale"), help)
            .followed_by(&diff.unified_diff().header(&path, "generated").to_string()))
    };
    Error::gather(files.iter().map(report)).map(|_| summary)
}
