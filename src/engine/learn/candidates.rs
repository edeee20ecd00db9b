//! Shapelets that the tree may choose from, and what each says of each text.

use multiversion::multiversion;

use super::examples::Examples;
use super::folds::{FoldSet, Folds};
use super::progress::{Listener, run_stage};
use super::scaled::Scaled;
use crate::engine::model::{Pattern, Shapelet, Source, Track};
use crate::engine::numeric::quantile;
use crate::engine::series::distance::{Matching, nearest, share_within};

/// A statistic is kept as a whole number from 0 to this, so that thresholds are round and splits are quick to find.
pub(super) const TOP_BIN: usize = 50;
const LENGTHS: [usize; 5] = [1, 2, 3, 5, 8];
/// A share counts the windows within these quantiles of a shapelet's distances.
const RADII: [f32; 4] = [0.03, 0.1, 0.25, 0.45];
const MOST_MATCHES: f32 = 0.6;
const RADIUS_SAMPLE: usize = 500;

/// A shapelet, and the fold of the text that it was cut from.
pub(super) struct Candidate {
    pub shapelet: Shapelet,
    pub fold: FoldSet,
}

/// One way to test for one shapelet.
pub(super) struct Statistic {
    pub candidate: usize,
    /// For a share; a nearest distance has none.
    radius: Option<f32>,
    /// For each text. A higher bin has more of the pattern.
    pub bins: Vec<u8>,
}

#[derive(Default)]
pub(super) struct Pool {
    pub candidates: Vec<Candidate>,
    pub statistics: Vec<Statistic>,
}

/// The lowest and the highest value of each channel, then windows of the texts, from each class in turn.
pub(super) fn draw(
    count: usize,
    channels: &[usize],
    matching: Matching,
    examples: &Examples,
    scaled: &Scaled,
    plan: &Folds,
    seed: u64,
) -> Vec<Candidate> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut members = vec![Vec::new(); plan.classes];
    plan.labels.iter().enumerate().for_each(|(text, &class)| members[class].push(text));
    let extremes = channels.iter().filter(|_| matching == Matching::Level).flat_map(|&channel| {
        let percentiles = scaled.scales[channel].percentiles();
        [percentiles[percentiles.len() - 1], percentiles[0]].map(|value| Candidate {
            shapelet: Shapelet { tracks: vec![Track { channel, values: vec![value] }], matching, source: None },
            fold: 0,
        })
    });
    let window = |draw: usize| {
        let text = *random.choice(&members[draw % plan.classes])?;
        let example = &examples.all[text];
        let lengths = if matching == Matching::Shape { &LENGTHS[2..] } else { &LENGTHS };
        let length = example.steps().min(*random.choice(lengths)?);
        let first = random.usize(..=example.steps() - length);
        let mut chosen = vec![*random.choice(channels)?];
        chosen.extend(random.choice(channels).copied().filter(|&second| second != chosen[0] && random.u8(..3) == 0));
        let start = scaled.spans[text].start + first;
        let track =
            |channel| Track { channel, values: scaled.percentiles.column(channel)[start..start + length].to_vec() };
        let (steps, before) = (&example.measured.steps, example.piece.lines_before);
        let id = example.piece.document.id.clone();
        let source = Source {
            id,
            first_line: before + steps[first].line,
            last_line: before + steps[first + length - 1].last_line,
        };
        let shapelet = Shapelet { tracks: chosen.into_iter().map(track).collect(), matching, source: Some(source) };
        Some(Candidate { shapelet, fold: 1 << plan.folds[text] })
    };
    let mut candidates: Vec<_> = extremes.chain((0..count).filter_map(window)).collect();
    // The first of equally good splits wins, so the simplest come first.
    candidates.sort_by_key(|candidate| candidate.shapelet.steps() * candidate.shapelet.tracks.len());
    candidates
}

