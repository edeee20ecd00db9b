//! From what is known of a verdict to the chance that it is right.

use serde::{Deserialize, Serialize};

use crate::engine::numeric::{dot, logit};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    /// A logistic regression's weights for [`Calibration::inputs`].
    pub weights: [f32; Self::INPUTS],
    /// No more confidence than the number of training texts can support.
    pub most: f32,
}

impl Calibration {
    pub const INPUTS: usize = 5;

    pub fn expecting(weights: [f32; Self::INPUTS], most: f32) -> Self {
        Self { weights, most }
    }

    /// `by_points` is the verdict's probability by the scorecard, and `by_leaf` by its leaf's training texts.
    pub fn inputs(by_points: Option<f32>, by_leaf: f32, shortness: f32) -> [f32; Self::INPUTS] {
        [by_points.map_or(0.0, logit), logit(by_leaf), 1.0, shortness, shortness * logit(by_points.unwrap_or(by_leaf))]
    }

    pub fn confidence(&self, inputs: [f32; Self::INPUTS]) -> f32 {
        (1.0 / (1.0 + (-dot(&self.weights, &inputs)).exp())).min(self.most)
    }
}
