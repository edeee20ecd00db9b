//! Dynamic time warping over several channels, and the search for the nearest series.
//!
//! All channels share one warping path, and pairing two steps costs their squared Euclidean distance. `band` is how
//! far the path may leave the diagonal, as a share of the shorter series: 0 is no warping, 1 is any.

use std::ops::Range;

use multiversion::multiversion;

use super::Series;
use crate::engine::order::Sort;
use crate::engine::parallel;

const LANES: usize = 16;
/// So many steps are paired at once, since each sum over the channels has to wait for its last term.
const ROWS: usize = 4;
/// Each thread prunes by the best it has seen, which is little until it has seen many.
const MIN_SERIES_PER_THREAD: usize = 256;

type Lanes = [f32; LANES];

/// The root mean square difference per channel and step of the longer series, along the best path.
///
/// `None` if a series is empty or not finite, or if their numbers of channels differ.
pub fn distance(a: &Series, b: &Series, band: f32) -> Option<f32> {
    distance_within(&Packed::new(a)?, &Packed::new(b)?, band, f32::INFINITY)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Neighbour {
    /// Its place among the series that the index was made from.
    pub index: usize,
    pub distance: f32,
}

/// Series prepared for any number of searches.
pub struct Index {
    series: Vec<Option<Packed>>,
    band: f32,
}

impl Index {
    pub fn new<'a>(series: impl IntoIterator<Item = &'a Series>, band: f32) -> Self {
        Self { series: parallel::map(series, Packed::new), band }
    }

    /// Exactly the `count` nearest by [`distance`], nearest first and ties by index. Those with none are left out.
    pub fn nearest(&self, query: &Series, count: usize) -> Vec<Neighbour> {
        self.nearest_to_each(std::slice::from_ref(query), count).concat()
    }

    /// The same for a few queries, with each series read from memory once for all of them.
    pub(crate) fn nearest_to_each(&self, queries: &[Series], count: usize) -> Vec<Vec<Neighbour>> {
        let queries: Vec<_> = queries.iter().map(|query| Packed::new(query).filter(|_| count > 0)).collect();
        let share = self.series.len().div_ceil(rayon::current_num_threads()).max(MIN_SERIES_PER_THREAD);
        let search = |(part, series): (usize, &[Option<Packed>])| {
            let mut found: Vec<Vec<Neighbour>> = vec![Vec::new(); queries.len()];
            for (index, series) in (part * share..).zip(series) {
                for (query, best) in queries.iter().zip(&mut found) {
                    let (Some(query), Some(series)) = (query, series) else { continue };
                    let limit = best.get(count - 1).map_or(f32::INFINITY, |last| last.distance);
                    if let Some(distance) = distance_within(query, series, self.band, limit) {
                        best.insert(
                            best.partition_point(|other| other.distance <= distance),
                            Neighbour { index, distance },
                        );
                        best.truncate(count);
                    }
                }
            }
            found
        };
        let parts = parallel::map(self.series.chunks(share).enumerate(), search);
        let merged = |query: usize| {
            let mut best: Vec<Neighbour> = parts.iter().flat_map(|found| &found[query]).copied().collect();
            best.sort_rising(|neighbour| neighbour.distance);
            best.truncate(count);
            best
        };
        (0..queries.len()).map(merged).collect()
    }
}

/// A series cut into blocks of `LANES` steps, each holding all channels, so that one step meets a block at once.
struct Packed {
    steps: usize,
    blocks: Vec<Lanes>,
    /// Each channel's least and greatest value.
    extremes: Vec<(f32, f32)>,
}

impl Packed {
    fn new(series: &Series) -> Option<Self> {
        let (steps, channels) = (series.steps(), series.channels());
        if steps == 0 || channels == 0 || !series.columns().flatten().all(|value| value.is_finite()) {
            return None;
        }
        let mut blocks = vec![[0.0; LANES]; steps.div_ceil(LANES) * channels];
        for (channel, column) in series.columns().enumerate() {
            for (block, values) in column.chunks(LANES).enumerate() {
                blocks[block * channels + channel][..values.len()].copy_from_slice(values);
            }
        }
        let widen = |(least, greatest): (f32, f32), &value: &f32| (least.min(value), greatest.max(value));
        let extremes = series.columns().map(|column| column.iter().fold((f32::MAX, f32::MIN), widen)).collect();
        Some(Self { steps, blocks, extremes })
    }

    fn channels(&self) -> usize {
        self.extremes.len()
    }

    fn block(&self, block: usize) -> &[Lanes] {
        &self.blocks[block * self.channels()..][..self.channels()]
    }
}

