//! Words and phrases that no channel sees. They are cut out of a text before anything else reads it, so a text measures
//! exactly as it would without them.

mod cuts;
mod symbols;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::engine::text::{LineIndex, Step};
use crate::{Error, Result};
use cuts::Cuts;
use symbols::{Symbol, Windows};

/// The most words and marks in one phrase.
const LONGEST_PHRASE: usize = 500;
/// A cut may bring the halves of another phrase together, so cutting is repeated, up to this often.
const MOST_ROUNDS: usize = 8;

/// Phrases to leave out. They are often names and addresses, so only the length and a hash of each are kept.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ignored {
    hashes_by_length: BTreeMap<u16, BTreeSet<u64>>,
}

/// What is left of a text, and the way back to its source.
pub(crate) struct Remainder<'a> {
    pub text: Cow<'a, str>,
    source: &'a str,
    rounds: Vec<Cuts>,
}

impl Ignored {
    /// Reads a word or phrase a line. A line that starts with `#` and a space is a comment. `place` names the list in
    /// an error.
    pub fn parse(list: &str, place: &str) -> Result<Self> {
        let (mut ignored, lines) = (Self::default(), LineIndex::new(list));
        for line in 1..=lines.count() {
            let Some(phrase) = Self::phrase_on(&list[lines.span(list, line)]) else { continue };
            let symbols = symbols::of(phrase);
            if symbols.len() > LONGEST_PHRASE {
                let problem = format!("longer than the limit of {LONGEST_PHRASE} words and marks; put it on two lines");
                return Err(Error::input(format!("{place}:{line}"), problem));
            }
            let hashes = Windows::new(&symbols);
            if !symbols.is_empty() {
                ignored.hashes_by_length.entry(symbols.len() as u16).or_default().extend(hashes.of(symbols.len()));
            }
        }
        Ok(ignored)
    }

    /// Nothing for a blank line or a comment.
    pub(crate) fn phrase_on(line: &str) -> Option<&str> {
        Some(line.trim()).filter(|line| line.split_whitespace().next().is_some_and(|first| first != "#"))
    }

    pub fn is_empty(&self) -> bool {
        self.hashes_by_length.is_empty()
    }

    pub(crate) fn cut_from<'a>(&self, source: &'a str) -> Remainder<'a> {
        let mut rest = Remainder { text: source.into(), source, rounds: Vec::new() };
        while !self.is_empty() && rest.rounds.len() < MOST_ROUNDS {
            let found = self.find(&rest.text);
            if found.is_empty() {
                break;
            }
            let cuts = Cuts::around(&rest.text, found);
            rest.text = cuts.apply(&rest.text).into();
            rest.rounds.push(cuts);
        }
        rest
    }

    /// The span of each match, with the "'s" after it. They may overlap.
    fn find(&self, text: &str) -> Vec<Range<usize>> {
        let symbols = symbols::of(text);
        let (windows, mut found) = (Windows::new(&symbols), Vec::new());
        for (&length, hashes) in self.hashes_by_length.iter().filter(|&(&length, _)| length > 0) {
            for (first, _) in windows.of(length.into()).enumerate().filter(|(_, hash)| hashes.contains(hash)) {
                let after = first + usize::from(length);
                let last: &Symbol = symbols.get(after).filter(|next| next.is_possessive).unwrap_or(&symbols[after - 1]);
                found.push(symbols[first].span.start..last.span.end);
            }
        }
        found
    }
}

impl Remainder<'_> {
    pub fn is_whole(&self) -> bool {
        self.rounds.is_empty()
    }

    /// Where a byte of what is left lies in the source.
    pub fn source_offset(&self, offset: usize) -> usize {
        self.rounds.iter().rev().fold(offset, |offset, cuts| cuts.source_offset(offset))
    }

    /// The same for a span that is not empty.
    pub fn source_span(&self, span: Range<usize>) -> Range<usize> {
        self.source_offset(span.start)..self.source_offset(span.end - 1) + 1
    }

    /// Gives steps of what is left their spans and lines in the source.
    pub fn restore(&self, steps: &mut [Step]) {
        if self.is_whole() {
            return;
        }
        let lines = LineIndex::new(self.source);
        for step in steps {
            Range { start: step.start, end: step.end } = self.source_span(step.start..step.end);
            (step.line, step.last_line) = (lines.line_of(step.start), lines.line_of(step.end - 1));
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::engine::text::{Markup, Prose, Unit};

    fn cut(list: &str, text: &str) -> String {
        Ignored::parse(list, "list").unwrap().cut_from(text).text.into()
    }

    #[test]
    fn whole_words_go_in_any_case_and_over_line_ends() {
        assert_eq!(cut("ann lee", "We saw ANN\nLee, and Ann Leeds."), "We saw, and Ann Leeds.");
        assert_eq!(cut("ann\nann lee\r\n# a comment\n#ad", "Ann Lee’s hat is a comment #ad"), "hat is a comment");
        assert_eq!(cut("don\nl’été", "Don't wait for L'e\u{301}te\u{301} now"), "Don't wait for now");
        assert_eq!(cut("携程", "我在携程订的"), "我在订的");
        assert_eq!(cut("https://a.example", "See https://a.example or https://b.example"), "See or https://b.example");
        assert_eq!(cut("big\nthe dog", "I fed the big dog today"), "I fed today");
    }

    #[test]
    fn a_line_or_sentence_that_is_left_without_words_goes_whole() {
        let list = "sent from my phone\nAnn\nAcme";
        for (with, without) in [
            ("One.\n\nSent from my phone.\n", "One.\n"),
            ("One\r\n-- \r\nAnn, Acme!", "One"),
            ("** Sent from my phone **\n\nOne.", "One."),
            ("One.\nSent from my phone\n\nTwo.", "One.\n\nTwo."),
            ("One.\n\nSent from my phone\nTwo.", "One.\n\nTwo."),
            ("One. Sent from my phone. Two.", "One. Two."),
            ("We met Ann. Two.", "We met. Two."),
        ] {
            assert_eq!(cut(list, with), without);
        }
    }

    #[test]
    fn a_phrase_past_the_limit_is_refused_with_its_line() {
        let error = Ignored::parse(&format!("one\n{}", "word ".repeat(501)), "list").unwrap_err();
        assert!(error.to_string().starts_with("list:2: longer than the limit"), "{error}");
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

        #[test]
        fn restored_steps_start_and_end_with_their_own_characters(
            text in "(Ann|ann lee|é|日本|’s|Cat| | |\\. |,|-- |\n|\r\n|\n\n){0,30}",
            unit in prop::sample::select(&[Unit::Line, Unit::Sentence, Unit::Word]),
        ) {
            let rest = Ignored::parse("ann\nlee cat\n本", "list").unwrap().cut_from(&text);
            let steps: Vec<_> = Prose::new(&rest.text, Markup::Plain).steps(unit).collect();
            let mut restored = steps.clone();
            rest.restore(&mut restored);
            let ends = |text: &str| (text.chars().next(), text.chars().next_back());
            for (step, source) in steps.iter().zip(&restored) {
                prop_assert_eq!(ends(&rest.text[step.start..step.end]), ends(&text[source.start..source.end]));
            }
            prop_assert!(restored.is_sorted_by(|a, b| a.end <= b.start));
        }
    }
}
