//! Cuts a text into steps.

use std::borrow::Cow;
use std::ops::Range;

use super::layout::Layout;
use super::tokens::{self, CODE, SKIPPED, is_gap, starts_word};
use super::{LineIndex, Markup, Unit, markdown, sentences};

/// One line, sentence, paragraph or word, with its span in the source.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Step {
    /// A UTF-8 byte offset.
    pub start: usize,
    /// A UTF-8 byte offset, exclusive.
    pub end: usize,
    /// The line that the step starts on, counted from 1.
    pub line: usize,
    pub last_line: usize,
    /// Which paragraph, stanza or list item holds the step.
    pub block: usize,
}

/// A text with its markup masked, and its blocks found.
pub struct Prose<'a> {
    text: Cow<'a, str>,
    lines: LineIndex,
    /// The lines that hold prose, each with the number of its block.
    rows: Vec<(Range<usize>, usize)>,
}

impl<'a> Prose<'a> {
    pub fn new(source: &'a str, markup: Markup) -> Self {
        let lines = LineIndex::new(source);
        let (text, rows) = match markup {
            Markup::Plain => (Cow::Borrowed(source), plain_rows(source, &lines)),
            Markup::Markdown => {
                let (text, blocks) = markdown::mask(source);
                (Cow::Owned(text), marked_rows(&blocks, &lines))
            }
        };
        Self { text, lines, rows }
    }

    pub(super) fn is_verse(&self) -> bool {
        self.layout().is_verse()
    }

    fn layout(&self) -> Layout {
        let neighbours = self.rows.windows(2).filter(|pair| pair[0].1 == pair[1].1);
        Layout::new(neighbours.map(|pair| (&self.text[pair[0].0.clone()], &self.text[pair[1].0.clone()])))
    }

    /// The steps, in order. A stretch with no word in it is no step.
    pub fn steps(&self, unit: Unit) -> impl Iterator<Item = Step> {
        let by_line = matches!(unit, Unit::Line | Unit::Word) || self.layout().is_unwrapped();
        let stretches = self.rows.chunk_by(move |a, b| !by_line && a.1 == b.1);
        stretches.flat_map(move |rows| {
            let (start, block) = (rows[0].0.start, rows[0].1);
            let pieces = cut(&self.text[start..rows[rows.len() - 1].0.end], unit);
            pieces.filter_map(move |piece| self.step(start + piece.start..start + piece.end, block))
        })
    }

    fn step(&self, span: Range<usize>, block: usize) -> Option<Step> {
        let from_start = self.text[span.clone()].trim_start_matches(is_gap);
        let start = span.end - from_start.len();
        let end = start + from_start.trim_end_matches(is_gap).len();
        let (line, last_line) = (self.lines.line_of(start), self.lines.line_of(end.saturating_sub(1)));
        from_start.contains(starts_word).then_some(Step { start, end, line, last_line, block })
    }

    /// A step's text without its markup.
    pub fn text_of(&self, step: &Step) -> Cow<'_, str> {
        let text = &self.text[step.start..step.end];
        if text.contains(SKIPPED) { Cow::Owned(text.replace(SKIPPED, "")) } else { Cow::Borrowed(text) }
    }

    /// A step's text as a language model should read it: on one line, with a word in place of inline code.
    pub fn spoken_text_of(&self, step: &Step) -> String {
        let text = self.text_of(step);
        let words = text.split_whitespace().map(|word| if word.contains(CODE) { "code" } else { word });
        words.collect::<Vec<_>>().join(" ")
    }
}

fn cut(text: &str, unit: Unit) -> Box<dyn Iterator<Item = Range<usize>> + '_> {
    match unit {
        Unit::Line | Unit::Paragraph => Box::new(std::iter::once(0..text.len())),
        Unit::Word => Box::new(tokens::spans(text)),
        Unit::Sentence => {
            let ends = sentences::boundaries(text).chain([text.len()]);
            Box::new(ends.scan(0, |start, end| Some(std::mem::replace(start, end)..end)))
        }
    }
}

/// Blank lines end blocks, and so do the items of a list.
fn plain_rows(text: &str, lines: &LineIndex) -> Vec<(Range<usize>, usize)> {
    let content = |line| text[lines.span(text, line)].trim();
    let is_item = |line| ["- ", "* ", "• "].iter().any(|bullet| content(line).starts_with(bullet));
    let mut rows = Vec::new();
    let (mut block, mut in_list) = (0, false);
    for line in 1..=lines.count() {
        if content(line).is_empty() {
            (block, in_list) = (block + 1, false);
            continue;
        }
        // One dash alone may be wrapped prose.
        if is_item(line) && (in_list || is_item(line + 1) || rows.last().is_none_or(|(_, last)| *last != block)) {
            (block, in_list) = (block + 1, true);
        }
        rows.push((lines.span(text, line), block));
    }
    rows
}

