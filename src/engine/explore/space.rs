//! Puts channels on one footing, so that a distance between steps means something.

use std::ops::Range;

use crate::engine::features::{Builtin, Channel, Features, Group};
use crate::engine::numeric::mean;
use crate::engine::order::Sort;
use crate::engine::series::Series;
use crate::engine::series::aggregate::Standardiser;

/// Values count as at most this many standard deviations, or one rare mark would outweigh all else in a step.
const FURTHEST: f32 = 3.0;
const TRAITS: usize = 3;

/// The channels on which texts are compared, standardised. An embedding weighs as much as all named channels together.
pub struct Space {
    /// Of [`Measured::full_series`](crate::engine::features::Measured::full_series).
    columns: Vec<usize>,
    channels: Vec<Channel>,
    weights: Vec<f32>,
    standardiser: Standardiser,
}

impl Space {
    /// For comparing whole texts. It leaves out position, and the channels that shift with a text's length.
    pub fn between_texts(features: &Features, corpus: &[&Series]) -> Self {
        Self::fit(features, corpus, |column, _| features.builtin.get(column) != Some(&Builtin::Position))
    }

    /// For comparing the passages of one text. It leaves out all that a step owes to the steps around it, so that the
    /// copies of a passage are equal.
    pub fn within_text(features: &Features, series: &Series) -> Self {
        Self::fit(features, &[series], |_, channel| channel.group != Some(Group::Flow))
    }

    fn fit(features: &Features, corpus: &[&Series], suits: impl Fn(usize, &Channel) -> bool) -> Self {
        let mut all = features.channels_with_embedding();
        all.truncate(corpus.first().map_or(0, |series| series.channels()));
        let mut columns: Vec<usize> =
            (0..all.len()).filter(|&column| !features.drifts(column) && suits(column, &all[column])).collect();
        // Then they were asked for by name.
        if columns.is_empty() {
            columns.extend(0..all.len());
        }
        let named = columns.partition_point(|&column| column < features.count());
        let sizes = [named, columns.len() - named];
        let kinds = sizes.iter().filter(|&&size| size > 0).count();
        let weight = |at: usize| (columns.len() as f32 / (kinds * sizes[usize::from(at >= named)]) as f32).sqrt();
        Self {
            channels: columns.iter().map(|&column| all[column].clone()).collect(),
            weights: (0..columns.len()).map(weight).collect(),
            standardiser: Standardiser::fit(corpus),
            columns,
        }
    }

    pub fn channels(&self) -> &[Channel] {
        &self.channels
    }

    /// A column for each channel that is compared.
    pub fn apply(&self, series: &Series) -> Series {
        let mut placed = clipped(self.standardiser.apply(series).select(&self.columns));
        for (channel, weight) in self.weights.iter().enumerate() {
            placed.column_mut(channel).iter_mut().for_each(|value| *value *= weight);
        }
        placed
    }

    /// In words, the few named channels whose `means` in this space lie furthest from the usual.
    pub fn traits(&self, means: &[f32], unit: crate::Unit) -> Vec<String> {
        let mut named: Vec<usize> = (0..means.len())
            .filter(|&at| self.channels[at].group != Some(Group::Embedding) && means[at] != 0.0)
            .collect();
        named.sort_falling(|&channel| means[channel].abs());
        let mut families = Vec::new();
        named.retain(|&at| {
            let builtin = Builtin::ALL.iter().find(|builtin| builtin.channel().name == self.channels[at].name);
            builtin.map(|builtin| builtin.family()).is_none_or(|family| {
                let is_new = !families.contains(&family);
                families.push(family);
                is_new
            })
        });
        named.into_iter().take(TRAITS).map(|at| self.channels[at].phrase(means[at] > 0.0, unit)).collect()
    }
}

/// A standardised series with its furthest values drawn in.
pub(crate) fn clipped(mut series: Series) -> Series {
    for channel in 0..series.channels() {
        series.column_mut(channel).iter_mut().for_each(|value| *value = value.clamp(-FURTHEST, FURTHEST));
    }
    series
}

/// The series as `parts` steps, each the mean of an equal stretch. A shorter series repeats its steps.
pub fn outline(series: &Series, parts: usize) -> Series {
    let means = |column: &[f32]| (0..parts).map(|part| mean(&column[stretch(part, parts, column.len())])).collect();
    Series::from_columns(series.columns().map(means).collect())
}

/// The steps in one of so many equal parts: at least one, if there are any.
pub(super) fn stretch(part: usize, parts: usize, steps: usize) -> Range<usize> {
    let start = part * steps / parts;
    start..((part + 1) * steps / parts).max(start + 1).min(steps)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outline_averages_a_long_series_and_stretches_a_short_one() {
        let series = Series::from_columns(vec![vec![1.0, 3.0, 5.0, 9.0]]);
        assert_eq!(outline(&series, 2).column(0), [2.0, 7.0]);
        assert_eq!(outline(&series, 8).column(0), [1.0, 1.0, 3.0, 3.0, 5.0, 5.0, 9.0, 9.0]);
    }

    #[test]
    fn position_is_left_out_unless_it_is_all_there_is() {
        let compared = |names: &[&str]| {
            let features = Features::named(names).unwrap();
            let space = Space::between_texts(&features, &[&Series::zeros(2, features.count())]);
            space.channels.into_iter().map(|channel| channel.name).collect::<Vec<_>>()
        };
        assert_eq!(compared(&["length", "recurrence", "position"]), ["length"]);
        assert_eq!(compared(&["position"]), ["position"]);
    }
}
