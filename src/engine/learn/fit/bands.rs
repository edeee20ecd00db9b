//! Puts a fitted sum on the scale of the scores, and cuts that into the classes' bands.

use super::minimise::log_loss;
use crate::engine::learn::prepare::grading::Grading;
use crate::engine::model::Grades;
use crate::engine::numeric::{argmax, correlation, mean_and_spread};

/// A sum that says little of the grades is stretched no further than one with this correlation.
const LEAST_CORRELATION: f32 = 0.3;

/// From a fitted sum to a score.
#[derive(Clone, Copy)]
pub struct Line {
    start: f32,
    pub slope: f32,
}

impl Line {
    pub fn at(self, sum: f32) -> f32 {
        self.start + self.slope * sum
    }
}

/// Each text has its fitted sum, its number and its class. The sums predict the numbers, standardised by `moments`.
pub fn fit(grading: &Grading, texts: &[(f32, f32, usize)], moments: [f32; 2]) -> (Grades, Line) {
    let (sums, numbers): (Vec<f32>, Vec<f32>) = texts.iter().map(|&(sum, number, _)| (sum, number)).unzip();
    let [middle, spread] = moments;
    // Least squares draws every text towards the middle. That is right for a number, but grades should spread as widely
    // as their places do.
    let shrunk = if grading.has_scores { 1.0 } else { correlation(&sums, &numbers).max(LEAST_CORRELATION) };
    let line = Line { start: middle, slope: spread / shrunk };
    let scores: Vec<f32> = sums.iter().map(|&sum| line.at(sum)).collect();

    // Cuts among the numbers are those of their bands. Among the scores, they give each grade as often as it occurs.
    let mut sorted = if grading.has_scores { numbers } else { scores.clone() };
    sorted.sort_unstable_by(f32::total_cmp);
    let cut = |rank: usize| {
        let below = texts.iter().filter(|(.., class)| grading.order[..rank].contains(class)).count();
        sorted[below.saturating_sub(1)].midpoint(sorted[below.min(sorted.len() - 1)])
    };
    let ends = |keep: fn(f32, f32) -> f32| grading.targets.iter().copied().reduce(keep).unwrap_or_default();
    let grades = |sharpness: f32| Grades {
        order: grading.order.clone(),
        cuts: (1..grading.order.len()).map(cut).collect(),
        sharpness,
        spread,
        limits: grading.has_scores.then(|| [ends(f32::min), ends(f32::max)]),
    };
    let blunt = grades(0.25 / mean_and_spread(&scores).1.max(spread));
    // With few texts no sharp edge can be trusted, however well they fall apart.
    let sharpened = |step: i32| Grades { sharpness: blunt.sharpness * 1.25_f32.powi(step), ..blunt.clone() };
    let fit_of = |step: i32| {
        let grades = sharpened(step);
        let losses = scores.iter().zip(texts).map(|(&score, text)| log_loss(&mut grades.points_at(score), text.2));
        -(losses.sum::<f64>() as f32) - (grades.sharpness * spread).powi(2) / 20.0
    };
    (sharpened(argmax((0..20).map(fit_of)) as i32), line)
}
