//! Whether English has a word.

const TABLE: &str = include_str!("../../../../data/words.tsv");

/// `word` is in lower case.
pub(super) fn is_word(word: &str) -> bool {
    let mut rows = TABLE.as_bytes();
    while !rows.is_empty() {
        let start = memchr::memrchr(b'\n', &rows[..rows.len() / 2]).map_or(0, |end| end + 1);
        let (before, rest) = rows.split_at(start);
        let entry = &rest[..memchr::memchr(b'\t', rest).unwrap_or(rest.len())];
        rows = match word.as_bytes().cmp(entry) {
            std::cmp::Ordering::Equal => return true,
            std::cmp::Ordering::Less => before,
            std::cmp::Ordering::Greater => &rest[memchr::memchr(b'\n', rest).map_or(rest.len(), |end| end + 1)..],
        };
    }
    false
}
