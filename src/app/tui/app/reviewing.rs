//! The actions that label texts, ignore words and go through queues.

use crate::app::present::fit;
use crate::files::labels::NO_LABEL;

use super::{App, Overlay, Purpose, Screen};
use crate::app::tui::corpus::{Order, Query, Queue, Subject};
use crate::app::tui::picker::Picker;
use crate::app::tui::scroll::Motion;

impl App {
    /// Whether the digits give labels on this screen.
    pub fn digits_label(&self) -> bool {
        self.review.is_labelling && self.screen != Screen::Rules
    }

    /// Whether the verdicts are no help in labelling: they are the default model's, which has none of the classes.
    pub fn is_blind(&self) -> bool {
        self.review.is_labelling
            && self.library.rows.iter().all(|row| row.item.has_default_model() && row.label.class.is_none())
    }

    /// Takes in edits to the labels, from here or from another program.
    pub(super) fn follow_notebook(&mut self) {
        let notebook = &mut self.review.notebook;
        notebook.catch_up();
        self.notice = notebook.problem.take().or(self.notice.take());
        if notebook.labels != *self.library.labels() {
            self.library.use_labels(notebook.labels.clone());
        }
    }

    /// Gives the class with this key, from 1. 0 takes the label away.
    pub(super) fn label_by_key(&mut self, key: usize) {
        match key.checked_sub(1).map(|at| self.review.classes.get(at)) {
            None => self.label(NO_LABEL),
            Some(Some(class)) => self.label(&class.name.clone()),
            Some(None) => self.notice = Some(format!("there is no class {key}; press + to name a new one")),
        }
    }

    /// Labels the text, and goes on to the next.
    pub fn label(&mut self, name: &str) {
        let Some(item) = self.item().cloned() else {
            self.notice = Some("no text is selected".into());
            return;
        };
        let name = self.review.spelling_of(name);
        if let Err(error) = self.review.notebook.label(&item, &name) {
            self.notice = Some(format!("not labelled: {error}"));
            return;
        }
        // A filter may have dropped the open text from the list, and the cursor is then on the next already.
        let is_listed = self.list.selected(&self.library).is_some_and(|row| row.item.id == item.id);
        let is_last = is_listed && self.list.cursor.at + 1 == self.list.shown.len();
        self.list.cursor.go(Motion::Items(is_listed.into()), 0);
        self.list.follow(&self.library);
        if self.screen.shows_text() {
            self.open_selected();
        }
        let rest = if is_last { "that was the last; t trains" } else { "u undoes" };
        self.notice = Some(format!("{} → {name} · {rest}", item.id));
    }

    pub(super) fn undo(&mut self) {
        self.notice = Some(match self.review.notebook.undo() {
            Err(error) => format!("not undone: {error}"),
            Ok(None) => "nothing to undo".into(),
            Ok(Some(undone)) => {
                if let Some(row) = undone.text.and_then(|id| self.library.find(&id)) {
                    self.list.select(&row.item.id);
                    if self.screen.shows_text() {
                        self.reader.open(&row.item, None, &self.waker);
                    }
                }
                undone.message
            }
        });
    }

    pub(super) fn open_queue(&mut self, queue: Option<Queue>) {
        if queue == Some(Queue::Suspects) && self.review.trainer.retrained.is_none() && self.training().is_none() {
            self.train();
            self.is_awaiting = false;
            if self.training().is_none() {
                return;
            }
        }
        self.ask(None);
        self.library.requeue();
        self.list.clear_filter();
        self.list.rewind();
        (self.list.filter.queue, self.list.order, self.list.is_reversed) = (queue, Order::Input, false);
        self.review.is_labelling |= queue.is_some();
        self.show(Screen::Corpus);
    }

    /// Offers a pattern's words, or asks for a phrase: at first what was searched for, or the step under the cursor.
    pub(super) fn offer_to_ignore(&mut self) {
        if self.screen == Screen::Rules {
            let Some(book) = self.rules.book() else { return };
            match book.branches[self.rules.cursor.at].subject {
                Subject::Pattern(shapelet) if !book.words[shapelet - 1].is_empty() => {
                    let picker = Picker::words(&book.words[shapelet - 1], &self.review.notebook.ignored);
                    self.overlay = Some(Overlay::Picker(picker));
                }
                _ => self.notice = Some("this row has no words to ignore".into()),
            }
            return;
        }
        let step = self.reader.page().zip(self.reader.findings()).zip(self.reader.step());
        let offered = match (&self.library.query, step.filter(|_| self.screen.shows_text())) {
            (_, Some(((page, findings), step))) => {
                let step = findings.analysis.steps[step];
                // The marks around a signature vary, and go with it anyway.
                page.document.text[step.start..step.end]
                    .trim_start_matches(['-', '–', '—'])
                    .trim_end_matches(['.', '!'])
            }
            (Some(Query::Phrase(phrase)), None) => phrase,
            _ => "",
        };
        self.prompt_for(Purpose::Ignore, offered.split_whitespace().collect::<Vec<_>>().join(" "));
    }

    pub fn ignore(&mut self, phrase: &str, is_ignored: bool) {
        let notebook = &mut self.review.notebook;
        let result = notebook.ignore(phrase, is_ignored);
        let (shown, path) = (fit(phrase, 24), notebook.paths.ignore.display());
        self.notice = match result {
            Err(error) => Some(format!("not changed: {error}")),
            Ok(()) if self.overlay.is_some() => None,
            Ok(()) => Some(format!("“{}” is in {path} · t trains without it", shown.trim_end())),
        };
        if let Some(Overlay::Picker(picker)) = &mut self.overlay {
            picker.entries.iter_mut().for_each(|entry| entry.chosen = notebook.ignored.has(&entry.name));
        }
    }
}
