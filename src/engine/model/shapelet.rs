//! Shapelets over named channels: matched by distance, or by ranges that each step must lie in.

use multiversion::multiversion;
use serde::{Deserialize, Serialize};

use super::learned::Reading;
use crate::engine::series::distance::{self, Matching};

/// A few consecutive values of one or more channels, as percentiles.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Shapelet {
    /// At least one, all of one length.
    pub tracks: Vec<Track>,
    pub matching: Matching,
    /// Where in the corpus it was found, unless it was learned by gradient descent.
    pub source: Option<Source>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Track {
    pub channel: usize,
    pub values: Vec<f32>,
}

/// A place in a training text.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    pub id: String,
    pub first_line: usize,
    pub last_line: usize,
}

impl Shapelet {
    pub fn steps(&self) -> usize {
        self.tracks.first().map_or(0, |track| track.values.len())
    }

    /// The distance of each window, given the percentiles of each track's channel.
    pub(crate) fn profile<'a>(&self, percentiles: impl Iterator<Item = &'a [f32]>, distances: &mut Vec<f32>) {
        let tracks: Vec<_> = percentiles.zip(&self.tracks).map(|(values, track)| (values, &track.values[..])).collect();
        distance::profile(&tracks, self.matching, distances);
    }

    pub(super) fn distances(&self, reading: Reading) -> Vec<f32> {
        let percentiles =
            |track: &Track| reading.scales[track.channel].apply(reading.text.series.column(track.channel));
        let (columns, mut distances) = (self.tracks.iter().map(percentiles).collect::<Vec<_>>(), Vec::new());
        self.profile(columns.iter().map(Vec::as_slice), &mut distances);
        distances
    }

    pub(super) fn is_sound(&self) -> bool {
        self.tracks.iter().all(|track| track.values.len() == self.steps())
    }
}

/// A shapelet with a range for each step, in the channels' own units. A window either fits it or does not, so its name
/// is true of every match.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    pub steps: usize,
    pub tracks: Vec<Bands>,
    /// In a plain tree, a place in the corpus that fits it.
    pub source: Option<Source>,
}

/// One channel's ranges, for a figure's last steps. A channel that looks back has none for the first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Bands {
    pub channel: usize,
    pub bands: Vec<Band>,
}

/// From `low` to `high`, both included. An open end is infinite.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Band {
    pub low: f32,
    pub high: f32,
}

impl Band {
    pub const fn at_least(low: f32) -> Self {
        Self { low, high: f32::INFINITY }
    }

    pub const fn at_most(high: f32) -> Self {
        Self { low: f32::NEG_INFINITY, high }
    }

    #[inline(always)]
    pub fn holds(self, value: f32) -> bool {
        (self.low <= value) & (value <= self.high)
    }
}

impl Figure {
    pub fn new(steps: usize, tracks: Vec<Bands>) -> Self {
        Self { steps, tracks, source: None }
    }

    /// The step of the figure at which a track's bands start.
    pub fn offset(&self, track: &Bands) -> usize {
        self.steps - track.bands.len()
    }

    /// Whether each window fits, of those that end before any value goes missing.
    pub(super) fn fits(&self, reading: Reading) -> Vec<bool> {
        let ends = self.tracks.iter().map(|track| reading.text.known(reading.features, track.channel).end);
        let mut fits = vec![true; (ends.min().unwrap_or_default() + 1).saturating_sub(self.steps)];
        for track in &self.tracks {
            let values = reading.text.series.column(track.channel);
            for (step, band) in (self.offset(track)..).zip(&track.bands) {
                keep_within(*band, values.get(step..).unwrap_or_default(), &mut fits);
            }
        }
        fits
    }

    pub(super) fn is_sound(&self) -> bool {
        !self.tracks.is_empty() && self.tracks.iter().all(|track| (1..=self.steps).contains(&track.bands.len()))
    }
}

/// A text has few steps, so the last few are done as a whole vector that overlaps the one before.
#[multiversion(targets = "simd")]
fn keep_within(band: Band, values: &[f32], fits: &mut [bool]) {
    const LANES: usize = 16;
    let count = fits.len().min(values.len());
    let Some(last) = count.checked_sub(LANES) else {
        return fits.iter_mut().zip(values).for_each(|(fits, &value)| *fits &= band.holds(value));
    };
    for chunk in 0..count.div_ceil(LANES) {
        let start = last.min(chunk * LANES);
        let holds: [bool; LANES] = std::array::from_fn(|lane| band.holds(values[start..][..LANES][lane]));
        fits[start..][..LANES].iter_mut().zip(holds).for_each(|(fits, holds)| *fits &= holds);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_band_is_tried_on_every_window_at_any_length() {
        let (mut random, band) = (fastrand::Rng::with_seed(1), Band { low: 0.2, high: 0.7 });
        for count in 0..70 {
            let values: Vec<f32> = (0..count + random.usize(..3)).map(|_| random.f32()).collect();
            let mut fits: Vec<bool> = (0..count).map(|_| random.bool()).collect();
            let expected: Vec<bool> =
                fits.iter().zip(&values).map(|(&fits, &value)| fits && band.holds(value)).collect();
            keep_within(band, &values, &mut fits);
            assert_eq!(fits, expected);
        }
    }
}
