//! How well two words rhyme.

use std::hash::BuildHasher;

use multiversion::multiversion;
use rustc_hash::FxBuildHasher;

use super::dictionary;
use super::word::modernise;

const LANES: usize = 16;

/// A word's ending, as hashes of ever looser readings of it. Zero matches nothing.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Ending {
    full: u32,
    last_syllable: u32,
    spelling: u32,
    vowel: u32,
}

impl Ending {
    pub(super) fn of(word: &str) -> Self {
        let word = modernise(word);
        if !word.is_ascii() {
            return Self { spelling: hash(&word), ..Self::default() };
        }
        // A word that the dictionary lacks rhymes as the longest word that it ends in.
        let endings = (word.len().saturating_sub(12)..word.len().saturating_sub(2)).map(|start| &word[start..]);
        let sung = word.ends_with("in").then(|| format!("{word}g"));
        let mut known = [&*word].into_iter().chain(sung.as_deref()).chain(endings).filter_map(dictionary::look_up);
        let sounds = known.find(|entry| !entry.rhyme.is_empty()).unwrap_or_default().rhyme;
        Self {
            full: hash(sounds),
            // Poets rhyme "memory" with both "free" and "eye".
            last_syllable: hash(&sounds.rsplit('.').next().unwrap_or_default().replace("AY", "IY")),
            spelling: hash(spelled_ending(&word)),
            vowel: hash(sounds.get(..2).unwrap_or_default()),
        }
    }
}

/// The endings of a text's steps, each reading in a column, so that all are compared at once.
pub(super) struct Endings {
    steps: usize,
    /// Column after column. Each has room for a last whole vector.
    readings: Vec<u32>,
}

impl Endings {
    pub(super) fn new(endings: impl ExactSizeIterator<Item = Ending>) -> Self {
        let (steps, height) = (endings.len(), endings.len() + LANES);
        let mut readings = vec![0; 4 * height];
        for (step, Ending { full, last_syllable, spelling, vowel }) in endings.enumerate() {
            for (column, reading) in [full, last_syllable, spelling, vowel].into_iter().enumerate() {
                readings[column * height + step] = reading;
            }
        }
        Self { steps, readings }
    }

    /// How well each step from `back` on rhymes with the one so many before it.
    pub(super) fn rhymes(&self, back: usize, rhymes: &mut Vec<f32>) {
        let count = self.steps.saturating_sub(back);
        rhymes.resize(count.next_multiple_of(LANES), 0.0);
        grade_rhymes(&self.readings, back, rhymes.as_chunks_mut().0);
        rhymes.truncate(count);
    }
}

#[multiversion(targets = "simd")]
fn grade_rhymes(readings: &[u32], back: usize, rhymes: &mut [[f32; LANES]]) {
    for (first, rhymes) in (0..).step_by(LANES).zip(rhymes) {
        let [full, last_syllable, spelling, vowel] = [0, 1, 2, 3].map(|column| {
            let column = &readings[column * (readings.len() / 4) + first..];
            (&column[..LANES], &column[back..][..LANES])
        });
        *rhymes = std::array::from_fn(|at| {
            let agree = |(earlier, own): (&[u32], &[u32])| (own[at] != 0) & (own[at] == earlier[at]);
            let loose = if agree(last_syllable) | agree(spelling) { 0.7 } else { 0.3 * f32::from(agree(vowel)) };
            if agree(full) { 1.0 } else { loose }
        });
    }
}

/// From the last written vowels on, a final "e", "es" or "ed" not counting as one: "ove" of "love" and of "prove".
fn spelled_ending(word: &str) -> &str {
    let is_vowel = |c| "aeiouy".contains(c);
    let stem = ["e", "es", "ed"].into_iter().find_map(|silent| word.strip_suffix(silent)).unwrap_or(word);
    &word[stem.trim_end_matches(|c| !is_vowel(c)).trim_end_matches(is_vowel).len()..]
}

fn hash(text: &str) -> u32 {
    if text.is_empty() { 0 } else { FxBuildHasher.hash_one(text) as u32 | 1 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rhymes_are_graded() {
        let pairs = [
            ("night", "kite", 1.0),
            ("compil'd", "wild", 1.0),
            ("glorplight", "white", 1.0),
            ("love", "prove", 0.7),
            ("memory", "eye", 0.7),
            ("time", "ride", 0.3),
            ("cat", "dog", 0.0),
        ];
        for (a, b, grade) in pairs {
            let mut rhymes = Vec::new();
            Endings::new([a, b].into_iter().map(Ending::of)).rhymes(1, &mut rhymes);
            assert_eq!(rhymes, [grade], "{a}, {b}");
        }
    }
}
