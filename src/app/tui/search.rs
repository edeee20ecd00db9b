//! Finding and quoting words, whatever their case and wherever their lines break.

use std::ops::Range;

use memchr::memmem;

const EXCERPT_BYTES: usize = 160;

/// In lower case, with a space for each line end and tab. Every character keeps its offset.
pub fn fold(text: &str) -> String {
    let fold = |c: char| match c {
        _ if c.is_ascii_whitespace() => ' ',
        _ if c.is_ascii() => c.to_ascii_lowercase(),
        _ => c.to_lowercase().next().filter(|lower| lower.len_utf8() == c.len_utf8()).unwrap_or(c),
    };
    text.chars().map(fold).collect()
}

/// Where a folded phrase touches `span` of a folded text.
pub fn occurrences<'a>(
    folded: &'a str,
    span: Range<usize>,
    phrase: &'a str,
) -> impl Iterator<Item = Range<usize>> + 'a {
    let start = span.start.saturating_sub(phrase.len());
    let around = &folded.as_bytes()[start..folded.len().min(span.end + phrase.len())];
    let found = memmem::find_iter(around, phrase).take_while(|_| !phrase.is_empty());
    found.map(move |at| start + at..start + at + phrase.len())
}

/// Whether an occurrence is whole words.
pub fn is_whole(text: &str, found: &Range<usize>) -> bool {
    !text[..found.start].ends_with(char::is_alphanumeric) && !text[found.end..].starts_with(char::is_alphanumeric)
}

/// The next occurrence after `from`, or the last one before it, going round at the ends.
pub fn find(folded: &str, phrase: &str, from: Range<usize>, forwards: bool) -> Option<usize> {
    let (text, phrase) = (folded.as_bytes(), phrase.as_bytes());
    if forwards {
        let after = memmem::find(&text[from.end..], phrase).map(|at| from.end + at);
        return after.or_else(|| memmem::find(text, phrase));
    }
    // Searching forwards is many times faster, which tells when the phrase is nowhere.
    memmem::find(text, phrase)?;
    let before = &text[..text.len().min((from.start + phrase.len()).saturating_sub(1))];
    memmem::rfind(before, phrase).or_else(|| memmem::rfind(text, phrase))
}

/// The words that follow `offset`, on one line.
pub fn excerpt(text: &str, offset: usize) -> String {
    text[offset..text.floor_char_boundary(offset + EXCERPT_BYTES)].split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folding_keeps_offsets() {
        assert_eq!(fold("ÉTÉ\nİK\u{212a}"), "été İk\u{212a}");
    }

    #[test]
    fn a_search_goes_round_at_the_ends() {
        let find = |from, forwards| find("ab ab ab", "ab", from, forwards);
        assert_eq!([find(0..1, true), find(6..7, true)], [Some(3), Some(0)]);
        assert_eq!([find(3..4, false), find(0..1, false)], [Some(0), Some(6)]);
    }
}
