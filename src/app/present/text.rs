//! Users' text on a grid of cells.

use std::borrow::Cow;
use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::engine::text::scripts::is_unspaced;

/// Control characters, and those that reorder or break what follows them.
fn is_obeyed(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}')
}

/// Whether each byte is a character of one cell.
pub(super) fn is_plain(text: &str) -> bool {
    text.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~'))
}

/// The text on one line, with nothing in it that a terminal would obey.
pub fn printable(text: &str) -> Cow<'_, str> {
    if is_plain(text) || !text.contains(is_obeyed) {
        return text.into();
    }
    let shown = |c: char| match c {
        _ if !is_obeyed(c) => c,
        _ if c.is_whitespace() => ' ',
        '\0'..='\u{1f}' => char::from_u32(0x2400 + u32::from(c)).unwrap_or(char::REPLACEMENT_CHARACTER),
        _ => char::REPLACEMENT_CHARACTER,
    };
    text.replace("\r\n", " ").chars().map(shown).collect()
}

/// The cells that the text takes once it is [`printable`].
pub fn width(text: &str) -> usize {
    if is_plain(text) { text.len() } else { printable(text).width() }
}

/// Printable, and cut with an ellipsis or padded to exactly `cells`.
pub fn fit(text: &str, cells: usize) -> String {
    let text = printable(text);
    let mut fitted = String::from(&*text);
    if text.width() > cells {
        fitted.clear();
        let mut used = 0;
        for grapheme in text.graphemes(true) {
            used += grapheme.width();
            if used >= cells {
                break;
            }
            fitted += grapheme;
        }
        fitted.extend((cells > 0).then_some('…'));
    }
    let padding = cells.saturating_sub(fitted.width());
    fitted + &" ".repeat(padding)
}

/// Each with its offset. Most are plain, and those are not looked up.
fn graphemes(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let grapheme = match text.as_bytes()[at..] {
            [b' '..=b'~', ..=0x7f, ..] => &text[at..=at],
            _ => text[at..].graphemes(true).next()?,
        };
        at += grapheme.len();
        Some((at - grapheme.len(), grapheme))
    })
}

/// Cuts the text into rows of at most `cells`, after spaces where it can. The rows' spans cover all of it, so a row may
/// end in spaces that hang past its edge. There is always at least one row.
pub fn wrap(text: &str, cells: usize) -> impl Iterator<Item = Range<usize>> {
    let mut next = Some(0);
    std::iter::from_fn(move || {
        let start = next?;
        // No character takes more cells than bytes.
        if text.len() - start <= cells {
            next = None;
            return Some(start..text.len());
        }
        let (mut used, mut after_space) = (0, None);
        next = graphemes(&text[start..]).find_map(|(at, grapheme)| {
            used += if grapheme.len() == 1 { 1 } else { width(grapheme) };
            if grapheme.starts_with(char::is_whitespace) {
                after_space = Some(at + grapheme.len());
                return None;
            }
            // A row may start with any character of a script without spaces, but not with a mark.
            if at > 0 && grapheme.starts_with(is_unspaced) {
                after_space = Some(at);
            }
            (used > cells && at > 0).then(|| start + after_space.unwrap_or(at))
        });
        Some(start..next.unwrap_or(text.len()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_are_shown_and_not_obeyed() {
        assert_eq!(printable("a\u{1b}[2J\tb\r\nc\u{9b}\u{202e}"), "a␛[2J b c��");
    }

    #[test]
    fn wide_characters_count_double() {
        let rows = |text: &'static str, cells| wrap(text, cells).map(|row| &text[row]).collect::<Vec<_>>();
        assert_eq!(rows("one two three", 7), ["one two ", "three"]);
        assert_eq!(rows("日本語 ab", 5), ["日本", "語 ab"]);
        assert_eq!(rows("a 日本語。です", 8), ["a 日本", "語。です"]);
        assert_eq!(rows("abe\u{301}cd", 3), ["abe\u{301}", "cd"]);
        assert_eq!(rows("", 5), [""]);
        assert_eq!([fit("日本語", 4), fit("ab", 3)], ["日… ", "ab "]);
    }
}
