//! `--expect`, and `want` in a `tots.toml`: holds texts to some classes, and says what pulls one away.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use crate::engine::phrases::{count, list, percent};
use crate::files::corpus::ReadOptions;
use crate::files::settings::{Setup, Wish, Workspace};
use crate::{Analysis, Document};
use anyhow::{Result, ensure};

use super::Status;
use super::collection::share;
use crate::app::output::{note, remark};
use crate::app::wish::Outcome;

const NO_WISH: &str = "--min-confidence needs wanted classes; name them with --expect, or as `want` in tots.toml";

#[derive(clap::Args)]
pub struct Expecting {
    /// Exit with 1 when a text is of none of these classes, and say what pulls it away [default: the project's `want`]
    #[arg(long, value_delimiter = ',', value_name = "LABEL")]
    pub expect: Vec<String>,
    /// Let a text of another class pass when the verdict is less sure than this, from 0 to 1
    #[arg(long, value_name = "SHARE", value_parser = share)]
    min_confidence: Option<f32>,
}

/// Judges texts on any thread, and counts them.
pub struct Gate<'a> {
    workspace: &'a Workspace,
    min_confidence: Option<f32>,
    /// The strongest of the inputs'. A folder may hold projects with wishes of their own too.
    wish: Wish,
    has_folder: bool,
    /// Whether each input is one text's file, as pre-commit sends them.
    has_only_files: bool,
    /// By [`Outcome`].
    counts: [AtomicUsize; 5],
    /// The files that would have been checked, had they not been left out.
    excluded: AtomicUsize,
    /// Whether the user's model has turned a wish off, which they have been told.
    is_off: AtomicBool,
}

impl<'a> Gate<'a> {
    pub fn new(
        expecting: &Expecting,
        workspace: &'a Workspace,
        inputs: &[PathBuf],
        options: &ReadOptions,
    ) -> Result<Self> {
        let is_stream =
            |input: &Path| input == Path::new("-") || (!input.is_dir() && options.table_format(input).is_some());
        let wishes = inputs.iter().map(|input| workspace.wish_for((!is_stream(input)).then_some(input)));
        let (wish, has_folder) = (wishes.max().unwrap_or(Wish::None), inputs.iter().any(|input| input.is_dir()));
        ensure!(expecting.min_confidence.is_none() || wish != Wish::None || has_folder, NO_WISH);
        Ok(Self {
            workspace,
            min_confidence: expecting.min_confidence,
            wish,
            has_folder,
            has_only_files: !has_folder && !inputs.iter().any(|input| is_stream(input)),
            counts: Default::default(),
            excluded: AtomicUsize::new(0),
            is_off: AtomicBool::new(false),
        })
    }

    /// Nothing for a file that is left out.
    pub fn setup_for(&self, file: Option<&Path>) -> crate::Result<Option<Arc<Setup>>> {
        let setup = self.workspace.setup_for(file)?;
        match &setup {
            None if self.workspace.wish_for(file) == Wish::Here => _ = self.excluded.fetch_add(1, Relaxed),
            Some(setup) if setup.lost_wish.is_some() => self.is_off.store(true, Relaxed),
            _ => {}
        }
        Ok(setup)
    }

    pub fn judge(&self, document: &Document, analysis: &Analysis, setup: &Setup) -> Status {
        let Some(outcome) = Outcome::of(document, analysis, setup, self.min_confidence.unwrap_or(0.0)) else {
            return Status::Success;
        };
        self.counts[outcome as usize].fetch_add(1, Relaxed);
        outcome.status()
    }

    fn counted(&self, outcome: Outcome) -> usize {
        self.counts[outcome as usize].load(Relaxed)
    }

    /// Whether no text has failed, and one that is still to come may.
    pub fn is_undecided(&self) -> bool {
        let failures = self.counted(Outcome::Unwanted) + self.counted(Outcome::Unchecked);
        failures == 0 && (self.wish == Wish::Here || self.has_folder)
    }

    /// Tells the counts, if any class was wanted. A check that has checked nothing is an error.
    pub fn conclude(&self, status: Status) -> Result<Status> {
        let texts: usize = self.counts.iter().map(|count| count.load(Relaxed)).sum();
        if texts > 0 {
            remark(&self.summary(texts));
        }
        let (short, excluded) = (self.counted(Outcome::TooShort), self.excluded.load(Relaxed));
        if status != Status::Success || texts > short || self.is_off.load(Relaxed) {
            return Ok(status);
        }
        let why = match (short, excluded) {
            (0, 0) if self.wish != Wish::Here => {
                ensure!(self.min_confidence.is_none() || self.wish != Wish::None, NO_WISH);
                return Ok(status);
            }
            (0, 0) => "the inputs hold no text of which a class is wanted",
            (0, _) => "each one is excluded by tots.toml",
            (_, 0) => "each one is too short to get a label",
            _ => "each one is too short to get a label, or excluded by tots.toml",
        };
        let nothing_checked = format!("no text was checked: {why}");
        ensure!(self.has_only_files, nothing_checked);
        note(&nothing_checked);
        Ok(status)
    }

    fn summary(&self, texts: usize) -> String {
        let (wanted, unwanted) = (self.counted(Outcome::Wanted), self.counted(Outcome::Unwanted));
        let mut summary = format!("Checked {}: {wanted} as wanted, {unwanted} not", count(texts, "text"));
        let unsure = format!("under {} sure", percent(self.min_confidence.unwrap_or(0.0)));
        let passed = [(self.counted(Outcome::Unsure), &*unsure), (self.counted(Outcome::TooShort), "with no label")];
        let passed: Vec<_> =
            passed.iter().filter(|(number, _)| *number > 0).map(|(number, why)| format!("{number} {why}")).collect();
        if !passed.is_empty() {
            summary += &format!("; passed {}", list(&passed, "and"));
        }
        match self.counted(Outcome::Unchecked) {
            0 => summary + ".",
            unchecked => format!("{summary}; could not check {unchecked}."),
        }
    }
}

/// Why a text with enough prose has no label, as `file:line: message`.
pub fn unchecked(document: &Document, analysis: &Analysis) -> String {
    let (line, reason) = (analysis.steps.first().map_or(1, |step| step.line), analysis.reason().unwrap_or_default());
    format!("{}:{line}: cannot be checked ({reason}); if that is expected, exclude it in tots.toml", document.id)
}

/// The verdict, then its strongest passages in the order of the text, each as `file:line: message`.
pub fn findings(document: &Document, analysis: &Analysis) -> Vec<String> {
    let first_line = analysis.steps.first().map_or(1, |step| step.line);
    let verdict = format!("reads as {}, not {}", analysis.verdict_text(), analysis.wish_text());
    let mut regions: Vec<_> = analysis.top_regions().iter().collect();
    regions.sort_by_key(|region| region.span.start);
    let passages = regions.into_iter().map(|region| (region.first_line, analysis.region_message(region)));
    let findings = std::iter::once((first_line, verdict)).chain(passages);
    findings.map(|(line, message)| format!("{}:{line}: {message}", document.id)).collect()
}
