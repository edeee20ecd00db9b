//! Learns shapelets by gradient descent (Grabocka et al., 2014), as the paper's recipe does.
//!
//! A logistic regression reads each shapelet's least squared distance to a text, and its loss moves both. As in
//! tslearn, the minimum is the hard one, so only a text's nearest window pulls on a shapelet.

use super::Sample;
use crate::engine::learn::fit::minimise::log_loss;
use crate::engine::learn::prepare::folds::FoldSet;
use crate::engine::model::{Shapelet, Track};
use crate::engine::numeric::{add_scaled, dot};
use crate::engine::parallel;
use crate::engine::series::distance::{self, Matching};

const LENGTHS: [usize; 3] = [5, 10, 20];
const OF_EACH_LENGTH: usize = 6;
const UPDATES: usize = 600;
const BATCH: usize = 32;
const RATE: f32 = 0.02;
/// Brings squared distances between percentiles near to 1.
const DISTANCE_SCALE: f32 = 25.0;

pub fn learn(sample: &Sample, channel: usize, held_out: FoldSet, seed: u64) -> Vec<Shapelet> {
    let (mut random, training) = (fastrand::Rng::with_seed(seed), sample.rows_outside(held_out));
    let series = |text: usize| &sample.kept_percentiles(channel)[sample.spans[text].clone()];
    let mut draw = || training[random.usize(..training.len())];
    // One vector a shapelet, then one a class: a weight for each shapelet, and an intercept.
    let start =
        |length: usize, values: &[f32]| values.iter().cycle().skip(values.len() / 3).take(length).copied().collect();
    let mut parameters: Vec<Vec<f32>> =
        LENGTHS.repeat(OF_EACH_LENGTH).into_iter().map(|length| start(length, series(draw()))).collect();
    let shapelets = parameters.len();
    parameters.extend(vec![vec![0.0; shapelets + 1]; sample.classes()]);
    let mut moments = vec![[0.0_f32; 2]; parameters.iter().map(Vec::len).sum()];
    for update in 1..=UPDATES as i32 {
        let batch: Vec<usize> = (0..BATCH).map(|_| draw()).collect();
        let gradients =
            parallel::map(batch, |text| gradient(&parameters, shapelets, series(text), sample.labels[text]));
        let mut sums = vec![0.0; moments.len()];
        gradients.iter().for_each(|gradient| add_scaled(&mut sums, 1.0, gradient));
        // Adam.
        let (mean_bias, square_bias) = (1.0 - 0.9_f32.powi(update), 1.0 - 0.999_f32.powi(update));
        for ((value, [mean, square]), sum) in parameters.iter_mut().flatten().zip(&mut moments).zip(sums) {
            let slope = sum / BATCH as f32;
            (*mean, *square) = (0.9 * *mean + 0.1 * slope, 0.999 * *square + 0.001 * slope * slope);
            *value -= RATE * (*mean / mean_bias) / ((*square / square_bias).sqrt() + 1e-8);
        }
        parameters[..shapelets].iter_mut().flatten().for_each(|value| *value = value.clamp(0.0, 1.0));
    }
    let shapelet =
        |values| Shapelet { tracks: vec![Track { channel, values }], matching: Matching::Level, source: None };
    parameters.into_iter().take(shapelets).map(shapelet).collect()
}

/// The slope of one text's loss along every parameter, in their order.
fn gradient(parameters: &[Vec<f32>], shapelets: usize, series: &[f32], label: usize) -> Vec<f32> {
    let (shapelets, weights) = parameters.split_at(shapelets);
    let differences: Vec<_> = shapelets.iter().map(|shapelet| nearest_differences(shapelet, series)).collect();
    let scale = |shapelet: &[f32]| DISTANCE_SCALE / shapelet.len().min(series.len()) as f32;
    let inputs: Vec<f32> = differences.iter().map(|gaps| scale(gaps) * dot(gaps, gaps) - 1.0).chain([1.0]).collect();
    let mut errors: Vec<f32> = weights.iter().map(|weights| dot(weights, &inputs)).collect();
    log_loss(&mut errors, label);
    let mut pulls = vec![0.0; inputs.len()];
    errors.iter().zip(weights).for_each(|(&error, weights)| add_scaled(&mut pulls, error, weights));
    let of_shapelets = differences
        .iter()
        .zip(pulls)
        .flat_map(|(gaps, pull)| gaps.iter().map(move |gap| 2.0 * scale(gaps) * pull * gap));
    of_shapelets.chain(errors.iter().flat_map(|error| inputs.iter().map(move |input| error * input))).collect()
}

/// The shapelet less the series, where they are nearest; zero where a short series does not reach.
fn nearest_differences(shapelet: &[f32], series: &[f32]) -> Vec<f32> {
    let slides = series.len() < shapelet.len();
    let mut distances = Vec::new();
    distance::profile(&[if slides { (shapelet, series) } else { (series, shapelet) }], Matching::Level, &mut distances);
    let least = distance::nearest(&distances);
    let offset = distances.iter().position(|&distance| distance == least).unwrap_or_default();
    let facing = |at: usize| series.get(if slides { at.checked_sub(offset)? } else { at + offset });
    shapelet.iter().enumerate().map(|(at, value)| facing(at).map_or(0.0, |facing| value - facing)).collect()
}
