//! One channel's percentiles in a corpus, as a line through a few knots.

use multiversion::multiversion;
use serde::{Deserialize, Serialize};

/// Knots are spread over this many equal parts of the values; common values add their neighbours.
const PARTS: usize = 8;
/// The outermost knots leave this share of the values beyond them.
const TAIL: f32 = 0.002;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Scale {
    /// Strictly rising values; at least two.
    knots: Vec<f32>,
    /// Each knot's percentile, from 0 to 1. A value that many steps share gets the middle of their ranks, but the
    /// lowest is always 0, so that "no commas" is drawn as nothing.
    percentiles: Vec<f32>,
}

impl Scale {
    /// `None` if the values never vary.
    pub fn fit(mut values: Vec<f32>) -> Option<Self> {
        values.sort_unstable_by(f32::total_cmp);
        let runs: Vec<&[f32]> = values.chunk_by(|a, b| a == b).collect();
        if runs.len() < 2 {
            return None;
        }
        // A very common value, such as zero, counts for one part only, which leaves knots for the others.
        let part = values.len().div_ceil(PARTS);
        let mut capped = 0;
        let mut ends = Vec::with_capacity(runs.len());
        for run in &runs {
            capped += run.len().min(part);
            ends.push(capped);
        }
        let run_at = |share: f32| ends.partition_point(|&end| (end as f32) < share * capped as f32).min(runs.len() - 1);
        let mut chosen: Vec<usize> =
            (0..=PARTS).map(|at| run_at((at as f32 / PARTS as f32).clamp(TAIL, 1.0 - TAIL))).collect();
        // Knots on both sides let a rule single out a common value, such as the 14 lines of a sonnet.
        for at in (0..runs.len()).filter(|&at| runs[at].len() >= part) {
            chosen.extend(at.saturating_sub(1)..(at + 2).min(runs.len()));
        }
        chosen.sort_unstable();
        chosen.dedup();
        let knots: Vec<f32> = chosen.iter().map(|&at| runs[at][0]).collect();
        let middle_rank =
            |&at: &usize| values.partition_point(|&value| value < runs[at][0]) as f32 + runs[at].len() as f32 / 2.0;
        let mut percentiles: Vec<f32> = chosen.iter().map(|at| middle_rank(at) / values.len() as f32).collect();
        percentiles[0] = 0.0;
        (knots.len() > 1).then_some(Self { knots, percentiles })
    }

    pub(crate) fn is_sound(&self) -> bool {
        let rises = |values: &[f32]| values.windows(2).all(|pair| pair[0] < pair[1] && (pair[1] - pair[0]).is_finite());
        self.knots.len() > 1
            && self.knots.len() == self.percentiles.len()
            && rises(&self.knots)
            && rises(&self.percentiles)
    }

    pub fn knots(&self) -> &[f32] {
        &self.knots
    }

    /// The percentile of each knot.
    pub fn percentiles(&self) -> &[f32] {
        &self.percentiles
    }

    /// Each value's place among the knots: 2.5 is half-way from the third to the fourth.
    pub fn locate(&self, values: &[f32], places: &mut [f32]) {
        places.fill(0.0);
        add_ramps(&self.knots, values, places);
    }

    /// The value at a percentile.
    pub fn value_at(&self, percentile: f32) -> f32 {
        let mut place = [0.0];
        add_ramps(&self.percentiles, &[percentile], &mut place);
        height_at(&self.knots, place[0])
    }

    /// Each value's percentile.
    pub fn apply(&self, values: &[f32]) -> Vec<f32> {
        let mut percentiles = vec![0.0; values.len()];
        self.apply_into(values, &mut percentiles);
        percentiles
    }

    pub fn apply_into(&self, values: &[f32], percentiles: &mut [f32]) {
        self.locate(values, percentiles);
        percentiles.iter_mut().for_each(|place| *place = height_at(&self.percentiles, *place));
    }
}

/// Reads a line with the given height at each knot, at a place from [`Scale::locate`].
#[inline]
pub fn height_at(heights: &[f32], place: f32) -> f32 {
    let (knot, climbed) = segment(place, heights.len());
    heights[knot] + climbed * (heights[knot + 1] - heights[knot])
}

/// The knot before a place, and how far on from it the place is.
#[inline]
pub fn segment(place: f32, knots: usize) -> (usize, f32) {
    // Through `i32`, which processors convert in one step.
    let knot = (place as i32).min(knots as i32 - 2);
    (knot as usize, place - knot as f32)
}

#[multiversion(targets = "simd")]
fn add_ramps(knots: &[f32], values: &[f32], places: &mut [f32]) {
    for pair in knots.windows(2) {
        let (start, width) = (pair[0], pair[1] - pair[0]);
        places.iter_mut().zip(values).for_each(|(place, value)| *place += ((value - start) / width).clamp(0.0, 1.0));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_get_the_middle_of_their_ranks() {
        let scale = Scale::fit(vec![0.0, 0.0, 0.0, 4.0]).unwrap();
        assert_eq!(scale.apply(&[-9.0, 0.0, 2.0, 4.0, 9.0]), [0.0, 0.0, 0.4375, 0.875, 0.875]);
        assert_eq!(scale.value_at(0.4375), 2.0);
    }

    #[test]
    fn a_channel_that_never_varies_has_no_scale() {
        assert_eq!(Scale::fit(vec![3.0; 10]), None);
        assert_eq!(Scale::fit(Vec::new()), None);
    }
}
