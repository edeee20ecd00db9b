//! One channel's percentiles in a corpus, as a line through a few knots.

use multiversion::multiversion;
use serde::{Deserialize, Serialize};

use crate::engine::numeric::add_scaled;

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

    /// Adds to each sum the height, at its value, of the line that has the given height at each knot.
    pub fn add_line(&self, heights: &[f32], values: &[f32], sums: &mut [f32]) {
        add_line(&self.knots, heights, values, sums);
    }

    /// The value at a percentile.
    pub fn value_at(&self, percentile: f32) -> f32 {
        let mut value = [0.0];
        add_line(&self.percentiles, &self.knots, &[percentile], &mut value);
        value[0]
    }

    /// Each value's percentile.
    pub fn apply(&self, values: &[f32]) -> Vec<f32> {
        let mut percentiles = vec![0.0; values.len()];
        self.apply_into(values, &mut percentiles);
        percentiles
    }

    pub fn apply_into(&self, values: &[f32], percentiles: &mut [f32]) {
        percentiles.fill(0.0);
        self.add_line(&self.percentiles, values, percentiles);
    }
}

/// The line is level beyond its outermost knots.
#[multiversion(targets = "simd")]
fn add_line(knots: &[f32], heights: &[f32], values: &[f32], sums: &mut [f32]) {
    const LANES: usize = 16;
    let ((whole, rest), (whole_sums, rest_sums)) = (values.as_chunks::<LANES>(), sums.as_chunks_mut::<LANES>());
    let (mut padded, mut padded_sums) = ([0.0; LANES], [0.0; LANES]);
    padded[..rest.len()].copy_from_slice(rest);
    for (values, sums) in whole.iter().zip(whole_sums).chain([(&padded, &mut padded_sums)]) {
        let (values, mut found) = (*values, [heights[0]; LANES]);
        for (knots, heights) in knots.windows(2).zip(heights.windows(2)) {
            let (start, width, low, rise) = (knots[0], knots[1] - knots[0], heights[0], heights[1] - heights[0]);
            for lane in 0..LANES {
                let climbed = (values[lane] - start) / width;
                let height = low + rise * if climbed > 1.0 { 1.0 } else { climbed };
                found[lane] = if climbed >= 0.0 { height } else { found[lane] };
            }
        }
        add_scaled(sums, 1.0, &found);
    }
    add_scaled(rest_sums, 1.0, &padded_sums);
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
