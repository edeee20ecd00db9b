//! The two files that reviewing writes. Each edit reads its file afresh and writes it at once, so it keeps what another
//! program has put there, and nothing is ever unsaved.

use std::path::{Path, PathBuf};

use crate::files::changes::{Changes, Method, Watcher};
use crate::files::decode::Encoding;
use crate::files::ignore_file::IgnoreList;
use crate::{Labels, Result};

use crate::app::tui::corpus::Item;
use crate::app::tui::tasks::{Task, Waker};

pub struct Paths {
    pub labels: PathBuf,
    pub ignore: PathBuf,
    /// What is offered when a model is saved.
    pub model: PathBuf,
}

impl Paths {
    /// Beside a single input, and named after it; or else in the current folder.
    pub fn beside(inputs: &[PathBuf]) -> Self {
        let stem = match inputs {
            [input] if input.file_name().is_none() || input == Path::new("-") => "corpus".into(),
            [input] if input.is_dir() => input.components().collect(),
            [input] if input.is_file() => input.with_extension(""),
            _ => PathBuf::from("corpus"),
        };
        let [labels, ignore, model] = ["labels.csv", "ignore", "tots"].map(|end| stem.with_added_extension(end));
        Self { labels, ignore, model }
    }
}

/// What it takes to undo an edit.
enum Edit {
    Label { text: String, id: String, before: Option<String> },
    Ignore { phrase: String, was_ignored: bool },
}

/// What was undone, in words, and the text that it concerns.
pub struct Undone {
    pub message: String,
    pub text: Option<String>,
}

pub struct Notebook {
    pub paths: Paths,
    pub labels: Labels,
    pub ignored: IgnoreList,
    /// Counts the changes to either, from any side.
    pub version: usize,
    /// Why a file cannot be read, until it is told.
    pub problem: Option<String>,
    edits: Vec<Edit>,
    encoding: &'static Encoding,
    changes: Task<Changes>,
    _watcher: Watcher,
}

impl Notebook {
    pub fn open(paths: Paths, encoding: &'static Encoding, method: Method, waker: &Waker) -> Self {
        let (outbox, changes) = waker.task();
        let watcher = Watcher::start(&[], method, move |changes| _ = outbox.send(changes));
        watcher.follow([paths.labels.clone(), paths.ignore.clone()]);
        let mut notebook = Self {
            labels: Labels::empty(&paths.labels),
            ignored: IgnoreList::empty(&paths.ignore),
            paths,
            version: 0,
            problem: None,
            edits: Vec::new(),
            encoding,
            changes,
            _watcher: watcher,
        };
        notebook.problem = notebook.read().err().map(|error| error.to_string());
        notebook
    }

    pub fn catch_up(&mut self) {
        if self.changes.results().iter().any(|changes| !changes.followed.is_empty()) {
            self.problem = self.read().err().map(|error| error.to_string());
        }
    }

    pub fn read(&mut self) -> Result<()> {
        self.read_labels().and(self.read_ignored())
    }

    fn read_labels(&mut self) -> Result<()> {
        let path = &self.paths.labels;
        let labels = if is_blank(path) { Labels::empty(path) } else { Labels::read(path, self.encoding)? };
        self.version += usize::from(labels != self.labels);
        self.labels = labels;
        Ok(())
    }

    fn read_ignored(&mut self) -> Result<()> {
        let path = &self.paths.ignore;
        let ignored = if is_blank(path) { IgnoreList::empty(path) } else { IgnoreList::read(path, self.encoding)? };
        self.version += usize::from(ignored != self.ignored);
        self.ignored = ignored;
        Ok(())
    }

    /// The flags that name the files, if anything was written to them.
    pub fn flags_for_edits(&self) -> Option<String> {
        let files = [("--labels", &self.paths.labels), ("--ignore", &self.paths.ignore)];
        let flags = files
            .into_iter()
            .filter(|(_, path)| !is_blank(path))
            .map(|(flag, path)| format!("{flag} {}", shlex::try_quote(&path.to_string_lossy()).unwrap_or_default()));
        (!self.edits.is_empty()).then(|| flags.collect::<Vec<_>>().join(" "))
    }

    pub fn label(&mut self, item: &Item, label: &str) -> Result<()> {
        self.read_labels()?;
        let row = self.labels.row_for(&item.names);
        let (id, before) = row.map_or((item.names[0].clone(), None), |(id, label)| (id.into(), Some(label.into())));
        self.labels.set(&id, Some(label))?;
        self.record(Edit::Label { text: item.id.clone(), id, before });
        Ok(())
    }

    pub fn ignore(&mut self, phrase: &str, is_ignored: bool) -> Result<()> {
        self.read_ignored()?;
        let was_ignored = self.ignored.has(phrase);
        self.ignored.set(phrase, is_ignored)?;
        self.record(Edit::Ignore { phrase: phrase.into(), was_ignored });
        Ok(())
    }

    fn record(&mut self, edit: Edit) {
        self.edits.push(edit);
        self.version += 1;
    }

    /// An edit that cannot be undone now can be tried again.
    pub fn undo(&mut self) -> Result<Option<Undone>> {
        match self.edits.last() {
            Some(Edit::Label { .. }) => self.read_labels()?,
            _ => self.read_ignored()?,
        }
        let undone = match self.edits.last() {
            None => return Ok(None),
            Some(Edit::Label { text, id, before }) => {
                self.labels.set(id, before.as_deref())?;
                Undone { message: format!("undid the label of {text}"), text: Some(text.clone()) }
            }
            Some(Edit::Ignore { phrase, was_ignored }) => {
                self.ignored.set(phrase, *was_ignored)?;
                let state = if *was_ignored { "ignored again" } else { "no longer ignored" };
                Undone { message: format!("“{phrase}” is {state}"), text: None }
            }
        };
        self.edits.pop();
        self.version += 1;
        Ok(Some(undone))
    }
}

/// Not made yet, or empty. A pipe or a device counts as empty too, so that it is never waited for.
fn is_blank(path: &Path) -> bool {
    path.metadata().map_or_else(|cause| cause.kind() == std::io::ErrorKind::NotFound, |file| file.len() == 0)
}
