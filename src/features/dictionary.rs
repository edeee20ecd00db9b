//! The embedded word table, `data/words.tsv`. It is searched where it lies, so it costs nothing at start-up.

use std::cmp::Ordering;

const TABLE: &str = include_str!("../../data/words.tsv");

/// What the table knows of a word. A fact that it lacks is empty or zero.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Entry {
    /// A `1` or a `0` for each syllable, by whether it is stressed.
    pub stresses: &'static str,
    /// The sounds from the last stressed vowel on: vowels in upper case, a dot between syllables.
    pub rhyme: &'static str,
    /// Ten times the base-10 logarithm of uses per billion words.
    pub spoken: u8,
    pub written: u8,
    /// Ten times VADER's valence.
    pub valence: i8,
}

pub(super) fn look_up(word: &str) -> Option<Entry> {
    let bytes = TABLE.as_bytes();
    let (mut low, mut high) = (0, bytes.len());
    while low < high {
        let middle = low + (high - low) / 2;
        let start = memchr::memrchr(b'\n', &bytes[..middle]).map_or(0, |at| at + 1);
        let key = bytes[start..].iter().take_while(|&&byte| byte > b' ');
        let end = || memchr::memchr(b'\n', &bytes[middle..]).map_or(bytes.len(), |at| middle + at);
        match key.cmp(word.as_bytes()) {
            Ordering::Less => low = end() + 1,
            Ordering::Greater => high = start,
            Ordering::Equal => return Some(parse(&TABLE[start..end()])),
        }
    }
    None
}

fn parse(row: &'static str) -> Entry {
    let mut fields = row.split('\t').skip(1);
    let mut next = || fields.next().unwrap_or_default().trim_end();
    Entry {
        stresses: next(),
        rhyme: next(),
        spoken: next().parse().unwrap_or_default(),
        written: next().parse().unwrap_or_default(),
        valence: next().parse().unwrap_or_default(),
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