fn marked_rows(blocks: &[Range<usize>], lines: &LineIndex) -> Vec<(Range<usize>, usize)> {
    let mut rows = Vec::new();
    for (block, span) in blocks.iter().enumerate().filter(|(_, span)| !span.is_empty()) {
        let clipped = |line| lines.start_of(line).max(span.start)..lines.start_of(line + 1).min(span.end);
        rows.extend((lines.line_of(span.start)..=lines.line_of(span.end - 1)).map(|line| (clipped(line), block)));
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(text: &str, markup: Markup, unit: Unit, expected: &[&str]) {
        let steps: Vec<_> = Prose::new(text, markup).steps(unit).map(|step| &text[step.start..step.end]).collect();
        assert_eq!(steps, expected);
    }

    fn check_sentences(expected: &[&str]) {
        check(&expected.join(" "), Markup::Plain, Unit::Sentence, expected);
    }

    #[test]
    fn abbreviations_and_decimals_end_no_sentence() {
        check_sentences(&["Dr. Lee paid 3.50."]);
        check_sentences(&["J. R. Hill left the U.S. Army, e.g. by train.", "He saw cats, dogs etc.", "Then he slept."]);
        check_sentences(&["1. See No. 4 at 5 p.m. today... or not.", "So do I.", "Fine."]);
    }

    #[test]
    fn quotations_are_cut_inside_but_keep_their_speaker() {
        check_sentences(&["“Stop.", "Who is there?” she asked.", "\"Me!\"", "Oh! what a night."]);
    }

    #[test]
    fn prose_without_capitals_has_sentences() {
        check_sentences(&["it rained.", "did it stop?", "mr . hill says no .", "we left"]);
    }

    #[test]
    fn a_sentence_runs_over_a_line_end_but_not_over_a_blank_line_or_list_item() {
        let text = "A title\n\nOne runs\nover. Buy:\n- eggs\n- milk\n\n* * *";
        check(text, Markup::Plain, Unit::Sentence, &["A title", "One runs\nover.", "Buy:", "- eggs", "- milk"]);
    }

    #[test]
    fn a_text_saved_a_sentence_a_line_is_cut_at_its_lines() {
        let lines = ["no stop here", "is it ? )", "we ate .", "and then . . .", "it ends , etc .", "so ?", "yes"];
        check(&lines.join("\n"), Markup::Plain, Unit::Sentence, &lines);
    }

    #[test]
    fn lines_paragraphs_and_words() {
        let text = "  one two,\r\nthree\r\n\r\nfour";
        check(text, Markup::Plain, Unit::Line, &["one two,", "three", "four"]);
        check(text, Markup::Plain, Unit::Paragraph, &["one two,\r\nthree", "four"]);
        check(text, Markup::Plain, Unit::Word, &["one", "two", "three", "four"]);
    }

    #[test]
    fn markdown_keeps_only_prose() {
        let text = "---\ntitle: x\n---\n# Head\n\nRun `a.b()` **now**. See [this](http://x.y) ![pic](p).\n\n\
            ```\ncode here\n```\n\n| a |\n|---|\n| b |\n\n- one\n- two\n  - three\n\n<div>html</div>\n\n\
            <!-- tots: off -->\nHidden.\n<!-- tots: on -->\n\n> Quoted\n> words.\n";
        let expected =
            ["Run `a.b()` **now**.", "See [this](http://x.y) ![pic](p).", "one", "two", "three", "Quoted\n> words."];
        check(text, Markup::Markdown, Unit::Sentence, &expected);
        let prose = Prose::new(text, Markup::Markdown);
        let spoken: Vec<_> = prose.steps(Unit::Sentence).map(|step| (step.line, prose.spoken_text_of(&step))).collect();
        assert_eq!(spoken[..2], [(6, "Run code now.".into()), (6, "See this .".into())]);
    }

    #[test]
    fn verse_is_told_from_wrapped_prose() {
        let unit = |text| Unit::suited_to([(text, Markup::Plain)]);
        assert_eq!(unit("The kettle hums,\nThe window weeps,\nThe morning comes,\nThe baby sleeps."), Unit::Line);
        assert_eq!(unit("rain\non the long grey roof of the shed\nand no one\nhome"), Unit::Line);
        assert_eq!(
            unit("The kettle hums while the\nwindow weeps, and when the\nmorning comes the baby is\nasleep."),
            Unit::Sentence
        );
    }
}
