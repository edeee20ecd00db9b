//! Shapelets cut from the training texts, and matched by distance, as in the paper.

use std::sync::Arc;

use multiversion::multiversion;

use super::{Candidate, Candidates, Sample};
use crate::engine::learn::prepare::folds::FoldSet;
use crate::engine::model::{Matcher, Shapelet, Track};
use crate::engine::numeric::quantile;
use crate::engine::parallel;
use crate::engine::series::distance::{Matching, nearest, share_within};

const LENGTHS: [usize; 4] = [2, 3, 5, 8];
/// A share counts the windows within these quantiles of a shapelet's distances.
const RADII: [f32; 3] = [0.03, 0.1, 0.3];
const MOST_MATCHES: f32 = 0.6;
const RADIUS_SAMPLE: usize = 500;

/// `count` windows, from each class in turn.
pub fn draw(sample: &Sample, count: usize, channels: &[usize], matching: Matching, seed: u64) -> Candidates<'static> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut members = vec![Vec::new(); sample.classes()];
    sample.labels.iter().enumerate().for_each(|(row, &class)| members[class].push(row));
    let window = |draw: usize| {
        let row = *random.choice(&members[draw % members.len()])?;
        let example = sample.example(row);
        let lengths = if matching == Matching::Shape { &LENGTHS[1..] } else { &LENGTHS };
        let length = example.steps().min(*random.choice(lengths)?);
        let first = random.usize(..=example.steps() - length);
        let mut chosen = vec![*random.choice(channels)?];
        chosen.extend(random.choice(channels).copied().filter(|&second| second != chosen[0] && random.u8(..3) == 0));
        let start = sample.spans[row].start + first;
        let track =
            |channel| Track { channel, values: sample.kept_percentiles(channel)[start..start + length].to_vec() };
        let source = example.source(first..first + length);
        Some((
            Shapelet { tracks: chosen.into_iter().map(track).collect(), matching, source: Some(source) },
            sample.fold(row),
        ))
    };
    parallel::flat_map((0..count).filter_map(window), |(shapelet, fold)| tests(sample, &shapelet, fold, true))
}

/// The shapelet's nearest distance and, `with_shares`, its share of windows within each of a few radii.
pub fn tests(sample: &Sample, shapelet: &Shapelet, source: FoldSet, with_shares: bool) -> Candidates<'static> {
    // One pass over all texts end to end; the windows that straddle two texts are then passed over.
    let mut distances = Vec::new();
    shapelet.profile(shapelet.tracks.iter().map(|track| sample.kept_percentiles(track.channel)), &mut distances);
    let mut some: Vec<f32> = distances.iter().step_by((distances.len() / RADIUS_SAMPLE) | 1).copied().collect();
    // The margin keeps tied windows inside the radius however they round.
    let mut radii: Vec<f32> =
        RADII.iter().filter(|_| with_shares).map(|&share| quantile(&mut some, share) + 1e-4).collect();
    radii.dedup();
    // Where most windows tie, a radius would take in those that plainly lack the pattern.
    radii.retain(|&radius| share_within(&some, radius) <= MOST_MATCHES);
    let shares = radii.iter().map(|&radius| Matcher::Share { shapelet: shapelet.clone(), radius });
    let matchers = shares.chain([Matcher::Nearest(shapelet.clone())]);
    let tests = values(sample, shapelet, &distances, &radii).into_iter().zip(matchers);
    let tests = tests.filter_map(|(values, matcher)| Candidate::fixed(values, matcher));
    tests.map(|candidate| Arc::new(Candidate { source, ..candidate })).collect()
}

/// For each radius, and last for the nearest distance, each text's value.
#[multiversion(targets = "simd")]
fn values(sample: &Sample, shapelet: &Shapelet, distances: &[f32], radii: &[f32]) -> Vec<Vec<f32>> {
    let (mut values, mut slid) = (vec![Vec::new(); radii.len() + 1], Vec::new());
    for span in &sample.spans {
        let windows = if span.len() < shapelet.steps() {
            let own = shapelet.tracks.iter().map(|track| &sample.kept_percentiles(track.channel)[span.clone()]);
            shapelet.profile(own, &mut slid);
            &slid
        } else {
            &distances[span.start..=span.end - shapelet.steps()]
        };
        for (values, &radius) in values.iter_mut().zip(radii) {
            values.push(share_within(windows, radius));
        }
        values[radii.len()].push(nearest(windows));
    }
    values
}
