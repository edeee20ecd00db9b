//! Fits confidence to how often held-out verdicts were right.

use super::minimise::{log_loss, minimise, penalty};
use crate::engine::model::{Calibration, Leaf};
use crate::engine::numeric::{add_scaled, dot, softmax};

/// The weights to expect before any verdict is seen, by what the tree rests on.
pub(super) const BY_EVIDENCE: [f32; 3] = [1.0, 0.0, 0.0];
pub(super) const BY_LEAF: [f32; 3] = [0.0, 0.7, 0.0];
pub(super) const BY_BOTH: [f32; 3] = [0.5, 0.5, 0.0];
const PRIOR_STRENGTH: f32 = 10.0;

/// One held-out verdict.
pub(super) struct Outcome {
    inputs: [f32; 3],
    right: bool,
}

impl Outcome {
    pub fn new(mean_evidence: Option<&Vec<f32>>, leaf: &Leaf, label: usize) -> Self {
        let by_evidence = mean_evidence.cloned().map(|mut scores| (softmax(&mut scores), scores[leaf.class]).1);
        Self { inputs: Calibration::inputs(by_evidence, leaf.purity()), right: leaf.class == label }
    }
}

pub(super) fn fit(outcomes: &[Outcome], prior: [f32; 3]) -> Calibration {
    let mut weights = prior.to_vec();
    minimise(&mut weights, 50, 1e-6, |weights, gradient| {
        let mut loss: f64 = (0..3).map(|at| penalty(weights[at], prior[at], PRIOR_STRENGTH, &mut gradient[at])).sum();
        for outcome in outcomes {
            let mut scores = [0.0, dot(weights, &outcome.inputs)];
            loss += log_loss(&mut scores, usize::from(outcome.right));
            add_scaled(gradient, scores[1], &outcome.inputs);
        }
        loss
    });
    let texts = outcomes.len() as f32;
    Calibration { weights: [weights[0], weights[1], weights[2]], most: ((texts + 1.0) / (texts + 2.0)).min(0.99) }
}
