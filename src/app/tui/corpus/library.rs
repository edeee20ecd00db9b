//! Keeps a row for each text, fills the rows in behind the screen, and follows changes on disk.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::Labels;
use crate::files::changes::{Changes, Method, Watcher};
use crate::files::corpus::{ReadOptions, Remarks, file_of};
use crate::files::settings::Workspace;

use super::{Hit, Item, Label, Outcome, Query, Row, item};
use crate::app::tui::tasks::{Task, Waker};

enum Listed {
    /// The first listing comes text by text, so that a large table shows at once.
    Another(Arc<Item>),
    All(Vec<Arc<Item>>),
    /// The model and settings files behind the texts, and what was passed over.
    End(Vec<PathBuf>, Vec<String>),
}

pub struct Library {
    pub inputs: Arc<[PathBuf]>,
    pub rows: Vec<Row>,
    pub query: Option<Query>,
    pub workspace: Arc<Workspace>,
    /// What went wrong in watching, until it is told.
    pub problem: Option<String>,
    /// A line for each kind of file in the folders that is no text.
    pub passed_over: Vec<String>,
    labels: Labels,
    /// Whether the labels have changed since the last call of [`Library::catch_up`].
    is_relabelled: bool,
    options: Arc<ReadOptions>,
    waker: Waker,
    watcher: Watcher,
    changes: Task<Changes>,
    listing: Task<Listed>,
    assessing: Task<(usize, Outcome)>,
    searching: Task<(usize, Option<Hit>)>,
    /// Whether the inputs have to be listed again.
    is_stale: bool,
    is_listed: bool,
}

impl Library {
    pub fn open(
        inputs: &[PathBuf],
        options: ReadOptions,
        workspace: Workspace,
        labels: Labels,
        method: Method,
        waker: &Waker,
    ) -> Self {
        let folders: Vec<_> = inputs.iter().filter(|input| input.is_dir()).cloned().collect();
        let (outbox, changes) = waker.task();
        Self {
            inputs: inputs.into(),
            rows: Vec::new(),
            query: None,
            workspace: Arc::new(workspace),
            problem: None,
            passed_over: Vec::new(),
            labels,
            is_relabelled: false,
            options: Arc::new(options),
            waker: waker.clone(),
            watcher: Watcher::start(&folders, method, move |changes| _ = outbox.send(changes)),
            changes,
            listing: Task::default(),
            assessing: Task::default(),
            searching: Task::default(),
            is_stale: true,
            is_listed: false,
        }
    }

    pub fn use_model(&mut self, model: Option<PathBuf>) {
        (self.workspace, self.is_stale) = (Arc::new(self.workspace.with_model(model)), true);
    }

    pub fn labels(&self) -> &Labels {
        &self.labels
    }

    pub fn use_labels(&mut self, labels: Labels) {
        self.rows.iter_mut().for_each(|row| row.label = Label::of(&row.item, &labels));
        (self.labels, self.is_relabelled) = (labels, true);
    }

    /// Lets the queues go by the labels as they are now.
    pub fn requeue(&mut self) {
        self.rows.iter_mut().for_each(|row| row.history.queued = row.label.clone());
    }

    pub fn ask(&mut self, query: Option<Query>) {
        (self.query, self.searching) = (query, Task::default());
        self.rows.iter_mut().for_each(|row| (row.hit, row.is_searched) = (None, false));
    }

    pub fn find(&self, id: &str) -> Option<&Row> {
        self.rows.iter().find(|row| row.item.id == id)
    }

    /// Whether every text has been found once.
    pub fn is_listed(&self) -> bool {
        self.is_listed
    }

    /// Whether every row is up to date.
    pub fn is_idle(&self) -> bool {
        !self.is_stale && !self.listing.is_running() && self.progress().is_none()
    }

    /// What is going on, and how many rows it is done with.
    pub fn progress(&self) -> Option<(&'static str, usize)> {
        let done = |is_done: fn(&Row) -> bool| self.rows.iter().filter(|row| is_done(row)).count();
        let searching = self.query.is_some().then(|| ("searching", done(|row| row.is_searched)));
        let mut passes = searching.into_iter().chain([("analysing", done(|row| row.is_assessed))]);
        passes.find(|&(_, done)| done < self.rows.len() || !self.is_listed)
    }

