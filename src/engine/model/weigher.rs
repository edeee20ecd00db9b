//! The working memory with which word lists are applied.

use super::recent_parts::RecentParts;
use crate::engine::features::word_scorer::TermCounter;

/// Use one for each thread.
#[derive(Default)]
pub struct Weigher {
    pub(super) counter: TermCounter,
    /// For each term of a part, what one use of it adds to each list.
    pub(super) worths: Vec<f32>,
    /// Only while a text is being edited.
    pub(super) recent: Option<RecentParts>,
    /// For a second thread.
    spare: Option<Box<Self>>,
}

impl Weigher {
    /// For versions of one text, under one model.
    pub fn for_editing() -> Self {
        Self { recent: Some(RecentParts::default()), ..Self::default() }
    }

    /// Forgets what the last version did not use.
    pub fn start_text(&mut self) {
        self.recent.iter_mut().for_each(RecentParts::forget_unused);
    }

    /// Runs two jobs at once, each with a weigher of its own.
    pub(super) fn join(&mut self, first: impl FnOnce(&mut Self) + Send, second: impl FnOnce(&mut Self) + Send) {
        let mut spare = self.spare.take().unwrap_or_default();
        rayon::join(|| first(self), || second(&mut spare));
        self.spare = Some(spare);
    }
}
