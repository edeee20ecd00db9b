//! How far a word's meaning lies from the homely words that children know.

use super::meaning::{DIMENSIONS, Meaning};
use crate::engine::numeric::dot;

/// The linear discriminant of the words that are not on the Dale-Chall list. The test below derives it.
#[rustfmt::skip]
const DIRECTION: [f32; DIMENSIONS] = [
    -0.138, -0.277, 0.461, -0.252, -0.337, -0.048, -0.190, -0.025, 0.058, 0.130, -0.088, -0.033,
    -0.360, -0.106, -0.032, 0.030, -0.068, 0.108, -0.187, -0.142, -0.021, -0.076, -0.047, -0.104,
    -0.188, 0.032, -0.075, 0.030, 0.089, -0.015, -0.086, -0.091, -0.108, -0.157, 0.118, -0.044,
    0.040, -0.179, -0.037, -0.013, -0.041, 0.093, 0.078, 0.086, -0.185, -0.007, 0.038, 0.010,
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
        assert!(of("bread") < 0 && of("implicit") > 0);
    }
}
