//! `--expect`, and `want` in a `tots.toml`: holds texts to some classes or scores, and gives the run its status.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard};

use crate::engine::parallel::lock;
use crate::files::corpus::ReadOptions;
use crate::files::settings::{Setup, Wish, Workspace};
use crate::{Analysis, Document};
use anyhow::{Result, ensure};

use super::Status;
use super::baseline::{Change, Comparison};
use super::collection::share;
use super::summary::Summary;
use crate::app::output::{note, remark};
use crate::app::verdict::is_stream;
use crate::app::wish::{Outcome, Wishing, needs_wish};

#[derive(clap::Args)]
pub struct Expecting {
    #[command(flatten)]
    pub wishing: Wishing,
    /// Let a text of another class pass when the verdict is less sure than this, from 0 to 1
    #[arg(long, value_name = "SHARE", value_parser = share)]
    min_confidence: Option<f32>,
}

/// Judges texts on any thread, and counts them.
pub struct Gate<'a> {
    workspace: &'a Workspace,
    min_confidence: f32,
    /// A flag that was given, and means nothing without a wish.
    needy_flag: Option<&'static str>,
    /// The strongest of the inputs'. A folder may hold projects with wishes of their own too.
    wish: Wish,
    has_folder: bool,
    /// Whether each input is one text's file, as pre-commit sends them.
    has_only_files: bool,
    summary: Mutex<Summary>,
    /// The files that would have been checked, had they not been left out.
    excluded: AtomicUsize,
    /// Whether the user's model has turned a wish off, which they have been told.
    is_off: AtomicBool,
}

impl<'a> Gate<'a> {
    /// `needy_flag` is one of the command's own that needs a wish.
    pub fn new(
        expecting: &Expecting,
        needy_flag: Option<&'static str>,
        workspace: &'a Workspace,
        inputs: &[PathBuf],
        options: &ReadOptions,
    ) -> Result<Self> {
        let is_stream = |input: &Path| is_stream(input, options);
        let wishes = inputs.iter().map(|input| workspace.wish_for((!is_stream(input)).then_some(input)));
        let (wish, has_folder) = (wishes.max().unwrap_or(Wish::None), inputs.iter().any(|input| input.is_dir()));
        let strict = expecting.wishing.strict.then_some("--strict");
        let gate = Self {
            workspace,
            min_confidence: expecting.min_confidence.unwrap_or(0.0),
            needy_flag: strict.or(expecting.min_confidence.map(|_| "--min-confidence")).or(needy_flag),
            wish,
            has_folder,
            has_only_files: !has_folder && !inputs.iter().any(|input| is_stream(input)),
            summary: Mutex::default(),
            excluded: AtomicUsize::new(0),
            is_off: AtomicBool::new(false),
        };
        if !has_folder {
            gate.require_wish()?;
        }
        Ok(gate)
    }

    fn require_wish(&self) -> crate::Result<()> {
        self.needy_flag.filter(|_| self.wish == Wish::None).map_or(Ok(()), |flag| Err(needs_wish(flag)))
    }

    fn summary(&self) -> MutexGuard<'_, Summary> {
        lock(&self.summary)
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

    pub fn judge(
        &self,
        document: &Document,
        analysis: &Analysis,
        setup: &Setup,
        baseline: Option<&Comparison>,
    ) -> Status {
        let Some(outcome) = Outcome::of(document, analysis, setup, self.min_confidence) else {
            return Status::Success;
        };
        let findings = analysis.findings().len();
        let new = baseline.map_or(findings, |baseline| baseline.is_new.iter().filter(|&&is_new| is_new).count());
        let mut summary = self.summary();
        summary.known_findings += findings - new;
        summary.mended_findings += baseline.map_or(0, |baseline| baseline.mended);
        if outcome == Outcome::Unwanted && new == 0 && baseline.is_some_and(|text| text.change == Change::NoWorse) {
            summary.excused += 1;
            return Status::Success;
        }
        summary.add(outcome, new);
        outcome.status()
    }

    /// Whether no text has failed, and one that is still to come may.
    pub fn is_undecided(&self) -> bool {
        self.summary().status() == Status::Success && (self.wish == Wish::Here || self.has_folder)
    }

    /// Tells the counts, if anything was wanted. A check that has checked nothing is an error.
    pub fn conclude(&self, status: Status) -> Result<Status> {
        let summary = self.summary();
        // A closed pipe may have ended the run before a failing text's result was handed on.
        let status = status.max(summary.status());
        let texts = summary.texts();
        if texts > 0 {
            summary.lines(self.min_confidence).iter().for_each(|line| remark(line));
        }
        let (short, excluded) = (summary.counted(Outcome::TooShort), self.excluded.load(Relaxed));
        if status != Status::Success || texts > short || self.is_off.load(Relaxed) {
            return Ok(status);
        }
        let why = match (short, excluded) {
            (0, 0) if self.wish != Wish::Here => {
                self.require_wish()?;
                return Ok(status);
            }
            (0, 0) => "the inputs hold no text of which anything is wanted",
            (0, _) => "each one is excluded by tots.toml",
            (_, 0) => "each one is too short to get a label",
            _ => "each one is too short to get a label, or excluded by tots.toml",
        };
        let nothing_checked = format!("no text was checked: {why}");
        ensure!(self.has_only_files, nothing_checked);
        note(&nothing_checked);
        Ok(status)
    }
}

#[cfg(test)]
mod tests {
    use clap::{Args, FromArgMatches};

    use super::*;

    #[test]
    fn a_failure_counts_even_if_its_result_was_never_written() {
        let flags = Expecting::augment_args(clap::Command::new("tots")).get_matches_from(["tots"]);
        let expecting = Expecting::from_arg_matches(&flags).unwrap();
        let workspace = Workspace::new(expecting.wishing.choices(), Path::new("."));
        for (outcome, status) in [
            (Outcome::Wanted, Status::Success),
            (Outcome::Unwanted, Status::Unwanted),
            (Outcome::Unchecked, Status::Failed),
        ] {
            let gate = Gate::new(&expecting, None, &workspace, &[], &ReadOptions::default()).unwrap();
            gate.summary().add(outcome, 0);
            assert_eq!(gate.conclude(Status::Success).unwrap(), status);
        }
    }
}
