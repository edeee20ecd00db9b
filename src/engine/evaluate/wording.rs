//! The sentences that every layout of an evaluation shares.

use super::{Difference, Evaluation, Method, Provenance, Suspect};
use crate::engine::numeric::{mean, mean_and_spread};
use crate::engine::phrases::{count, on_scale, percent};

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

    /// How far off the scores were, where the classes are grades.
    pub fn score_text(&self) -> Option<String> {
        let (own, error) = (&self.outcomes[0], self.outcomes[0].scores.score_error?);
        let truths: Vec<f32> = own.predictions.iter().filter_map(|prediction| Some(prediction.score?.truth)).collect();
        let (middle, spread) = mean_and_spread(&truths);
        let by_guess = mean(&truths.iter().map(|truth| (truth - middle).abs()).collect::<Vec<_>>());
        Some(format!("Scores were {}; guessing the mean is off by {}.", error.text(spread), on_scale(by_guess, spread)))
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
