//! The open documents and the settings that they are read with.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use crate::app::present::printable;
use crate::engine::features::{Features, transformers};
use crate::files::changes::{Method, Watcher};
use crate::files::settings::{Choices, Setup, Workspace};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;
use tower_lsp_server::ls_types::{
    Diagnostic, DidChangeTextDocumentParams, MessageType, PublishDiagnosticsParams, TextDocumentItem, Uri,
};

use super::document::{Depth, Document, Resolved, View};
use super::outbox::{Notice, Outbox};
use super::settings::{Diagnostics, Settings, Terms, path_of};
use super::standard;
use super::worker::Worker;

const LEAST_PAUSE_MS: usize = 40;
const LONGEST_PAUSE_MS: usize = 750;

pub struct Session {
    pub terms: Terms,
    pub settings: Settings,
    /// What `workspace` was made with.
    choices: Choices,
    workspace: Workspace,
    watcher: Watcher,
    documents: FxHashMap<Uri, Document>,
    /// The documents in which the client shows diagnostics, with their number.
    marked: FxHashMap<Uri, usize>,
    setting_problems: Vec<String>,
    /// The problems and warnings that the user has heard of, and that are not known to be mended.
    told: FxHashSet<String>,
    is_embedding: bool,
    /// Whether some diagnostics are being worked out.
    is_wording: bool,
    outbox: Outbox,
    worker: Worker,
}

impl Session {
    pub fn new(terms: Terms, options: Value, outbox: Outbox, worker: Worker) -> Self {
        let (settings, setting_problems) = Settings::read(options);
        let choices = settings.choices(&terms);
        let told_of_changes = worker.clone();
        Self {
            workspace: Workspace::new(choices.clone(), &terms.home),
            watcher: Watcher::start(&[], Method::Events, move |_| told_of_changes.tell(Self::reload_if_stale)),
            terms,
            settings,
            choices,
            documents: FxHashMap::default(),
            marked: FxHashMap::default(),
            setting_problems,
            told: FxHashSet::default(),
            is_embedding: false,
            is_wording: false,
            outbox,
            worker,
        }
    }

    pub fn open(&mut self, item: TextDocumentItem) {
        self.reload_if_stale();
        let (uri, mut document) = (item.uri.clone(), Document::new(item, self.terms.encoding));
        let setup = self.setup_for(Some(&uri));
        if !self.documents.values().any(|other| other.has_setup(&setup)) {
            self.outbox.send(Notice::Refresh);
        }
        document.use_setup(setup);
        self.documents.insert(uri, document);
        self.follow_dependencies();
        self.tell_news();
    }

    pub fn edit(&mut self, params: DidChangeTextDocumentParams) {
        if let Some(document) = self.documents.get_mut(&params.text_document.uri) {
            document.edit(params);
        }
    }

    pub fn close(&mut self, uri: Uri) {
        self.documents.remove(&uri);
        self.follow_dependencies();
        if self.marked.remove(&uri).is_some() {
            self.outbox.send(Notice::Diagnostics(PublishDiagnosticsParams::new(uri, Vec::new(), None)));
        }
    }

    pub fn configure(&mut self, sent: Value) {
        (self.settings, self.setting_problems) = Settings::read(sent);
        let choices = self.settings.choices(&self.terms);
        if choices == self.choices {
            self.workspace.refresh();
        } else {
            (self.workspace, self.choices) = (Workspace::new(choices.clone(), &self.terms.home), choices);
        }
        self.reload();
    }

    /// Takes up a retrained model or an edited `tots.toml`.
    pub fn reload_if_stale(&mut self) {
        if self.workspace.refresh() {
            self.reload();
        }
    }

    fn reload(&mut self) {
        for document in self.documents.values_mut() {
            document.use_setup(resolve(&self.workspace, document.path.as_deref()));
        }
        self.follow_dependencies();
        let messages = self.messages();
        self.told.retain(|told| messages.iter().any(|(_, text)| text == told));
        self.tell_news();
        self.outbox.send(Notice::Refresh);
    }

    fn follow_dependencies(&self) {
        let files = self.documents.values().map(|document| document.path.as_deref());
        self.watcher.follow(self.workspace.dependencies_of(files));
    }

    /// As an absolute path.
    pub fn home(&self) -> &Path {
        self.workspace.home()
    }

    pub fn setup_for(&self, uri: Option<&Uri>) -> Resolved {
        resolve(&self.workspace, uri.and_then(path_of).as_deref())
    }

    pub fn has_wish(&self, uri: &Uri) -> bool {
        self.documents.get(uri).and_then(Document::setup).is_some_and(Setup::has_wish)
    }

    fn messages(&self) -> Vec<(MessageType, String)> {
        let problems = self.setting_problems.iter().chain(self.documents.values().filter_map(Document::problem));
        let setups = self.documents.values().filter_map(Document::setup);
        let warnings = setups.flat_map(|setup| {
            setup.warnings.iter().map(|warning| (MessageType::WARNING, format!("{}: {warning}", setup.model_name())))
        });
        problems.map(|problem| (MessageType::ERROR, problem.clone())).chain(warnings).collect()
    }

