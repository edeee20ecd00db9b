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
    others: FxHashMap<u64, u32>,
}

impl PairIndex {
    pub fn new(pairs: &[(u32, u32)]) -> Self {
        let mut index = Self { slots: vec![0; SLOTS_A_PAIR * pairs.len()], others: FxHashMap::default() };
        let first_slot = pairs.first().map(|&pair| index.slot(key(pair)));
        for (place, &pair) in (0..).zip(pairs).skip(1) {
            let slot = index.slot(key(pair));
            if index.slots[slot] == 0 && Some(slot) != first_slot {
                index.slots[slot] = place;
            } else {
                index.slots[slot] |= CROWDED;
                index.others.insert(key(pair), place);
            }
        }
        index
    }

    #[inline(always)]
    fn slot(&self, key: u64) -> usize {
        let hash = key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        ((hash * self.slots.len() as u64) >> 32) as usize
    }

    /// Gives each token the term of the pair that it ends, or [`UNKNOWN`]. `pairs` are those that the index was made of,
    /// and the first has the term `first_term`.
    pub fn find(&self, pairs: &[(u32, u32)], first_term: u32, terms: &mut [Terms]) {
        if pairs.is_empty() {
            return terms.iter_mut().for_each(|[_, pair]| *pair = UNKNOWN);
        }
        // Each pass is a short loop, so that the processor waits for many cache lines at once.
        let (slots, mut previous) = (&self.slots[..], UNKNOWN);
        let (mut keys, mut places) = ([0; BATCH], [0; BATCH]);
        for terms in terms.chunks_mut(BATCH) {
            let (keys, places) = (&mut keys[..terms.len()], &mut places[..terms.len()]);
            for (at, &[word, _]) in terms.iter().enumerate() {
                keys[at] = key((std::mem::replace(&mut previous, word), word));
                places[at] = self.slot(keys[at]) as u32;
                prefetch_index(slots, places[at] as usize);
            }
            for place in &mut *places {
                *place = slots[*place as usize];
                prefetch_index(pairs, (*place & !CROWDED) as usize);
            }
            for (at, [_, term]) in terms.iter_mut().enumerate() {
                let (place, is_crowded) = (places[at] & !CROWDED, places[at] >> CROWDED.ilog2());
                let difference = key(pairs[place as usize]) ^ keys[at];
                *term = select_unpredictable(difference == 0, first_term + place, UNKNOWN);
                // Two tests would be two branches, and the first could not be foreseen.
                if difference * u64::from(is_crowded) != 0 {
                    *term = self.others.get(&keys[at]).map_or(UNKNOWN, |place| first_term + place);
                }
            }
        }
    }
}

#[inline(always)]
fn key((first, second): (u32, u32)) -> u64 {
    u64::from(first) | u64::from(second) << 32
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
