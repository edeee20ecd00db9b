//! How far two groupings of the same texts agree.

use std::collections::BTreeMap;

/// Hubert and Arabie's index, from each text's two groups: 1 for the same grouping, and about 0 by chance.
pub fn adjusted_rand_index<A: Ord, B: Ord>(texts: &[(A, B)]) -> f32 {
    let both = pairs_alike(texts.iter());
    let (first, second) =
        (pairs_alike(texts.iter().map(|text| &text.0)), pairs_alike(texts.iter().map(|text| &text.1)));
    let by_chance = first * second / pairs_alike(texts.iter().map(|_| ())).max(1.0);
    let room = (first + second) / 2.0 - by_chance;
    if room > 0.0 { ((both - by_chance) / room) as f32 } else { 1.0 }
}

fn pairs_alike<T: Ord>(groups: impl Iterator<Item = T>) -> f64 {
    let mut sizes = BTreeMap::<T, f64>::new();
    groups.for_each(|group| *sizes.entry(group).or_default() += 1.0);
    sizes.values().map(|size| size * (size - 1.0) / 2.0).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equals_figures_worked_out_by_hand() {
        assert_eq!(adjusted_rand_index(&[(0, 'b'), (0, 'b'), (1, 'a'), (1, 'a')]), 1.0);
        assert_eq!(adjusted_rand_index(&[(0, 'a'), (0, 'b'), (1, 'a'), (1, 'b')]), -0.5);
        assert_eq!(adjusted_rand_index(&[(0, 'a'), (0, 'a'), (1, 'b'), (2, 'b')]), 4.0 / 7.0);
    }
}
