//! Words that a typesetter has broken at the end of a line.

use std::borrow::Cow;

use crate::engine::text::dictionary::is_word;
use crate::engine::text::rows::Row;
use crate::engine::text::tokens::is_gap;

const SOFT_HYPHEN: char = '\u{ad}';

/// Masks the line end in each such word, and the hyphen too unless it is the word's own, as in "well-known".
pub fn join(text: &mut Cow<str>, rows: &mut [Row], is_verse: bool) {
    for next in 1..rows.len() {
        let (row, below) = (&rows[next - 1], &rows[next]);
        // Its last byte rules out nearly every line.
        if matches!(text.as_bytes()[row.span.clone()], [.., last] if last.is_ascii_graphic() && last != b'-') {
            continue;
        }
        let line = text[row.span.clone()].trim_end();
        let Some(before) = line.strip_suffix(['-', '\u{2010}', SOFT_HYPHEN]).filter(|_| row.block == below.block)
        else {
            continue;
        };
        let after = text[below.span.clone()].trim_start_matches(is_gap);
        let head = &before[before.trim_end_matches(char::is_alphabetic).len()..];
        let tail = after.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
        if head.is_empty() || tail.is_empty() {
            continue;
        }
        let is_known = |word: &str| is_word(&word.to_lowercase());
        let is_one_case = tail.starts_with(char::is_lowercase) || !head.contains(char::is_lowercase);
        let is_one_word = line.ends_with(SOFT_HYPHEN) || is_one_case && is_known(&format!("{head}{tail}"));
        // In verse the hyphen is a dash, and in "first- and second-hand" it waits for its word.
        if !is_one_word && (is_verse || matches!(tail, "and" | "or" | "to" | "und" | "oder")) {
            continue;
        }
        let is_compound = !is_one_word && (!is_one_case || is_known(head) && is_known(tail));
        let gap = row.span.start + if is_compound { line.len() } else { before.len() }..below.span.end - after.len();
        super::skip(text.to_mut(), gap);
        rows[next - 1].ends_step = false;
    }
}
