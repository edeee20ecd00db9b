//! The classes' words as one block of a scorecard's regression.

use std::sync::Arc;

use crate::engine::learn::fit::regression::{Fit, Regression};
use crate::engine::learn::propose::Candidate;
use crate::engine::numeric::{add_scaled, centred, mean, mean_and_spread};

/// The classes' word scores, less their mean and scaled to spread 1.
pub struct WordScores {
    pub columns: Vec<Vec<f32>>,
    spread: f32,
}

impl WordScores {
    pub fn new(words: &[Arc<Candidate>]) -> Self {
        let mut columns: Vec<Vec<f32>> =
            words.iter().map(|class| class.values.iter().map(|value| value * class.spread).collect()).collect();
        let mut middle = vec![0.0; columns.first().map_or(0, Vec::len)];
        columns.iter().for_each(|column| add_scaled(&mut middle, 1.0 / words.len() as f32, column));
        columns.iter_mut().for_each(|column| add_scaled(column, -1.0, &middle));
        let spread = mean_and_spread(&columns.concat()).1.max(1e-6);
        columns.iter_mut().flatten().for_each(|value| *value /= spread);
        Self { columns, spread }
    }

    /// The columns that have weights of their own besides. With two classes those would add nothing.
    pub fn corrected(&self) -> &[Vec<f32>] {
        if self.columns.len() > 2 { &self.columns } else { &[] }
    }

    /// For each class's words, every class's points for a unit of their mean.
    pub fn weights(&self, fit: &Fit) -> Vec<Vec<f32>> {
        let classes = self.columns.len();
        let mut weights = vec![vec![0.0; classes]; classes];
        weights
            .iter_mut()
            .zip(fit.weights().take(self.corrected().len()))
            .for_each(|(row, own)| row.copy_from_slice(own));
        (0..classes).for_each(|class| weights[class][class] += fit.sizes()[0]);
        let mut middle = vec![0.0; classes];
        weights.iter().for_each(|row| add_scaled(&mut middle, 1.0 / classes as f32, row));
        let finish = |mut row: Vec<f32>| {
            add_scaled(&mut row, -1.0, &middle);
            centred(row).iter().map(|weight| weight / self.spread).collect()
        };
        weights.into_iter().map(finish).collect()
    }

    /// How much of the spread of the log-odds comes from words, from 0 to 1.
    pub fn share(&self, regression: &Regression, fit: &Fit) -> f32 {
        let Some(size) = fit.sizes().first().map(|size| size.abs()) else { return 0.0 };
        let mut others = regression.log_odds(fit);
        others.iter_mut().zip(&self.columns).for_each(|(odds, words)| add_scaled(odds, -fit.sizes()[0], words));
        size / (size + mean(&others.iter().map(|odds| mean_and_spread(odds).1).collect::<Vec<_>>())).max(1e-6)
    }
}
