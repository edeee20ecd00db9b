//! Multinomial logistic regression on columns, which is what a scorecard is.

use multiversion::multiversion;

use super::minimise::{minimise, penalty};
use crate::engine::numeric::{add_scaled, dot, exp, sum};

const START_SHRINKAGE: f32 = 0.3;
/// A weight also costs its own size, as in the lasso, so that a row says little of the classes that it does not tell
/// apart. Below this size the cost is rounded off.
const SMALL: f32 = 0.1;

/// Points for each class and text, of which only the size is to be learned.
#[derive(Clone)]
pub struct Scaled {
    pub points: Vec<Vec<f32>>,
    /// The size to expect, and how strongly.
    pub prior: f32,
    pub strength: f32,
}

#[derive(Clone)]
pub struct Regression<'a> {
    pub classes: usize,
    pub labels: &'a [usize],
    /// 1 for each text that is learned from, and 0 for the rest.
    pub mask: Vec<f32>,
    pub scaled: Vec<Scaled>,
    /// Columns that get a weight for each class, and how strongly those are drawn to zero.
    pub free: Vec<(&'a [f32], f32)>,
}

#[derive(Clone, Default)]
pub struct Fit {
    /// Each class's start, each scaled block's size, then each free column's weights.
    point: Vec<f32>,
    classes: usize,
    scaled: usize,
    /// With the penalties.
    pub loss: f64,
}

impl Fit {
    pub fn start(&self) -> &[f32] {
        &self.point[..self.classes]
    }

    pub fn sizes(&self) -> &[f32] {
        &self.point[self.classes..][..self.scaled]
    }

    pub fn weights(&self) -> impl Iterator<Item = &[f32]> {
        self.point[self.classes + self.scaled..].chunks(self.classes)
    }

    pub fn without_column(mut self, column: usize) -> Self {
        let first = self.classes + self.scaled + column * self.classes;
        self.point.drain(first..first + self.classes);
        self
    }
}

impl Regression<'_> {
    pub fn fit(&self) -> Fit {
        let point = vec![0.0; self.classes].into_iter().chain(self.scaled.iter().map(|scaled| scaled.prior)).collect();
        self.refit(&Fit { point, classes: self.classes, scaled: self.scaled.len(), loss: 0.0 })
    }

    /// Starts from a fit to the first of the free columns.
    pub fn refit(&self, from: &Fit) -> Fit {
        let mut point = from.point.clone();
        point.resize(self.classes + self.scaled.len() + self.free.len() * self.classes, 0.0);
        let loss = minimise(&mut point, 40, 3e-4, |point, gradient| loss(self, point, gradient));
        Fit { point, loss, ..*from }
    }

    /// For each class and text.
    pub fn log_odds(&self, fit: &Fit) -> Vec<Vec<f32>> {
        log_odds(self, &fit.point)
    }

    /// For each class and text.
    pub fn probabilities(&self, fit: &Fit) -> Vec<Vec<f32>> {
        let mut chances = self.log_odds(fit);
        softmax(&mut chances);
        chances
    }

    /// How much likelier each class should have been for each text that is learned from.
    pub fn residuals(&self, probabilities: &[Vec<f32>]) -> Vec<Vec<f32>> {
        let of_class = |(class, chances): (usize, &Vec<f32>)| {
            let texts = chances.iter().zip(self.labels).zip(&self.mask);
            texts.map(|((chance, &label), counts)| counts * (f32::from(label == class) - chance)).collect()
        };
        probabilities.iter().enumerate().map(of_class).collect()
    }
}

#[multiversion(targets = "simd")]
fn log_odds(regression: &Regression, point: &[f32]) -> Vec<Vec<f32>> {
    let (start, rest) = point.split_at(regression.classes);
    let (sizes, weights) = rest.split_at(regression.scaled.len());
    let mut odds: Vec<_> = start.iter().map(|&start| vec![start; regression.labels.len()]).collect();
    for (class, odds) in odds.iter_mut().enumerate() {
        for (scaled, &size) in regression.scaled.iter().zip(sizes) {
            add_scaled(odds, size, &scaled.points[class]);
        }
        for ((column, _), weights) in regression.free.iter().zip(weights.chunks(regression.classes)) {
            add_scaled(odds, weights[class], column);
        }
    }
    odds
}

/// Across the classes, for all texts at once.
#[multiversion(targets = "simd")]
fn softmax(odds: &mut [Vec<f32>]) {
    let mut tops = odds[0].clone();
    for odds in odds.iter() {
        tops.iter_mut().zip(odds).for_each(|(top, &odds)| *top = if odds > *top { odds } else { *top });
    }
    let mut sums = vec![0.0; tops.len()];
    for odds in odds.iter_mut() {
        odds.iter_mut().zip(&tops).for_each(|(odds, top)| *odds = exp(*odds - top));
        add_scaled(&mut sums, 1.0, odds);
    }
    for odds in odds.iter_mut() {
        odds.iter_mut().zip(&sums).for_each(|(odds, sum)| *odds /= sum);
    }
}

#[multiversion(targets = "simd")]
fn loss(regression: &Regression, point: &[f32], gradient: &mut [f32]) -> f64 {
    let Regression { classes, labels, mask, scaled, free } = regression;
    let mut errors = log_odds(regression, point);
    softmax(&mut errors);
    // The logarithm of a product of many chances at a time: it is the slow part.
    let (mut loss, mut product) = (0.0, 1.0_f64);
    for (text, (&label, &counts)) in labels.iter().zip(mask).enumerate() {
        product *= if counts > 0.0 { f64::from(errors[label][text]) } else { 1.0 };
        errors[label][text] -= 1.0;
        if product < 1e-250 {
            (loss, product) = (loss - product.ln(), 1.0);
        }
    }
    loss -= product.ln();
    let first_free = classes + scaled.len();
    for (class, errors) in errors.iter_mut().enumerate() {
        errors.iter_mut().zip(mask).for_each(|(error, counts)| *error *= counts);
        gradient[class] += sum(errors);
        loss += penalty(point[class], 0.0, START_SHRINKAGE, &mut gradient[class]);
        for (slope, scaled) in gradient[*classes..].iter_mut().zip(scaled) {
            *slope += dot(errors, &scaled.points[class]);
        }
        for (at, (column, strength)) in (first_free + class..).step_by(*classes).zip(free) {
            gradient[at] += dot(errors, column);
            loss += penalty(point[at], 0.0, *strength, &mut gradient[at]);
            let size = (point[at] * point[at] + SMALL * SMALL).sqrt();
            gradient[at] += point[at] / size;
            loss += f64::from(size - SMALL);
        }
    }
    for (at, scaled) in (*classes..).zip(scaled) {
        loss += penalty(point[at], scaled.prior, scaled.strength, &mut gradient[at]);
    }
    loss
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn recovers_the_odds_of_each_value_and_passes_over_masked_texts() {
        // Three in four are of class 1 where the column is 1, and one in four where it is −1.
        let (labels, column) =
            ([1, 1, 1, 0, 1, 0, 0, 0, 0].repeat(100), [1., 1., 1., 1., -1., -1., -1., -1., 1.].repeat(100));
        let mask = [1., 1., 1., 1., 1., 1., 1., 1., 0.].repeat(100);
        let regression =
            Regression { classes: 2, labels: &labels, mask, scaled: Vec::new(), free: vec![(&column, 0.01)] };
        let chances = regression.probabilities(&regression.fit());
        assert!((chances[1][0] - 0.75).abs() < 0.01 && (chances[1][4] - 0.25).abs() < 0.01, "{:?}", &chances[1][..5]);
    }
}
