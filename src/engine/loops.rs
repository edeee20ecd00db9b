//! Loops over tokens and terms, where a processor can foresee neither the branches nor the memory that will be read.

use std::ops::Range;

/// So many items take longer than a read from memory.
pub const AHEAD: usize = 32;

/// Puts the items that are to be kept in place of what `out` held, with no branch. It needs `room` for one more than are
/// kept, or for all.
#[inline(always)]
pub fn set_to_kept<T: Clone + Default>(out: &mut Vec<T>, room: usize, items: impl Iterator<Item = (T, bool)>) {
    out.resize(room, T::default());
    let places = &mut out[..];
    let kept = items.fold(0, |kept, (item, is_kept)| {
        places[kept] = item;
        kept + usize::from(is_kept)
    });
    out.truncate(kept);
}

/// Each of `items` in `span`, with a later one whose data is worth prefetching by then. That is nearer, the fewer follow.
#[inline(always)]
pub fn with_later<T: Copy>(items: &[T], span: Range<usize>) -> impl Iterator<Item = (T, T)> {
    let later = &items[span.start + AHEAD.min(items.len() - span.end)..];
    items[span].iter().zip(later).map(|(&item, &later)| (item, later))
}

/// The same, for all of them.
#[inline(always)]
pub fn for_each_with_later<T: Copy>(items: &[T], mut visit: impl FnMut(T, T)) {
    let last = items.len().saturating_sub(AHEAD);
    for span in [0..last, last..items.len()] {
        for (item, later) in with_later(items, span) {
            visit(item, later);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_kept_is_left() {
        let mut out = vec![9; 2];
        set_to_kept(&mut out, 5, (1..=5).map(|item| (item, item % 2 == 0)));
        assert_eq!(out, [2, 4]);
    }

    #[test]
    fn looking_ahead_stops_at_the_last_item() {
        let items = Vec::from_iter(0..AHEAD + 3);
        assert!(with_later(&items, 1..3).eq([(1, AHEAD + 1), (2, AHEAD + 2)]));
        assert!(with_later(&items, AHEAD..AHEAD + 2).eq([(AHEAD, AHEAD + 1), (AHEAD + 1, AHEAD + 2)]));
        for count in [0, 1, AHEAD + 3] {
            let mut visited = Vec::new();
            for_each_with_later(&items[..count], |item, _| visited.push(item));
            assert_eq!(visited, items[..count]);
        }
    }
}
