//! `--expect`, and `want` in a `tots.toml`: holds texts to some classes, and says what pulls one away.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::engine::phrases::{count, list, percent};
use crate::{Analysis, Document};

use super::Status;
use super::collection::share;
use crate::app::output::remark;
use crate::app::verdict::wanted_names;

#[derive(clap::Args)]
pub struct Expecting {
    /// Exit with 1 when a text is of none of these classes, and say what pulls it away [default: the project's `want`]
    #[arg(long, value_delimiter = ',', value_name = "LABEL")]
    pub expect: Vec<String>,
    /// Let a text of another class pass when the verdict is less sure than this, such as 0.8
    #[arg(long, value_name = "SHARE", default_value = "0", hide_default_value = true, value_parser = share)]
    min_confidence: f32,
}

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Wanted,
    Unwanted,
    Unsure,
    NoLabel,
}

/// Judges texts on any thread, and counts them.
pub struct Gate {
    min_confidence: f32,
    /// By [`Outcome`].
    counts: [AtomicUsize; 4],
}

impl Gate {
    pub fn new(expecting: &Expecting) -> Self {
        Self { min_confidence: expecting.min_confidence, counts: Default::default() }
    }

    pub fn judge(&self, analysis: &Analysis) -> Status {
        let outcome = match analysis.verdict {
            _ if analysis.wanted.is_empty() => return Status::Success,
            Err(_) => Outcome::NoLabel,
            Ok(verdict) if verdict.confidence < self.min_confidence => Outcome::Unsure,
            Ok(_) if analysis.is_unwanted() => Outcome::Unwanted,
            Ok(_) => Outcome::Wanted,
        };
        self.counts[outcome as usize].fetch_add(1, Relaxed);
        if outcome == Outcome::Unwanted { Status::Unwanted } else { Status::Success }
    }

    /// Tells the counts, if any class was wanted.
    pub fn report(&self) {
        let [wanted, unwanted, unsure, no_label] = self.counts.each_ref().map(|count| count.load(Relaxed));
        let texts = wanted + unwanted + unsure + no_label;
        let let_through =
            [(unsure, format!("under {} sure", percent(self.min_confidence))), (no_label, "with no label".into())];
        let let_through: Vec<_> = let_through
            .iter()
            .filter(|(number, _)| *number > 0)
            .map(|(number, why)| format!("{number} {why}"))
            .collect();
        let passed =
            if let_through.is_empty() { String::new() } else { format!("; passed {}", list(&let_through, "and")) };
        if texts > 0 {
            remark(&format!("Checked {}: {wanted} as wanted, {unwanted} not{passed}.", count(texts, "text")));
        }
    }
}

/// The verdict, then its strongest passages in the order of the text, each as `file:line: message`.
pub fn findings(document: &Document, analysis: &Analysis) -> Vec<String> {
    let first_line = analysis.steps.first().map_or(1, |step| step.line);
    let verdict = format!("reads as {}, not {}", analysis.verdict_text(), wanted_names(analysis));
    let mut regions: Vec<_> = analysis.top_regions().iter().collect();
    regions.sort_by_key(|region| region.span.start);
    let passages = regions.into_iter().map(|region| (region.first_line, analysis.region_message(region)));
    let findings = std::iter::once((first_line, verdict)).chain(passages);
    findings.map(|(line, message)| format!("{}:{line}: {message}", document.id)).collect()
}
