//! The embedded word table, `data/words.tsv`. A row is parsed only when its word is met.

use std::hash::BuildHasher;
use std::sync::LazyLock;

use prefetch_index::prefetch_index;
use rustc_hash::FxBuildHasher;

const TABLE: &str = include_str!("../../../data/words.tsv");
/// Well over twice the rows, so that a search soon meets an empty one.
const SLOTS: usize = 1 << 18;
/// A slot has a row's offset plus one in so many low bits, and part of its word's hash above them.
const OFFSET_BITS: u32 = 22;
const _: () = assert!(TABLE.len() < 1 << OFFSET_BITS);

/// What the table knows of a word. A fact that it lacks is empty or zero.
#[derive(Debug, Clone, Copy, Default)]
pub struct Entry {
    /// A `1` or a `0` for each syllable, by whether it is stressed.
    pub stresses: &'static str,
    /// The sounds from the last stressed vowel on: vowels in upper case, a dot between syllables.
    pub rhyme: &'static str,
    /// Ten times the base-10 logarithm of uses per billion words.
    pub spoken: u8,
    pub written: u8,
    /// Ten times VADER's valence.
    pub valence: i8,
    /// For a British spelling, the American one.
    pub american: &'static str,
}

/// A hash table with linear probing. A map of strings would take three times as long to fill, at every start.
static INDEX: LazyLock<Vec<u32>> = LazyLock::new(|| {
    let (bytes, mut slots, mut start) = (TABLE.as_bytes(), vec![0; SLOTS], 0);
    for end in memchr::memchr_iter(b'\n', bytes) {
        let row = &bytes[start..end];
        let (mut slot, tag) = place(&row[..memchr::memchr(b'\t', row).unwrap_or(row.len())]);
        while slots[slot] != 0 {
            slot = (slot + 1) % SLOTS;
        }
        slots[slot] = tag << OFFSET_BITS | (start as u32 + 1);
        start = end + 1;
    }
    slots
});

/// Has another thread make the index, for a caller who has files to read before the first word is looked up.
#[cfg(feature = "cli")]
pub fn start_indexing() {
    rayon::spawn(|| _ = LazyLock::force(&INDEX));
}

/// The first slot that a word may be in, and its tag.
fn place(word: &[u8]) -> (usize, u32) {
    let hash = FxBuildHasher.hash_one(word);
    (hash as usize % SLOTS, hash as u32 >> OFFSET_BITS)
}

/// Where the rows start that may be a word's.
#[inline]
fn rows_for(word: &str) -> impl Iterator<Item = usize> {
    let (first, tag) = place(word.as_bytes());
    let held = (first..).map(|slot| INDEX[slot % SLOTS]).take_while(|&held| held != 0);
    held.filter(move |held| held >> OFFSET_BITS == tag).map(|held| held as usize % (1 << OFFSET_BITS) - 1)
}

pub fn look_up(word: &str) -> Option<Entry> {
    rows_for(word).find_map(|start| TABLE[start..].strip_prefix(word)?.strip_prefix('\t')).map(parse)
}

/// For words that are about to be looked up, so that the processor waits for all of them at once.
pub fn prefetch<'a>(words: impl Iterator<Item = &'a str> + Clone) {
    words.clone().for_each(|word| prefetch_index(&*INDEX, place(word.as_bytes()).0));
    words.filter_map(|word| rows_for(word).next()).for_each(|start| prefetch_index(TABLE.as_bytes(), start));
}

/// `word` is in lower case.
pub fn is_word(word: &str) -> bool {
    look_up(word).is_some()
}

/// Above 0 for a word of praise, and below for one of blame.
pub fn valence(word: &str) -> i32 {
    look_up(word).map_or(0, |entry| entry.valence.into())
}

/// `rest` is the table from a row's second field on.
fn parse(mut rest: &'static str) -> Entry {
    let mut next = || {
        let (field, after) = rest.split_at(rest.bytes().take_while(|&byte| byte >= b' ').count());
        rest = after.strip_prefix('\t').unwrap_or_default();
        field
    };
    Entry {
        stresses: next(),
        rhyme: next(),
        spoken: next().parse().unwrap_or_default(),
        written: next().parse().unwrap_or_default(),
        valence: next().parse().unwrap_or_default(),
        american: next(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_every_row_and_nothing_else() {
        let words = TABLE.lines().filter_map(|row| row.split('\t').next());
        assert!(words.into_iter().all(|word| look_up(word).is_some()));
        assert!(["", "'", "goodx", "zzzzzz", "é"].into_iter().all(|word| look_up(word).is_none()));
        let good = look_up("good").unwrap();
        assert_eq!((good.stresses, good.rhyme, good.valence), ("1", "UHd", 19));
    }
}
