//! Masks the marks that point to notes and sources: `[12]`, `[citation needed]`, `heart.³`.

use std::borrow::Cow;
use std::ops::Range;

use super::tokens::SKIPPED;

/// In bytes, with its brackets.
const LONGEST_MARK: usize = 40;
const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

pub(super) fn mask(text: &mut Cow<'_, str>) {
    let mut marks: Vec<Range<usize>> = Vec::new();
    // Superscripts start with one of two bytes.
    let openings = memchr::memchr3_iter(b'[', 0xc2, 0xe2, text.as_bytes());
    for at in openings {
        if marks.last().is_none_or(|last| last.end <= at) {
            marks.extend(in_brackets(text, at).or_else(|| raised(text, at)));
        }
    }
    marks.extend(memchr::memchr_iter(b'.', text.as_bytes()).filter_map(|stop| flattened(text, stop)));
    for mark in marks {
        text.to_mut().replace_range(mark.clone(), &SKIPPED.to_string().repeat(mark.len()));
    }
}

fn is_numbers(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
        && text
            .split([',', ';', '-', '–'])
            .all(|number| number.len() <= 4 && number.trim().parse::<u16>().is_ok_and(|number| number < 1000))
}

fn ends_in_letters(text: &str, count: usize) -> bool {
    text.chars().rev().take(count).filter(|c| c.is_alphabetic()).count() == count
}

fn in_brackets(text: &str, at: usize) -> Option<Range<usize>> {
    let (before, rest) = (&text[..at], text[at..].strip_prefix('[')?);
    let inside = &rest[..rest.bytes().take(LONGEST_MARK).position(|byte| byte == b']')?];
    let is_tag = inside.ends_with(" needed") || matches!(inside, "edit" | "who?" | "when?" | "by whom?" | "which?");
    let is_note = inside.len() == 1 && before.ends_with(['.', ',', ']']) && inside != "I";
    // After a short name, as in x[1], it is an index.
    let is_index = ends_in_letters(before, 1) && !ends_in_letters(before, 3);
    let is_number = is_numbers(inside.strip_prefix("note ").unwrap_or(inside)) && !is_index;
    (is_tag || is_note || is_number).then(|| at..at + inside.len() + 2)
}

/// After a short word or a number, as in km², it is a power.
fn raised(text: &str, at: usize) -> Option<Range<usize>> {
    let (before, rest) = text.split_at(at);
    let is_mark = rest.starts_with(SUPERSCRIPTS)
        && (before.ends_with(['.', ',', ';', ':', '?', '!', '”', '"']) || ends_in_letters(before, 4));
    is_mark.then(|| {
        let mark =
            &rest[..rest.len() - rest.trim_start_matches(|c| SUPERSCRIPTS.contains(&c) || "⁻˒".contains(c)).len()];
        at..at + mark.len()
    })
}

/// A raised number that has been copied as plain text: "the heart.12 Naps".
fn flattened(text: &str, stop: usize) -> Option<Range<usize>> {
    let rest = &text[stop + 1..];
    if !rest.starts_with(|c: char| c.is_ascii_digit()) || !ends_in_letters(&text[..stop], 4) {
        return None;
    }
    let length = rest.bytes().take(LONGEST_MARK).position(|byte| byte.is_ascii_whitespace())?;
    let is_mark = is_numbers(&rest[..length]) && rest[length..].trim_start().starts_with(char::is_uppercase);
    is_mark.then(|| stop + 1..stop + 1 + length)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_go_and_their_lookalikes_stay() {
        for (text, left) in [
            ("Bees dance.[4][note 2] They hum [5, 7–9].[citation needed] Odd.[b]", "Bees dance. They hum . Odd."),
            ("They sleep.¹² So do wasps³, at times.4,5 Ants too.", "They sleep. So do wasps, at times. Ants too."),
        ] {
            let mut masked = Cow::Borrowed(text);
            mask(&mut masked);
            assert_eq!((masked.len(), masked.replace(SKIPPED, "")), (text.len(), left.into()));
        }
        let mut kept = Cow::Borrowed("x[1] is 5 km² [sic] in [1999], [Verse 2] and Fig.3 Shows it — ° [");
        mask(&mut kept);
        assert!(matches!(kept, Cow::Borrowed(_)));
    }
}
