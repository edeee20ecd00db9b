//! The matrix profile: for each window of a series, the distance to the most similar one that does not overlap it.
//!
//! The distance between two windows is Euclidean within a channel, and the mean of that over channels.

use std::ops::Range;

use multiversion::multiversion;
use rayon::prelude::*;

use super::Series;
use crate::engine::order::Sort;

/// A motif takes in windows up to this share of the way from its closest pair's distance to the typical one.
const MOTIF_REACH: f32 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    /// Level and shape both count.
    Euclidean,
    /// Only shape counts. A constant stretch becomes all zeros.
    ZNormalised,
}

/// A passage that recurs.
#[derive(Clone, Debug, PartialEq)]
pub struct Motif {
    /// Steps, in order, equally many and at least a window's. No occurrence of any motif overlaps another.
    pub occurrences: Vec<Range<usize>>,
    /// From its first window to the nearest other occurrence's.
    pub distance: f32,
    /// 1 for an exact repeat, 0 for one no nearer than the median window. Every series has some closest pair, so
    /// this is what tells a chorus from chance.
    pub closeness: f32,
}

/// The window that is least like any other.
#[derive(Clone, Debug, PartialEq)]
pub struct Discord {
    pub steps: Range<usize>,
    pub distance: f32,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("a window needs at least one step and one channel")]
    EmptyWindow,
    #[error("{steps} steps are too few to compare two windows of {window}")]
    TooShort { steps: usize, window: usize },
    #[error("the series has values that are not finite")]
    NotFinite,
}

pub struct Profile {
    windows: Windows,
    distances: Vec<f32>,
}

impl Profile {
    /// Takes time in proportion to steps² × channels × `window`, and memory to steps × channels.
    pub fn new(series: &Series, window: usize, metric: Metric) -> Result<Self, Error> {
        let windows = Windows::new(series, window, metric)?;
        let unmatched = || vec![f32::INFINITY; windows.count];
        // Distances are symmetric, so each window meets only those after it.
        let meet_later = |mut nearest: Vec<f32>, start: usize| {
            let later = start + window..windows.count;
            for (other, distance) in later.clone().zip(windows.distances(start, later)) {
                nearest[start] = nearest[start].min(distance);
                nearest[other] = nearest[other].min(distance);
            }
            nearest
        };
        let distances = (0..windows.count - window)
            .into_par_iter()
            .fold(unmatched, meet_later)
            .reduce(unmatched, |a, b| a.iter().zip(b).map(|(a, b)| a.min(b)).collect());
        Ok(Self { windows, distances })
    }

    /// By the window's first step. Infinite only where every other window overlaps it, mid-way in a short series.
    pub fn distances(&self) -> &[f32] {
        &self.distances
    }

    /// Among the windows that touch none of `motifs`. `None` if each of those has an exact repeat.
    pub fn discord(&self, motifs: &[Motif]) -> Option<Discord> {
        let mut is_free = vec![true; self.windows.count];
        for steps in motifs.iter().flat_map(|motif| &motif.occurrences) {
            is_free[(steps.start + 1).saturating_sub(self.windows.length)..steps.end.min(self.windows.count)]
                .fill(false);
        }
        let (start, distance) =
            self.matched().filter(|&(start, _)| is_free[start]).min_by(|a, b| b.1.total_cmp(&a.1))?;
        (distance > 0.0).then(|| Discord { steps: start..start + self.windows.length, distance })
    }

    /// Up to `count` motifs, from the closest pair of windows onwards.
    pub fn motifs(&self, count: usize) -> Vec<Motif> {
        let mut seeds: Vec<_> = self.matched().collect();
        seeds.sort_rising(|&(_, distance)| distance);
        let mut taken = vec![false; self.windows.count + self.windows.length - 1];
        seeds
            .into_iter()
            .filter_map(|(seed, nearest)| self.claim_motif(seed, nearest, &mut taken))
            .take(count)
            .collect()
    }

    fn matched(&self) -> impl Iterator<Item = (usize, f32)> {
        self.distances.iter().copied().enumerate().filter(|(_, distance)| distance.is_finite())
    }

    /// The motif around the window at `seed`, if it recurs in steps not yet `taken`. Takes those steps.
    fn claim_motif(&self, seed: usize, nearest: f32, taken: &mut [bool]) -> Option<Motif> {
        let length = self.windows.length;
        if taken[seed..seed + length].contains(&true) {
            return None;
        }
        let distances = self.windows.distances(seed, 0..self.windows.count);
        let mut others: Vec<_> = (0..self.windows.count).filter(|other| other.abs_diff(seed) >= length).collect();
        others.sort_rising(|&other| distances[other]);
        let typical = distances[others[others.len() / 2]];
        let radius = nearest + MOTIF_REACH * (typical - nearest);

        let mut starts = vec![seed];
        for other in others.into_iter().take_while(|&other| distances[other] <= radius) {
            if !taken[other..other + length].contains(&true) {
                taken[other..other + length].fill(true);
                starts.push(other);
            }
        }
        let distance = distances[*starts.get(1)?];
        taken[seed..seed + length].fill(true);

        let after = self.grow(&starts, 1, radius, taken);
        let before = self.grow(&starts, -1, radius, taken);
        starts.sort_unstable();
        let occurrences = starts.iter().map(|start| start - before..start + length + after).collect();
        let closeness = if distance > 0.0 { (1.0 - distance / typical).max(0.0) } else { 1.0 };
        Some(Motif { occurrences, distance, closeness })
    }

