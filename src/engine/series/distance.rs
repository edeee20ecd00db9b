//! The one distance kernel: how far each window of a series is from a pattern.

use multiversion::multiversion;
use serde::{Deserialize, Serialize};

use crate::engine::numeric::mean_and_spread;

/// Windows that vary less than this are flat, and z-normalise to zeros.
const FLAT: f32 = 1e-4;

/// How a window is compared with a pattern.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Matching {
    /// Value by value.
    Level,
    /// By shape alone: both are z-normalised first.
    Shape,
}

/// The root mean square difference between the pattern and each window. A track is a channel's values beside the
/// pattern's values for it. A series shorter than the pattern slides along the pattern, and has one window: itself,
/// where it fits best.
pub fn profile(tracks: &[(&[f32], &[f32])], matching: Matching, distances: &mut Vec<f32>) {
    distances.clear();
    let Some(&(values, pattern)) = tracks.first().filter(|(values, _)| !values.is_empty()) else { return };
    let slides = values.len() < pattern.len();
    distances.resize(values.len().abs_diff(pattern.len()) + 1, 0.0);
    for &(values, pattern) in tracks {
        let (long, short) = if slides { (pattern, values) } else { (values, pattern) };
        match matching {
            Matching::Level => add_squares(long, short, distances),
            Matching::Shape => add_shape_squares(long, short, distances),
        }
    }
    take_roots(distances, (values.len().min(pattern.len()) * tracks.len()) as f32);
    if slides {
        *distances = vec![nearest(distances)];
    }
}

/// The least distance, or infinity if there is none.
#[inline]
pub fn nearest(distances: &[f32]) -> f32 {
    // Non-negative floats order as their bits do, and integer minima vectorise.
    f32::from_bits(distances.iter().fold(f32::INFINITY.to_bits(), |least, distance| least.min(distance.to_bits())))
}

/// The share of the windows that are within `radius`.
#[inline]
pub fn share_within(distances: &[f32], radius: f32) -> f32 {
    distances.iter().map(|&distance| u32::from(distance <= radius)).sum::<u32>() as f32 / distances.len().max(1) as f32
}

#[multiversion(targets = "simd")]
fn add_squares(long: &[f32], short: &[f32], sums: &mut [f32]) {
    for (offset, &wanted) in short.iter().enumerate() {
        sums.iter_mut().zip(&long[offset..]).for_each(|(sum, value)| *sum += (value - wanted) * (value - wanted));
    }
}

#[multiversion(targets = "simd")]
fn take_roots(sums: &mut [f32], count: f32) {
    sums.iter_mut().for_each(|sum| *sum = (*sum / count).sqrt());
}

fn add_shape_squares(long: &[f32], short: &[f32], sums: &mut [f32]) {
    let wanted: Vec<f32> = z_normalised(short).collect();
    for (sum, window) in sums.iter_mut().zip(long.windows(short.len())) {
        *sum += z_normalised(window).zip(&wanted).map(|(value, wanted)| (value - wanted).powi(2)).sum::<f32>();
    }
}

fn z_normalised(values: &[f32]) -> impl Iterator<Item = f32> {
    let (mean, spread) = mean_and_spread(values);
    values.iter().map(move |value| if spread < FLAT { 0.0 } else { (value - mean) / spread })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn distances(tracks: &[(&[f32], &[f32])], matching: Matching) -> Vec<f32> {
        let mut distances = Vec::new();
        profile(tracks, matching, &mut distances);
        distances
    }

    #[test]
    fn equals_a_naive_distance_at_every_offset() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..300 {
            let lift = if round % 2 == 0 { 0.0 } else { 1e8 };
            let (length, steps) = (random.usize(1..=8), random.usize(8..100));
            let mut draw = |count| (0..count).map(|_| lift + random.f32() * 100.0).collect::<Vec<f32>>();
            let (a, b, p, q) = (draw(steps), draw(steps), draw(length), draw(length));
            let fast = distances(&[(&a, &p), (&b, &q)], Matching::Level);
            assert_eq!(fast.len(), steps - length + 1);
            for (start, fast) in fast.into_iter().enumerate() {
                let square = |x: f32, y: f32| (f64::from(x) - f64::from(y)).powi(2);
                let sum: f64 = (0..length).map(|at| square(a[start + at], p[at]) + square(b[start + at], q[at])).sum();
                assert!((f64::from(fast) - (sum / (2 * length) as f64).sqrt()).abs() < 1e-4);
            }
        }
    }

    #[test]
    fn a_short_text_slides_along_the_pattern() {
        assert_eq!(distances(&[(&[5.0, 8.0], &[0.0, 4.0, 7.0, 0.0])], Matching::Level), [1.0]);
        assert!(distances(&[(&[], &[1.0])], Matching::Level).is_empty());
    }

    #[test]
    fn shapes_match_at_any_level_and_flat_windows_stay_finite() {
        assert_eq!(distances(&[(&[10.0, 30.0, 30.0, 2.0], &[1.0, 2.0])], Matching::Shape), [0.0, 1.0, 2.0]);
    }
}
