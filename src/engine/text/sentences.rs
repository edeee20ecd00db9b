//! Where sentences end, in any script. Line ends count as spaces, so wrapping a text moves no boundary.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::scripts::{is_sure_stop, is_unspaced, plain_form, stops_at_spaces};
use super::tokens::{SKIPPED, ends_word, is_gap};

/// Abbreviations that lead into what follows them.
const LEADING: &[&str] = &[
    "capt", "cf", "col", "dr", "e.g", "gen", "gov", "i.e", "lt", "messrs", "mr", "mrs", "ms", "mt", "prof", "rep",
    "rev", "sen", "sgt", "viz", "vs",
];
/// The same, in other languages. None is an English word.
const LEADING_ABROAD: &[&str] = &[
    "bzw", "d.h", "dott", "dra", "evtl", "ggf", "inkl", "mio", "mlle", "mme", "mrd", "nr", "sig", "sog", "sra", "srta",
    "u.a", "v.a", "vgl", "z.b", "z.t", "им", "проф", "св", "ул",
];
/// After one of these words, a number with a dot is an ordinal: "am 3. Mai".
const BEFORE_ORDINALS: &[&str] =
    &["ab", "beim", "bis", "das", "dem", "den", "der", "des", "im", "seit", "vom", "zum", "zur"];
/// The months that German writes with a capital after an ordinal, as far as they differ from other words.
const MONTHS: &[&str] =
    &["Jänner", "Januar", "Februar", "März", "Mai", "Juni", "Juli", "Oktober", "Dezember", "Jahrhundert"];
/// A space ends a Thai or Lao sentence of at least this many bytes. Before that it parts phrases.
const SHORTEST_UNSTOPPED: usize = 90;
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

#[derive(Clone, Copy, PartialEq, Eq)]
enum Abbreviation {
    Leading,
    Trailing,
}

impl Abbreviation {
    fn of(word: &str) -> Option<Self> {
        static LISTED: LazyLock<FxHashMap<&[u8], Abbreviation>> = LazyLock::new(|| {
            let leading = LEADING.iter().chain(LEADING_ABROAD).map(|word| (word.as_bytes(), Abbreviation::Leading));
            leading.chain(TRAILING.iter().map(|word| (word.as_bytes(), Abbreviation::Trailing))).collect()
        });
        let mut lower = [0; 16];
        let lower = lower.get_mut(..word.len())?;
        lower.iter_mut().zip(word.bytes()).for_each(|(lower, byte)| *lower = byte.to_ascii_lowercase());
        LISTED.get(&*lower).copied()
    }
}

fn is_closer(c: char) -> bool {
    matches!(c, '"' | '\'' | ')' | ']' | '”' | '’' | '»' | '*' | '_' | SKIPPED)
        || matches!(c, '“' | '«' | '」' | '』' | '）' | '》')
}

/// Whether a line stops as a sentence does.
#[inline]
pub(super) fn ends_sentence(line: &str) -> bool {
    !line.as_bytes().last().is_some_and(u8::is_ascii_alphabetic)
        && line
            .trim_end_matches(|c| is_gap(c) || is_closer(c))
            .ends_with(|c| matches!(plain_form(c), '.' | '!' | '?' | '…'))
}

/// Whether a line stops at a word that leads into the next: "the", or "Dr.".
pub(super) fn leads_on(line: &str) -> bool {
    const DANGLING: [&str; 14] =
        ["a", "an", "and", "as", "at", "but", "by", "from", "its", "of", "or", "than", "the", "their"];
    let is_before_word = |head: &str| matches!(head.trim_end_matches('“').as_bytes(), [] | [.., b' ' | b'(' | b'"']);
    let Some(line) = line.strip_suffix('.') else {
        return DANGLING.iter().any(|word| line.strip_suffix(word).is_some_and(is_before_word));
    };
    let head = line.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '.');
    is_before_word(head) && LEADING.iter().any(|entry| entry.eq_ignore_ascii_case(&line[head.len()..]))
}

