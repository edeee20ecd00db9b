//! Training again, changing over to the new model, and saving it.

use std::path::{Path, PathBuf};

use crate::Model;
use crate::engine::learn::Progress;
use crate::engine::phrases::{count, percent};

use super::{App, Overlay, Purpose};
use crate::app::tui::corpus::Queue;
use crate::app::tui::picker::Picker;
use crate::app::tui::review::Retrained;

impl App {
    /// How far training has come, until every text has its new verdict.
    pub fn training(&self) -> Option<Progress> {
        let verdicts = || {
            let total = self.library.rows.len();
            Progress { stage: "Giving verdicts", done: self.library.progress().map_or(0, |(_, done)| done), total }
        };
        self.review.trainer.progress.or_else(|| self.is_changing_over.then(verdicts))
    }

    /// The last model that was trained, if it is the one in use.
    pub fn retrained(&self) -> Option<&Retrained> {
        self.review.trainer.retrained.as_ref().filter(|new| Some(&new.path) == self.chosen_model.as_ref())
    }

    pub(super) fn train(&mut self) {
        if let Err(problem) = self.try_to_train() {
            self.notice = Some(problem);
        }
    }

    fn try_to_train(&mut self) -> Result<(), String> {
        if self.training().is_some() || !self.library.is_listed() {
            return Err(if self.library.is_listed() { "it is training already" } else { "wait for the list" }.into());
        }
        let ignored = self.review.notebook.read().and_then(|()| self.review.notebook.ignored.parsed());
        let ignored = ignored.map_err(|error| format!("cannot train: {error}"))?;
        self.follow_notebook();
        if self.review.classes.iter().filter(|class| class.texts > 0).count() < 2 {
            return Err("training needs two classes, with two texts in each; press L to label some".into());
        }
        self.review.trainer.start(&self.library.rows, ignored, self.review.notebook.version, &self.waker);
        self.is_awaiting = true;
        Ok(())
    }

    pub(super) fn follow_training(&mut self) {
        let (knows_classes, is_idle) = (|new: &Retrained| new.comparison.before.is_some(), self.library.is_idle());
        if self.is_changing_over && is_idle {
            self.is_changing_over = false;
            self.list.follow(&self.library);
            self.announce();
        }
        // The old verdicts must all be in before they give way.
        match is_idle.then(|| self.review.trainer.catch_up()).flatten() {
            None => {}
            Some(Err(error)) => self.notice = Some(format!("cannot train: {error}")),
            Some(Ok(mut new)) => {
                for row in &mut self.library.rows {
                    row.history.held_out = new.held_out.remove(&row.item.id);
                    row.history.was = row.verdict().filter(|_| knows_classes(&new)).map(|(class, _)| class.clone());
                }
                self.use_model(Some(new.path.clone()));
                self.review.trainer.retrained = Some(new);
                self.is_changing_over = true;
                self.draw_up_queue_again();
                // Starts the work: no event would.
                self.library.catch_up();
            }
        }
    }

    /// A text that is being read stays under the cursor, so that the next key does not label another.
    fn draw_up_queue_again(&mut self) {
        let is_reading = !self.is_awaiting || self.screen.shows_text();
        let current = self.item().map(|item| item.id.clone()).filter(|_| is_reading);
        self.library.requeue();
        if let Some(queue) = self.list.filter.queue {
            self.list.rewind();
            self.list.pin(current.filter(|_| queue != Queue::Moved));
        }
        self.arrange();
    }

    /// A box would take the next key of someone who has gone on working.
    fn announce(&mut self) {
        let Some(new) = self.retrained() else { return };
        if self.is_awaiting {
            self.overlay = Some(Overlay::Changes);
            return;
        }
        let accuracy = new.model.report().held_out.as_ref().map(|held_out| percent(held_out.accuracy));
        let accuracy = accuracy.map_or("untested".into(), |accuracy| format!("{accuracy} right when held out"));
        let moved = new.comparison.before.as_ref().map(|_| format!(", {} moved", count(self.summary.moved, "verdict")));
        self.notice = Some(format!("trained: {accuracy}{} · d shows more", moved.unwrap_or_default()));
    }

    pub(super) fn show_changes(&mut self) {
        match self.retrained() {
            Some(_) => self.overlay = Some(Overlay::Changes),
            None => self.notice = Some("this model was not trained here; t trains one".into()),
        }
    }

    pub(super) fn offer_to_save(&mut self) {
        match self.retrained() {
            Some(_) => self.prompt_for(Purpose::Save, self.review.notebook.paths.model.display().to_string()),
            None => self.notice = Some("this model was not trained here; t trains one".into()),
        }
    }

    /// Asks before it replaces a model, and never replaces anything else.
    pub fn save(&mut self, typed: &str) {
        let home = typed.strip_prefix("~/").zip(std::env::home_dir());
        let path = home.map_or_else(|| PathBuf::from(typed), |(rest, home)| home.join(rest));
        match Model::check_destination(&path) {
            Err(error) => self.notice = Some(format!("not saved: {error}")),
            Ok(()) if path.exists() => self.overlay = Some(Overlay::Picker(Picker::replacing(&path))),
            Ok(()) => self.save_at(&path),
        }
    }

    pub(super) fn save_at(&mut self, path: &Path) {
        let Some(new) = &mut self.review.trainer.retrained else { return };
        if let Err(error) = new.model.save(path) {
            self.notice = Some(format!("not saved: {error}"));
            return;
        }
        (new.path, new.is_saved, self.review.notebook.paths.model) = (path.into(), true, path.into());
        self.use_model(Some(path.into()));
        self.notice = Some(format!("saved {}", path.display()));
    }
}
