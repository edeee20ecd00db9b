//! A text as the counts of its terms, in four bytes for each.

use std::sync::LazyLock;

use crate::engine::features::word_scorer::sublinear;
use crate::engine::loops::{for_each_with_later, set_to_kept};

const COUNT_BITS: u32 = 13;
/// A term that a text has more often counts as this often.
const MOST_USES: u32 = (1 << COUNT_BITS) - 1;
/// How many terms a bag can tell apart.
pub(super) const TERMS: usize = 1 << (u32::BITS - COUNT_BITS);

static VALUES: LazyLock<[f32; 1 << COUNT_BITS]> =
    LazyLock::new(|| std::array::from_fn(|count| sublinear(count as u32)));

#[derive(Clone)]
pub struct Bag(Box<[u32]>);

impl Bag {
    /// Of distinct terms, each with its count. They are kept in order, which halves the wait for their weights.
    pub(super) fn new(counts: impl Iterator<Item = (u32, u32)>) -> Self {
        let mut entries: Box<[u32]> = counts.map(|(term, count)| term << COUNT_BITS | count.min(MOST_USES)).collect();
        entries.sort_unstable();
        Self(entries)
    }

    /// With each term under its new number, and without those that have none.
    pub fn renumbered(&self, numbers: &[Option<u32>]) -> Self {
        let entry = |(term, count): (usize, u32)| {
            (numbers[term].unwrap_or_default() << COUNT_BITS | count, numbers[term].is_some())
        };
        let mut entries = Vec::new();
        set_to_kept(&mut entries, self.0.len(), self.counts().map(entry));
        Self(entries[..].into())
    }

    #[inline(always)]
    pub fn counts(&self) -> impl Iterator<Item = (usize, u32)> {
        self.0.iter().copied().map(unpacked)
    }

    #[inline(always)]
    pub fn terms(&self) -> impl Iterator<Item = usize> {
        self.counts().map(|(term, _)| term)
    }

    /// Each term with its [`sublinear`] count.
    #[inline(always)]
    pub fn values(&self) -> impl Iterator<Item = (usize, f32)> {
        let values = &*VALUES;
        self.counts().map(|(term, count)| (term, values[count as usize]))
    }

    /// Visits those, each with a later term whose data is worth prefetching.
    #[inline(always)]
    pub fn for_each_with_later(&self, mut visit: impl FnMut(usize, f32, usize)) {
        let values = &*VALUES;
        for_each_with_later(&self.0, |entry, later| {
            let (term, count) = unpacked(entry);
            visit(term, values[count as usize], unpacked(later).0);
        });
    }
}

/// A term and its count.
#[inline(always)]
fn unpacked(entry: u32) -> (usize, u32) {
    ((entry >> COUNT_BITS) as usize, entry & MOST_USES)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_term_and_a_huge_count_leave_each_other_whole() {
        let bag = Bag::new([(0, 1), (TERMS as u32 - 1, 3), (7, 1_000_000)].into_iter());
        assert!(bag.values().eq([(0, 1.0), (7, sublinear(MOST_USES)), (TERMS - 1, sublinear(3))]));
        let bag = Bag::new([(2, 5), (0, 1), (1, 3)].into_iter());
        assert!(bag.renumbered(&[None, Some(0), Some(1)]).counts().eq([(0, 3), (1, 5)]));
    }
}
