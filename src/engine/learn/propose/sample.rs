//! The texts on which patterns are tried, laid end to end.

use std::ops::Range;

use rayon::prelude::*;

use crate::engine::learn::prepare::Prepared;
use crate::engine::learn::prepare::examples::Example;
use crate::engine::learn::prepare::folds::FoldSet;
use crate::engine::numeric::mean;
use crate::engine::series::Series;

/// A scorecard has few weights, and more texts than this would not change them. Words are learned from all.
const MOST_TEXTS: usize = 5000;
/// However rare a class is, it has this many texts in the sample, if the corpus has them.
const LEAST_OF_A_CLASS: usize = 20;

pub struct Sample<'a> {
    pub data: &'a Prepared<'a>,
    /// In random order, so that any first few stand for all.
    pub texts: Vec<usize>,
    pub labels: Vec<usize>,
    /// Where each text's steps lie.
    pub spans: Vec<Range<usize>>,
    /// Only the readable channels are filled in. A missing value is its channel's mean.
    pub percentiles: Series,
    pub mean_percentiles: Vec<f32>,
}

impl<'a> Sample<'a> {
    pub fn new(data: &'a Prepared<'a>) -> Self {
        let (mut sizes, mut texts, mut spans) = (vec![0; data.plan.classes], Vec::new(), Vec::<Range<usize>>::new());
        for &text in &data.shuffled {
            let size = &mut sizes[data.plan.labels[text]];
            if texts.len() < MOST_TEXTS || *size < LEAST_OF_A_CLASS {
                *size += 1;
                texts.push(text);
                let start = spans.last().map_or(0, |span| span.end);
                spans.push(start..start + data.examples.all[text].steps());
            }
        }
        let labels = texts.iter().map(|&text| data.plan.labels[text]).collect();
        let mut percentiles = Series::zeros(spans.last().map_or(0, |span| span.end), data.scales.len());
        let mut sample =
            Self { data, texts, labels, spans, percentiles: Series::default(), mean_percentiles: Vec::new() };
        let fill = |(channel, column): (usize, &mut [f32])| {
            if !data.readable.contains(&channel) {
                return 0.0;
            }
            data.scales[channel].apply_into(&sample.end_to_end(channel), column);
            sample.fill_missing(channel, column)
        };
        let means = percentiles.columns_mut().collect::<Vec<_>>().into_par_iter().enumerate().map(fill).collect();
        (sample.percentiles, sample.mean_percentiles) = (percentiles, means);
        sample
    }

    pub fn classes(&self) -> usize {
        self.data.plan.classes
    }

    pub fn example(&self, row: usize) -> &'a Example<'a> {
        &self.data.examples.all[self.texts[row]]
    }

    pub fn fold(&self, row: usize) -> FoldSet {
        1 << self.data.plan.folds[self.texts[row]]
    }

    /// Which of so many random parts a text's group falls in.
    pub fn part(&self, row: usize, parts: usize) -> usize {
        fastrand::Rng::with_seed(self.data.plan.groups[self.texts[row]] as u64).usize(..parts)
    }

    pub fn rows_outside(&self, folds: FoldSet) -> Vec<usize> {
        (0..self.texts.len()).filter(|&row| self.fold(row) & folds == 0).collect()
    }

    /// 1 for each text that is not in `folds`, and 0 for the rest.
    pub fn mask(&self, folds: FoldSet) -> Vec<f32> {
        (0..self.texts.len()).map(|row| f32::from(self.fold(row) & folds == 0)).collect()
    }

    /// A channel's values as they were measured.
    pub fn end_to_end(&self, channel: usize) -> Vec<f32> {
        (0..self.texts.len()).map(|row| self.example(row).measured.series.column(channel)).collect::<Vec<_>>().concat()
    }

    /// Where a text's known values of a channel lie.
    pub fn known(&self, row: usize, channel: usize) -> Range<usize> {
        let known = self.example(row).measured.known(&self.data.features, channel);
        self.spans[row].start + known.start..self.spans[row].start + known.end
    }

    /// Puts the mean of the texts' means in place of each missing value, and returns it.
    pub fn fill_missing(&self, channel: usize, values: &mut [f32]) -> f32 {
        let known: Vec<_> = (0..self.texts.len()).map(|row| self.known(row, channel)).collect();
        let means = known.iter().filter(|known| !known.is_empty()).map(|known| mean(&values[known.clone()]));
        let usual = mean(&means.collect::<Vec<_>>());
        for (span, known) in self.spans.iter().zip(known) {
            values[span.start..known.start].fill(usual);
            values[known.end..span.end].fill(usual);
        }
        usual
    }

    /// Each text's mean of some values of its steps, less `usual`.
    pub fn means(&self, values: &[f32], usual: f32) -> Vec<f32> {
        self.spans.iter().map(|span| mean(&values[span.clone()]) - usual).collect()
    }
}
