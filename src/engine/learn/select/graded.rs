//! A scorecard for classes that are grades of one thing.

use super::card::{Card, SHRINKAGE, Search};
use super::gains::Errors;
use super::word_scores::WordScores;
use crate::engine::learn::fit::regression::Regression;
use crate::engine::learn::propose::Candidates;
use crate::engine::numeric::{add_scaled, dot, normalise};
use crate::engine::order::Sort;

impl<'a> Search<'a, '_> {
    /// Every level has a row, and all add up to one scale on which the classes are grades.
    pub fn graded(&self, mut levels: Candidates<'a>) -> Card<'a> {
        let (scores, no_words) = (WordScores::new(self.words), WordScores::new(&[]));
        let bare = self.regression(&no_words, &[]);
        let errors = Errors::new(&bare, &bare.fit());
        levels.sort_falling(|level| errors.gain(&level.values, 1.0));
        levels.truncate(self.most_rows.saturating_sub(2 * self.words.len()));
        // Strong shrinkage keeps related channels from being set against each other.
        let shrinkage = 0.3 * bare.mask.iter().sum::<f32>();
        let free = Regression { free: levels.iter().map(|level| (&level.values[..], shrinkage)).collect(), ..bare };
        let loadings = first_direction(&free.fit().weights().collect::<Vec<_>>());
        let mut scale = vec![0.0; self.sample.labels.len()];
        levels.iter().zip(&loadings).for_each(|(level, &loading)| add_scaled(&mut scale, loading, &level.values));
        let mut regression = self.regression(&scores, &[]);
        regression.free.push((&scale, SHRINKAGE));
        let fit = regression.fit();
        let grades = fit.weights().last().unwrap_or_default();
        let weights = loadings.iter().map(|loading| grades.iter().map(|grade| grade * loading).collect());
        self.assemble(&regression, &scores, levels.into_iter().zip(weights).collect(), &fit)
    }
}

/// The weighting of the rows that the classes' weights most lie along, by power iteration.
fn first_direction(rows: &[&[f32]]) -> Vec<f32> {
    let mut direction: Vec<f32> = rows.iter().map(|weights| weights[0] + 1e-3).collect();
    for _ in 0..30 {
        let mut grades = vec![0.0; rows.first().map_or(0, |weights| weights.len())];
        rows.iter().zip(&direction).for_each(|(weights, &along)| add_scaled(&mut grades, along, weights));
        direction = rows.iter().map(|weights| dot(weights, &grades)).collect();
        normalise(&mut direction);
    }
    direction
}
