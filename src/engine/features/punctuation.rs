//! What a step's marks say, which depends on what stands around them.

use super::builtin::{Builtin as B, Row};
use crate::engine::text::scripts::is_unspaced;
use crate::engine::text::tokens;

/// Reads one step's marks, in order.
#[derive(Default)]
pub(super) struct Punctuation {
    /// Whether a quotation is still open, once there has been a quotation mark.
    pub is_quote_open: Option<bool>,
    /// Marks placed as source code places them.
    pub code_marks: u32,
    /// The words before the last mark, and those of them that were quoted.
    words: u32,
    quoted: u32,
    /// The longest pause since the last word.
    pause: f32,
}

impl Punctuation {
    /// Moves on to a place with so many words of the step before it.
    #[inline]
    fn reach(&mut self, words: u32) {
        self.quoted += u32::from(self.is_quote_open == Some(true)) * (words - self.words);
        self.pause *= f32::from(words == self.words);
        self.words = words;
    }

    /// For a mark that follows so many `words`.
    #[inline]
    pub(super) fn add(&mut self, mark: char, before: &str, after: &str, words: u32, row: &mut Row) {
        self.reach(words);
        // Scripts without spaces have none around their marks either.
        let follows_word = || before.ends_with(|c| tokens::ends_word(c) && !is_unspaced(c));
        let joins_words =
            after.starts_with(|c| c != ' ' && tokens::starts_word(c) && !is_unspaced(c)) && follows_word();
        let is_adrift = || before.ends_with(' ') && !after.starts_with(|c: char| c == '.' || c.is_ascii_digit());
        let (mut pause, mut is_syntax) = (0.5, false);
        match mark {
            ',' => {
                row[B::Commas] += 1.0;
                row[B::Spacing] += f32::from(joins_words || is_adrift());
            }
            '.' => {
                let is_crowded =
                    joins_words && before.ends_with(char::is_lowercase) && after.starts_with(char::is_uppercase);
                row[B::Spacing] += f32::from(is_crowded || is_adrift());
                (pause, is_syntax) = (1.0, joins_words && after.starts_with(char::is_lowercase));
            }
            '?' | '!' => {
                row[if mark == '?' { B::Questions } else { B::Exclamations }] += 1.0;
                pause = 1.0;
            }
            '…' => pause = 1.0,
            '"' => {
                self.add_quotation_mark(before, after);
                pause = 0.0;
            }
            '\'' => pause = 0.0,
            '-' if joins_words => row[B::Hyphens] += 1.0,
            '-' if before.ends_with('-') || words == 0 => {}
            '-' | '–' | '—' | ':' | ';' | '(' => {
                row[B::Asides] += 1.0;
                is_syntax = match mark {
                    ':' => before.ends_with(':'),
                    ';' => before.ends_with(')') && !after.starts_with(' '),
                    '(' => follows_word() || before.ends_with('!'),
                    _ => false,
                };
            }
            '{' | '}' | '=' | '<' | '>' | '[' | '\\' | '|' | '#' | '@' => is_syntax = !before.ends_with(mark),
            '_' => is_syntax = joins_words,
            '/' => is_syntax = !before.ends_with('/') && (before.ends_with('*') || after.starts_with(['*', '/'])),
            '&' => is_syntax = before.ends_with('&'),
            '$' => is_syntax = !after.starts_with(|c: char| c.is_ascii_digit() || c == ' '),
            _ => {}
        }
        self.pause = self.pause.max(pause);
        self.code_marks += u32::from(is_syntax);
    }

    /// Spacing, not shape, tells which way a mark faces, so straight and curly ones agree.
    fn add_quotation_mark(&mut self, before: &str, after: &str) {
        let free_before = before.is_empty() || before.ends_with(|c: char| c.is_whitespace() || c == '(');
        let free_after = after.is_empty() || after.starts_with(|c: char| c.is_whitespace() || ".,;:?!)".contains(c));
        let opens = if free_before == free_after { self.is_quote_open != Some(true) } else { free_before };
        if !opens && self.is_quote_open.is_none() {
            self.quoted = self.words;
        }
        self.is_quote_open = Some(opens && !after.is_empty());
    }

    /// For a step of so many `words`.
    #[inline]
    pub(super) fn finish(&mut self, words: u32, row: &mut Row) {
        self.reach(words);
        row[B::EndStop] = self.pause;
        row[B::Quoted] = self.quoted as f32 / words.max(1) as f32;
    }
}
