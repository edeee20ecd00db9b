//! Merges the scorers into one log-odds for each class, by logistic regression on their held-out scores.

use super::minimise::{log_loss, minimise, penalty};
use super::scorers::Scorer;
use crate::engine::numeric::{add_scaled, dot, mean};

const INTERCEPT_SHRINKAGE: f32 = 1.0;
const WEIGHT_SHRINKAGE: f32 = 2.0;

/// For each scorer, a score for each class.
pub(super) type Scores = Vec<Vec<f32>>;

pub(super) struct Merger {
    pub parts: Vec<Part>,
    pub intercepts: Vec<f32>,
    loss: f64,
}

/// One scorer's share in the merger.
pub(super) struct Part {
    pub scorer: usize,
    /// For each class, a weight for the scorer's score of each class.
    matrix: Vec<Vec<f32>>,
    /// For its standardised scores, so the parts can be compared by it.
    pub weight: f32,
}

impl Part {
    /// What a scorer's scores, or its weights for one feature, add to each class.
    pub fn apply(&self, scores: &[f32]) -> Vec<f32> {
        centred(self.matrix.iter().map(|weights| dot(weights, scores)).collect())
    }
}

fn centred(mut scores: Vec<f32>) -> Vec<f32> {
    let mean = mean(&scores);
    scores.iter_mut().for_each(|score| *score -= mean);
    scores
}

/// One scorer's scores, centred and scaled to spread 1.
struct Standard {
    rows: Vec<Vec<f32>>,
    means: Vec<f32>,
    spread: f32,
}

impl Standard {
    fn new(texts: &[(Scores, usize)], scorer: usize, classes: usize) -> Self {
        let mut rows: Vec<_> = texts.iter().map(|(scores, _)| centred(scores[scorer].clone())).collect();
        let mut means = vec![0.0; classes];
        rows.iter().for_each(|row| add_scaled(&mut means, 1.0 / texts.len() as f32, row));
        rows.iter_mut().for_each(|row| add_scaled(row, -1.0, &means));
        let spread =
            (mean(&rows.iter().map(|row| dot(row, row)).collect::<Vec<_>>()) / classes as f32).sqrt().max(1e-3);
        rows.iter_mut().flatten().for_each(|score| *score /= spread);
        Self { rows, means, spread }
    }
}

impl Merger {
    /// Drops the scorers that do not earn their place. `texts` are held-out scores, each with the true class.
    pub fn fit(scorers: &[Scorer], texts: &[(Scores, usize)], classes: usize) -> Self {
        let standard: Vec<_> = (0..scorers.len()).map(|scorer| Standard::new(texts, scorer, classes)).collect();
        let labels: Vec<_> = texts.iter().map(|&(_, label)| label).collect();
        let fit = |kept: &[usize]| Self::fit_exactly(scorers, kept, &standard, &labels, classes);
        let mut kept: Vec<usize> = (0..scorers.len()).collect();
        let mut best = fit(&kept);
        for (scorer, kind) in scorers.iter().enumerate() {
            let others: Vec<usize> = kept.iter().copied().filter(|&other| other != scorer).collect();
            if others.is_empty() {
                break;
            }
            let without = fit(&others);
            let misleads = best.parts.iter().any(|part| part.scorer == scorer && part.weight <= 0.0);
            if misleads || without.loss - best.loss < kind.least_gain() * best.loss {
                (kept, best) = (others, without);
            }
        }
        best
    }

    /// The parameters are each class's intercept, then for each scorer one weight and a matrix of corrections.
    /// The corrections let a middle class, such as an intermediate level, borrow from its neighbours' scores.
    fn fit_exactly(
        scorers: &[Scorer],
        kept: &[usize],
        standard: &[Standard],
        labels: &[usize],
        classes: usize,
    ) -> Self {
        let width = 1 + classes * classes;
        let mut point = vec![0.0; classes + kept.len() * width];
        kept.iter().enumerate().for_each(|(at, &scorer)| point[classes + at * width] = scorers[scorer].prior_weight());
        let prior = point.clone();
        let strength = |at: usize| match at.checked_sub(classes) {
            None => INTERCEPT_SHRINKAGE,
            Some(at) if at % width == 0 => WEIGHT_SHRINKAGE,
            // The more corrections there are, the less the texts say of each.
            Some(_) => (classes * classes) as f32,
        };
        let loss = minimise(&mut point, 60, 1e-4, |point, gradient| {
            let mut loss: f64 =
                (0..point.len()).map(|at| penalty(point[at], prior[at], strength(at), &mut gradient[at])).sum();
            let (intercepts, parts) = point.split_at(classes);
            let (intercept_slopes, part_slopes) = gradient.split_at_mut(classes);
            let mut scores = vec![0.0; classes];
            for (text, &label) in labels.iter().enumerate() {
                let rows = kept.iter().map(|&scorer| &standard[scorer].rows[text]);
                scores.copy_from_slice(intercepts);
                for (row, part) in rows.clone().zip(parts.chunks(width)) {
                    add_scaled(&mut scores, part[0], row);
                    row.iter()
                        .zip(part[1..].chunks(classes))
                        .for_each(|(&score, corrections)| add_scaled(&mut scores, score, corrections));
                }
                loss += log_loss(&mut scores, label);
                add_scaled(intercept_slopes, 1.0, &scores);
                for (row, slopes) in rows.zip(part_slopes.chunks_mut(width)) {
                    slopes[0] += dot(&scores, row);
                    row.iter()
                        .zip(slopes[1..].chunks_mut(classes))
                        .for_each(|(&score, slopes)| add_scaled(slopes, score, &scores));
                }
            }
            loss
        });
        let mut merger = Self { parts: Vec::new(), intercepts: centred(point[..classes].to_vec()), loss };
        for (&scorer, parameters) in kept.iter().zip(point[classes..].chunks(width)) {
            let Standard { means, spread, .. } = &standard[scorer];
            let entry = |to: usize, from: usize| {
                (parameters[1 + from * classes + to] + f32::from(to == from) * parameters[0]) / spread
            };
            // Rows that sum to zero centre the scores that they are applied to.
            let matrix = (0..classes).map(|to| centred((0..classes).map(|from| entry(to, from)).collect())).collect();
            let part = Part { scorer, matrix, weight: parameters[0] };
            add_scaled(&mut merger.intercepts, -1.0, &part.apply(means));
            merger.parts.push(part);
        }
        merger
    }

    /// A text's mean evidence for each class.
    pub fn apply(&self, scores: &Scores) -> Vec<f32> {
        let mut merged = self.intercepts.clone();
        self.parts.iter().for_each(|part| add_scaled(&mut merged, 1.0, &part.apply(&scores[part.scorer])));
        merged
    }
}