/// The steps of the shorter series that `step` of the longer may pair with: the Sakoe-Chiba band as aeon draws it.
fn band_at(step: usize, short_steps: usize, long_steps: usize, band: f32) -> Range<usize> {
    let radius = (band.min(1.0) * short_steps as f32) as usize;
    let centre = (step + 1) * short_steps / (long_steps + 1);
    centre.saturating_sub(radius)..short_steps.min(centre + radius + 1)
}

/// `None` as soon as the distance is sure to exceed `limit`.
///
/// Both bounds add up terms no larger than the distance's own, in the same order. Rounding is monotonic, so they
/// hold in floating point with no tolerance.
#[multiversion(targets = "simd")]
fn distance_within(a: &Packed, b: &Packed, band: f32, limit: f32) -> Option<f32> {
    let (short, long) = if a.steps <= b.steps { (a, b) } else { (b, a) };
    let normalised = |cost: f32| (cost / (long.steps * long.channels()) as f32).sqrt();
    if short.channels() != long.channels() || normalised(cost_outside_extremes(long, short)) > limit {
        return None;
    }

    // Rows of cheapest paths, shifted by one so that cell 0 is the border.
    let mut previous = vec![f32::INFINITY; short.steps + 1];
    let mut current = previous.clone();
    let blocks = short.steps.div_ceil(LANES);
    let mut costs = vec![[0.0; LANES]; ROWS * blocks];
    previous[0] = 0.0;
    for step in 0..long.steps {
        let Range { start, end } = band_at(step, short.steps, long.steps, band);
        if step % ROWS == 0 {
            let furthest = band_at((step + ROWS).min(long.steps) - 1, short.steps, long.steps, band).end;
            for block in start / LANES..furthest.div_ceil(LANES) {
                let rows = pairing_costs(long.block(step / LANES), step % LANES, short.block(block));
                (0..ROWS).for_each(|row| costs[row * blocks + block] = rows[row]);
            }
        }
        let costs = &costs[step % ROWS * blocks..];
        // The band only moves right, so this is the one stale cell that the next row could read.
        current[start] = f32::INFINITY;
        let cheapest =
            extend_paths(&previous[start..=end], &costs.as_flattened()[start..end], &mut current[start + 1..]);
        if normalised(cheapest) > limit {
            return None;
        }
        std::mem::swap(&mut previous, &mut current);
    }
    Some(normalised(previous[short.steps])).filter(|distance| distance.is_finite())
}

/// A lower bound: every step of `long` pairs with some step of `short`, which lies within `short`'s extremes.
#[inline(always)]
fn cost_outside_extremes(long: &Packed, short: &Packed) -> f32 {
    let mut total = 0.0;
    for (block, first_step) in (0..long.steps).step_by(LANES).enumerate() {
        let mut costs = [0.0; LANES];
        for (values, &(least, greatest)) in long.block(block).iter().zip(&short.extremes) {
            for (cost, &value) in costs.iter_mut().zip(values) {
                let gap = lesser(0.0, lesser(value - least, greatest - value));
                *cost += gap * gap;
            }
        }
        total = costs.iter().take(long.steps - first_step).fold(total, |total, cost| total + cost);
    }
    total
}

/// The cost of pairing each of the steps of `own` from `lane` on with each step of `other`.
#[inline(always)]
fn pairing_costs(own: &[Lanes], lane: usize, other: &[Lanes]) -> [Lanes; ROWS] {
    let mut costs = [[0.0; LANES]; ROWS];
    for (own, others) in own.iter().zip(other) {
        let own = own.as_chunks::<ROWS>().0[lane / ROWS];
        // With the rows outermost, AVX-512 gets gathers, which are fifty times slower on some processors.
        for at in 0..LANES {
            for row in 0..ROWS {
                let difference = own[row] - others[at];
                costs[row][at] += difference * difference;
            }
        }
    }
    costs
}

/// Fills one row of the band from the row `above`, which starts a cell earlier, and returns its cheapest cell.
#[inline(always)]
fn extend_paths(above: &[f32], costs: &[f32], row: &mut [f32]) -> f32 {
    let (mut left, mut cheapest) = (f32::INFINITY, f32::INFINITY);
    for ((cell, cost), above) in row.iter_mut().zip(costs).zip(above.windows(2)) {
        left = cost + lesser(left, lesser(above[0], above[1]));
        cheapest = lesser(cheapest, left);
        *cell = left;
    }
    cheapest
}