/// The offset after each sentence of `text` that another follows.
pub(super) fn boundaries(text: &str) -> impl Iterator<Item = usize> {
    let mut start = 0;
    stops(text).filter_map(move |(at, stop)| {
        let after = &text[at + stop.len_utf8()..];
        // German closes a quotation with the mark that opens one in Chinese.
        let rest = after.trim_start_matches(|c| is_closer(c) && !(c == '“' && is_sure_stop(stop)));
        let (end, next) = (text.len() - rest.len(), rest.trim_start_matches(is_gap));
        let (sentence, quoted) =
            (text.get(start..at + stop.len_utf8())?, after[..after.len() - rest.len()].contains(|c| c != SKIPPED));
        let ends = if stop == ' ' {
            sentence.len() >= SHORTEST_UNSTOPPED && next.starts_with(stops_at_spaces)
        } else if is_sure_stop(stop) || is_among_unspaced(sentence, stop, next) {
            // In Japanese, と ties a quotation to the words after it.
            let goes_on = |c| matches!(plain_form(c), '.' | ',' | '!' | '?' | ')') || (quoted && c == 'と');
            !next.is_empty() && !next.starts_with(goes_on)
        } else {
            (rest.starts_with(char::is_whitespace) || lacks_space(sentence, rest)) && breaks(sentence, quoted, next)
        };
        ends.then(|| {
            start = end;
            end
        })
    })
}

/// Each character that may end a sentence, with its offset.
fn stops(text: &str) -> Box<dyn Iterator<Item = (usize, char)> + '_> {
    // The stops of other scripts start with these bytes, which English text seldom has.
    let is_odd = |byte: u8| matches!(byte, 0xd6..=0xe1 | 0xe3 | 0xef);
    if text.as_bytes().chunks(32).all(|chunk| chunk.is_ascii() || !chunk.iter().copied().any(is_odd)) {
        return Box::new(
            memchr::memchr3_iter(b'.', b'!', b'?', text.as_bytes()).map(|at| (at, text.as_bytes()[at].into())),
        );
    }
    let is_stop = |&(at, c): &(usize, char)| {
        matches!(c, '.' | '!' | '?') || is_sure_stop(c) || (c == ' ' && text[..at].ends_with(stops_at_spaces))
    };
    Box::new(text.char_indices().filter(is_stop))
}

/// Whether an ASCII stop stands in a script without spaces, and is not one of a row of dots.
fn is_among_unspaced(sentence: &str, stop: char, next: &str) -> bool {
    let before = &sentence[..sentence.len() - 1];
    if stop == '.' {
        before.ends_with(|c| is_unspaced(c) && !stops_at_spaces(c))
    } else {
        before.trim_end_matches(['!', '?']).ends_with(is_unspaced) || next.starts_with(is_unspaced)
    }
}

/// Whether a space was left out between two sentences: "It rained.We left".
fn lacks_space(sentence: &str, rest: &str) -> bool {
    let word = rest.split([' ', ',']).next().filter(|_| rest.starts_with(char::is_uppercase));
    word.is_some_and(|word| OPENERS.contains(&word))
        && sentence.bytes().rev().skip(1).take(2).all(|byte| byte.is_ascii_lowercase())
}

/// Whether a number and its dot are an ordinal. `head` is the sentence before them.
fn is_ordinal(head: &str, number: &str, next: &str) -> bool {
    if !(1..=3).contains(&number.len()) || !number.bytes().all(|byte| byte.is_ascii_digit()) {
        return false;
    }
    let previous = head.split_whitespace().next_back().unwrap_or_default();
    let following = next.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    let has_capital = head.chars().take(80).find(|c| c.is_alphabetic()).is_some_and(char::is_uppercase);
    BEFORE_ORDINALS.iter().any(|word| word.eq_ignore_ascii_case(previous))
        || MONTHS.contains(&following)
        || (previous.eq_ignore_ascii_case("am") && !OPENERS.contains(&following))
        || (has_capital && following.starts_with(char::is_lowercase))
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
    let kind = Abbreviation::of(word);
    // Most sentences end so.
    if kind.is_none() && word.len() > 2 && word.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return true;
    }
    let numbers_an_item = word.bytes().all(|byte| byte.is_ascii_digit()) && head.chars().all(is_gap);
    let precedes_number = word.eq_ignore_ascii_case("no") && next.starts_with(|c: char| c.is_ascii_digit());
    if numbers_an_item || precedes_number || kind == Some(Abbreviation::Leading) || is_ordinal(head, word, next) {
        return false;
    }
    let is_initial =
        |part: &str| part.chars().count() == 1 && part.starts_with(|c: char| c.is_lowercase() || c.is_uppercase());
    // No list holds every language's abbreviations, but they are short, and no capital follows.
    if runs_on && !word.is_ascii() && word.chars().count() <= 4 {
        return false;
    }
    // A small letter by itself is a word in many languages.
    let is_word = word == "I" || (!word.is_ascii() && !word.contains(['.']) && word.starts_with(char::is_lowercase));
    if kind == Some(Abbreviation::Trailing) || (!is_word && word.split('.').all(is_initial)) {
        let opener = next.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
        return OPENERS.contains(&opener) && !next[opener.len()..].starts_with('.');
    }
    true
}
