//! The embedded word table, `data/words.tsv`. It is searched where it lies, so start-up parses nothing.

use std::sync::LazyLock;

const TABLE: &str = include_str!("../../../data/words.tsv");
/// In bytes: about twenty rows.
const LANDMARK_GAP: usize = 512;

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

/// Some evenly spaced rows: the first bytes of each as a number, and where the line end before it is.
static LANDMARKS: LazyLock<Vec<(u64, usize)>> = LazyLock::new(|| {
    let bytes = TABLE.as_bytes();
    let line_ends =
        (0..bytes.len()).step_by(LANDMARK_GAP).filter_map(|from| Some(from + memchr::memchr(b'\n', &bytes[from..])?));
    line_ends.filter(|&end| end + 1 < bytes.len()).map(|end| (prefix(&bytes[end + 1..]), end)).collect()
});

/// Orders as the words do.
fn prefix(row: &[u8]) -> u64 {
    let letters = row.iter().take(8).take_while(|&&byte| byte > b' ');
    letters.zip((0..8).rev()).fold(0, |number, (&byte, place)| number | u64::from(byte) << (8 * place))
}

pub fn look_up(word: &str) -> Option<Entry> {
    let key = prefix(word.as_bytes());
    let first = LANDMARKS.partition_point(|&(landmark, _)| landmark < key);
    let start = first.checked_sub(1).map_or(0, |before| LANDMARKS[before].1 + 1);
    let end = LANDMARKS[first..].iter().find(|&&(landmark, _)| landmark > key).map_or(TABLE.len(), |&(_, end)| end);
    let rows = &TABLE[start..end];
    let mut row_starts = [0].into_iter().chain(memchr::memchr_iter(b'\n', rows.as_bytes()).map(|end| end + 1));
    let is_its_row = |&at: &usize| rows.as_bytes().get(at + word.len()) == Some(&b'\t') && rows[at..].starts_with(word);
    rows[row_starts.find(is_its_row)?..].lines().next().map(parse)
}

/// `word` is in lower case.
pub fn is_word(word: &str) -> bool {
    look_up(word).is_some()
}

/// Above 0 for a word of praise, and below for one of blame.
pub fn valence(word: &str) -> i32 {
    look_up(word).map_or(0, |entry| entry.valence.into())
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
