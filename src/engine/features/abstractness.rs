//! How far a word's meaning lies from the homely words that children know.

use super::meaning::{DIMENSIONS, Meaning};
use crate::engine::numeric::dot;

/// The linear discriminant of the words that are not on the Dale-Chall list. The test below derives it.
#[rustfmt::skip]
const DIRECTION: [f32; DIMENSIONS] = [
    -0.132, -0.279, 0.461, -0.251, -0.336, -0.052, -0.196, -0.027, 0.053, 0.134, -0.085, -0.037,
    -0.359, -0.103, -0.036, 0.027, -0.073, 0.097, -0.179, -0.140, -0.019, -0.083, -0.051, -0.101,
    -0.187, 0.041, -0.077, 0.031, 0.094, -0.019, -0.086, -0.092, -0.115, -0.154, 0.116, -0.046,
    0.048, -0.174, -0.041, -0.009, -0.037, 0.094, 0.075, 0.089, -0.188, -0.005, 0.033, 0.002,
];
/// A word too rare to have a vector is likelier to be technical than homely.
const WITHOUT_VECTOR: i8 = 15;

/// In hundredths.
pub(super) fn of(word: &str) -> i8 {
    Meaning::of(word).map_or(WITHOUT_VECTOR, |meaning| (100.0 * dot(&meaning.vector(), &DIRECTION)).round() as i8)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::features::{dictionary, word::is_familiar};
    use crate::engine::numeric::{mean, mean_and_spread, normalise};

    #[test]
    fn the_direction_parts_familiar_words_from_other_common_ones() {
        let is_common =
            |word: &&str| dictionary::look_up(word).is_some_and(|entry| entry.spoken.max(entry.written) >= 35);
        let rows = include_str!("../../../data/words.tsv").lines();
        let words = rows.filter_map(|row| row.split('\t').next()).filter(|word| !word.contains('\'')).filter(is_common);
        let words: Vec<_> = words.filter_map(|word| Some((Meaning::of(word)?.vector(), is_familiar(word)))).collect();
        // The dimensions are principal components, and so are uncorrelated.
        let mut direction: [f32; DIMENSIONS] = std::array::from_fn(|at| {
            let of = |kinds: &[bool]| -> Vec<f32> {
                words.iter().filter(|(_, kind)| kinds.contains(kind)).map(|(vector, _)| vector[at]).collect()
            };
            (mean(&of(&[false])) - mean(&of(&[true]))) / mean_and_spread(&of(&[false, true])).1.powi(2)
        });
        normalise(&mut direction);
        assert!(
            direction.iter().zip(DIRECTION).all(|(derived, stored)| (derived - stored).abs() < 1e-3),
            "{direction:.3?}"
        );
        assert!(of("kitten") < -20 && of("implicit") > 20);
    }
}
