//! How a scorecard's rows count in short texts, learned from the openings of the training texts.

use super::regression::{Regression, Scaled};
use crate::engine::learn::prepare::Prepared;
use crate::engine::learn::prepare::folds::FoldSet;
use crate::engine::model::{AtLength, Courses, Model, Weigher};
use crate::engine::numeric::mean;

const STRENGTH: f32 = 6.0;

/// One for each length of opening. `version` is the model with channels that were learned without some folds.
pub fn of_openings(
    data: &Prepared,
    held_out: FoldSet,
    version: impl Fn(FoldSet) -> Model,
    weights: &[Vec<f32>],
    tied: usize,
) -> Vec<AtLength> {
    // Each opening is read by channels that were learned without its text.
    let (mut values, mut weigher) = (vec![(Vec::new(), Vec::new()); data.excerpts.len()], Weigher::default());
    for fold in data.plan.other_folds(held_out).filter(|_| !data.excerpts.is_empty()) {
        let model = version(held_out | fold);
        for (excerpts, (values, labels)) in data.excerpts.iter().zip(&mut values) {
            let openings = excerpts.texts.iter().zip(&excerpts.examples);
            for (&text, example) in openings.filter(|&(&text, _)| data.plan.is_in(text, fold)) {
                let findings = model.find(&example.measured, example.kept_terms(), &mut weigher, Courses::Dropped).0;
                values.push(findings.into_iter().map(|finding| finding.value).collect());
                labels.push(data.plan.labels[text]);
            }
        }
    }
    let lengths = data.excerpts.iter().zip(&values).map(|(excerpts, (values, labels))| {
        let words = excerpts.words as f32;
        fit(words, weights, tied, values, labels, data.plan.classes, (words / data.blank.domain.short_words()).sqrt())
    });
    lengths.collect()
}

/// `values` has each row's value in each opening. The first `tied` rows share one factor. `expected` is the factor to
/// expect before any opening is seen.
fn fit(
    words: f32,
    weights: &[Vec<f32>],
    tied: usize,
    values: &[Vec<Option<f32>>],
    labels: &[usize],
    classes: usize,
    expected: f32,
) -> AtLength {
    let known = |row: usize| values.iter().filter_map(|values| values[row]).collect::<Vec<_>>();
    let usual: Vec<f32> = (0..weights.len()).map(|row| mean(&known(row))).collect();
    let block_of = |row: usize| (row + 1).saturating_sub(tied.max(1));
    let blank = Scaled { points: vec![vec![0.0; labels.len()]; classes], prior: expected, strength: STRENGTH };
    let mut scaled = vec![blank; weights.len().checked_sub(1).map_or(0, |last| block_of(last) + 1)];
    for (row, weights) in weights.iter().enumerate() {
        for (points, weight) in scaled[block_of(row)].points.iter_mut().zip(weights) {
            for (points, values) in points.iter_mut().zip(values) {
                *points += weight * values[row].map_or(0.0, |value| value - usual[row]);
            }
        }
    }
    let mut regression = Regression { classes, labels, mask: vec![1.0; labels.len()], scaled, free: Vec::new() };
    let mut fit = regression.fit();
    // A row must not count the other way round than `rules` shows it, so one that would is left out.
    let mut is_left_out = vec![false; regression.scaled.len()];
    while fit.sizes().iter().any(|&size| size < 0.0) {
        for (block, _) in fit.sizes().iter().enumerate().filter(|(_, size)| **size < 0.0) {
            regression.scaled[block].points.iter_mut().for_each(|points| points.fill(0.0));
            is_left_out[block] = true;
        }
        fit = regression.fit();
    }
    let factor = |row: usize| if is_left_out[block_of(row)] { 0.0 } else { fit.sizes()[block_of(row)] };
    AtLength { words, start: fit.start().to_vec(), usual, factors: (0..weights.len()).map(factor).collect() }
}