    /// Slides the windows at `starts` for as long as they all match the first, so that a chorus longer than the
    /// window is one motif. Takes the steps gained and returns how many there are for each.
    fn grow(&self, starts: &[usize], direction: isize, radius: f32, taken: &mut [bool]) -> usize {
        let leading_edge = if direction > 0 { self.windows.length - 1 } else { 0 };
        let mut starts = starts.to_vec();
        let mut gained = 0;
        loop {
            let slide = |start: &usize| {
                let start = start.checked_add_signed(direction)?;
                (start < self.windows.count && !taken[start + leading_edge]).then_some(start)
            };
            let all_match = |slid: &Vec<usize>| {
                slid.iter().all(|&other| self.windows.distances(slid[0], other..other + 1)[0] <= radius)
            };
            let Some(slid) = starts.iter().map(slide).collect::<Option<_>>().filter(all_match) else { return gained };
            slid.iter().for_each(|start| taken[start + leading_edge] = true);
            starts = slid;
            gained += 1;
        }
    }
}

struct Windows {
    length: usize,
    count: usize,
    channels: Vec<Channel>,
}

/// A value counts as `(value − shift) × scale`, by the window that it is seen in.
struct Channel {
    values: Vec<f64>,
    shifts: Vec<f64>,
    scales: Vec<f64>,
}

impl Windows {
    fn new(series: &Series, length: usize, metric: Metric) -> Result<Self, Error> {
        if length == 0 || series.channels() == 0 {
            return Err(Error::EmptyWindow);
        }
        if series.steps() / 2 < length {
            return Err(Error::TooShort { steps: series.steps(), window: length });
        }
        if !series.columns().flatten().all(|value| value.is_finite()) {
            return Err(Error::NotFinite);
        }
        let channel = |column: &[f32]| {
            let values: Vec<f64> = column.iter().copied().map(f64::from).collect();
            let (shifts, scales) = values.windows(length).map(|window| shift_and_scale(window, metric)).unzip();
            Channel { values, shifts, scales }
        };
        Ok(Self { length, count: series.steps() - length + 1, channels: series.columns().map(channel).collect() })
    }

    fn distances(&self, start: usize, others: Range<usize>) -> Vec<f32> {
        let sums = summed_distances(&self.channels, self.length, start, others);
        sums.iter().map(|sum| (sum / self.channels.len() as f64) as f32).collect()
    }
}

fn shift_and_scale(window: &[f64], metric: Metric) -> (f64, f64) {
    if metric == Metric::Euclidean {
        return (0.0, 1.0);
    }
    // Equal f32 values add up exactly in f64, so a constant window's variance is exactly zero.
    let mean = window.iter().sum::<f64>() / window.len() as f64;
    let variance = window.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / window.len() as f64;
    (mean, if variance > 0.0 { variance.sqrt().recip() } else { 0.0 })
}

