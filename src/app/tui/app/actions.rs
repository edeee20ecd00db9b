//! What each action does.

use std::path::Path;

use crate::files::formats::FileKind;

use super::{App, Overlay, Purpose, Request, Screen};
use crate::app::tui::corpus::{Order, Query, Subject};
use crate::app::tui::keys::Action;
use crate::app::tui::picker::{Choice, Picker};
use crate::app::tui::scroll::Motion;
use crate::app::tui::search::fold;
use crate::app::tui::text::Marking;

impl App {
    pub fn act(&mut self, action: Action) -> Option<Request> {
        match action {
            Action::Quit => return Some(Request::Quit),
            Action::Suspend => return Some(Request::Suspend),
            Action::Redraw => return Some(Request::Redraw),
            Action::Edit => return self.edit(),
            Action::Move(motion) => self.go(motion),
            Action::Open => self.open(),
            Action::Back => self.back(),
            Action::Show(screen) => self.show(screen),
            Action::NextScreen(by) => self.show(Screen::ALL[(self.screen as isize + by).rem_euclid(4) as usize]),
            Action::NextText(by) => self.next_text(by),
            Action::NextStep(by) => self.reader.next_step(by > 0),
            Action::NextRegion(by) => self.next_region(by > 0),
            Action::NextMatch(by) => self.next_match(by, false),
            Action::Search => self.prompt_for(Purpose::Search, String::new()),
            Action::FilterByName => self.prompt_for(Purpose::FilterByName, self.list.filter.name.clone()),
            Action::FilterByClass => self.pick(Picker::classes(&self.summary, self.list.filter.class.as_deref())),
            Action::ToggleMisclassified => self.toggle_misclassified(),
            Action::Sort => self.pick(Picker::orders(self.list.order)),
            Action::Reverse => self.choose(Choice::Order(self.list.order)),
            Action::PickChannels => {
                self.pick(Picker::channels(&self.reader.findings()?.setup.model, &self.reader.channels))
            }
            Action::PickModel => {
                let trained = self.review.trainer.retrained.as_ref().map(|new| &*new.path);
                let named: Vec<_> = self.named_model.as_deref().into_iter().chain(trained).collect();
                self.pick(Picker::models(&self.library.inputs, &named, self.chosen_model.as_deref()));
            }
            Action::ToggleAllRegions => self.toggle_marking(Marking::AllRegions),
            Action::ToggleMotifs => self.toggle_marking(Marking::Motifs),
            Action::ToggleLabelling => {
                (self.review.is_labelling, self.is_disordered) = (!self.review.is_labelling, true)
            }
            Action::Label(key) => self.label_by_key(key),
            Action::NameLabel => {
                self.review.is_labelling = true;
                self.prompt_for(Purpose::Label, String::new());
            }
            Action::Undo => self.undo(),
            Action::Ignore => self.offer_to_ignore(),
            Action::PickQueue => self.pick(Picker::queues(self.list.filter.queue)),
            Action::Train => self.train(),
            Action::Changes => self.show_changes(),
            Action::Save => self.offer_to_save(),
            Action::Summary => self.overlay = Some(Overlay::Summary),
            Action::Help => self.overlay = Some(Overlay::Help),
        }
        None
    }

    fn pick(&mut self, picker: Picker) {
        self.overlay = Some(Overlay::Picker(picker));
    }

    pub fn choose(&mut self, choice: Choice) {
        self.is_disordered = true;
        match choice {
            Choice::Order(order) => self.list.sort_by(order),
            Choice::Class(class) => {
                self.list.filter.class = class;
                self.list.rewind();
            }
            Choice::Channel(channel) => self.reader.toggle_channel(channel),
            Choice::Model(model) if model == self.chosen_model => {}
            Choice::Model(model) => self.use_model(model),
            Choice::Queue(queue) => self.open_queue(queue),
            Choice::Word(word) => self.ignore(&word, !self.review.notebook.ignored.has(&word)),
            Choice::Replace(Some(path)) => self.save_at(&path),
            Choice::Replace(None) => self.offer_to_save(),
        }
    }

    pub fn go(&mut self, motion: Motion) {
        let height = usize::from(self.areas.list.height);
        match (self.screen, motion) {
            (Screen::Corpus, _) => {
                self.list.cursor.go(motion, height);
                self.list.follow(&self.library);
            }
            (Screen::Text, _) => self.reader.go(motion),
            (Screen::Why, _) | (Screen::Rules, Motion::HalfPages(_)) => self.scroll_details(motion),
            (Screen::Rules, _) => {
                self.rules.cursor.go(motion, height);
                self.details_top = 0;
            }
        }
    }

