//! Turns changes on disk into events, remembering each text's last verdict.

use std::collections::{BTreeMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use crate::Document;
use crate::engine::explain::Detail;
use crate::engine::parallel::map_in_order;
use crate::files::changes::Changes;
use crate::files::decode::Encoding;
use crate::files::settings::Workspace;
use anyhow::Result;

use super::event::Printer;
use super::flip::Memory;
use super::hook::{Call, Hook};
use super::interrupt::Interrupt;
use crate::app::args::Format;
use crate::app::output::{note, print_as, warn};

pub struct Session<'a> {
    judge: Judge<'a>,
    /// Every text that is there.
    texts: BTreeMap<PathBuf, State>,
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
struct Outcome {
    state: State,
    line: String,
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
        encoding: &'static Encoding,
        format: Format,
        hook: Option<Hook>,
    ) -> Result<Self> {
        let (interrupt, printer) = (Interrupt::install()?, Printer::start(format)?);
        let judge = Judge { workspace, encoding, printer };
        Ok(Self { judge, texts: BTreeMap::new(), hook, interrupt, warned: HashSet::new() })
    }

    pub fn texts(&self) -> usize {
        self.texts.values().filter(|state| state.is_known).count()
    }

    pub fn apply(&mut self, batches: impl IntoIterator<Item = Changes>, runs_hook: bool) -> io::Result<()> {
        let (mut is_there, mut may_be_stale) = (BTreeMap::new(), false);
        for batch in batches {
            batch.problems.iter().for_each(|problem| warn(problem));
            is_there.extend(batch.removed.into_iter().map(|path| (path, false)));
            is_there.extend(batch.saved.into_iter().map(|path| (path, true)));
            may_be_stale |= !batch.followed.is_empty();
        }
        if may_be_stale && self.judge.workspace.refresh() {
            note(&"a model or a tots.toml has changed; classifying every text again");
            self.warned.clear();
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
        map_in_order(
            jobs.into_iter(),
            |_| 0,
            work,
            |outcomes| {
                for (outcome, path, is_there) in outcomes {
                    let warnings = outcome.warnings.iter().filter(|&warning| self.warned.insert(warning.clone()));
                    warnings.for_each(|warning| warn(warning));
                    // On a terminal a broken model gives the same line for every text.
                    if outcome.line != last_line {
                        self.interrupt.not_during(|| print_as(judge.printer.format, &outcome.line))?;
                        last_line = outcome.line;
                    }
                    if let (Some(hook), Some(call), true) = (&self.hook, outcome.call, runs_hook) {
                        hook.queue(call);
                    }
                    if is_there {
                        self.texts.insert(path, outcome.state);
                    }
                }
                Ok(())
            },
        )
    }
}

impl Judge<'_> {
    fn gone(&self, path: &Path, state: &State) -> Outcome {
        let line = if state.is_known { self.printer.removed(path, state.last.as_ref()) } else { String::new() };
        Outcome { line, ..Outcome::default() }
    }

    fn saved(&self, path: &Path, state: State) -> Outcome {
        self.classify(path, &state).unwrap_or_else(|error| Outcome {
            line: self.printer.error(path, &error),
            state: State { is_known: true, ..state },
            ..Outcome::default()
        })
    }

    fn classify(&self, path: &Path, state: &State) -> crate::Result<Outcome> {
        let Some(setup) = self.workspace.setup_for(Some(path))? else { return Ok(self.gone(path, state)) };
        let document = Document::read(path, self.encoding)?;
        let (analysis, last) = (setup.analyse(&document, Detail::Verdict)?, state.last.as_ref());
        let previous = last.and_then(|last| last.label.as_deref());
        Ok(Outcome {
            line: self.printer.classified(&document, &analysis, last),
            call: (analysis.label() != previous).then(|| Call::new(path, &analysis, previous)),
            state: State { is_known: true, last: Some(Memory::of(&document, &analysis)) },
            warnings: setup.warnings.clone(),
        })
    }
}
