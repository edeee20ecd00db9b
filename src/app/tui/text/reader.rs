//! Opens a text behind the screen, and moves the cursor through it.

use std::sync::Arc;

use super::pieces::Wrapped;
use super::{Findings, Mark, Marking, Page, Pane, Spot};
use crate::app::tui::corpus::Item;
use crate::app::tui::scroll::Motion;
use crate::app::tui::search;
use crate::app::tui::tasks::{Task, Waker};

const DEFAULT_CHANNELS: usize = 4;

#[derive(Default)]
pub struct Reader {
    pub item: Option<Arc<Item>>,
    /// Nothing while the text is being read.
    pub page: Option<Result<Page, String>>,
    pub cursor: Spot,
    pub top: Spot,
    pub marking: Marking,
    pub marks: Vec<Mark>,
    /// Places in the model's channels.
    pub channels: Vec<usize>,
    /// What is searched for, folded.
    pub phrase: String,
    /// Why the marks could not be found, until it is told.
    pub problem: Option<String>,
    /// The channels that the user chose, by name, as they outlast a model.
    chosen: Option<Vec<String>>,
    /// The byte to go to once the page has come.
    target: Option<usize>,
    pane: Pane,
    reading: Task<Result<Page, String>>,
    marking_task: Task<Result<Vec<Mark>, String>>,
}

impl Reader {
    pub fn page(&self) -> Option<&Page> {
        self.page.as_ref()?.as_ref().ok()
    }

    pub fn findings(&self) -> Option<&Findings> {
        self.page()?.findings.as_ref()
    }

    pub fn is_busy(&self) -> bool {
        self.reading.is_running() || self.marking_task.is_running()
    }

