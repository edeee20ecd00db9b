//! One line for each event, in each format.

use std::io;
use std::path::Path;

use crate::app::present::{lines, printable, quoted, width};
use crate::engine::explain::json::Classified;
use crate::engine::phrases::count;
use crate::{Analysis, Document};
use anstyle::AnsiColor;
use serde::Serialize;
use serde_json::json;

use super::flip::{Memory, Passage};
use crate::app::args::Format;
use crate::app::output::{BOLD, DIM, csv_row, json_line, page_width, print_data, styled};
use crate::app::verdict;
use crate::app::wish::Outcome;

/// A quotation may run past the edge of the terminal sooner than be shorter than this.
const SHORTEST_QUOTE: usize = 24;

pub struct Printer {
    pub format: Format,
    /// Whether CSV has a column for them.
    has_scores: bool,
    cells: usize,
}

#[derive(Serialize)]
struct Record<'a> {
    event: &'static str,
    #[serde(flatten)]
    classified: Classified<'a>,
    /// Left out for a new text, and null for one that had no label.
    #[serde(skip_serializing_if = "Option::is_none")]
    previous: Option<Option<&'a str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    passage: Option<Passage>,
}

fn label_of(last: Option<&Memory>) -> Option<&str> {
    last?.label.as_deref()
}

impl Printer {
    /// Prints what comes before the first event.
    pub fn start(format: Format, has_scores: bool) -> io::Result<Self> {
        let printer = Self { format, has_scores, cells: page_width() };
        if format == Format::Csv {
            let [id, label, confidence, reason] = verdict::CSV_COLUMNS;
            print_data(printer.row(["event", id, label, confidence, reason, "previous"], "score").as_bytes())?;
        }
        Ok(printer)
    }

    fn row(&self, cells: [&str; 6], score: &str) -> String {
        csv_row(cells.into_iter().chain(self.has_scores.then_some(score)))
    }

    pub fn classified(
        &self,
        document: &Document,
        analysis: &Analysis,
        outcome: Option<Outcome>,
        last: Option<&Memory>,
    ) -> String {
        let (event, id, passage) = ("classified", &document.id, last.and_then(|last| last.cause(document, analysis)));
        match self.format {
            Format::Jsonl => {
                let previous = last.map(|last| last.label.as_deref());
                json_line(&Record { event, classified: Classified::new(id, analysis), previous, passage })
            }
            Format::Csv => {
                let [id, label, confidence, reason] = verdict::csv_cells(id, analysis);
                let previous = label_of(last).unwrap_or_default();
                self.row([event, &id, &label, &confidence, &reason, previous], &verdict::score_cell(analysis))
            }
            _ => self.readable(document, analysis, outcome, last, passage) + "\n",
        }
    }

    fn readable(
        &self,
        document: &Document,
        analysis: &Analysis,
        outcome: Option<Outcome>,
        last: Option<&Memory>,
        passage: Option<Passage>,
    ) -> String {
        let mut line = verdict::line(&document.id, analysis);
        if analysis.is_unwanted() {
            line += &styled(AnsiColor::Red.on_default(), &format!("  not {}", analysis.wish_text()));
        }
        if !analysis.findings().is_empty() {
            let style = if outcome == Some(Outcome::Unwanted) { AnsiColor::Red.on_default() } else { DIM };
            line += &styled(style, &format!("  {}", count(analysis.findings().len(), "finding")));
            if outcome == Some(Outcome::Unwanted) && !analysis.is_unwanted() {
                line += &styled(style, ", so it fails under strict");
            }
        }
        if last.is_some() && label_of(last) != analysis.label() {
            line += &styled(BOLD, &label_of(last).map_or("  had no label".into(), |label| format!("  was {label}")));
        }
        if let Some(Passage { start, end, first_line, last_line, edited }) = passage {
            line +=
                &format!("; {} {} ", if edited { "flipped by" } else { "now led by" }, lines(first_line, last_line));
            let room = self.cells.saturating_sub(width(&anstream::adapter::strip_str(&line).to_string()));
            line += &styled(DIM, &quoted(&document.text[start..end], room.max(SHORTEST_QUOTE)));
        }
        line
    }

    pub fn removed(&self, path: &Path, last: Option<&Memory>) -> String {
        let (event, id) = ("removed", path.to_string_lossy());
        match self.format {
            Format::Jsonl => json_line(&json!({"event": event, "id": id, "previous": label_of(last)})),
            Format::Csv => self.row([event, &id, "", "", "", label_of(last).unwrap_or_default()], ""),
            _ => format!("{}  {}\n", styled(DIM, event), printable(&id)),
        }
    }

    pub fn error(&self, path: &Path, error: &crate::Error) -> String {
        let (event, id, reason) = ("error", path.to_string_lossy(), error.to_string());
        match self.format {
            Format::Jsonl => json_line(&json!({"event": event, "id": id, "reason": reason})),
            Format::Csv => self.row([event, &id, "", "", &reason, ""], ""),
            _ => format!("{}  {}\n", styled(AnsiColor::Red.on_default().bold(), event), printable(&reason)),
        }
    }
}