/// Takes differences directly. Running dot products would save the factor `length`, but their cancellation leaves an
/// exact repeat short of zero and breaks ties at random.
#[multiversion(targets = "simd")]
fn summed_distances(channels: &[Channel], length: usize, start: usize, others: Range<usize>) -> Vec<f64> {
    let first = others.start;
    let mut sums = vec![0.0; others.len()];
    let mut squares = vec![0.0_f64; others.len()];
    for Channel { values, shifts, scales } in channels {
        for offset in 0..length {
            let own = (values[start + offset] - shifts[start]) * scales[start];
            let others = values[first + offset..].iter().zip(&shifts[first..]).zip(&scales[first..]);
            for (square, ((value, shift), scale)) in squares.iter_mut().zip(others) {
                let difference = own - (value - shift) * scale;
                *square += difference * difference;
            }
        }
        for (sum, square) in sums.iter_mut().zip(&mut squares) {
            *sum += std::mem::take(square).sqrt();
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const COLUMNS: [[f32; 12]; 2] =
        [[1., 3., 4., 9., 8., 2., 2., 2., 7., 3., 0., 4.], [0., 2., 1., 1., 5., 6., 2., 0., 3., 4., 9., 5.]];

    fn close(a: &[f32], b: &[f32]) -> bool {
        a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a == b || (a - b).abs() < 1e-4)
    }

    fn noise(seed: u64, steps: usize, channels: usize, value: impl Fn(f32) -> f32) -> Series {
        let mut random = fastrand::Rng::with_seed(seed);
        Series::from_columns((0..channels).map(|_| (0..steps).map(|_| value(random.f32())).collect()).collect())
    }

    fn naive(series: &Series, length: usize, metric: Metric) -> Vec<f32> {
        let window = |start: usize| -> Vec<_> {
            let normalised = |column: &[f32]| {
                let values = ndarray::aview1(&column[start..start + length]).mapv(f64::from);
                match metric {
                    Metric::Euclidean => values,
                    Metric::ZNormalised => (&values - values.mean().unwrap()) / values.std(0.0).max(1e-9),
                }
            };
            series.columns().map(normalised).collect()
        };
        let windows: Vec<_> = (0..=series.steps() - length).map(window).collect();
        let distance = |a: usize, b: usize| {
            let sum: f64 = windows[a].iter().zip(&windows[b]).map(|(x, y)| (x - y).pow2().sum().sqrt()).sum();
            (sum / series.channels() as f64) as f32
        };
        let nearest = |a: usize| {
            (0..windows.len()).filter(|b| b.abs_diff(a) >= length).map(|b| distance(a, b)).fold(f32::INFINITY, f32::min)
        };
        (0..windows.len()).map(nearest).collect()
    }

    /// With `stumpy.config.STUMPY_EXCL_ZONE_DENOM = 1.5`, which excludes just the overlapping windows of 3.
    #[test]
    fn equals_stumpy() {
        let check = |channels: usize, metric, expected: [f32; 10]| {
            let series = Series::from_columns(COLUMNS[..channels].iter().map(|column| column.to_vec()).collect());
            let profile = Profile::new(&series, 3, metric).unwrap();
            assert!(close(profile.distances(), &expected), "{:?}", profile.distances());
        };
        // stump, aamp, maamp and mstump, in that order.
        check(1, Metric::ZNormalised, [1.2101, 0.2702, 1.1339, 0.8124, 0.7582, 1.7321, 0.2702, 1.1339, 0.7582, 1.3564]);
        check(1, Metric::Euclidean, [2.4495, 3.0000, 5.7446, 5.7446, 2.4495, 2.4495, 3.0000, 4.2426, 2.4495, 3.0000]);
        check(2, Metric::Euclidean, [3.3904, 2.6180, 4.0970, 4.7431, 4.9997, 4.2661, 2.6180, 3.7025, 4.7431, 5.0517]);
        check(2, Metric::ZNormalised, [1.4797, 1.1535, 1.2451, 1.0008, 1.8675, 1.1535, 1.2381, 1.1411, 1.0008, 1.4797]);
    }

    #[test]
    fn finds_a_planted_chorus_whole_and_an_odd_step() {
        let mut song = noise(1, 80, 8, |value| value);
        for channel in 0..8 {
            let column = song.column_mut(channel);
            column.copy_within(10..17, 35);
            column.copy_within(10..17, 73);
            column[75] += 0.05;
            column[55] = 3.0;
        }
        let profile = Profile::new(&song, 4, Metric::Euclidean).unwrap();
        let motifs = profile.motifs(2);
        assert_eq!(motifs[0].occurrences, [10..17, 35..42, 73..80]);
        assert!(motifs[0].closeness == 1.0 && motifs[1].closeness < 0.5, "{motifs:?}");
        assert!(profile.discord(&motifs[..1]).unwrap().steps.contains(&55));
    }

    #[test]
    fn identical_steps_repeat_exactly() {
        for metric in [Metric::Euclidean, Metric::ZNormalised] {
            let profile = Profile::new(&noise(0, 10, 2, |_| 0.1), 3, metric).unwrap();
            assert_eq!(profile.distances(), [0.0; 8]);
            assert_eq!(
                profile.motifs(5),
                [Motif { occurrences: vec![0..3, 3..6, 6..9], distance: 0.0, closeness: 1.0 }]
            );
            assert_eq!(profile.discord(&[]), None);
        }
    }

    #[test]
    fn says_why_there_is_no_profile() {
        let error = |series, window| Profile::new(&series, window, Metric::Euclidean).err();
        assert_eq!(error(Series::zeros(7, 1), 4), Some(Error::TooShort { steps: 7, window: 4 }));
        assert_eq!(error(Series::zeros(7, 1), 0), Some(Error::EmptyWindow));
        assert_eq!(error(noise(0, 8, 1, |_| f32::NAN), 4), Some(Error::NotFinite));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(0), ..Default::default() })]

        #[test]
        fn equals_a_naive_profile_and_motifs_never_overlap(
            seed: u64,
            (length, spare, channels) in (1..7_usize, 0..40_usize, 1..4_usize),
            offset in prop::sample::select(&[0.0, 1e8]),
            metric in prop::sample::select(&[Metric::Euclidean, Metric::ZNormalised]),
        ) {
            let series = noise(seed, 2 * length + spare, channels, |value| offset + 8.0 * (3.0 * value).floor());
            let profile = Profile::new(&series, length, metric).unwrap();
            prop_assert!(close(profile.distances(), &naive(&series, length, metric)));

            let mut steps: Vec<_> = profile.motifs(usize::MAX).into_iter().flat_map(|motif| motif.occurrences).flatten().collect();
            steps.sort_unstable();
            prop_assert!(steps.len() >= 2 * length && steps.is_sorted_by(|a, b| a < b));
            prop_assert!(steps.last() < Some(&series.steps()));
        }
    }
}
