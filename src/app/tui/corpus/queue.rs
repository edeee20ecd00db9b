//! Orders in which to go through the texts, the most worth a look first.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::Row;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Queue {
    Suspects,
    Unsure,
    Moved,
}

impl Queue {
    pub const ALL: [Self; 3] = [Self::Suspects, Self::Unsure, Self::Moved];

    pub fn name(self) -> &'static str {
        ["likely wrong labels", "unlabelled texts", "moved verdicts"][self as usize]
    }

    pub fn note(self) -> &'static str {
        match self {
            Self::Suspects => "Those that the other texts most speak against first",
            Self::Unsure => "The least sure first",
            Self::Moved => "Those that the last training changed",
        }
    }

    /// `is_blind` says that no model knows the classes yet.
    pub fn describe(self, is_blind: bool) -> &'static str {
        match self {
            Self::Suspects => "labelled, likely wrong labels first",
            Self::Unsure if is_blind => "unlabelled, at random until there is a model",
            Self::Unsure => "unlabelled, least sure first",
            Self::Moved => "whose verdict moved",
        }
    }

    /// Lower comes first. Nothing for a row that is not in the queue.
    pub fn rank(self, row: &Row, is_blind: bool) -> Option<f32> {
        const LATER: f32 = 1.0;
        const TIE: f32 = 1e-4;
        // Neighbours by name are often alike, and the first labels should stand for the whole corpus.
        let lot = || fastrand::Rng::with_seed(FxBuildHasher.hash_one(&row.item.id)).f32();
        let queued = &row.history.queued;
        match self {
            Self::Suspects => {
                let is_reviewed = queued.is_set && row.item.own_label().is_some();
                Some(row.history.held_out.as_ref()?.of(queued)? + if is_reviewed { LATER } else { 0.0 })
            }
            Self::Unsure if queued.name.is_some() || queued.is_set => None,
            Self::Unsure if is_blind => Some(lot()),
            Self::Unsure => Some(row.verdict().map_or(LATER, |&(_, confidence)| confidence) + TIE * lot()),
            Self::Moved => row.has_moved().then_some(0.0),
        }
    }
}
