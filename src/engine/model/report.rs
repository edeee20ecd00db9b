//! How well a model did on texts that it had not seen.

use serde::{Deserialize, Serialize};

use crate::engine::numeric::{dot, logit};
use crate::engine::phrases::{count, percent};

/// What a model was trained on, and how good it is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The version of tots that trained it.
    pub version: String,
    pub seed: u64,
    /// The training texts of each class.
    pub class_sizes: Vec<usize>,
    /// Nothing where a class had no second, independent group to test on.
    pub held_out: Option<HeldOut>,
}

/// The result of training again without some of the texts, and classifying those.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct HeldOut {
    pub texts: usize,
    pub accuracy: f32,
    /// Wilson's 95% interval.
    pub interval: [f32; 2],
}

impl Report {
    pub fn texts(&self) -> usize {
        self.class_sizes.iter().fold(0, |sum, &size| sum.saturating_add(size))
    }

    /// The accuracy of always guessing the largest class.
    pub fn largest_class(&self) -> f32 {
        self.class_sizes.iter().copied().max().unwrap_or_default() as f32 / self.texts().max(1) as f32
    }

    /// The held-out accuracy in one sentence.
    pub fn summary(&self) -> String {
        let Some(HeldOut { texts, accuracy, interval: [low, high] }) = self.held_out else {
            return "No held-out accuracy could be measured.".into();
        };
        format!(
            "Right on {} of {} (95% interval {} to {}); guessing the largest class gets {}.",
            percent(accuracy),
            count(texts, "held-out text"),
            percent(low),
            percent(high),
            percent(self.largest_class())
        )
    }

    pub(super) fn warning(&self) -> Option<String> {
        let Some(held_out) = self.held_out else {
            return Some("this model is untested: one of its classes had no independent texts to hold out".into());
        };
        (held_out.interval[0] <= self.largest_class()).then(|| {
            let (accuracy, guess) = (percent(held_out.accuracy), percent(self.largest_class()));
            format!("this model has done no better than guessing, within chance ({accuracy} against {guess}); train it on more texts")
        })
    }
}

/// Turns what is known of a verdict into the chance that it is right.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    /// A logistic regression's weights for [`Calibration::inputs`].
    pub(crate) weights: [f32; 3],
    /// No more confidence than the number of training texts can support.
    pub(crate) most: f32,
}

impl Calibration {
    /// `by_evidence` is the verdict's probability by the text's evidence, and `by_leaf` by its leaf's training texts.
    pub(crate) fn inputs(by_evidence: Option<f32>, by_leaf: f32) -> [f32; 3] {
        [by_evidence.map_or(0.0, logit), logit(by_leaf), 1.0]
    }

    pub(crate) fn confidence(&self, inputs: [f32; 3]) -> f32 {
        (1.0 / (1.0 + (-dot(&self.weights, &inputs)).exp())).min(self.most)
    }
}
