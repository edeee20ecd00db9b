//! Turns changes on disk into events, remembering each text's last verdict.

use std::collections::{BTreeMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use crate::Document;
use crate::engine::explain::Detail;
use crate::engine::parallel::map_in_order;
use crate::files::changes::Changes;
use crate::files::corpus::ReadOptions;
use crate::files::decode::Encoding;
use crate::files::settings::{Wish, Workspace};
use anyhow::Result;

use super::event::Printer;
use super::flip::Memory;
use super::hook::{Call, Hook};
use super::interrupt::Interrupt;
use super::standing::Standing;
use crate::app::args::Format;
use crate::app::output::{is_closed, note, print_part, unless_closed, warn};
use crate::app::verdict::has_scores;
use crate::app::wish::{Outcome, require_wish_kept};

pub struct Session<'a> {
    judge: Judge<'a>,
    inputs: &'a [PathBuf],
    /// Every text that is there.
    texts: BTreeMap<PathBuf, State>,
    pub standing: Standing,
    /// Whether standard output is a pipe that has been closed.
    pub is_unread: bool,
    hook: Option<Hook>,
    interrupt: Interrupt,
    warned: HashSet<String>,
}

#[derive(Default)]
struct State {
    /// Whether an event has told of the text, so that one has to tell when it goes.
    is_known: bool,
    /// Kept through errors, so that a verdict is compared with the last one that there was.
    last: Option<Memory>,
}

#[derive(Default)]
struct Report {
    state: State,
    line: String,
    /// Nothing where nothing is wanted.
    outcome: Option<Outcome>,
    call: Option<Call>,
    warnings: Vec<String>,
}

/// The part of a session that any thread may use.
struct Judge<'a> {
    workspace: &'a Workspace,
    encoding: &'static Encoding,
    printer: Printer,
}

impl<'a> Session<'a> {
    pub fn start(
        workspace: &'a Workspace,
        inputs: &'a [PathBuf],
        encoding: &'static Encoding,
        format: Format,
        hook: Option<Hook>,
    ) -> Result<Self> {
        let mut standing = Standing::default();
        standing.is_check = is_check(workspace, inputs);
        let interrupt = Interrupt::install(standing.status())?;
        let has_scores =
            format == Format::Csv && has_scores(workspace, inputs, &ReadOptions { encoding, ..ReadOptions::default() });
        let judge = Judge { workspace, encoding, printer: Printer::start(format, has_scores)? };
        Ok(Self {
            judge,
            inputs,
            texts: BTreeMap::new(),
            standing,
            is_unread: false,
            hook,
            interrupt,
            warned: HashSet::new(),
        })
    }

    pub fn texts(&self) -> usize {
        self.texts.values().filter(|state| state.is_known).count()
    }

    pub fn apply(&mut self, batches: impl IntoIterator<Item = Changes>) -> io::Result<()> {
        let (mut is_there, mut may_be_stale) = (BTreeMap::new(), false);
        for batch in batches {
            batch.problems.iter().for_each(|problem| warn(problem));
            is_there.extend(batch.removed.into_iter().map(|path| (path, false)));
            is_there.extend(batch.saved.into_iter().map(|path| (path, true)));
            may_be_stale |= !batch.followed.is_empty();
        }
        // The current folder may have been removed and made again.
        std::env::set_current_dir(self.judge.workspace.home()).ok();
        if may_be_stale && self.judge.workspace.refresh() {
            note(&"a model or a tots.toml has changed; classifying every text again");
            self.warned.clear();
            self.standing.is_check = is_check(self.judge.workspace, self.inputs);
            for path in self.texts.keys() {
                is_there.entry(path.clone()).or_insert(true);
            }
        }
        let job = |(path, is_there)| (self.texts.remove(&path).unwrap_or_default(), path, is_there);
        let jobs: Vec<(State, PathBuf, bool)> = is_there.into_iter().map(job).collect();
        let judge = &self.judge;
        let work = |(state, path, is_there): (State, PathBuf, bool)| {
            (if is_there { judge.saved(&path, state) } else { judge.gone(&path, &state) }, path, is_there)
        };
        let mut last_line = String::new();
        let tell = |reports: Vec<(Report, PathBuf, bool)>| -> io::Result<()> {
            for (report, path, is_there) in reports {
                for warning in report.warnings {
                    if self.warned.insert(warning.clone()) {
                        warn(&warning);
                    }
                }
                self.standing.record(&path, report.outcome);
                // On a terminal a broken model gives the same line for every text.
                if report.line != last_line {
                    let print = || print_part(judge.printer.format, &report.line);
                    let written = self.interrupt.not_during(print, self.standing.status());
                    self.is_unread |= is_closed(&written);
                    unless_closed(written)?;
                    last_line = report.line;
                }
                if let (Some(hook), Some(call), true) = (&self.hook, report.call, self.standing.is_complete) {
                    hook.queue(call);
                }
                if is_there {
                    self.texts.insert(path, report.state);
                }
            }
            Ok(())
        };
        map_in_order(jobs.into_iter(), |_| 0, work, tell)?;
        self.standing.is_complete = true;
        self.interrupt.not_during(|| Ok(()), self.standing.status())
    }
}

fn is_check(workspace: &Workspace, inputs: &[PathBuf]) -> bool {
    inputs.iter().any(|input| workspace.wish_for(Some(input)) == Wish::Here)
}

impl Judge<'_> {
    fn gone(&self, path: &Path, state: &State) -> Report {
        let line = if state.is_known { self.printer.removed(path, state.last.as_ref()) } else { String::new() };
        Report { line, ..Report::default() }
    }

    fn saved(&self, path: &Path, state: State) -> Report {
        self.classify(path, &state).unwrap_or_else(|error| Report {
            line: self.printer.error(path, &error),
            outcome: (self.workspace.wish_for(Some(path)) == Wish::Here).then_some(Outcome::Unchecked),
            state: State { is_known: true, ..state },
            ..Report::default()
        })
    }

    fn classify(&self, path: &Path, state: &State) -> crate::Result<Report> {
        let Some(setup) = self.workspace.setup_for(Some(path))? else { return Ok(self.gone(path, state)) };
        require_wish_kept(&setup)?;
        let document = Document::read(path, self.encoding)?;
        let detail = if self.printer.format == Format::Jsonl { Detail::Words } else { Detail::Verdict };
        let (analysis, last) = (setup.analyse(&document, detail)?, state.last.as_ref());
        let previous = last.and_then(|last| last.label.as_deref());
        let outcome = Outcome::of(&document, &analysis, &setup, 0.0);
        Ok(Report {
            line: self.printer.classified(&document, &analysis, outcome, last),
            outcome,
            call: (analysis.label() != previous).then(|| Call::new(path, &analysis, previous)),
            state: State { is_known: true, last: Some(Memory::of(&document, &analysis)) },
            warnings: setup.warnings.clone(),
        })
    }
}
