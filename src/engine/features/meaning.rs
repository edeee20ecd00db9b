//! The embedded word vectors, `data/vectors.bin`: words of like meaning point the same way.

use prefetch_index::prefetch_index;

const TABLE: &[u8] = include_bytes!("../../../data/vectors.bin");
pub const DIMENSIONS: usize = 48;
/// A word's checksum, and then its vector.
const WORDS: usize = (TABLE.len() - 4) / (4 + DIMENSIONS);

/// A vector of length 1.
#[derive(Debug, Clone, Copy)]
pub struct Meaning(&'static [u8; DIMENSIONS]);

impl Meaning {
    /// Adds nothing to a sum.
    pub const NONE: Self = Self(&[0; DIMENSIONS]);

    /// For a folded word that is common in English, or is one with an ending such as “’s”.
    pub fn of(word: &str) -> Option<Self> {
        let (checksums, vectors) = TABLE[4..].split_at(4 * WORDS);
        let find = |word: &str| {
            let checksum = crc32fast::hash(word.as_bytes());
            checksums.as_chunks().0.binary_search_by_key(&checksum, |&bytes| u32::from_le_bytes(bytes)).ok()
        };
        let place = find(word).or_else(|| find(word.split_once('\'')?.0))?;
        Some(Self(&vectors.as_chunks().0[place]))
    }

    #[inline(always)]
    pub fn prefetch(self) {
        prefetch_index(self.0, 0);
        prefetch_index(self.0, DIMENSIONS - 1);
    }

    #[inline(always)]
    pub fn add_to(self, sum: &mut [f32; DIMENSIONS], factor: f32) {
        let factor = factor / f32::from(i8::MAX);
        for (sum, &byte) in sum.iter_mut().zip(self.0) {
            *sum += factor * f32::from(byte.cast_signed());
        }
    }

    pub fn vector(self) -> [f32; DIMENSIONS] {
        let mut vector = [0.0; DIMENSIONS];
        self.add_to(&mut vector, 1.0);
        vector
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::numeric::dot;

    #[test]
    fn like_words_point_the_same_way() {
        let likeness = |a, b| dot(&Meaning::of(a).unwrap().vector(), &Meaning::of(b).unwrap().vector());
        assert!(likeness("boring", "tedious") > 0.3 + likeness("boring", "harbour"));
        assert!((likeness("sailor", "sailor's") - 1.0).abs() < 0.02 && Meaning::of("qzxv").is_none());
    }
}
