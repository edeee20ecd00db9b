//! The corpus's series on one scale, and what is usual for each class.

use std::ops::Range;

use rayon::prelude::*;

use crate::engine::model::Usual;
use crate::engine::numeric::{mean, quantile};
use crate::engine::series::Series;
use crate::engine::series::scale::{Scale, height_at};

/// About this many steps stand for the corpus, and for each class, when percentiles are taken.
const SAMPLE: usize = 8000;
const CLASS_SAMPLE: usize = 2000;

/// Up to the same number of steps from each text, so that a long text does not speak for its corpus.
fn sample<'a>(series: &[&'a Series], channel: usize, size: usize) -> Vec<f32> {
    let each = size.div_ceil(series.len().max(1));
    let of_text = |(text, series): (usize, &'a Series)| {
        let (values, stride) = (series.column(channel), series.steps().div_ceil(each));
        // The start differs from text to text, or only first steps would be taken.
        values.iter().skip(text % stride).step_by(stride).copied()
    };
    series.iter().copied().enumerate().flat_map(of_text).collect()
}

fn end_to_end(series: &[&Series], channel: usize) -> Vec<f32> {
    series.iter().map(|series| series.column(channel)).collect::<Vec<_>>().concat()
}

/// A channel's scale, or nothing if it never varies.
pub(super) fn scale(series: &[&Series], channel: usize) -> Option<Scale> {
    Scale::fit(sample(series, channel, SAMPLE)).or_else(|| Scale::fit(end_to_end(series, channel)))
}

pub(super) struct Scaled {
    pub scales: Vec<Scale>,
    /// All texts, end to end.
    pub percentiles: Series,
    /// Where each text lies in `percentiles`.
    pub spans: Vec<Range<usize>>,
    /// For each channel and text, the mean of each ramp: how far a value has climbed from one knot to the next.
    pub ramp_means: Vec<Vec<f32>>,
}

impl Scaled {
    /// Only the `readable` channels are filled in.
    pub fn new(series: &[&Series], scales: Vec<Scale>, readable: &[usize]) -> Self {
        let spans: Vec<_> =
            series.iter().scan(0, |end, series| Some(std::mem::replace(end, *end + series.steps())..*end)).collect();
        let mut percentiles = Series::zeros(spans.last().map_or(0, |span| span.end), scales.len());
        let fill = |(channel, (places, scale)): (usize, (&mut [f32], &Scale))| {
            if !readable.contains(&channel) {
                return Vec::new();
            }
            scale.locate(&end_to_end(series, channel), places);
            let ramp_means =
                spans.iter().flat_map(|span| ramp_means(&places[span.clone()], scale.knots().len() - 1)).collect();
            places.iter_mut().for_each(|place| *place = height_at(scale.percentiles(), *place));
            ramp_means
        };
        let ramp_means =
            percentiles.columns_mut().collect::<Vec<_>>().into_par_iter().zip(&scales).enumerate().map(fill).collect();
        Self { scales, percentiles, spans, ramp_means }
    }

    pub fn ramps(&self, channel: usize) -> usize {
        self.scales[channel].knots().len() - 1
    }

    /// The width of each ramp, in the channel's own units.
    pub fn widths(&self, channel: usize) -> impl Iterator<Item = f32> {
        self.scales[channel].knots().windows(2).map(|pair| pair[1] - pair[0])
    }

    /// How far above the first knot a text's values are on average, each cut off at the last knot.
    pub fn mean_of(&self, channel: usize, text: usize) -> f32 {
        self.widths(channel).zip(self.ramp_means_of(channel, text)).map(|(width, mean)| width * mean).sum()
    }

    pub fn ramp_means_of(&self, channel: usize, text: usize) -> &[f32] {
        &self.ramp_means[channel][text * self.ramps(channel)..][..self.ramps(channel)]
    }
}

fn ramp_means(places: &[f32], ramps: usize) -> Vec<f32> {
    // For each ramp: the steps that are on it, and how far they have climbed it.
    let mut on_ramp = vec![(0.0_f32, 0.0_f32); ramps + 1];
    for &place in places {
        let ramp = place as usize;
        on_ramp[ramp] = (on_ramp[ramp].0 + 1.0, on_ramp[ramp].1 + place - ramp as f32);
    }
    let mut beyond = places.len() as f32;
    on_ramp[..ramps]
        .iter()
        .map(|(steps, climbed)| (beyond -= steps, (beyond + climbed) / places.len() as f32).1)
        .collect()
}

/// What is usual for one channel in the series of each class.
pub(super) fn usual(classes: &[Vec<&Series>], channel: usize, scale: &Scale) -> Vec<Usual> {
    let of_class = |series: &Vec<&Series>| {
        let mut values = sample(series, channel, CLASS_SAMPLE);
        let (percentile, mean) = (mean(&scale.apply(&values)), mean(&values));
        Usual { range: [0.25, 0.75].map(|share| quantile(&mut values, share)), mean, percentile }
    };
    classes.iter().map(of_class).collect()
}
