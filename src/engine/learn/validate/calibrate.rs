//! Fits confidence to how often held-out verdicts were right.

use crate::engine::learn::fit::minimise::{log_loss, minimise, penalty};
use crate::engine::model::Calibration;
use crate::engine::numeric::{add_scaled, dot};

/// The weights to expect before any verdict is seen, by what the model rests on.
pub const BY_POINTS: [f32; Calibration::INPUTS] = [1.0, 0.0, 0.0, 0.0, 0.0];
pub const BY_LEAF: [f32; Calibration::INPUTS] = [0.0, 0.9, 0.0, 0.0, -0.9];
const PRIOR_STRENGTH: f32 = 15.0;

/// `outcomes` are the grounds of held-out verdicts, each with whether it was right. `groups` were learned from.
pub fn fit(
    outcomes: &[([f32; Calibration::INPUTS], bool)],
    prior: [f32; Calibration::INPUTS],
    groups: usize,
) -> Calibration {
    let mut weights = prior.to_vec();
    minimise(&mut weights, 50, 1e-6, |weights, gradient| {
        let mut loss: f64 =
            (0..prior.len()).map(|at| penalty(weights[at], prior[at], PRIOR_STRENGTH, &mut gradient[at])).sum();
        for (inputs, right) in outcomes {
            let mut scores = [0.0, dot(weights, inputs)];
            loss += log_loss(&mut scores, usize::from(*right));
            add_scaled(gradient, scores[1], inputs);
        }
        loss
    });
    let most = ((groups as f32 + 1.0) / (groups as f32 + 2.0)).min(0.99);
    Calibration::expecting(std::array::from_fn(|at| weights[at]), most)
}