    pub fn scroll_details(&mut self, motion: Motion) {
        self.details_top = self.details_top.saturating_add_signed(motion.rows(self.areas.details.height.into()));
    }

    pub fn open(&mut self) {
        match self.screen {
            Screen::Corpus => self.show(Screen::Text),
            Screen::Text | Screen::Why => self.show(Screen::Why),
            Screen::Rules => {
                let Some(book) = self.rules.book() else { return };
                let (model, subject) = (book.setup.model.clone(), book.branches[self.rules.cursor.at].subject);
                (self.list.order, self.list.is_reversed) = (Order::Input, false);
                let words = if let Subject::Pattern(shapelet) = subject {
                    book.words[shapelet - 1].clone()
                } else {
                    Vec::new()
                };
                self.list.filter.queue = None;
                self.ask(Some(Query::Rule { model, subject, words }));
                self.show(Screen::Corpus);
            }
        }
    }

    fn back(&mut self) {
        match (self.screen, &self.library.query) {
            (Screen::Why, _) => self.show(Screen::Text),
            (Screen::Text, None) if !self.reader.phrase.is_empty() => self.reader.phrase.clear(),
            (Screen::Text, _) => self.show(Screen::Corpus),
            (Screen::Rules, _) => self.show(self.before_rules),
            (Screen::Corpus, Some(Query::Rule { .. })) => {
                self.show(Screen::Rules);
                self.ask(None);
            }
            (Screen::Corpus, Some(Query::Phrase(_))) => {
                self.list.follow(&self.library);
                self.ask(None);
            }
            (Screen::Corpus, None) => {
                self.list.follow(&self.library);
                self.review.is_labelling &= self.list.filter.is_narrow();
                self.list.clear_filter();
                self.is_disordered = true;
            }
        }
    }

    fn next_text(&mut self, by: isize) {
        if self.list.cursor.at.checked_add_signed(by).is_none_or(|at| at >= self.list.shown.len()) {
            self.notice = Some(format!("this is the {} text", if by > 0 { "last" } else { "first" }));
            return;
        }
        self.list.cursor.go(Motion::Items(by), 0);
        self.open_selected();
    }

    fn next_region(&mut self, forwards: bool) {
        if !self.reader.next_mark(forwards) && !self.reader.is_busy() {
            self.notice = Some("nothing is marked in this text".into());
        }
    }

    fn next_match(&mut self, by: isize, is_new: bool) {
        match self.screen {
            Screen::Corpus if self.library.query.is_some() => {
                let at = (self.list.cursor.at as isize + by).checked_rem_euclid(self.list.shown.len() as isize);
                self.list.cursor.at = at.unwrap_or_default() as usize;
                self.list.follow(&self.library);
            }
            Screen::Text | Screen::Why if !self.reader.phrase.is_empty() => {
                if !self.reader.next_match(by > 0, is_new) {
                    self.notice = Some(format!("“{}” is not in this text", self.reader.phrase));
                }
            }
            _ => self.notice = Some("press / to search first".into()),
        }
    }

    pub fn search(&mut self, typed: &str) {
        let phrase = fold(typed);
        if self.screen == Screen::Corpus {
            self.ask((!phrase.is_empty()).then_some(Query::Phrase(phrase)));
        } else {
            self.reader.phrase = phrase;
            if !typed.is_empty() {
                self.next_match(1, true);
            }
        }
    }

    fn toggle_misclassified(&mut self) {
        let filter = &mut self.list.filter;
        if !filter.misclassified && self.summary.truths.is_empty() && self.library.progress().is_none() {
            self.notice = Some("no text has a label that is one of the model's classes".into());
            return;
        }
        (filter.misclassified, self.is_disordered) = (!filter.misclassified, true);
        if filter.misclassified {
            self.list.rewind();
        }
    }

    fn toggle_marking(&mut self, marking: Marking) {
        self.reader.mark(if self.reader.marking == marking { Marking::default() } else { marking }, &self.waker);
    }

    fn edit(&mut self) -> Option<Request> {
        let item = self.item()?;
        let is_plain = |file: &&Path| FileKind::of(file) != FileKind::Word;
        let Some(file) = item.path().filter(is_plain) else {
            self.notice = Some(format!("{} is not a text file of its own, so it cannot be edited here", item.id));
            return None;
        };
        Some(Request::Edit {
            file: file.into(),
            line: if self.reader.shows(&item.id) { self.reader.line() } else { 1 },
        })
    }
}
