//! A passage, named by its lines or quoted.

use std::borrow::Cow;

use super::text::is_plain;
use super::{fit, width};

/// "line 3" or "lines 3–5".
pub fn lines(first: usize, last: usize) -> String {
    if first == last { format!("line {first}") } else { format!("lines {first}–{last}") }
}

/// A passage without its line breaks.
pub fn on_one_line(passage: &str) -> Cow<'_, str> {
    if is_plain(passage) && passage.trim_ascii().len() == passage.len() && !passage.contains("  ") {
        return passage.into();
    }
    passage.split_whitespace().collect::<Vec<_>>().join(" ").into()
}

/// The start of a passage, in quotation marks, in at most `cells`.
pub fn quoted(passage: &str, cells: usize) -> String {
    let (passage, room) = (on_one_line(passage), cells.saturating_sub(2));
    if width(&passage) <= room {
        return format!("“{passage}”");
    }
    let cut = fit(&passage, room);
    let whole_words = cut.trim_end().rsplit_once(' ').map(|(words, _)| format!("{words}…"));
    format!("“{}”", whole_words.unwrap_or(cut))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_long_passage_is_cut_between_words() {
        assert_eq!(super::quoted("one\n two three", 15), "“one two three”");
        assert_eq!(super::quoted("one two three", 13), "“one two…”");
        assert_eq!(super::quoted("abcdefghij", 7), "“abcd…”");
    }
}
