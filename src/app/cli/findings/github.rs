//! `--format github`: findings as the commands that make annotations in GitHub Actions.

use super::repository::{Repository, has_own_lines, portable};
use super::{Finding, Findings, first_line, why_unchecked};
use crate::app::present::printable;
use crate::{Analysis, Document};

pub fn annotations(findings: &Findings, repository: &Repository) -> String {
    let level = if findings.are_errors { "error" } else { "warning" };
    let (text, title) = (Annotated::new(findings.document, repository), format!("tots: {}", findings.verdict()));
    let annotation = |Finding { start, end, message, .. }: &Finding| {
        let mut place = format!("line={},endLine={}", start.line, end.line);
        // GitHub takes columns only within one line, and counts the last one in.
        if start.line == end.line {
            place += &format!(",col={},endColumn={}", start.column, end.column - 1);
        }
        text.command(level, &place, &title, message)
    };
    findings.list.iter().map(annotation).collect()
}

pub fn unchecked(document: &Document, analysis: &Analysis, repository: &Repository) -> String {
    let place = format!("line={}", first_line(analysis));
    Annotated::new(document, repository).command("error", &place, "tots", &why_unchecked(analysis))
}

struct Annotated<'a> {
    document: &'a Document,
    file: Option<String>,
}

impl<'a> Annotated<'a> {
    fn new(document: &'a Document, repository: &Repository) -> Self {
        Self { document, file: repository.path_of(document).map(|path| property(&portable(&path))) }
    }

    fn command(&self, level: &str, place: &str, title: &str, message: &str) -> String {
        let (title, message) = (property(title), data(message));
        match &self.file {
            Some(file) if has_own_lines(self.document) => {
                format!("::{level} file={file},{place},title={title}::{message}\n")
            }
            Some(file) => format!("::{level} file={file},title={title}::{message}\n"),
            None => format!("::{level} title={title}::{}: {message}\n", data(&self.document.id)),
        }
    }
}

/// Escaped so that it cannot end its line.
fn data(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into()
}

/// Escaped so that it cannot end its property either.
fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
