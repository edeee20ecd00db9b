//! Learned channels: weighted sums of a step's words, its named channels and its embedding.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Weigher;
use super::word_index::WordIndex;
use super::words::{WordList, Words};
use crate::engine::embedding::DIMENSIONS;
use crate::engine::features::{Features, Measured, TextTerms};
use crate::engine::numeric::{add_scaled, is_moderate};
use crate::engine::series::Series;
use crate::engine::series::scale::Scale;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Learned {
    pub words: Option<Arc<WordList>>,
    /// The weightiest first.
    pub curves: Vec<Curve>,
    /// A weight for each dimension, or nothing.
    pub embedding: Vec<f32>,
}

/// How one named channel's value counts. A missing value counts for nothing, which is what the usual one does.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Curve {
    pub channel: usize,
    /// One for each knot of the channel's scale.
    pub heights: Vec<f32>,
    /// Whether it was learned from the numbers that stand in for missing values, as in format 1, and so reads them.
    pub reads_missing: bool,
}

/// A measured text, with all that patterns are matched against.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    pub text: &'a Measured,
    pub terms: TextTerms<'a>,
    pub features: &'a Features,
    pub scales: &'a [Scale],
}

impl Curve {
    pub fn new(channel: usize, heights: Vec<f32>) -> Self {
        Self { channel, heights, reads_missing: false }
    }

    fn add_to(&self, reading: Reading, sums: &mut [f32]) {
        let steps = if self.reads_missing { 0..sums.len() } else { reading.text.known(reading.features, self.channel) };
        let values = &reading.text.series.column(self.channel)[steps.clone()];
        reading.scales[self.channel].add_line(&self.heights, values, &mut sums[steps]);
    }

    /// The height that one unit of the channel adds, on the whole.
    pub fn slope(&self, scale: &Scale) -> f32 {
        let rise = |values: &[f32]| values[values.len() - 1] - values[0];
        rise(&self.heights) / rise(scale.knots())
    }

    /// Whether higher values count for more, on the whole.
    pub fn rises(&self) -> bool {
        let middle = (self.heights.len() - 1) as f32 / 2.0;
        self.heights.iter().enumerate().map(|(knot, height)| (knot as f32 - middle) * height).sum::<f32>() >= 0.0
    }
}

impl Learned {
    pub fn of_words(list: impl Into<Arc<WordList>>) -> Self {
        Self { words: Some(list.into()), ..Self::default() }
    }

    pub fn of_curve(curve: Curve) -> Self {
        Self { curves: vec![curve], ..Self::default() }
    }

    pub(super) fn add_all_but_words(&self, reading: Reading, sums: &mut [f32]) {
        self.curves.iter().for_each(|curve| curve.add_to(reading, sums));
        let dimensions = reading.text.embedding.iter().flat_map(Series::columns);
        self.embedding.iter().zip(dimensions).for_each(|(&weight, values)| add_scaled(sums, weight, values));
    }

    pub(super) fn is_sound(&self, words: Option<&Words>, scales: &[Scale]) -> bool {
        let curve_fits = |curve: &Curve| {
            let knots = scales.get(curve.channel).map(|scale| scale.knots().len());
            knots == Some(curve.heights.len()) && is_moderate(&curve.heights)
        };
        self.words.as_ref().is_none_or(|list| words.is_some_and(|words| list.is_sound(words)))
            && self.curves.iter().all(curve_fits)
            && [0, DIMENSIONS].contains(&self.embedding.len())
            && is_moderate(&self.embedding)
    }
}

/// For some learned channels, or for patterns of which some have one.
pub fn index<'a>(words: Option<&Words>, channels: impl Iterator<Item = Option<&'a Learned>>) -> WordIndex {
    let lists: Vec<_> = channels.map(|channel| channel?.words.as_deref()).collect();
    words.map(|words| WordIndex::new(words, &lists)).unwrap_or_default()
}

/// A column for each of `channels`, which are those that `index` was made for.
pub fn measure<'a>(
    channels: impl ExactSizeIterator<Item = Option<&'a Learned>>,
    words: Option<(&Words, &WordIndex)>,
    reading: Reading,
    weigher: &mut Weigher,
) -> Series {
    let mut series = measure_words(channels.len(), words, reading, weigher);
    for (sums, channel) in series.columns_mut().zip(channels) {
        if let Some(channel) = channel {
            channel.add_all_but_words(reading, sums);
        }
    }
    series
}

/// Only the words' part of that. The columns of the channels without words are not touched, and so take no memory.
pub(super) fn measure_words(
    channels: usize,
    words: Option<(&Words, &WordIndex)>,
    reading: Reading,
    weigher: &mut Weigher,
) -> Series {
    let mut series = Series::zeros(reading.text.steps.len(), channels);
    if let Some((words, index)) = words {
        index.measure(words, reading.text, reading.terms, &words.parts(reading.text), weigher, &mut series);
    }
    series
}