/// One instruction, where `f32::min` also tests for NaN.
#[inline(always)]
fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn series<const STEPS: usize>(columns: [[u8; STEPS]; 2]) -> Series {
        Series::from_columns(columns.map(|column| column.map(f32::from).to_vec()).to_vec())
    }

    fn naive(a: &Series, b: &Series, band: f32) -> f32 {
        let (short, long) = if a.steps() <= b.steps() { (a, b) } else { (b, a) };
        let mut table = vec![vec![f32::INFINITY; short.steps() + 1]; long.steps() + 1];
        table[0][0] = 0.0;
        for i in 0..long.steps() {
            for j in band_at(i, short.steps(), long.steps(), band) {
                let cost: f32 = long.row(i).zip(short.row(j)).map(|(x, y)| (x - y) * (x - y)).sum();
                table[i + 1][j + 1] = cost + table[i][j].min(table[i][j + 1]).min(table[i + 1][j]);
            }
        }
        (table[long.steps()][short.steps()] / (long.steps() * long.channels()) as f32).sqrt()
    }

    /// Few distinct values make ties, and differing levels give the lower bound work to do.
    fn random_series(random: &mut fastrand::Rng, max_steps: usize, channels: usize, offset: f32) -> Series {
        let (steps, level) = (random.usize(1..=max_steps), random.u8(..6));
        let column = |_| (0..steps).map(|_| offset + 8.1 * f32::from(level + random.u8(..3))).collect();
        Series::from_columns((0..channels).map(column).collect())
    }

    #[test]
    fn equals_aeon() {
        let a = series([[1, 3, 4, 9, 8, 2, 1, 5, 7, 3], [0, 2, 1, 1, 5, 6, 2, 0, 3, 4]]);
        let shorter = series([[2, 9, 7, 1, 1, 6, 4], [1, 0, 6, 3, 1, 2, 5]]);
        let as_long = series([[1, 1, 2, 3, 5, 9, 7, 2, 4, 8], [1, 0, 0, 3, 2, 1, 4, 7, 1, 2]]);
        // aeon.distances.dtw_distance(a, other, window=band), which is the plain sum of costs.
        for (other, sums) in [(shorter, [170.0, 31.0, 31.0, 31.0]), (as_long, [286.0, 133.0, 51.0, 51.0])] {
            for (band, sum) in [0.0, 0.15, 0.3, 1.0].into_iter().zip(sums) {
                assert_eq!(distance(&a, &other, band), Some((sum / 20.0_f32).sqrt()), "band {band}");
            }
        }
    }

    #[test]
    fn series_that_cannot_be_compared_are_left_out() {
        let not_finite = Series::from_columns(vec![vec![0.0, f32::NAN]]);
        let all = [Series::zeros(0, 1), Series::zeros(3, 2), not_finite, Series::zeros(5, 1), Series::zeros(3, 0)];
        let index = Index::new(&all, 0.2);
        assert_eq!(index.nearest(&Series::zeros(2, 1), usize::MAX), [Neighbour { index: 3, distance: 0.0 }]);
        assert_eq!(index.nearest(&Series::zeros(2, 1), 0), []);
        assert_eq!(index.nearest(&Series::zeros(0, 1), 3), []);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(0), ..Default::default() })]

        #[test]
        fn equals_the_full_table(seed: u64, channels in 1..5_usize, band in -0.2..1.2_f32, far: bool) {
            let mut random = fastrand::Rng::with_seed(seed);
            let [a, b] = [(); 2].map(|()| random_series(&mut random, 70, channels, if far { 1e8 } else { 0.0 }));
            prop_assert_eq!(distance(&a, &b, band), Some(naive(&a, &b, band)));
            prop_assert_eq!(distance(&b, &a, band), distance(&a, &b, band));
        }

        #[test]
        fn pruning_never_changes_the_answer(seed: u64, max_steps in 1..24_usize, count in 1..40_usize, band in 0.0..1.0_f32) {
            let mut random = fastrand::Rng::with_seed(seed);
            let all: Vec<_> = (0..600).map(|_| random_series(&mut random, max_steps, 2, 0.0)).collect();
            let neighbour = |(index, other)| Neighbour { index, distance: naive(&all[0], other, band) };
            let mut expected: Vec<_> = all.iter().enumerate().map(neighbour).collect();
            expected.sort_by(|a, b| a.distance.total_cmp(&b.distance));
            prop_assert_eq!(Index::new(&all, band).nearest(&all[0], count), &expected[..count]);
        }
    }

    #[test]
    fn queries_that_are_searched_for_together_find_what_each_does_alone() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut series = |steps: usize| Series::from_columns(vec![(0..steps).map(|_| random.f32()).collect()]);
        let (known, queries) = (Vec::from_iter((0..600).map(|_| series(6))), [5, 0, 8].map(&mut series));
        let index = Index::new(&known, 0.5);
        let together = index.nearest_to_each(&queries, 3);
        assert!(together.iter().map(Vec::len).eq([3, 0, 3]));
        assert_eq!(together, queries.map(|query| index.nearest(&query, 3)));
    }
}