    /// Takes in the results that have come, starts what remains to be done, and says whether any row changed.
    pub fn catch_up(&mut self) -> bool {
        for changes in self.changes.results() {
            self.is_stale = true;
            self.problem = changes.problems.last().map(ToString::to_string).or(self.problem.take());
        }
        let (outcomes, hits, listed) = (self.assessing.results(), self.searching.results(), self.listing.results());
        let has_changed = !(outcomes.is_empty() && hits.is_empty() && listed.is_empty());
        for (at, outcome) in outcomes {
            (self.rows[at].outcome, self.rows[at].is_assessed) = (Some(outcome), true);
        }
        for (at, hit) in hits {
            (self.rows[at].hit, self.rows[at].is_searched) = (hit, true);
        }
        for listed in listed {
            match listed {
                Listed::Another(item) => self.rows.push(Row::new(item, &self.labels)),
                Listed::All(items) => self.replace(items),
                Listed::End(files, passed_over) => {
                    (self.is_listed, self.passed_over) = (true, passed_over);
                    self.watcher.follow(files);
                }
            }
        }
        self.start_tasks();
        std::mem::take(&mut self.is_relabelled) || has_changed
    }

    fn start_tasks(&mut self) {
        if !self.listing.is_running() && std::mem::take(&mut self.is_stale) {
            self.listing = self.list();
        }
        if !self.assessing.is_running() {
            self.assessing = self.pass(|row| row.is_assessed, Item::assess);
        }
        if let Some(query) = self.query.clone().filter(|_| !self.searching.is_running()) {
            self.searching = self.pass(|row| row.is_searched, move |item| query.hit(item));
        }
    }

    fn list(&self) -> Task<Listed> {
        let (inputs, options, workspace) = (self.inputs.clone(), self.options.clone(), self.workspace.clone());
        let previous: Vec<_> = self.rows.iter().map(|row| row.item.clone()).collect();
        let (labels_file, remarks) = (self.labels.path().to_owned(), Remarks::default());
        self.waker.spawn(move |outbox| {
            // The current folder may have been removed and made again.
            std::env::set_current_dir(workspace.home()).ok();
            workspace.refresh();
            let mut items = item::list(&inputs, &options, &workspace, &previous, &labels_file, &remarks);
            if previous.is_empty() {
                items.all(|item| outbox.send(Listed::Another(item)));
            } else {
                outbox.send(Listed::All(items.collect()));
            }
            let files = inputs
                .iter()
                .map(|input| file_of(input))
                .filter(|input| *input != Path::new("-") && (input.is_file() || !input.exists()));
            outbox.send(Listed::End(
                files.map(PathBuf::from).chain(workspace.dependencies(&inputs)).collect(),
                remarks.notes(),
            ));
        })
    }

    /// Runs `work` on each row that is not done, and gives its results with their rows' places.
    fn pass<T: Send + 'static>(
        &self,
        is_done: fn(&Row) -> bool,
        work: impl Fn(&Item) -> T + Send + Sync + 'static,
    ) -> Task<(usize, T)> {
        let rows = self.rows.iter().enumerate().filter(|(_, row)| !is_done(row));
        let items: Vec<_> = rows.map(|(at, row)| (at, row.item.clone())).collect();
        if items.is_empty() { Task::default() } else { self.waker.map(items, move |(at, item)| (*at, work(item))) }
    }

    fn replace(&mut self, items: Vec<Arc<Item>>) {
        if items.iter().map(Arc::as_ptr).eq(self.rows.iter().map(|row| Arc::as_ptr(&row.item))) {
            return;
        }
        // The places that these tasks would report are no longer the rows'.
        (self.assessing, self.searching) = (Task::default(), Task::default());
        let mut old: HashMap<_, _> = self.rows.drain(..).map(|row| (row.item.id.clone(), row)).collect();
        let model = |item: &Item| item.setup.as_ref().ok().map(|setup| setup.model_path.clone());
        self.rows.extend(items.into_iter().map(|item| match old.remove(&item.id) {
            Some(row) if Arc::ptr_eq(&row.item, &item) => row,
            Some(row) if model(&row.item) == model(&item) => {
                Row { outcome: row.outcome, hit: row.hit, history: row.history, ..Row::new(item, &self.labels) }
            }
            Some(row) => Row { history: row.history, ..Row::new(item, &self.labels) },
            None => Row::new(item, &self.labels),
        }));
    }
}
