//! Finds a pair of words among a vocabulary's. Whether it is there cannot be foreseen, so that is no branch.

use prefetch_index::prefetch_index;
use rustc_hash::FxHashMap;
use wide::u32x4;

use super::vocabulary::{Terms, UNKNOWN};

/// The pairs that a bucket holds.
const WAYS: usize = 3;
/// Stands for the term of a pair that may have found its bucket full.
const CROWDED: u32 = UNKNOWN - 1;
/// The buckets of so many pairs are fetched at once.
const BATCH: usize = 256;

/// Pairs with one first word never share a bucket, so that word is enough to know a pair by.
#[derive(Debug, Clone, Copy)]
#[repr(align(32))]
struct Bucket {
    firsts: [u32; WAYS + 1],
    /// The last is for every other pair.
    terms: [u32; WAYS + 1],
}

impl Bucket {
    #[inline(always)]
    fn find(&self, first: u32) -> u32 {
        let ways = u32x4::from_array(self.firsts).simd_eq(u32x4::splat(first)).to_bitmask() | 1 << WAYS;
        self.terms[ways.trailing_zeros() as usize]
    }
}

#[inline(always)]
fn bucket_of(first: u32, second: u32, buckets: usize) -> u32 {
    (first.wrapping_mul(0x9e37_79b9).swap_bytes()).wrapping_add(second) & (buckets as u32 - 1)
}

#[derive(Debug, Clone)]
pub(super) struct PairIndex {
    /// A power of two, and more than there are words.
    buckets: Vec<Bucket>,
    /// The pairs that found their buckets full. They came late, and so are rare.
    others: FxHashMap<(u32, u32), u32>,
}

impl PairIndex {
    /// For pairs of so many `words`. Their terms follow on from those of the words.
    pub fn new(words: usize, pairs: &[(u32, u32)]) -> Self {
        let empty = Bucket { firsts: [UNKNOWN; _], terms: [UNKNOWN; _] };
        let buckets = vec![empty; pairs.len().max(words + 1).next_power_of_two()];
        let mut index = Self { buckets, others: FxHashMap::default() };
        for (term, &(first, second)) in (words as u32..).zip(pairs) {
            let place = bucket_of(first, second, index.buckets.len()) as usize;
            let Bucket { firsts, terms } = &mut index.buckets[place];
            let way = firsts.iter().filter(|&&held| held != UNKNOWN).count();
            if way < WAYS {
                (firsts[way], terms[way]) = (first, term);
            } else {
                terms[WAYS] = CROWDED;
                index.others.insert((first, second), term);
            }
        }
        index
    }

    /// The term of each token, with that of the pair that it ends. Either may be [`UNKNOWN`].
    pub fn pair_up<T: Copy>(&self, tokens: &[T], term_of: impl Fn(T) -> u32) -> Vec<Terms> {
        let (buckets, mut terms) = (&self.buckets[..], Vec::with_capacity(tokens.len()));
        let (mut previous, mut places) = (UNKNOWN, [(0, 0); BATCH]);
        for tokens in tokens.chunks(BATCH) {
            let mut first = previous;
            for (place, &token) in places.iter_mut().zip(tokens) {
                let word = term_of(token);
                *place = (word, bucket_of(std::mem::replace(&mut previous, word), word, buckets.len()));
                prefetch_index(buckets, place.1 as usize);
            }
            terms.extend(places[..tokens.len()].iter().map(move |&(word, bucket)| {
                let first = std::mem::replace(&mut first, word);
                match buckets[bucket as usize].find(first) {
                    CROWDED => [word, self.find_crowded(first, word)],
                    pair => [word, pair],
                }
            }));
        }
        terms
    }

    #[cold]
    fn find_crowded(&self, first: u32, second: u32) -> u32 {
        self.others.get(&(first, second)).copied().unwrap_or(UNKNOWN)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_each_pair_and_no_other() {
        let (mut random, mut crowded_out) = (fastrand::Rng::with_seed(1), 0);
        for words in [31, 32, 60] {
            let mut all = Vec::from_iter((0..words).flat_map(|first| (0..words).map(move |second| (first, second))));
            for count in (0..30).chain([512, 900]) {
                random.shuffle(&mut all);
                let index = PairIndex::new(words as usize, &all[..count]);
                crowded_out += index.others.len();
                let tokens = Vec::from_iter(all.iter().flat_map(|&(first, second)| [UNKNOWN, first, second]));
                for (place, terms) in index.pair_up(&tokens, |word| word).chunks(3).enumerate() {
                    let pair = if place < count { words + place as u32 } else { UNKNOWN };
                    assert_eq!(terms, [[UNKNOWN; 2], [all[place].0, UNKNOWN], [all[place].1, pair]]);
                }
            }
        }
        assert!(crowded_out > 0);
    }
}
