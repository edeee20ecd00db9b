//! The embedded word vectors, `data/vectors.bin`: words of like meaning point the same way.

use std::sync::LazyLock;

use prefetch_index::prefetch_index;

const TABLE: &[u8] = include_bytes!("../../../data/vectors.bin");
pub const DIMENSIONS: usize = 48;
/// A word's checksum, and then its vector.
const WORDS: usize = (TABLE.len() - 4) / (4 + DIMENSIONS);

/// The checksums are in order, and so many of their first bits narrow a search to a few.
const PREFIX_BITS: u32 = 12;

/// Where the checksums with each prefix start, and where the last end.
static STARTS: LazyLock<Vec<u16>> = LazyLock::new(|| {
    let mut starts = vec![0; (1 << PREFIX_BITS) + 1];
    (0..WORDS).for_each(|place| starts[prefix(checksum_at(place)) + 1] += 1);
    (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
    starts
});
const _: () = assert!(WORDS <= u16::MAX as usize);

fn prefix(checksum: u32) -> usize {
    (checksum >> (u32::BITS - PREFIX_BITS)) as usize
}

fn checksum_at(place: usize) -> u32 {
    u32::from_le_bytes(TABLE[4..].as_chunks().0[place])
}

/// A vector of length 1.
#[derive(Debug, Clone, Copy)]
pub struct Meaning(&'static [u8; DIMENSIONS]);

impl Meaning {
    /// Adds nothing to a sum.
    pub const NONE: Self = Self(&[0; DIMENSIONS]);

    /// For a folded word that is common in English, or is one with an ending such as “’s”.
    pub fn of(word: &str) -> Option<Self> {
        let find = |word: &str| {
            let checksum = crc32fast::hash(word.as_bytes());
            let [start, end] = [0, 1].map(|next| usize::from(STARTS[prefix(checksum) + next]));
            (start..end).find(|&place| checksum_at(place) == checksum)
        };
        let place = find(word).or_else(|| find(word.split_once('\'')?.0))?;
        Some(Self(&TABLE[4 + 4 * WORDS..].as_chunks().0[place]))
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
