//! Keeps numbers, addresses, paths and secrets out of a model. They are found in the text as it was written, since
//! their pieces, once split at the marks, look like any other words.

use std::ops::Range;

use crate::engine::features::Measured;
use crate::engine::text::scripts::{is_sure_stop, is_unspaced};
use crate::engine::text::windows::push_spans;
use crate::engine::text::{Prose, tokens};

/// More digits than this in a run without spaces may be part of a card, phone or account number.
const MOST_DIGITS: usize = 2;
/// A word with a digit in it, such as "mp3", may be this long.
const LONGEST_WITH_DIGIT: usize = 5;
const LONGEST_WORD: usize = 24;

/// Whether a run of characters without spaces could name a person, a place on a computer or a secret.
pub fn is_private(run: &str) -> bool {
    // Nearly all are plain words.
    let word = run.strip_prefix(|c: char| c.is_ascii_uppercase()).unwrap_or(run).trim_end_matches([',', '.']);
    if run.len() <= LONGEST_WORD && word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return false;
    }
    let run = run.trim_matches(|c: char| !c.is_alphanumeric() && !"/\\@".contains(c));
    let digits = run.chars().filter(|c| c.is_numeric()).count();
    let slashes = run.matches(['/', '\\']).count();
    let has_domain = run.split('.').skip(1).any(|part| part.bytes().take_while(u8::is_ascii_lowercase).count() >= 2)
        && !run.contains("..");
    let is_random = |word: &str| {
        let letters = word.as_bytes();
        let turns = letters.windows(2).filter(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
        word.is_ascii() && (letters.len() > LONGEST_WORD || turns.count() >= 2)
    };
    digits > MOST_DIGITS
        || (digits > 0 && run.is_ascii() && run.len() > LONGEST_WITH_DIGIT && !is_measure(run))
        || (run.len() > 1 && run.contains(['@', '\\', '_', '=', '$', '#']))
        || slashes > 1
        || (slashes == 1 && run.len() > 1 && run.starts_with('/'))
        || has_domain
        || run.split(|c: char| !c.is_alphanumeric()).any(is_random)
}

/// Such as "12-year-old".
fn is_measure(run: &str) -> bool {
    let is_plain =
        |part: &str| part.bytes().all(|c| c.is_ascii_digit()) || part.bytes().all(|c| c.is_ascii_lowercase());
    run.split('-').all(is_plain)
}

/// Most steps have nothing that [`is_private`] looks for, and this tells so quickly.
fn may_be_private(step: &[u8]) -> bool {
    let is_odd = |before: u8, byte: u8| {
        matches!(before, b'0'..=b'9' | b'/' | b'\\' | b'@' | b'_' | b'=' | b'$' | b'#' | 0xd9 | 0xdb | 0xef)
            | ((before == b'.') & byte.is_ascii_lowercase())
            | (before.is_ascii_lowercase() & byte.is_ascii_uppercase())
    };
    step.iter()
        .zip(step.get(1..).unwrap_or_default())
        .fold(false, |found, (&before, &byte)| found | is_odd(before, byte))
        || step.last().is_some_and(u8::is_ascii_digit)
        || has_long_run(step)
}

/// Whether more than [`LONGEST_WORD`] bytes come without a space. It reads back from where such a run would end.
fn has_long_run(mut rest: &[u8]) -> bool {
    while let Some(run) = rest.get(..=LONGEST_WORD) {
        let Some(space) = run.iter().rposition(|&byte| byte == b' ') else { return true };
        rest = &rest[space + 1..];
    }
    false
}

