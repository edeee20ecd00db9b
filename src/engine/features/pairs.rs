//! Finds a pair of words among a vocabulary's. Whether it is there cannot be foreseen, so that is no branch.

use std::hint::select_unpredictable;

use rustc_hash::FxHashMap;

use super::vocabulary::UNKNOWN;

/// Set in a slot that more than one pair falls to.
const CROWDED: u32 = 1 << 31;
const SLOTS_A_PAIR: usize = 6;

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

    /// A pair's term, or [`UNKNOWN`]. `pairs` are those that it was made of, and the first has the term `first_term`.
    #[inline(always)]
    pub fn term(&self, pairs: &[(u32, u32)], first_term: u32, pair: (u32, u32)) -> u32 {
        let Some(&slot) = self.slots.get(self.slot(pair)) else { return UNKNOWN };
        let (place, held) = (slot & !CROWDED, pairs[(slot & !CROWDED) as usize]);
        let difference = (held.0 ^ pair.0) | (held.1 ^ pair.1);
        if u64::from(difference) * u64::from(slot & CROWDED) != 0 {
            return self.others.get(&pair).map_or(UNKNOWN, |place| first_term + place);
        }
        select_unpredictable(difference == 0, first_term + place, UNKNOWN)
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
            for (place, &pair) in all.iter().enumerate() {
                assert_eq!(index.term(&all[..count], 7, pair), if place < count { 7 + place as u32 } else { UNKNOWN });
            }
        }
    }
}
