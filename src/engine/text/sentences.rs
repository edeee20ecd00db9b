//! Where English sentences end. Line ends count as spaces, so wrapping a text moves no boundary.

use super::tokens::{SKIPPED, ends_word, is_gap};

/// Abbreviations that lead into what follows them.
const LEADING: &[&str] = &[
    "capt", "cf", "col", "dr", "e.g", "gen", "gov", "i.e", "lt", "messrs", "mr", "mrs", "ms", "mt", "prof", "rep",
    "rev", "sen", "sgt", "viz", "vs",
];
/// Abbreviations that may also end a sentence.
const TRAILING: &[&str] = &[
    "al", "approx", "apr", "aug", "ave", "bros", "ch", "co", "corp", "dec", "dept", "eq", "etc", "feb", "fig", "ft",
    "inc", "jan", "jr", "ltd", "nov", "oct", "pp", "sec", "sept", "sr", "st", "vol",
];
/// Words whose capital shows that a new sentence follows an abbreviation.
const OPENERS: &[&str] = &[
    "A", "After", "And", "As", "At", "But", "For", "He", "However", "I", "If", "In", "It", "She", "So", "That", "The",
    "Then", "There", "These", "They", "This", "We", "What", "When", "You",
];

fn is_closer(c: char) -> bool {
    matches!(c, '"' | '\'' | ')' | ']' | '”' | '’' | '»' | '*' | '_' | SKIPPED)
}

/// Whether a line stops as a sentence does.
pub(super) fn ends_sentence(line: &str) -> bool {
    line.trim_end_matches(|c| is_gap(c) || is_closer(c)).ends_with(['.', '!', '?', '…'])
}

/// Whether a line stops at a word that leads into the next: "the", or "Dr.".
pub(super) fn leads_on(line: &str) -> bool {
    let start = line.bytes().rposition(|byte| matches!(byte, b' ' | b'(' | b'"'));
    let word = line[start.map_or(0, |before| before + 1)..].trim_start_matches('“');
    match word.strip_suffix('.') {
        Some(short) => LEADING.iter().any(|entry| entry.eq_ignore_ascii_case(short)),
        None => matches!(
            word,
            "a" | "an" | "and" | "as" | "at" | "but" | "by" | "from" | "its" | "of" | "or" | "than" | "the" | "their"
        ),
    }
}

/// The offset after each sentence of `text` that another follows.
pub(super) fn boundaries(text: &str) -> impl Iterator<Item = usize> {
    let mut start = 0;
    memchr::memchr3_iter(b'.', b'!', b'?', text.as_bytes()).filter_map(move |stop| {
        let rest = text[stop + 1..].trim_start_matches(is_closer);
        let end = text.len() - rest.len();
        let quoted = text[stop + 1..end].contains(|c| c != SKIPPED);
        let next = rest.trim_start_matches(is_gap);
        let ends = rest.starts_with(char::is_whitespace) && breaks(&text[start..=stop], quoted, next);
        ends.then(|| {
            start = end;
            end
        })
    })
}

fn breaks(sentence: &str, quoted: bool, next: &str) -> bool {
    if next.is_empty() || next.starts_with(['.', ',', ';', ':', ')', '!', '?']) {
        return false;
    }
    let runs_on = next.starts_with(char::is_lowercase);
    let Some(before) = sentence.strip_suffix('.') else {
        // A writer who uses no capitals gives no such sign that the sentence goes on.
        let first = sentence.chars().take(80).find(|c| c.is_alphabetic());
        let attached = !sentence[..sentence.len() - 1].ends_with(is_gap);
        return !runs_on || (!quoted && attached && first.is_some_and(char::is_lowercase));
    };
    let before = before.trim_end_matches(is_gap);
    if before.ends_with('.') || quoted {
        return !runs_on;
    }
    let head = before.trim_end_matches(|c| ends_word(c) || c == '.' || c == '\'' || c == '’');
    let word = &before[head.len()..];
    let among = |list: &[&str]| list.iter().any(|entry| entry.eq_ignore_ascii_case(word));
    let numbers_an_item = word.bytes().all(|byte| byte.is_ascii_digit()) && head.chars().all(is_gap);
    let precedes_number = word.eq_ignore_ascii_case("no") && next.starts_with(|c: char| c.is_ascii_digit());
    if numbers_an_item || precedes_number || among(LEADING) {
        return false;
    }
    let is_initial = |part: &str| part.len() == 1 && part.as_bytes()[0].is_ascii_alphabetic();
    if among(TRAILING) || (word != "I" && word.split('.').all(is_initial)) {
        let opener = next.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
        return OPENERS.contains(&opener) && !next[opener.len()..].starts_with('.');
    }
    true
}
