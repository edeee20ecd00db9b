//! How much likelier a word is in news than in the same news made simple. `data/build_register.py` makes the table.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

static TABLE: LazyLock<FxHashMap<&str, i8>> = LazyLock::new(|| {
    let rows = include_str!("../../../data/register.tsv").lines().filter_map(|row| row.split_once('\t'));
    rows.filter_map(|(word, value)| Some((word, value.parse().ok()?))).collect()
});

/// A logarithm, in hundredths.
pub(super) fn of(word: &str) -> i8 {
    TABLE.get(word).copied().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn editors_put_plain_words_in_place_of_others() {
        assert_eq!(TABLE.len(), include_str!("../../../data/register.tsv").lines().count());
        assert!(of("very") < 0 && of("despite") > 0 && of("qzx") == 0);
    }
}
