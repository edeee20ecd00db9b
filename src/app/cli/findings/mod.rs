//! What `classify` tells of a text that is held to a wish: as `file:line:column:` lines, SARIF or annotations.

pub mod fingerprint;
pub mod github;
pub mod position;
pub mod repository;
pub mod sarif;

use crate::app::wish::unchecked_text;
use crate::engine::explain::Region;
use crate::engine::order::Sort;
use crate::{Analysis, Document};

use position::{Cursor, Position};

/// One passage to mend.
pub struct Finding {
    /// Its place in [`Analysis::findings`].
    pub index: usize,
    pub start: Position,
    /// Just past its last character.
    pub end: Position,
    pub message: String,
}

/// One text's findings, in the order of the text.
pub struct Findings<'a> {
    pub document: &'a Document,
    pub analysis: &'a Analysis,
    pub list: Vec<Finding>,
    /// Whether they fail the check.
    pub are_errors: bool,
}

/// The places in [`Analysis::findings`], by where each starts.
fn in_text_order(findings: &[Region]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..findings.len()).collect();
    order.sort_rising(|&index| findings[index].span.start);
    order
}

impl<'a> Findings<'a> {
    /// Those that are `told`, by their places in a full analysis.
    pub fn new(document: &'a Document, analysis: &'a Analysis, told: &[bool], are_errors: bool) -> Self {
        let (regions, mut cursor, mut list) = (analysis.findings(), Cursor::new(&document.text), Vec::new());
        for index in in_text_order(regions).into_iter().filter(|&index| told[index]) {
            let region = &regions[index];
            let (start, end) = (cursor.move_to(region.span.start), cursor.move_to(region.span.end));
            list.push(Finding { index, start, end, message: analysis.region_message(region) });
        }
        Self { document, analysis, list, are_errors }
    }

    /// Why the text fails, with a `clause` added, and then each finding.
    pub fn lines(&self, clause: &str) -> Vec<String> {
        let id = &self.document.id;
        let heading = format!("{id}:{}: {}{clause}", first_line(self.analysis), self.verdict());
        let line =
            |Finding { start, message, .. }: &Finding| format!("{id}:{}:{}: {message}", start.line, start.column);
        std::iter::once(heading).chain(self.list.iter().map(line)).collect()
    }

    /// "reads as advanced 99%, not elementary".
    fn verdict(&self) -> String {
        let analysis = self.analysis;
        let class = format!("reads as {}", analysis.verdict_text());
        let verdict = match score_text(analysis).filter(|_| analysis.range.is_set()) {
            None => class,
            Some(score) if analysis.wanted.is_empty() => format!("has a score of {score}"),
            Some(score) => format!("{class} with a score of {score}"),
        };
        match (analysis.is_unwanted(), self.are_errors) {
            (true, _) => format!("{verdict}, not {}", analysis.wish_text()),
            (false, true) => format!("{verdict}, as wanted, but strict allows no finding"),
            (false, false) => format!("{verdict}, as wanted"),
        }
    }
}

/// With every digit, where rounding would carry it into the range or out of it.
fn score_text(analysis: &Analysis) -> Option<String> {
    let (score, rounded) = (analysis.score()?, analysis.score_text()?);
    let is_true = analysis.range.contains(rounded.parse().ok()?) == analysis.range.contains(score);
    Some(if is_true { rounded } else { score.to_string() })
}

fn first_line(analysis: &Analysis) -> usize {
    analysis.steps.first().map_or(1, |step| step.line)
}

fn why_unchecked(analysis: &Analysis) -> String {
    let reason = analysis.reason().unwrap_or_default();
    unchecked_text(&reason)
}

/// Why a text with enough prose has no label, as `file:line: message`.
pub fn unchecked(document: &Document, analysis: &Analysis) -> String {
    format!("{}:{}: {}", document.id, first_line(analysis), why_unchecked(analysis))
}