impl Pool {
    pub fn new(candidates: Vec<Candidate>, with_shares: bool, scaled: &Scaled, listener: Listener) -> Self {
        let numbered: Vec<_> = candidates.iter().enumerate().collect();
        let statistics = run_stage("Matching shapelets", &numbered, listener, |&(at, candidate)| {
            measure(at, &candidate.shapelet, with_shares, scaled)
        });
        Self { statistics: statistics.into_iter().flatten().collect(), candidates }
    }

    /// The statistics that owe nothing to the texts in `folds`.
    pub fn usable_without(&self, folds: FoldSet) -> Vec<usize> {
        (0..self.statistics.len())
            .filter(|&at| self.candidates[self.statistics[at].candidate].fold & folds == 0)
            .collect()
    }

    /// The pattern and threshold that pass exactly the texts in `least_bin` and above.
    pub fn test(&self, statistic: usize, least_bin: u8) -> (Pattern, f32) {
        let Statistic { candidate, radius, .. } = self.statistics[statistic];
        let shapelet = self.candidates[candidate].shapelet.clone();
        match radius {
            Some(radius) => (Pattern::Share { shapelet, radius }, share_threshold(least_bin)),
            None => {
                let threshold = nearest_threshold(least_bin, shapelet.matching);
                (Pattern::Nearest(shapelet), threshold)
            }
        }
    }
}

impl Statistic {
    pub fn is_nearest(&self) -> bool {
        self.radius.is_none()
    }
}

fn share_threshold(bin: u8) -> f32 {
    f32::from(bin) / TOP_BIN as f32
}

/// The bins cover the distances that a nearest window has in practice.
fn nearest_threshold(bin: u8, matching: Matching) -> f32 {
    (TOP_BIN - usize::from(bin)) as f32 / if matching == Matching::Shape { 40.0 } else { 125.0 }
}

fn measure(candidate: usize, shapelet: &Shapelet, with_shares: bool, scaled: &Scaled) -> Vec<Statistic> {
    // One pass over all texts end to end; the windows that straddle two texts are then passed over.
    let mut distances = Vec::new();
    shapelet.profile(&scaled.percentiles, 0..scaled.percentiles.steps(), &mut distances);
    let mut sample: Vec<f32> = distances.iter().step_by((distances.len() / RADIUS_SAMPLE) | 1).copied().collect();
    // The margin keeps tied windows inside the radius however they round.
    let mut radii: Vec<f32> =
        RADII.iter().filter(|_| with_shares).map(|&share| quantile(&mut sample, share) + 1e-4).collect();
    radii.dedup();
    // Where most windows tie, a radius would take in those that plainly lack the pattern.
    let is_extreme = shapelet.source.is_none();
    radii.retain(|&radius| share_within(&sample, radius) <= MOST_MATCHES || (is_extreme && radius < 0.01));
    let statistic = |radius| Statistic { candidate, radius, bins: Vec::with_capacity(scaled.spans.len()) };
    let mut statistics: Vec<_> = radii.into_iter().map(Some).chain([None]).map(statistic).collect();
    fill_bins(shapelet, &distances, scaled, &mut statistics);
    statistics
}

#[multiversion(targets = "simd")]
fn fill_bins(shapelet: &Shapelet, distances: &[f32], scaled: &Scaled, statistics: &mut [Statistic]) {
    let (length, unit) = (shapelet.steps(), nearest_threshold(TOP_BIN as u8 - 1, shapelet.matching));
    let mut slid = Vec::new();
    for span in &scaled.spans {
        let windows = if span.len() < length {
            shapelet.profile(&scaled.percentiles, span.clone(), &mut slid);
            &slid
        } else {
            &distances[span.start..=span.end - length]
        };
        for statistic in statistics.iter_mut() {
            let bin = match statistic.radius {
                Some(radius) => share_within(windows, radius) * TOP_BIN as f32 + 1e-5,
                None => TOP_BIN as f32 - nearest(windows) / unit,
            };
            statistic.bins.push(bin as u8);
        }
    }
}
