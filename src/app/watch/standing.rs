//! How the watched texts stand against the wish, which is the status to exit with.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::app::status::Status;
use crate::app::wish::Outcome;

#[derive(Default)]
pub struct Standing {
    /// Whether something is wanted of the inputs, even if they hold no text.
    pub is_check: bool,
    /// Whether every text has been classified once.
    pub is_complete: bool,
    outcomes: HashMap<PathBuf, Outcome>,
    /// By [`Outcome`].
    counts: [usize; 5],
}

impl Standing {
    /// Nothing for a text that is gone, or of which nothing is wanted.
    pub fn record(&mut self, path: &Path, outcome: Option<Outcome>) {
        if let Some(old) = self.outcomes.remove(path) {
            self.counts[old as usize] -= 1;
        }
        if let Some(outcome) = outcome {
            self.outcomes.insert(path.into(), outcome);
            self.counts[outcome as usize] += 1;
        }
    }

    fn has(&self, outcome: Outcome) -> bool {
        self.counts[outcome as usize] > 0
    }

    pub fn has_wish(&self) -> bool {
        self.is_check || !self.outcomes.is_empty()
    }

    pub fn has_checked_nothing(&self) -> bool {
        self.has_wish() && !self.has(Outcome::Wanted) && !self.has(Outcome::Unwanted)
    }

    pub fn status(&self) -> Status {
        let is_unfinished = !self.is_complete && self.has_wish();
        if is_unfinished || self.has_checked_nothing() || self.has(Outcome::Unchecked) {
            Status::Failed
        } else if self.has(Outcome::Unwanted) {
            Status::Unwanted
        } else {
            Status::Success
        }
    }
}
