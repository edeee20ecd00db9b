//! Words and punctuation marks within a step.

use std::borrow::Cow;
use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::scripts::{is_unspaced, plain_form, unit_length};

/// Stands for each byte of markup.
pub const SKIPPED: char = '\0';
/// Stands for each byte of inline code. A run of them is one word.
pub const CODE: char = '\u{1}';

pub fn is_gap(c: char) -> bool {
    c.is_whitespace() || c == SKIPPED
}

/// Most lines start with no gap, and this sees so at once.
#[inline]
pub fn without_leading_gaps(text: &str) -> &str {
    if text.as_bytes().first().is_some_and(u8::is_ascii_graphic) { text } else { text.trim_start_matches(is_gap) }
}

/// The same, for white space at its end.
#[inline]
pub fn without_trailing_spaces(text: &str) -> &str {
    if text.as_bytes().last().is_some_and(u8::is_ascii_graphic) { text } else { text.trim_end() }
}

#[inline]
pub fn starts_word(c: char) -> bool {
    // Unicode calls this apostrophe, and some accents, letters.
    if c.is_ascii() {
        c.is_ascii_alphanumeric() | (c == CODE)
    } else {
        c.is_alphanumeric() && c != 'ʼ' && !is_combining_mark(c)
    }
}

/// Whether a word may end in `c`. With decomposed accents it may be an accent.
pub fn ends_word(c: char) -> bool {
    starts_word(c) || (!c.is_ascii() && (c.is_alphabetic() || is_combining_mark(c) || is_invisible(c)))
}

fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe0f}' | '\u{feff}')
}

/// Whether a token is inline code or a web address: one easy word, whatever it spells.
pub fn is_code(token: &str) -> bool {
    token.starts_with(CODE) || (token.bytes().any(|byte| byte == b':') && token.contains("://"))
}

/// The span of each word and each mark. In a script without spaces, each character counts as a word.
pub fn spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    spans_from(text, 0)
}

/// The same, from an offset that lies between tokens.
pub fn spans_from(text: &str, at: usize) -> impl Iterator<Item = Range<usize>> {
    Spans { text, at }
}

struct Spans<'a> {
    text: &'a str,
    at: usize,
}

impl Iterator for Spans<'_> {
    type Item = Range<usize>;

    #[inline(always)]
    fn next(&mut self) -> Option<Range<usize>> {
        let text = self.text;
        loop {
            let start = self.at;
            let first = char_at(text, start)?;
            self.at += first.len_utf8();
            if starts_word(first) {
                self.at = if is_unspaced(first) { start + unit_length(&text[start..]) } else { word_end(text, start) };
            } else if is_gap(first) || is_invisible(first) {
                continue;
            }
            return Some(start..self.at);
        }
    }
}

#[inline]
fn char_at(text: &str, at: usize) -> Option<char> {
    let byte = *text.as_bytes().get(at)?;
    if byte.is_ascii() { Some(char::from(byte)) } else { text[at..].chars().next() }
}

#[inline(always)]
fn word_end(text: &str, start: usize) -> usize {
    let bytes = text.as_bytes();
    let mut at = start;
    loop {
        at += bytes[at..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        let Some(c) = char_at(text, at) else { return at };
        let after = || char_at(text, at + c.len_utf8());
        let joins = match c {
            ' ' => false,
            '\'' | '’' | 'ʼ' => after().is_some_and(char::is_alphabetic),
            '.' | ',' => bytes[at - 1].is_ascii_digit() && after().is_some_and(|c| c.is_ascii_digit()),
            ':' if text[at..].starts_with("://") => {
                let address = text[at..]
                    .split(|c: char| c.is_whitespace() || is_unspaced(c) || plain_form(c) != c)
                    .next()
                    .unwrap_or_default();
                return at + address.trim_end_matches(['.', ',', ';', ')', '>', '"', '?', '!']).len();
            }
            _ if is_unspaced(c) => false,
            _ => starts_word(c) || (!c.is_ascii() && (is_combining_mark(c) || is_invisible(c))),
        };
        if !joins {
            return at;
        }
        at += c.len_utf8();
    }
}

/// The form in which a token is looked up: lower case, NFC, with plain marks and no ligatures.
pub fn fold(token: &str) -> Cow<'_, str> {
    if token.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return token.into();
    }
    if is_code(token) {
        return CODE.to_string().into();
    }
    if token.is_ascii() {
        return token.to_ascii_lowercase().into();
    }
    if token.contains(|c| matches!(c, 'ﬀ'..='ﬆ')) {
        return fold(&token.nfkc().collect::<String>()).into_owned().into();
    }
    token.chars().filter(|&c| !is_invisible(c)).map(plain_form).flat_map(char::to_lowercase).nfc().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_still_one_when_folded() {
        let mut starts = ('\0'..=char::MAX).filter(|&c| starts_word(c));
        assert_eq!(starts.find(|c| !fold(&format!("{c}\u{301}")).starts_with(starts_word)), None);
    }

    #[test]
    fn scripts_without_spaces_are_cut_into_their_least_units() {
        let tokens = |text: &str| spans(text).map(|span| fold(&text[span]).into_owned()).collect::<Vec<_>>().join(" ");
        assert_eq!(tokens("用iPhone拍了３张，好！"), "用 iphone 拍 了 3 张 , 好 !");
        assert_eq!(tokens("「コーヒーを飲む」。"), "\" コーヒー を 飲 む \" .");
        assert_eq!(tokens("ไปกินข้าว"), "ไป กิ น ข้า ว");
        assert_eq!(tokens("हम घर पर रहे। 집에 있다"), "हम घर पर रहे . 집에 있다");
    }

    #[test]
    fn words_keep_their_apostrophes_decimals_and_accents() {
        let text = "“Don’t” pay 3.50, Cafe\u{301}-goers: see https://example.org/a_b.";
        let tokens: Vec<_> = spans(text).map(|span| fold(&text[span])).collect();
        assert_eq!(tokens, ["\"", "don't", "\"", "pay", "3.50", ",", "café", "-", "goers", ":", "see", "\u{1}", "."]);
    }
}
