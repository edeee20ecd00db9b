//! A text with all that the list knows of it.

use std::sync::Arc;

use crate::Labels;

use super::{Class, History, Hit, Item, Label, Outcome};

pub struct Row {
    pub item: Arc<Item>,
    /// While a changed text is analysed again, these are still the old version's.
    pub outcome: Option<Outcome>,
    pub hit: Option<Hit>,
    pub label: Label,
    pub history: History,
    pub(super) is_assessed: bool,
    pub(super) is_searched: bool,
}

impl Row {
    pub(super) fn new(item: Arc<Item>, labels: &Labels) -> Self {
        let label = Label::of(&item, labels);
        let history = History { queued: label.clone(), ..History::default() };
        Self { item, outcome: None, hit: None, label, history, is_assessed: false, is_searched: false }
    }

    /// With its confidence.
    pub fn verdict(&self) -> Option<&(Class, f32)> {
        self.outcome.as_ref()?.verdict.as_ref().ok()
    }

    pub fn is_misclassified(&self) -> bool {
        let judged = self.outcome.as_ref().and_then(|outcome| outcome.judged.as_ref());
        judged.zip(self.label.class.as_ref()).is_some_and(|(judged, label)| judged.name != label.name)
    }

    /// Whether the last training changed its verdict.
    pub fn has_moved(&self) -> bool {
        self.history.was.as_ref().zip(self.verdict()).is_some_and(|(was, (now, _))| was.name != now.name)
    }
}