    fn tell_news(&mut self) {
        for (kind, text) in self.messages() {
            if self.told.insert(text.clone()) {
                self.tell(kind, &text);
            }
        }
    }

    pub fn tell(&self, kind: MessageType, text: &str) {
        self.outbox.send(Notice::Message(kind, format!("tots: {}", printable(text))));
    }

    pub fn is_analysed(&self, uri: &Uri) -> bool {
        self.documents.get(uri).is_none_or(Document::is_analysed)
    }

    /// Nothing for a document that is not open, or that is left out.
    pub fn show<T>(&mut self, uri: &Uri, depth: Depth, draw: impl FnOnce(&View) -> T) -> Option<T> {
        if !self.is_analysed(uri) {
            self.rest_all_but(uri);
        }
        self.documents.get_mut(uri)?.view(depth, self.settings.max_regions).as_ref().map(draw)
    }

    fn rest_all_but(&mut self, uri: &Uri) {
        self.documents.iter_mut().filter(|(other, _)| *other != uri).for_each(|(_, other)| other.rest());
    }

    /// How long work that nobody has asked for waits, so that it competes with neither the requests that follow an edit
    /// nor the next keystroke. The more diagnostics there are to send, the surer a pause it waits for.
    pub fn pause_after_edit(&self, uri: &Uri) -> Duration {
        let diagnostics = self.marked.get(uri).copied().unwrap_or_default();
        Duration::from_millis((LEAST_PAUSE_MS + diagnostics).min(LONGEST_PAUSE_MS) as u64)
    }

    /// Does one piece of the work that nobody has asked for, and says whether there was any.
    pub fn work_ahead(&mut self) -> bool {
        self.embed_next_batch();
        let next = self.documents.iter_mut().find(|(_, document)| !document.is_published);
        let Some((uri, document)) = next.filter(|_| !self.is_wording) else { return false };
        document.is_published = true;
        let is_wanted = match self.settings.diagnostics {
            Diagnostics::None => false,
            Diagnostics::Findings => document.setup().is_some_and(Setup::has_wish),
            Diagnostics::All => true,
        };
        let (uri, version, copy) = (uri.clone(), document.version, is_wanted.then(|| document.lend()));
        match copy {
            Some(copy) => self.word_diagnostics(uri, copy),
            None => self.publish(uri, version, None),
        }
        true
    }

    /// On a thread of its own, since a long text's would hold up the next keystroke.
    fn word_diagnostics(&mut self, uri: Uri, mut copy: Document) {
        self.is_wording = true;
        self.rest_all_but(&uri);
        let (worker, max_regions) = (self.worker.clone(), self.settings.max_regions);
        std::thread::spawn(move || {
            let word = || copy.view(Depth::Full, max_regions).as_ref().map(standard::diagnostics);
            // As in the worker, a panic stays within its job.
            let diagnostics = catch_unwind(AssertUnwindSafe(word)).ok().flatten();
            worker.tell(move |session| session.finish_wording(uri, copy, diagnostics));
        });
    }

    fn finish_wording(&mut self, uri: Uri, copy: Document, diagnostics: Option<Vec<Diagnostic>>) {
        self.is_wording = false;
        let Some(document) = self.documents.get_mut(&uri) else { return };
        document.take_back(copy);
        if document.is_published {
            let version = document.version;
            self.publish(uri, version, diagnostics);
        }
    }

    fn publish(&mut self, uri: Uri, version: i32, diagnostics: Option<Vec<Diagnostic>>) {
        let marked_before = match &diagnostics {
            Some(diagnostics) => self.marked.insert(uri.clone(), diagnostics.len()),
            None => self.marked.remove(&uri),
        };
        if diagnostics.is_some() || marked_before.is_some() {
            let params = PublishDiagnosticsParams::new(uri, diagnostics.unwrap_or_default(), Some(version));
            self.outbox.send(Notice::Diagnostics(params));
        }
    }

    fn embed_next_batch(&mut self) {
        if self.is_embedding {
            return;
        }
        let next = self.documents.iter_mut().find_map(|(uri, document)| Some((uri.clone(), document.next_batch()?)));
        let Some((uri, (features, steps))) = next else { return };
        self.is_embedding = true;
        let worker = self.worker.clone();
        std::thread::spawn(move || {
            let failure = transformers::catch_up(&features, &steps).err().map(|error| error.to_string());
            worker.tell(move |session| session.finish_batch(&uri, &features, failure));
        });
    }

    fn finish_batch(&mut self, uri: &Uri, features: &Arc<Features>, failure: Option<String>) {
        self.is_embedding = false;
        if self.documents.get_mut(uri).is_some_and(|document| document.finish_batch(features, failure)) {
            self.tell_news();
            self.outbox.send(Notice::Refresh);
        }
    }
}

fn resolve(workspace: &Workspace, path: Option<&Path>) -> Resolved {
    workspace.setup_for(path).map_err(|error| error.to_string())
}