/// The places of the text's tokens that lie in private runs.
pub(super) fn tokens_in(prose: &Prose, measured: &Measured) -> Vec<u32> {
    let (mut private, mut spans) = (Vec::new(), Vec::new());
    for (step, &first_token) in measured.steps.iter().zip(&measured.token_starts) {
        let text = prose.text_of(step);
        if !may_be_private(text.as_bytes()) {
            continue;
        }
        let runs = private_runs(&text);
        if runs.is_empty() {
            continue;
        }
        let is_inside = |token: &Range<usize>| {
            runs.get(runs.partition_point(|run| run.end <= token.start)).is_some_and(|run| run.start <= token.start)
        };
        spans.clear();
        push_spans(&text, &mut spans);
        private.extend((first_token as u32..).zip(&spans).filter(|(_, span)| is_inside(span)).map(|(at, _)| at));
    }
    private
}

fn private_runs(text: &str) -> Vec<Range<usize>> {
    let is_number = |run: &str| run.contains(char::is_numeric) && !run.contains(char::is_alphabetic);
    let (mut runs, mut start) = (Vec::new(), 0);
    // Where there are no spaces, a number or an address stands between the script's own characters.
    let ends_run = |c: char| tokens::is_gap(c) || (is_unspaced(c) && !c.is_numeric()) || is_sure_stop(c) || c == '，';
    for run in text.split_inclusive(ends_run) {
        let bare = run.trim_end_matches(ends_run);
        if !bare.is_empty() {
            runs.push((start..start + bare.len(), bare));
        }
        start += run.len();
    }
    // A long number may be written in groups, with spaces between them.
    let is_grouped = |at: usize| {
        let mut neighbours = [at.wrapping_sub(1), at + 1].into_iter().filter_map(|other| runs.get(other));
        let is_beside = |other: &Range<usize>| {
            text[other.end.min(runs[at].0.end)..other.start.max(runs[at].0.start)].chars().all(tokens::is_gap)
        };
        is_number(runs[at].1) && neighbours.any(|(span, run)| is_number(run) && is_beside(span))
    };
    (0..runs.len()).filter(|&at| is_private(runs[at].1) || is_grouped(at)).map(|at| runs[at].0.clone()).collect()
}

/// What a model may call a training text: the last part of its path or id, unless that is private too.
pub fn public_name(id: &str, number: usize) -> String {
    let name = id.rsplit(['/', '\\']).next().unwrap_or(id);
    // Texts are often numbered, as in "essay-0012.txt" or "reviews.csv:120".
    let is_harmless = |part: &str| !is_private(part) || part.chars().count() <= LONGEST_WITH_DIGIT + 1;
    let digits = name.chars().filter(|c| c.is_numeric()).count();
    let is_public = digits <= 6 && !name.contains('@') && name.matches('.').count() <= 1;
    if is_public && name.split(['.', '-', '_', ':', ' ']).all(is_harmless) {
        name.into()
    } else {
        format!("text {number}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_told_from_words() {
        let private = [
            "4111111111111111",
            "555-0134",
            "(020)",
            "ann.lee@example.org,",
            "www.example.org",
            "example.com/a",
            "/home/ann",
            r"C:\Users\ann",
            "hunter2x",
            "sk_live_abc",
            "xKqPzLmNvB",
            "Tr0ub4dor&3",
            "qwertyuiopasdfghjklzxcvbn",
        ];
        let plain =
            ["and/or", "well-known", "e.g.", "U.S.", "mp3", "21st", "12-year-old", "McDonald", "so...then", "$"];
        assert_eq!(private.into_iter().find(|run| !is_private(run) || !may_be_private(run.as_bytes())), None);
        assert_eq!(plain.into_iter().find(|run| is_private(run)), None);
        assert_eq!(private_runs("call 06 12 34, at 5 pm"), [5..7, 8..10, 11..14]);
        assert_eq!(private_runs("请打13800138000找我，住了3天。"), Vec::from_iter(Some(6..17)));
    }

    #[test]
    fn a_source_is_named_without_its_folders_or_its_owner() {
        assert_eq!(public_name("/home/ann/texts/good/essay-0012.txt", 3), "essay-0012.txt");
        assert_eq!(public_name("ann@example.org", 3), "text 3");
        assert_eq!(public_name("4111 1111 1111 1111", 3), "text 3");
    }
}
