//! Renders problems as rustc does.

use std::fmt::{self, Debug, Display, Formatter};
use std::ops::Range;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};
use convgen_engine::problem::Problem;
use convgen_engine::syntax::{Extent, Place};

use crate::sources::{Sources, shown};

/// Every problem of a run, each with its place in the source and its remedy.
///
/// `Debug` prints the same report as `Display`, so that `main` can return it.
#[derive(Clone)]
pub struct Error {
    reports: Vec<String>,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self::of(&[Problem::new(message)], &Sources::default())
    }

    pub(crate) fn with_help(message: impl Into<String>, help: &str) -> Self {
        Self::of(&[Problem::new(message).help(help)], &Sources::default())
    }

    pub(crate) fn of(problems: &[Problem], sources: &Sources) -> Self {
        Self {
            reports: problems
                .iter()
                .map(|problem| render(problem, sources))
                .collect(),
        }
    }

    /// Adds text, such as a diff, below the last report.
    pub(crate) fn followed_by(mut self, text: &str) -> Self {
        if let Some(last) = self.reports.last_mut() {
            last.extend(["\n", printable(text).trim_end()]);
        }
        self
    }

    /// All the values, or all the errors.
    pub(crate) fn gather<T>(
        results: impl IntoIterator<Item = Result<T, Self>>,
    ) -> Result<Vec<T>, Self> {
        let (mut values, mut reports) = (Vec::new(), Vec::new());
        for result in results {
            match result {
                Ok(value) => values.push(value),
                Err(error) => reports.extend(error.reports),
            }
        }
        if reports.is_empty() {
            Ok(values)
        } else {
            Err(Self { reports })
        }
    }

    /// The report with colours.
    pub(crate) fn styled(&self) -> String {
        let all = self.reports.join("\n\n");
        match self.reports.len() {
            1 => all,
            count => format!(
                "{all}\n\n{}",
                Self::new(format!("aborting due to {count} errors")).styled()
            ),
        }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(&anstream::adapter::strip_str(&self.styled()), f)
    }
}

impl Debug for Error {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Error {}

pub fn byte_range(place: Place) -> Range<usize> {
    match place.extent {
        Extent::Token(span) => span.byte_range(),
        Extent::Bytes(start, end) => start..end,
    }
}

fn render(problem: &Problem, sources: &Sources) -> String {
    let primary = problem
        .place
        .map(|place| (place, AnnotationKind::Primary, None));
    let related = problem
        .related
        .iter()
        .map(|(place, label)| (*place, AnnotationKind::Context, Some(label.as_str())));
    let marks: Vec<Mark<'_>> = primary.into_iter().chain(related).collect();
    let snippets = marks
        .chunk_by(|one, next| one.0.file == next.0.file)
        .filter_map(|marks| snippet(marks, sources));
    let help = problem
        .help
        .iter()
        .map(|help| Level::HELP.message(printable(&help.text)));
    let group: Group<'_> = Level::ERROR
        .primary_title(printable(&problem.message))
        .elements(snippets)
        .elements(help);
    Renderer::styled().render(&[group])
}

type Mark<'a> = (Place, AnnotationKind, Option<&'a str>);

/// The marked lines of one file. The renderer would index the whole file for every problem.
fn snippet<'a>(marks: &[Mark<'a>], sources: &'a Sources) -> Option<Snippet<'a, Annotation<'a>>> {
    let source = sources.0.get(marks.first()?.0.file)?;
    let text = source.text.as_str();
    let within = |place: Place| {
        let range = byte_range(place);
        text.floor_char_boundary(range.start)..text.ceil_char_boundary(range.end.max(range.start))
    };
    let first = marks.iter().map(|mark| within(mark.0).start).min()?;
    let last = marks.iter().map(|mark| within(mark.0).end).max()?;
    let start = text[..first].rfind('\n').map_or(0, |newline| newline + 1);
    let end = text[last..]
        .find('\n')
        .map_or(text.len(), |newline| last + newline + 1);
    let annotations = marks.iter().map(|&(place, kind, label)| {
        let range = within(place);
        kind.span(range.start - start..range.end - start)
            .label(label)
    });
    let line = text[..start].matches('\n').count() + 1;
    Some(
        Snippet::source(&text[start..end])
            .line_start(line)
            .path(shown(&source.path))
            .annotations(annotations),
    )
}

/// Users' text must not reach the terminal as control codes.
fn printable(text: &str) -> String {
    text.replace(
        |c: char| c.is_control() && !matches!(c, '\n' | '\t'),
        "\u{fffd}",
    )
}
