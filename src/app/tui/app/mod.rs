//! All the viewer's state, and how it keeps up with its tasks.

mod actions;
mod reviewing;
mod training;

use std::path::PathBuf;
use std::sync::Arc;

use super::areas::Areas;
use super::corpus::{Item, Library, List, Query, Summary};
use super::picker::Picker;
use super::review::Review;
use super::rulebook::RulesPane;
pub use super::screen::Screen;
use super::tasks::Waker;
use super::text::{Marking, Reader};

/// What lies over a screen and takes its keys.
pub enum Overlay {
    Help,
    Summary,
    /// What the last training changed.
    Changes,
    Picker(Picker),
}

/// A line being typed.
pub struct Prompt {
    pub purpose: Purpose,
    pub typed: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Search,
    FilterByName,
    Label,
    Ignore,
    Save,
}

/// What only the owner of the terminal can do.
pub enum Request {
    Quit,
    Suspend,
    Redraw,
    Edit { file: PathBuf, line: usize },
}

pub struct App {
    pub screen: Screen,
    pub library: Library,
    pub list: List,
    pub summary: Summary,
    pub reader: Reader,
    pub rules: RulesPane,
    pub review: Review,
    pub overlay: Option<Overlay>,
    pub prompt: Option<Prompt>,
    /// Shown in place of the hints until the next key.
    pub notice: Option<String>,
    /// The first row in view of the Why screen, or of a rule's description.
    pub details_top: usize,
    /// The same for the help and the summary.
    pub sheet_top: usize,
    pub areas: Areas,
    /// The model named with `-m`, and the one chosen since.
    named_model: Option<PathBuf>,
    chosen_model: Option<PathBuf>,
    /// Where Esc leads from the rules.
    before_rules: Screen,
    /// The version of the text whose model's rules are shown.
    rules_item: Option<Arc<Item>>,
    /// Whether the list has to be filtered and sorted again.
    pub is_disordered: bool,
    /// Whether no key has come since training was asked for.
    pub is_awaiting: bool,
    /// Whether the texts are getting their verdicts from a model that was just trained.
    is_changing_over: bool,
    waker: Waker,
}

impl App {
    pub fn new(library: Library, review: Review, model: Option<PathBuf>, waker: &Waker) -> Self {
        Self {
            screen: Screen::Corpus,
            library,
            list: List::default(),
            summary: Summary::default(),
            reader: Reader::default(),
            rules: RulesPane::default(),
            review,
            overlay: None,
            prompt: None,
            notice: None,
            details_top: 0,
            sheet_top: 0,
            areas: Areas::default(),
            chosen_model: model.clone(),
            named_model: model,
            before_rules: Screen::Corpus,
            rules_item: None,
            is_disordered: false,
            is_awaiting: false,
            is_changing_over: false,
            waker: waker.clone(),
        }
    }

    /// The text that is open or selected.
    pub fn item(&self) -> Option<&Arc<Item>> {
        let open = self.reader.item.as_ref().filter(|_| self.screen.shows_text());
        open.or_else(|| self.list.selected(&self.library).map(|row| &row.item))
    }

    /// Takes in what tasks have found.
    pub fn catch_up(&mut self) {
        let was_listed = self.library.is_listed();
        self.follow_notebook();
        let has_changed = self.library.catch_up();
        if std::mem::take(&mut self.is_disordered) || has_changed {
            self.arrange();
            if self.library.progress().is_none() && !self.is_changing_over {
                self.list.follow(&self.library);
            }
        }
        if has_changed {
            self.summary = Summary::of(&self.library.rows);
            if self.library.is_listed() {
                self.review.count_classes(&self.library.rows);
            }
            self.follow_changes(self.library.is_listed() && !was_listed);
        }
        self.follow_training();
        self.reader.catch_up(&self.waker);
        self.rules.catch_up();
        self.notice = self.library.problem.take().or(self.reader.problem.take()).or(self.notice.take());
    }

    fn arrange(&mut self) {
        self.list.arrange(&self.library, self.is_blind());
    }

    fn use_model(&mut self, model: Option<PathBuf>) {
        self.list.follow(&self.library);
        self.list.filter.class = None;
        self.reader.choose_channels(None);
        self.chosen_model = model.clone();
        self.library.use_model(model);
    }

    fn prompt_for(&mut self, purpose: Purpose, typed: String) {
        self.list.follow(&self.library);
        self.prompt = Some(Prompt { purpose, typed });
    }

    fn follow_changes(&mut self, is_newly_listed: bool) {
        if is_newly_listed && self.library.rows.len() == 1 && !self.library.inputs[0].is_dir() {
            self.show(Screen::Text);
        }
        if let Some(open) = self.reader.item.as_ref().filter(|_| self.screen.shows_text()) {
            match self.library.find(&open.id) {
                Some(row) => self.reader.open(&row.item, None, &self.waker),
                None => self.notice = Some(format!("{} is gone; this is how it last was", open.id)),
            }
        }
        let is_outdated = self.rules_item.as_ref().map(Arc::as_ptr) != self.item().map(Arc::as_ptr);
        if self.screen == Screen::Rules && (is_outdated || is_newly_listed || self.library.rows.is_empty()) {
            self.open_rules();
        }
        if let Some(Query::Rule { model, .. }) = &self.library.query {
            let mut setups = self.library.rows.iter().filter_map(|row| row.item.setup.as_ref().ok());
            if !setups.any(|setup| Arc::ptr_eq(&setup.model, model)) {
                self.ask(None);
                self.arrange();
            }
        }
    }

    pub fn show(&mut self, screen: Screen) {
        if screen.shows_text() && !self.screen.shows_text() && !self.open_selected() {
            self.notice = Some("no text is selected".into());
            return;
        }
        if screen == Screen::Rules && self.screen != Screen::Rules {
            self.before_rules = self.screen;
            self.open_rules();
        }
        (self.screen, self.details_top) = (screen, 0);
    }

    /// Opens the selected text, at its hit if it has one, and says whether there was any.
    fn open_selected(&mut self) -> bool {
        self.list.follow(&self.library);
        let Some(row) = self.list.selected(&self.library) else { return false };
        let target = row.hit.as_ref().map(|hit| hit.offset);
        self.reader.open(&row.item, target.filter(|_| self.screen != Screen::Rules), &self.waker);
        true
    }

    fn open_rules(&mut self) {
        self.rules_item = self.item().cloned();
        self.rules.open(self.rules_item.as_deref(), &self.library, &self.waker);
    }

    /// Narrows the list to the texts that answer a query. An open text marks what was asked for.
    fn ask(&mut self, query: Option<Query>) {
        self.reader.phrase = if let Some(Query::Phrase(phrase)) = &query { phrase.clone() } else { String::new() };
        self.reader.mark(
            query.as_ref().and_then(Query::shapelet).map_or_else(Marking::default, Marking::Matches),
            &self.waker,
        );
        if query.is_some() {
            self.list.rewind();
        }
        self.library.ask(query);
        self.is_disordered = true;
    }
}
