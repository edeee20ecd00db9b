//! Whether words count for more near the end of a text, as they do where writers sum up.

use super::minimise::{log_loss, minimise};
use crate::engine::model::emphasis_at;
use crate::engine::numeric::dot;

const CHOICES: [f32; 2] = [1.5, 4.0];
/// An emphasis must lower the loss by this share, and by this much in all, or words count alike everywhere.
const LEAST_SHARE: f64 = 0.02;
const LEAST_GAIN: f64 = 4.0;

/// `scores` are a text's word scores for each class, then the same with every word weighted by its lateness.
pub(super) fn apply(scores: &[f32], emphasis: f32) -> Vec<f32> {
    let (plain, late) = scores.split_at(scores.len() / 2);
    let (at_start, at_end) = (emphasis_at(emphasis, 0.0), emphasis_at(emphasis, 1.0));
    plain.iter().zip(late).map(|(plain, late)| at_start * plain + (at_end - at_start) * late).collect()
}

/// Chooses on held-out scores, each with the true class.
pub(super) fn choose(texts: &[(&[f32], usize)]) -> f32 {
    let plain = loss(texts, 0.0);
    let mut best = (0.0, plain - LEAST_GAIN.max(LEAST_SHARE * plain));
    for emphasis in CHOICES {
        match loss(texts, emphasis) {
            loss if loss < best.1 => best = (emphasis, loss),
            _ => break,
        }
    }
    best.0
}

/// The log loss with the best sharpness and intercepts.
fn loss(texts: &[(&[f32], usize)], emphasis: f32) -> f64 {
    let rows: Vec<_> = texts.iter().map(|&(scores, label)| (apply(scores, emphasis), label)).collect();
    let classes = rows.first().map_or(0, |(scores, _)| scores.len());
    let mut point = [vec![0.0; classes], vec![3.0]].concat();
    minimise(&mut point, 15, 1e-4, |point, gradient| {
        let mut errors = vec![0.0; classes];
        let of_text = |(scores, label): &(Vec<f32>, usize)| {
            (0..classes).for_each(|class| errors[class] = point[class] + point[classes] * scores[class]);
            let loss = log_loss(&mut errors, *label);
            crate::engine::numeric::add_scaled(gradient, 1.0, &errors);
            gradient[classes] += dot(&errors, scores);
            loss
        };
        rows.iter().map(of_text).sum()
    })
}
