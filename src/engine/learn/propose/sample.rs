//! The texts on which patterns are tried, laid end to end.

use std::ops::Range;
use std::sync::OnceLock;

use crate::engine::learn::prepare::Prepared;
use crate::engine::learn::prepare::examples::Example;
use crate::engine::learn::prepare::folds::FoldSet;
use crate::engine::numeric::mean;
use crate::engine::parallel;

pub struct Sample<'a> {
    pub data: &'a Prepared<'a>,
    /// In random order, so that any first few stand for all.
    pub texts: Vec<usize>,
    pub labels: Vec<usize>,
    /// Where each text's steps lie.
    pub spans: Vec<Range<usize>>,
    /// For each readable channel.
    pub mean_percentiles: Vec<f32>,
    kept_percentiles: Vec<OnceLock<Vec<f32>>>,
}

impl<'a> Sample<'a> {
    pub fn new(data: &'a Prepared<'a>) -> Self {
        let texts = data.shuffled.clone();
        let span =
            |end: &mut usize, &text: &usize| Some(std::mem::replace(end, *end + data.examples.all[text].steps())..*end);
        let mut sample = Self {
            data,
            labels: texts.iter().map(|&text| data.plan.labels[text]).collect(),
            spans: texts.iter().scan(0, span).collect(),
            texts,
            mean_percentiles: Vec::new(),
            kept_percentiles: vec![OnceLock::new(); data.scales.len()],
        };
        let mean_of = |channel: usize| {
            if !data.readable.contains(&channel) {
                return 0.0;
            }
            sample.fill_missing(channel, &mut data.scales[channel].apply(&sample.end_to_end(channel)))
        };
        sample.mean_percentiles = parallel::map(0..data.scales.len(), mean_of);
        sample
    }

    pub fn steps(&self) -> usize {
        self.spans.last().map_or(0, |span| span.end)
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
        self.of_first(self.texts.len(), channel)
    }

    fn of_first(&self, texts: usize, channel: usize) -> Vec<f32> {
        (0..texts).map(|row| self.example(row).measured.series.column(channel)).collect::<Vec<_>>().concat()
    }

    /// A readable channel's percentiles in so many texts, from the first on. A missing value is the mean.
    pub fn percentiles(&self, texts: usize, channel: usize) -> Vec<f32> {
        let mut values = self.data.scales[channel].apply(&self.of_first(texts, channel));
        (0..texts).for_each(|row| self.fill_row(row, channel, &mut values, self.mean_percentiles[channel]));
        values
    }

    /// The same in all texts, for those who ask again and again.
    pub fn kept_percentiles(&self, channel: usize) -> &[f32] {
        self.kept_percentiles[channel].get_or_init(|| self.percentiles(self.texts.len(), channel))
    }

    /// Where a text's known values of a channel lie.
    pub fn known(&self, row: usize, channel: usize) -> Range<usize> {
        let known = self.example(row).measured.known(&self.data.features, channel);
        self.spans[row].start + known.start..self.spans[row].start + known.end
    }

    /// Puts the mean of the texts' means in place of each missing value, and returns it.
    pub fn fill_missing(&self, channel: usize, values: &mut [f32]) -> f32 {
        let known = (0..self.texts.len()).map(|row| self.known(row, channel)).filter(|known| !known.is_empty());
        let usual = mean(&known.map(|known| mean(&values[known])).collect::<Vec<_>>());
        (0..self.texts.len()).for_each(|row| self.fill_row(row, channel, values, usual));
        usual
    }

    fn fill_row(&self, row: usize, channel: usize, values: &mut [f32], usual: f32) {
        let (span, known) = (&self.spans[row], self.known(row, channel));
        values[span.start..known.start].fill(usual);
        values[known.end..span.end].fill(usual);
    }

    /// Each text's mean of some values of its steps, less `usual`.
    pub fn means(&self, values: &[f32], usual: f32) -> Vec<f32> {
        self.spans.iter().map(|span| mean(&values[span.clone()]) - usual).collect()
    }
}
