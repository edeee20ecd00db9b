//! Logistic regression on the means of the steps' embeddings.

use std::sync::Arc;

use multiversion::multiversion;
use rustc_hash::FxHashMap;

use super::{Candidate, Candidates, Sample};
use crate::engine::learn::fit::minimise::{log_loss, minimise, penalty};
use crate::engine::learn::prepare::folds::{FoldSet, Folds};
use crate::engine::model::{Learned, Matcher, Summary};
use crate::engine::numeric::{add_scaled, dot, mean, mean_and_spread};

const SHRINKAGE: f32 = 30.0;
/// A column that varies less than this is not magnified further, since it is mostly noise.
const LEAST_SPREAD: f32 = 1e-3;
/// Rows are padded to whole vectors.
const PADDING: usize = 16;

/// A row for each text, with standardised columns and then a constant one.
pub struct Table {
    values: Vec<f32>,
    width: usize,
    /// What each column was shifted and divided by.
    moments: Vec<(f32, f32)>,
}

/// For each class, a weight for each column of a table.
pub struct DenseModel(Vec<f32>);

impl Table {
    pub fn new(rows: &[Vec<f32>]) -> Self {
        let columns = rows.first().map_or(0, Vec::len);
        let moments_of = |column: usize| mean_and_spread(&rows.iter().map(|row| row[column]).collect::<Vec<_>>());
        let moments: Vec<_> =
            (0..columns).map(moments_of).map(|(mean, spread)| (mean, spread + LEAST_SPREAD)).collect();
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
        Self { values, width, moments }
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
        let usual = mean(&relevance);
        (0..self.width)
            .map(|column| SHRINKAGE * relevance.get(column).map_or(1.0, |relevance| usual / relevance))
            .collect()
    }

    /// A text's score for each class.
    pub fn scores(&self, model: &DenseModel, text: usize) -> Vec<f32> {
        model.0.chunks(self.width).map(|weights| dot(weights, self.row(text))).collect()
    }

    /// One class's weight for each column's raw value.
    fn raw_weights(&self, model: &DenseModel, class: usize) -> Vec<f32> {
        model.0[class * self.width..].iter().zip(&self.moments).map(|(weight, (_, spread))| weight / spread).collect()
    }
}

/// For each class, the steps that mean what its texts do. Nothing without embeddings.
pub fn propose<'a>(sample: &Sample, held_out: FoldSet) -> Candidates<'a> {
    let (examples, plan) = (&sample.data.examples.all, &sample.data.plan);
    let rows = examples.iter().map(|example| Some(example.measured.embedding.as_ref()?.columns().map(mean).collect()));
    let Some(rows) = rows.collect::<Option<Vec<Vec<f32>>>>() else { return Vec::new() };
    let table = Table::new(&rows);
    let folds = plan.other_folds(held_out).chain([0]).map(|fold| held_out | fold);
    let models: FxHashMap<_, _> = folds.map(|without| (without, table.fit(plan, &plan.outside(without)))).collect();
    let of_class = |class: usize| {
        let weights: FxHashMap<_, _> =
            models.iter().map(|(&without, model)| (without, table.raw_weights(model, class))).collect();
        let value = |(row, &text): (usize, &usize)| dot(&weights[&(held_out | sample.fold(row))], &rows[text]);
        Candidate::learned(sample.texts.iter().enumerate().map(value).collect(), move |without| {
            Matcher::Learned(Learned { embedding: weights[&without].clone(), ..Learned::default() }, Summary::Mean)
        })
    };
    (0..plan.classes).filter_map(of_class).map(Arc::new).collect()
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
