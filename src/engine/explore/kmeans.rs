//! k-means, and the silhouette that says how well it parted the points.

use multiversion::multiversion;

use crate::engine::numeric::{add_scaled, argmax, dot, mean};
use crate::engine::parallel;

const RESTARTS: u64 = 6;
const MOST_ROUNDS: usize = 50;

/// The best centres of several starts: `count` of them, or one for each distinct point if that is fewer.
pub(super) fn centres(points: &[&[f32]], count: usize, seed: u64) -> Vec<Vec<f32>> {
    let attempt =
        |restart| refine(points, spread_out(points, count, seed.wrapping_mul(RESTARTS).wrapping_add(restart)));
    let mut attempts = parallel::map(0..RESTARTS, attempt);
    attempts.swap_remove(argmax(attempts.iter().map(|(_, scatter)| -scatter))).0
}

/// The nearest centre, and the squared distance to it.
#[multiversion(targets = "simd")]
pub(super) fn nearest_centre(point: &[f32], centres: &[Vec<f32>]) -> (usize, f32) {
    let (mut nearest, mut gaps) = ((0, f32::INFINITY), vec![0.0; point.len()]);
    for (at, centre) in centres.iter().enumerate() {
        gaps.iter_mut().zip(point).zip(centre).for_each(|((gap, own), other)| *gap = own - other);
        let square = dot(&gaps, &gaps);
        if square < nearest.1 {
            nearest = (at, square);
        }
    }
    nearest
}

/// k-means++: each next centre is drawn by its squared distance from those so far.
fn spread_out(points: &[&[f32]], count: usize, seed: u64) -> Vec<Vec<f32>> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut centres = vec![points[random.usize(..points.len())].to_vec()];
    let mut squares = vec![f32::INFINITY; points.len()];
    while centres.len() < count {
        for (square, point) in squares.iter_mut().zip(points) {
            *square = square.min(nearest_centre(point, &centres[centres.len() - 1..]).1);
        }
        let mut rest = random.f64() * squares.iter().copied().map(f64::from).sum::<f64>();
        let is_drawn = |&square: &f32| {
            rest -= f64::from(square);
            rest < 0.0
        };
        let Some(drawn) = squares.iter().position(is_drawn) else { break };
        centres.push(points[drawn].to_vec());
    }
    centres
}

/// Lloyd's rounds. Also returns the sum of the points' squared distances to their centres.
fn refine(points: &[&[f32]], mut centres: Vec<Vec<f32>>) -> (Vec<Vec<f32>>, f32) {
    let (mut groups, mut scatter) = (Vec::new(), 0.0);
    for _ in 0..MOST_ROUNDS {
        let (nearest, squares): (Vec<usize>, Vec<f32>) =
            points.iter().map(|point| nearest_centre(point, &centres)).unzip();
        scatter = squares.iter().sum();
        if nearest == groups {
            break;
        }
        groups = nearest;
        let sizes = sizes(&groups, centres.len());
        centres.iter_mut().zip(&sizes).filter(|(_, size)| **size > 0).for_each(|(centre, _)| centre.fill(0.0));
        for (point, &group) in points.iter().zip(&groups) {
            add_scaled(&mut centres[group], 1.0 / sizes[group] as f32, point);
        }
    }
    (centres, scatter)
}

fn sizes(groups: &[usize], count: usize) -> Vec<usize> {
    let mut sizes = vec![0; count];
    groups.iter().for_each(|&group| sizes[group] += 1);
    sizes
}

/// Judges groupings of some points. It holds the distance of every pair.
pub(super) struct Judge<'a> {
    points: Vec<&'a [f32]>,
    distances: Vec<Vec<f32>>,
}

impl<'a> Judge<'a> {
    pub fn new(points: Vec<&'a [f32]>) -> Self {
        let row = |own: &&[f32]| {
            let own = [own.to_vec()];
            points.iter().map(|other| nearest_centre(other, &own).1.sqrt()).collect()
        };
        Self { distances: parallel::map(&points, row), points }
    }

    fn groups(&self, centres: &[Vec<f32>]) -> Vec<usize> {
        self.points.iter().map(|point| nearest_centre(point, centres).0).collect()
    }

    /// The share of the points in the largest group.
    pub fn largest_share(&self, centres: &[Vec<f32>]) -> f32 {
        sizes(&self.groups(centres), centres.len()).into_iter().max().unwrap_or_default() as f32
            / self.points.len() as f32
    }

    /// The mean silhouette, from −1 to 1: how much nearer a point is to its own group than to the next.
    pub fn silhouette(&self, centres: &[Vec<f32>]) -> f32 {
        let groups = self.groups(centres);
        let sizes = sizes(&groups, centres.len());
        let of_point = |(distances, &own): (&Vec<f32>, &usize)| {
            let mut sums = vec![0.0; sizes.len()];
            distances.iter().zip(&groups).for_each(|(distance, &group)| sums[group] += distance);
            let others = (0..sizes.len()).filter(|&other| other != own && sizes[other] > 0);
            let Some(next) = others.map(|other| sums[other] / sizes[other] as f32).reduce(f32::min) else { return 0.0 };
            let within = sums[own] / (sizes[own] - 1).max(1) as f32;
            if sizes[own] > 1 { (next - within) / next.max(within) } else { 0.0 }
        };
        mean(&self.distances.iter().zip(&groups).map(of_point).collect::<Vec<_>>())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_pairs_get_their_midpoints_and_the_silhouette_worked_out_by_hand() {
        let points: Vec<&[f32]> = vec![&[0.0], &[2.0], &[10.0], &[12.0]];
        let mut found = centres(&points, 2, 0);
        found.sort_by(|a, b| a[0].total_cmp(&b[0]));
        assert_eq!(found, [[1.0], [11.0]]);
        let silhouette = Judge::new(points).silhouette(&found);
        assert!((silhouette - (9.0 / 11.0 + 7.0 / 9.0) / 2.0).abs() < 1e-6, "{silhouette}");
    }

    #[test]
    fn equal_points_share_one_centre() {
        assert_eq!(centres(&[&[4.0][..]; 4], 3, 0), [[4.0]]);
    }
}
