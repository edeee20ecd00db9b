//! Finds a pair of words among a vocabulary's. Whether it is there cannot be foreseen, so that is no branch.

use std::hint::select_unpredictable;

use prefetch_index::prefetch_index;
use rustc_hash::FxHashMap;

use super::vocabulary::{Terms, UNKNOWN};

/// Set in a slot that more than one pair falls to.
const CROWDED: u32 = 1 << 31;
const SLOTS_A_PAIR: usize = 6;
const BATCH: usize = 128;

#[derive(Debug, Clone)]
pub(super) struct PairIndex {
    /// The place of the first pair that falls to each, which is the commonest. An empty one has 0.
    slots: Vec<u32>,
    /// The places of the pairs that found their slots taken.
    others: FxHashMap<(u32, u32), u32>,
}

impl PairIndex {
    pub fn new(pairs: &[(u32, u32)]) -> Self {
        let mut index = Self { slots: vec![0; SLOTS_A_PAIR * pairs.len()], others: FxHashMap::default() };
        let first_slot = pairs.first().map(|&pair| index.slot(pair));
        for (place, &pair) in (0..).zip(pairs).skip(1) {
            let slot = index.slot(pair);
            if index.slots[slot] == 0 && Some(slot) != first_slot {
                index.slots[slot] = place;
            } else {
                index.slots[slot] |= CROWDED;
                index.others.insert(pair, place);
            }
        }
        index
    }

    #[inline(always)]
    fn slot(&self, (first, second): (u32, u32)) -> usize {
        let key = (u64::from(first) << 32 | u64::from(second)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let hash = (key ^ key >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93) >> 32;
        ((hash * self.slots.len() as u64) >> 32) as usize
    }

    /// Gives each token the term of the pair that it ends, or [`UNKNOWN`]. `pairs` are those that the index was made of,
    /// and the first has the term `first_term`.
    pub fn find(&self, pairs: &[(u32, u32)], first_term: u32, terms: &mut [Terms]) {
        if pairs.is_empty() {
            return terms.iter_mut().for_each(|[_, pair]| *pair = UNKNOWN);
        }
        // Each pass is a short loop, so that the processor waits for many cache lines at once.
        let mut previous = UNKNOWN;
        for terms in terms.chunks_mut(BATCH) {
            let (mut slots, mut before) = ([0; BATCH], previous);
            for (slot, &[word, _]) in slots.iter_mut().zip(&*terms) {
                *slot = self.slot((std::mem::replace(&mut before, word), word)) as u32;
                prefetch_index(&self.slots, *slot as usize);
            }
            for slot in &mut slots[..terms.len()] {
                *slot = self.slots[*slot as usize];
                prefetch_index(pairs, (*slot & !CROWDED) as usize);
            }
            for ([word, term], slot) in terms.iter_mut().zip(slots) {
                let held = pairs[(slot & !CROWDED) as usize];
                let pair = (std::mem::replace(&mut previous, *word), *word);
                let difference = (held.0 ^ pair.0) | (held.1 ^ pair.1);
                *term = if u64::from(difference) * u64::from(slot & CROWDED) == 0 {
                    select_unpredictable(difference == 0, first_term + (slot & !CROWDED), UNKNOWN)
                } else {
                    self.others.get(&pair).map_or(UNKNOWN, |place| first_term + place)
                };
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_each_pair_and_no_other() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut all: Vec<(u32, u32)> = (0..40).flat_map(|first| (0..40).map(move |second| (first, second))).collect();
        for count in (0..30).chain([800]) {
            random.shuffle(&mut all);
            let index = PairIndex::new(&all[..count]);
            let mut terms: Vec<Terms> = all.iter().flat_map(|&(first, second)| [[first, 0], [second, 0]]).collect();
            terms.insert(0, [UNKNOWN, 0]);
            index.find(&all[..count], 7, &mut terms);
            for (place, &[_, term]) in terms.iter().skip(2).step_by(2).enumerate() {
                assert_eq!(term, if place < count { 7 + place as u32 } else { UNKNOWN });
            }
        }
    }
}