    fn wrapped(&self) -> Option<Wrapped<'_>> {
        Some(self.page()?.wrapped(self.pane.width))
    }

    /// Another version of the text that is open keeps its place.
    pub fn open(&mut self, item: &Arc<Item>, target: Option<usize>, waker: &Waker) {
        self.target = target.or(self.target.filter(|_| self.shows(&item.id)));
        if self.item.as_ref().is_some_and(|open| Arc::ptr_eq(open, item)) {
            return;
        }
        if !self.shows(&item.id) {
            (self.page, self.cursor, self.top, self.marks, self.marking_task) = Default::default();
        }
        let (item, is_awaited) = (self.item.insert(item.clone()).clone(), self.page().is_none());
        self.reading = waker.spawn(move |outbox| _ = outbox.send(Page::read(&item, is_awaited, outbox)));
    }

    pub fn shows(&self, id: &str) -> bool {
        self.item.as_ref().is_some_and(|item| item.id == id)
    }

    pub fn catch_up(&mut self, waker: &Waker) {
        if let Some(page) = self.reading.results().pop() {
            (self.cursor, self.top) = match (self.page(), &page) {
                (Some(old), Ok(new)) => {
                    let height = self.rows_in_view().position(|spot| spot == self.cursor).unwrap_or_default();
                    let cursor = Spot { piece: new.successor_of(old, self.cursor.piece), row: 0 };
                    (cursor, new.wrapped(self.pane.width).shift(cursor, -(height as isize)))
                }
                _ => Default::default(),
            };
            self.page = Some(page);
            self.choose_channels(self.chosen.clone());
            self.mark(self.marking, waker);
        }
        if let Some(marks) = self.marking_task.results().pop() {
            self.marks = marks.inspect_err(|problem| self.problem = Some(problem.clone())).unwrap_or_default();
        }
    }

    pub fn mark(&mut self, marking: Marking, waker: &Waker) {
        (self.marking, self.marks, self.marking_task) = (marking, Vec::new(), Task::default());
        let Some((page, findings)) = self.page().zip(self.findings()) else { return };
        let (document, analysis) = (page.document.clone(), findings.analysis.clone());
        if marking.is_slow() {
            self.marking_task = waker.compute(move || marking.marks(&document, &analysis));
        } else {
            self.marks = marking.marks(&document, &analysis).unwrap_or_default();
        }
    }

    pub fn toggle_channel(&mut self, channel: usize) {
        let Some(findings) = self.findings() else { return };
        let added = (!self.channels.contains(&channel)).then_some(&channel);
        let channels = self.channels.iter().filter(|&&shown| shown != channel).chain(added);
        self.choose_channels(Some(
            channels.map(|&channel| findings.setup.model.channel(channel).name.into()).collect(),
        ));
    }

    /// With no names, those that the model leans on.
    pub fn choose_channels(&mut self, names: Option<Vec<String>>) {
        self.channels = match (self.findings(), &names) {
            (None, _) => Vec::new(),
            (Some(findings), None) => findings.setup.shown_channels(DEFAULT_CHANNELS),
            (Some(findings), Some(names)) => {
                names.iter().filter_map(|name| findings.setup.model.channel_named(name)).collect()
            }
        };
        self.chosen = names;
    }

    /// Scrolls just enough to show the cursor, and all of its piece if that fits.
    pub fn fit(&mut self, pane: Pane) {
        self.pane = pane;
        if let Some(offset) = self.target.filter(|_| self.page().is_some()) {
            self.target = None;
            self.jump(offset);
        }
        let Some(wrapped) = self.wrapped() else { return };
        let (last, above) = (wrapped.last_row(self.cursor.piece), 1 - pane.height.max(1) as isize);
        let (first, last) = match last.row < pane.height {
            true => (Spot { row: 0, ..last }, last),
            false => (self.cursor.min(last), self.cursor.min(last)),
        };
        let end = wrapped.shift(wrapped.last_row(wrapped.pieces.len() - 1), above);
        let top = self.top.min(wrapped.last_row(self.top.piece)).min(end).min(first).max(wrapped.shift(last, above));
        (self.cursor, self.top) = (self.cursor.min(last), top);
    }

    fn rows_in_view(&self) -> impl Iterator<Item = Spot> {
        self.wrapped()
            .into_iter()
            .flat_map(|wrapped| wrapped.rows(self.top))
            .take(self.pane.height)
            .map(|(spot, _)| spot)
    }

    pub fn go(&mut self, motion: Motion) {
        let Some(page) = self.page() else { return };
        let (wrapped, Spot { piece, .. }) = (page.wrapped(self.pane.width), self.cursor);
        let rows = motion.rows(self.pane.height);
        (self.cursor, self.top) = match motion {
            Motion::Start => Default::default(),
            Motion::End => (wrapped.last_row(page.pieces.len() - 1), self.top),
            Motion::Items(_) if wrapped.last_row(piece).row < self.pane.height => {
                let has_words = |&piece: &usize| !page.words_of(&page.pieces[piece]).is_empty();
                let next =
                    if rows > 0 { (piece + 1..page.pieces.len()).find(has_words) } else { (0..piece).rfind(has_words) };
                (next.map_or(self.cursor, |piece| Spot { piece, row: 0 }), self.top)
            }
            Motion::Items(_) => (wrapped.shift(self.cursor, rows), self.top),
            _ => (wrapped.shift(self.cursor, rows), wrapped.shift(self.top, rows)),
        };
    }

    pub fn click(&mut self, row: usize) {
        let clicked = self.rows_in_view().nth(row);
        self.cursor = clicked.unwrap_or(self.cursor);
    }

    /// Puts the cursor on a byte. If that is not well in view, it is shown a third of the way down.
    fn jump(&mut self, offset: usize) {
        let Some(wrapped) = self.wrapped() else { return };
        let cursor = wrapped.spot_of(offset);
        let is_in_view = self.rows_in_view().take(self.pane.height * 2 / 3).any(|spot| spot == cursor);
        let top = if is_in_view { self.top } else { wrapped.shift(cursor, -(self.pane.height as isize) / 3) };
        (self.cursor, self.top) = (cursor, top);
    }

    pub fn go_to_step(&mut self, step: usize) {
        if let Some(step) = self.findings().and_then(|findings| findings.analysis.steps.get(step)) {
            self.jump(step.start);
        }
    }

    /// The step under the cursor.
    pub fn step(&self) -> Option<usize> {
        self.page()?.pieces[self.cursor.piece].step
    }

    /// The step under the cursor, or else the next one, which may be one past the last.
    pub fn nearest_step(&self) -> usize {
        let Some((page, findings)) = self.page().zip(self.findings()) else { return 0 };
        findings.analysis.steps.partition_point(|step| step.end <= page.pieces[self.cursor.piece].span.start)
    }

    pub fn line(&self) -> usize {
        self.page().map_or(1, |page| page.pieces[self.cursor.piece].line)
    }

    pub fn mark_at(&self, step: Option<usize>) -> Option<&Mark> {
        self.marks.iter().find(|mark| step.is_some_and(|step| mark.steps.contains(&step)))
    }

    pub fn next_step(&mut self, forwards: bool) {
        let here = self.nearest_step();
        self.go_to_step(if forwards { here + usize::from(self.step().is_some()) } else { here.saturating_sub(1) });
    }

    /// Goes to the next mark in the order of the text, round at its ends, and says whether there is any.
    pub fn next_mark(&mut self, forwards: bool) -> bool {
        let here = self.mark_at(self.step()).map_or(self.nearest_step(), |mark| mark.steps.start);
        let starts = self.marks.iter().map(|mark| mark.steps.start);
        let next = match forwards {
            true => starts.min_by_key(|&start| (start < here + usize::from(self.step().is_some()), start)),
            false => starts.max_by_key(|&start| (start < here, start)),
        };
        let Some(step) = next else { return false };
        self.go_to_step(step);
        true
    }

    /// Goes to the phrase, and says whether the text has it. Only a new search may find it under the cursor.
    pub fn next_match(&mut self, forwards: bool, is_new: bool) -> bool {
        let Some((page, wrapped)) = self.page().zip(self.wrapped()) else { return false };
        let row = wrapped.rows(self.cursor).next().map_or(0..0, |(_, span)| span);
        let from = if is_new { row.start..row.start } else { row };
        let Some(offset) = search::find(&page.folded, &self.phrase, from, forwards) else { return false };
        self.jump(offset);
        true
    }
}
