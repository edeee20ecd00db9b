//! Limited-memory BFGS, for the smooth convex losses of the scorers, the merger and the calibration.

use std::collections::VecDeque;

use crate::engine::numeric::{add_scaled, dot, softmax};

const MEMORY: usize = 8;

/// Moves `point` downhill until a step gains less than `tolerance` of the loss, or for `most_steps`, and returns the
/// loss there. `loss` adds its gradient to a zeroed slice.
pub fn minimise(
    point: &mut Vec<f32>,
    most_steps: usize,
    tolerance: f64,
    loss: impl Fn(&[f32], &mut [f32]) -> f64,
) -> f64 {
    let evaluate = |point: &[f32]| {
        let mut gradient = vec![0.0; point.len()];
        (loss(point, &mut gradient), gradient)
    };
    let (mut value, mut gradient) = evaluate(point);
    let mut history = VecDeque::new();
    for _ in 0..most_steps {
        crate::engine::workers::checkpoint();
        let direction = descent_direction(&gradient, &history);
        let slope = f64::from(dot(&direction, &gradient));
        let mut trials = (0..12).map(|halvings| 0.4_f32.powi(halvings)).map(|length| {
            let mut trial = point.clone();
            add_scaled(&mut trial, length, &direction);
            (length, evaluate(&trial), trial)
        });
        let accepted =
            trials.find(|(length, (trial_value, _), _)| *trial_value < value + 1e-4 * f64::from(*length) * slope);
        let Some((_, (next_value, next_gradient), next)) = accepted else { break };
        let (step, change) = (difference(&next, point), difference(&next_gradient, &gradient));
        if dot(&step, &change) > 1e-10 {
            history.truncate(MEMORY - 1);
            history.push_front((step, change));
        }
        let gain = value - next_value;
        (*point, value, gradient) = (next, next_value, next_gradient);
        if gain < tolerance * value && history.len() > 2 {
            break;
        }
    }
    value
}

fn difference(a: &[f32], b: &[f32]) -> Vec<f32> {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}

/// `history` holds steps with their changes of gradient, newest first.
fn descent_direction(gradient: &[f32], history: &VecDeque<(Vec<f32>, Vec<f32>)>) -> Vec<f32> {
    let mut direction: Vec<f32> = gradient.iter().map(|slope| -slope).collect();
    let mut factors = Vec::new();
    for (step, change) in history {
        let factor = dot(step, &direction) / dot(step, change);
        add_scaled(&mut direction, -factor, change);
        factors.push(factor);
    }
    let first_scale = 0.3 / dot(gradient, gradient).sqrt().max(1e-6);
    let scale = history.front().map_or(first_scale, |(step, change)| dot(step, change) / dot(change, change));
    direction.iter_mut().for_each(|value| *value *= scale);
    for ((step, change), factor) in history.iter().zip(factors).rev() {
        let correction = factor - dot(change, &direction) / dot(step, change);
        add_scaled(&mut direction, correction, step);
    }
    direction
}

/// The log loss of `scores` for `label`. Leaves its gradient in `scores`.
#[inline]
pub fn log_loss(scores: &mut [f32], label: usize) -> f64 {
    let right = scores[label];
    let loss = softmax(scores) - right;
    scores[label] -= 1.0;
    f64::from(loss)
}

/// `strength / 2 × (value − centre)²`. Adds its slope to `gradient`.
#[inline]
pub fn penalty(value: f32, centre: f32, strength: f32, gradient: &mut f32) -> f64 {
    *gradient += strength * (value - centre);
    f64::from(strength * (value - centre).powi(2) / 2.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_floor_of_a_narrow_valley() {
        let mut point = vec![0.0; 2];
        minimise(&mut point, 50, 0.0, |at, slope| {
            penalty(at[0], 3.0, 100.0, &mut slope[0]) + penalty(at[1], -2.0, 0.1, &mut slope[1])
        });
        assert!((point[0] - 3.0).abs() < 1e-3 && (point[1] + 2.0).abs() < 1e-2, "{point:?}");
    }
}
