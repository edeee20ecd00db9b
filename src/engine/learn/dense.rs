//! Logistic regression on the means, over each text's steps, of some values of a step.

use multiversion::multiversion;

use super::folds::Folds;
use super::minimise::{log_loss, minimise, penalty};
use crate::engine::numeric::{add_scaled, dot, mean_and_spread};

/// Rows are padded to whole vectors.
const PADDING: usize = 16;

/// A row for each text, with standardised columns and then a constant one.
pub(super) struct Table {
    values: Vec<f32>,
    width: usize,
    /// What each column was shifted and divided by.
    moments: Vec<(f32, f32)>,
    /// How strongly weights are drawn to zero.
    shrinkage: f32,
}

/// For each class, a weight for each column of a table.
pub(super) struct DenseModel(Vec<f32>);

impl Table {
    /// A column that varies less than `least_spread` is not magnified further, since it is mostly noise.
    pub fn new(rows: &[Vec<f32>], least_spread: f32, shrinkage: f32) -> Self {
        let columns = rows.first().map_or(0, Vec::len);
        let moments_of = |column: usize| mean_and_spread(&rows.iter().map(|row| row[column]).collect::<Vec<_>>());
        let moments: Vec<_> =
            (0..columns).map(moments_of).map(|(mean, spread)| (mean, spread + least_spread)).collect();
        let width = (columns + 1).next_multiple_of(PADDING);
        let mut values = vec![0.0; rows.len() * width];
        for (standard, row) in values.chunks_mut(width).zip(rows) {
            standard
                .iter_mut()
                .zip(row)
                .zip(&moments)
                .for_each(|((standard, value), (mean, spread))| *standard = (value - mean) / spread);
            // A large constant takes a small weight, so shrinkage leaves the intercept nearly free.
            standard[columns] = 5.0;
        }
        Self { values, width, moments, shrinkage }
    }

    #[inline]
    fn row(&self, text: usize) -> &[f32] {
        &self.values[text * self.width..][..self.width]
    }

    pub fn fit(&self, plan: &Folds, training: &[usize]) -> DenseModel {
        let mut weights = vec![0.0; plan.classes * self.width];
        let strengths = self.strengths(plan, training);
        minimise(&mut weights, 40, 1e-3, |weights, gradient| {
            let shrunk = weights
                .iter()
                .zip(&mut *gradient)
                .zip(strengths.iter().cycle())
                .map(|((&weight, slope), &strength)| penalty(weight, 0.0, strength, slope));
            shrunk.sum::<f64>() + data_loss(self, plan, training, weights, gradient)
        });
        DenseModel(weights)
    }

    /// How strongly each column's weights are shrunk: less where the classes' means differ more.
    fn strengths(&self, plan: &Folds, training: &[usize]) -> Vec<f32> {
        let mut sums = vec![vec![0.0; self.width]; plan.classes];
        training.iter().for_each(|&text| add_scaled(&mut sums[plan.labels[text]], 1.0, self.row(text)));
        let sizes = plan.class_sizes(training.iter().copied());
        let between = |column: usize| {
            sums.iter().zip(&sizes).map(|(sums, &size)| sums[column].powi(2) / size.max(1) as f32).sum::<f32>()
        };

        let relevance: Vec<f32> =
            (0..self.moments.len()).map(|column| (between(column) + plan.classes as f32).sqrt()).collect();
        let usual = crate::engine::numeric::mean(&relevance);
        (0..self.width)
            .map(|column| self.shrinkage * relevance.get(column).map_or(1.0, |relevance| usual / relevance))
            .collect()
    }

    /// The nearest model in which every class reads the same sum of columns, each with a factor of its own.
    pub fn along_one_scale(&self, model: &DenseModel) -> DenseModel {
        let classes = || model.0.chunks(self.width).map(|weights| &weights[..self.moments.len()]);
        // Power iteration finds the direction that the classes' weights most lie along.
        let mut scale: Vec<f32> = classes().next().unwrap_or_default().iter().map(|weight| weight + 1e-3).collect();
        for _ in 0..30 {
            let mut next = vec![0.0; scale.len()];
            classes().for_each(|weights| add_scaled(&mut next, dot(weights, &scale), weights));
            let length = dot(&next, &next).sqrt().max(f32::MIN_POSITIVE);
            scale = next.into_iter().map(|weight| weight / length).collect();
        }
        let mut graded = model.0.clone();
        for (graded, weights) in graded.chunks_mut(self.width).zip(classes()) {
            graded.iter_mut().zip(&scale).for_each(|(graded, along)| *graded = along * dot(weights, &scale));
        }
        DenseModel(graded)
    }

    /// A text's score for each class.
    pub fn scores(&self, model: &DenseModel, text: usize) -> Vec<f32> {
        model.0.chunks(self.width).map(|weights| dot(weights, self.row(text))).collect()
    }

    /// Each column's mean over the texts.
    pub fn means(&self) -> impl Iterator<Item = f32> {
        self.moments.iter().map(|&(mean, _)| mean)
    }

    /// For each column, each class's weight for the raw value less its mean.
    pub fn raw_weights(&self, model: &DenseModel) -> Vec<Vec<f32>> {
        let of_column = |(column, &(_, spread)): (usize, &(f32, f32))| {
            model.0.chunks(self.width).map(|weights| weights[column] / spread).collect()
        };
        self.moments.iter().enumerate().map(of_column).collect()
    }

    /// Each class's score for a text that is at every column's mean.
    pub fn intercepts(&self, model: &DenseModel) -> Vec<f32> {
        let constant = self.moments.len();
        model.0.chunks(self.width).map(|weights| weights[constant] * self.values[constant]).collect()
    }
}

#[multiversion(targets = "simd")]
fn data_loss(table: &Table, plan: &Folds, training: &[usize], weights: &[f32], gradient: &mut [f32]) -> f64 {
    let mut scores = vec![0.0; plan.classes];
    let mut loss = 0.0;
    for &text in training {
        let row = table.row(text);
        for (score, weights) in scores.iter_mut().zip(weights.chunks(table.width)) {
            *score = dot(weights, row);
        }
        loss += log_loss(&mut scores, plan.labels[text]);
        for (&error, gradient) in scores.iter().zip(gradient.chunks_mut(table.width)) {
            add_scaled(gradient, error, row);
        }
    }
    loss
}
