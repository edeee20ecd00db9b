//! What each step says when it is read by itself, so that no other step can hide it.

use super::{Matcher, Model, Summary, Weigher};
use crate::engine::features::vocabulary::Terms;
use crate::engine::features::{Measured, TextTerms};
use crate::engine::numeric::add_scaled;
use crate::engine::series::Series;

/// A step of this many words has its levels count by half. Two rare words make a short step's shares extreme.
const HALF_WEIGHT_WORDS: f32 = 2.0;

impl Model {
    /// Steps × classes, from the scorecard's levels and themes. `courses` are the text's, as [`Model::find`] gives them.
    pub(crate) fn own_points(
        &self,
        text: &Measured,
        terms: &[Terms],
        courses: &Series,
        weigher: &mut Weigher,
    ) -> Option<Series> {
        let (card, steps) = (self.scorecard.as_ref()?, text.steps.len());
        let mut points = Series::zeros(steps, self.classes.len());
        points.columns_mut().zip(&card.whole().start).for_each(|(column, &start)| column.fill(start));
        let mut of_words = Series::zeros(steps, self.patterns.len());
        if let Some(words) = &self.words {
            let each_step: Vec<_> = (0..steps).map(|step| step..step + 1).collect();
            self.word_index().measure(words, text, TextTerms::Kept(terms), &each_step, weigher, &mut of_words);
        }
        let is_own = |channel: usize| self.features.builtin.get(channel).is_none_or(|own| own.is_of_step_alone());
        for (row, weights) in card.weights.iter().enumerate() {
            let Matcher::Learned(channel, Summary::Mean) = &self.patterns[row].matcher else { continue };
            let amounts: Vec<f32> = if channel.words.is_some() {
                of_words.column(row).to_vec()
            } else if channel.curves.iter().all(|curve| is_own(curve.channel)) {
                let amount = |(value, &words): (&f32, &u32)| {
                    (value - card.whole().usual[row]) * words as f32 / (words as f32 + HALF_WEIGHT_WORDS)
                };
                courses.column(row).iter().zip(&text.step_words).map(amount).collect()
            } else {
                continue;
            };
            points.columns_mut().zip(weights).for_each(|(column, &weight)| add_scaled(column, weight, &amounts));
        }
        Some(points)
    }
}
