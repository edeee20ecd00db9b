//! The sentences that every layout of an evaluation shares.

use super::{Difference, Evaluation, Method, Provenance, Suspect};
use crate::engine::phrases::{count, percent};

impl Evaluation {
    /// What was tested, and how.
    pub fn summary(&self) -> String {
        format!(
            "{} in {}, {} by {2}, over {} that keep each group whole.",
            count(self.texts.len(), "text"),
            count(self.groups, "group"),
            self.unit,
            count(self.folds, "fold")
        )
    }

    /// What shuffling did, if it was tried.
    pub fn order_text(&self) -> Option<String> {
        let Difference { accuracy, interval } = self.outcome(Method::Shuffled)?.difference;
        let points = |change: f32| format!("{:+.1}", 100.0 * change);
        let verdict = if self.order_mattered()? { "Order mattered" } else { "Order did not clearly matter" };
        Some(format!(
            "{verdict}: with each text's {}s shuffled, accuracy changes by {} points (95% interval {}).",
            self.unit,
            points(accuracy),
            interval.map(points).join(" to ")
        ))
    }
}

impl Suspect {
    /// The chance of its label: "12%" or "under 1%".
    pub fn chance_text(&self) -> String {
        if self.support.chance < 0.005 { "under 1%".into() } else { percent(self.support.chance) }
    }
}

impl Provenance {
    pub fn summary(&self) -> String {
        format!("tots {}, seed {}, corpus {}", self.version, self.seed, &self.corpus_sha256[..12])
    }
}
