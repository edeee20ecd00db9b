//! Levels: how high one named channel is, on average over a text.

use std::sync::Arc;

use super::{Candidate, Candidates, Sample};
use crate::engine::model::{Curve, Learned, Matcher, Summary};
use crate::engine::parallel;

/// How a channel's values may count.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Percentile,
    /// In proportion to the value itself, up to the end of the scale.
    Straight,
    /// By whether the value has passed one knot of the scale.
    Ramps,
}

pub fn propose(sample: &Sample, channels: &[usize], shapes: &[Shape]) -> Candidates<'static> {
    let of_channel = |&channel: &usize| {
        let (scale, values) = (&sample.data.scales[channel], sample.end_to_end(channel));
        let knots = scale.knots();
        let curves = shapes.iter().flat_map(|shape| match shape {
            Shape::Percentile => vec![scale.percentiles().to_vec()],
            Shape::Straight => {
                vec![knots.iter().map(|knot| (knot - knots[0]) / (knots[knots.len() - 1] - knots[0])).collect()]
            }
            Shape::Ramps => {
                (1..knots.len()).map(|top| (0..knots.len()).map(|knot| f32::from(knot >= top)).collect()).collect()
            }
        });
        curves.filter_map(|heights| level(sample, channel, heights, &values)).map(Arc::new).collect::<Vec<_>>()
    };
    parallel::flat_map(channels, of_channel)
}

fn level(sample: &Sample, channel: usize, mut heights: Vec<f32>, measured: &[f32]) -> Option<Candidate<'static>> {
    // Several ramps of one channel add up to one curve in a blend.
    let is_ramp = heights.iter().all(|&height| height == 0.0 || height == 1.0);
    let mut values = vec![0.0; measured.len()];
    sample.data.scales[channel].add_line(&heights, measured, &mut values);
    let usual = sample.fill_missing(channel, &mut values);
    heights.iter_mut().for_each(|height| *height -= usual);
    let matcher = Matcher::Learned(Learned::of_curve(Curve::new(channel, heights)), Summary::Mean);
    let level = Candidate::fixed(sample.means(&values, usual), matcher)?;
    Some(if is_ramp { Candidate { version_of: None, ..level } } else { level })
}

/// A channel's percentile above its mean, times `weight`.
pub fn percentile_curve(sample: &Sample, channel: usize, weight: f32) -> Curve {
    let heights = sample.data.scales[channel].percentiles().iter();
    Curve::new(channel, heights.map(|percentile| weight * (percentile - sample.mean_percentiles[channel])).collect())
}
