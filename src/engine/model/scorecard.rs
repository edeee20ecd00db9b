//! A scorecard: patterns that each give points to each class. The points add up to the log-odds.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::engine::numeric::{add_scaled, is_moderate};

/// Its rows are the model's first patterns.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Scorecard {
    /// For each row, each class's points for one unit of its value.
    pub weights: Vec<Vec<f32>>,
    /// From the shortest texts up. The last is for every text of its length or more.
    pub lengths: Vec<AtLength>,
}

/// How the rows count in texts of one length. A few lines show less than a whole text does, and not of all rows alike.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AtLength {
    pub words: f32,
    /// Each class's points before any row.
    pub start: Vec<f32>,
    /// For each row, the value that gives no points.
    pub usual: Vec<f32>,
    /// For each row, what its points are multiplied by.
    pub factors: Vec<f32>,
}

impl AtLength {
    /// With every row at its full weight.
    pub fn whole(words: f32, start: Vec<f32>, usual: Vec<f32>) -> Self {
        Self { words, start, factors: vec![1.0; usual.len()], usual }
    }

    /// What a row's weights are multiplied by to give its points.
    pub fn amount(&self, row: usize, value: Option<f32>) -> f32 {
        value.map_or(0.0, |value| self.factors[row] * (value - self.usual[row]))
    }
}

impl Scorecard {
    pub fn rows(&self) -> usize {
        self.weights.len()
    }

    /// How the rows count in a text of ordinary length.
    pub fn whole(&self) -> &AtLength {
        &self.lengths[self.lengths.len() - 1]
    }

    pub fn at(&self, words: f32) -> Cow<'_, AtLength> {
        let longer = self.lengths.partition_point(|length| length.words <= words);
        let Some(above) = self.lengths.get(longer) else { return Cow::Borrowed(self.whole()) };
        let Some(below) = longer.checked_sub(1).map(|shorter| &self.lengths[shorter]) else {
            // Evidence grows with the root of a text's length.
            let scaled = |values: &[f32]| values.iter().map(|value| value * (words / above.words).sqrt()).collect();
            let (start, factors) = (scaled(&above.start), scaled(&above.factors));
            return Cow::Owned(AtLength { words, start, usual: above.usual.clone(), factors });
        };
        let way = (words / below.words).ln() / (above.words / below.words).ln();
        let between =
            |from: &[f32], to: &[f32]| from.iter().zip(to).map(|(from, to)| from + way * (to - from)).collect();
        Cow::Owned(AtLength {
            words,
            start: between(&below.start, &above.start),
            usual: between(&below.usual, &above.usual),
            factors: between(&below.factors, &above.factors),
        })
    }

    /// Each class's points, given each row's value.
    pub fn log_odds(&self, length: &AtLength, values: impl Iterator<Item = Option<f32>>) -> Vec<f32> {
        let mut points = length.start.clone();
        for (row, (weights, value)) in self.weights.iter().zip(values).enumerate() {
            add_scaled(&mut points, length.amount(row, value), weights);
        }
        points
    }

    pub(super) fn is_sound(&self, classes: usize, patterns: usize) -> bool {
        let fits = |values: &[f32], count: usize| values.len() == count && is_moderate(values);
        let length_fits = |length: &AtLength| {
            (1.0..1e9).contains(&length.words)
                && fits(&length.start, classes)
                && fits(&length.usual, self.rows())
                && fits(&length.factors, self.rows())
        };
        self.rows() <= patterns
            && self.weights.iter().all(|weights| fits(weights, classes))
            && !self.lengths.is_empty()
            && self.lengths.iter().all(length_fits)
            && self.lengths.is_sorted_by(|a, b| a.words < b.words)
    }
}
