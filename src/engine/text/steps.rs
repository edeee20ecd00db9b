//! Cuts a text into steps.

use std::borrow::Cow;
use std::ops::Range;

use super::layout::{Break, Layout};
use super::plain::{self, hyphens, pages};
use super::rows::{self, Row};
use super::tokens::{self, CODE, SKIPPED, is_gap, starts_word, without_leading_gaps};
use super::uncut::Uncut;
use super::{LineIndex, Markup, Unit, references, sentences};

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
    rows: Vec<Row>,
    layout: Layout,
    /// Whether anything in the text is masked.
    has_skipped: bool,
}

impl<'a> Prose<'a> {
    pub fn new(source: &'a str, markup: Markup) -> Self {
        let (lines, layout, has_skipped) = (LineIndex::new(source), Layout::Unknown, true);
        match markup.mask(source) {
            Some(masked) if markup != Markup::Tagged => {
                let rows = rows::of_blocks(&masked, markup == Markup::Html);
                let mut prose = Self { text: Cow::Owned(masked.text), lines, rows, layout, has_skipped };
                references::mask(&mut prose.text);
                prose.read_line_ends(markup);
                prose
            }
            masked => {
                let mut text = masked.map_or(Cow::Borrowed(source), |masked| Cow::Owned(masked.text));
                pages::mask(&mut text);
                let rows = match &text {
                    Cow::Borrowed(text) => plain::rows(text, &lines),
                    Cow::Owned(text) => plain::rows(text, &LineIndex::new(text)),
                };
                let mut prose = Self { rows, text, lines, layout, has_skipped };
                references::mask(&mut prose.text);
                prose.close_up_double_spacing();
                prose.read_line_ends(markup);
                let is_verse = prose.is_verse();
                hyphens::join(&mut prose.text, &mut prose.rows, is_verse);
                prose.has_skipped = has_skips(&prose.text);
                prose
            }
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.text.len()
    }

    /// How many hold prose.
    pub(crate) fn lines(&self) -> usize {
        self.rows.len()
    }

    pub(crate) fn is_verse(&self) -> bool {
        matches!(self.layout, Layout::Verse { .. })
    }

    /// Whether the lines are plainly those of prose, wrapped or not. A short text may be neither this nor verse.
    pub(crate) fn is_prose(&self) -> bool {
        match self.layout {
            // No block has lines to judge by, but the blocks themselves may be paragraphs.
            Layout::Unknown if rows::before_gap(&self.rows, 0).next().is_none() => {
                Layout::of(&Break::after(&self.text, &self.rows, 1)).is_prose()
            }
            layout => layout.is_prose(),
        }
    }

    /// Whether lines that were saved as paragraphs can be read as lines, with no sentence run into the next.
    pub(crate) fn has_lines_of_verse(&self) -> bool {
        self.layout == Layout::Unwrapped { could_be_verse: true } && self.rows.len() > 4
            || Layout::are_lines(&Break::after(&self.text, &self.rows, 0))
    }

    /// Where a blank line follows each line of wrapped prose or of verse, only a wider gap ends a block.
    fn close_up_double_spacing(&mut self) {
        if rows::before_gap(&self.rows, 1).count() <= 10 * rows::before_gap(&self.rows, 0).count()
            || !Layout::are_lines(&Break::after(&self.text, &self.rows, 1))
        {
            return;
        }
        let spaced: Vec<usize> = rows::before_gap(&self.rows, 1).collect();
        let mut closed = 0;
        for (at, row) in self.rows.iter_mut().enumerate() {
            row.block -= closed;
            closed += usize::from(spaced.get(closed) == Some(&at));
        }
    }

    fn read_line_ends(&mut self, markup: Markup) {
        let breaks = Break::after(&self.text, &self.rows, 0);
        // A page's lines end only where it says so, and a few such breaks do not make it verse.
        let has_few_breaks = markup == Markup::Html && !breaks.is_empty() && breaks.len() * 4 < self.rows.len();
        self.layout = if has_few_breaks { Layout::Unwrapped { could_be_verse: false } } else { Layout::of(&breaks) };
        // Markup has its own way to end a paragraph, and makes lines uneven.
        let line_ends_count = match markup {
            Markup::Plain | Markup::Tagged => true,
            Markup::Markdown | Markup::Mdx | Markup::Html => matches!(self.layout, Layout::Unwrapped { .. }),
            Markup::Rst | Markup::AsciiDoc | Markup::Org | Markup::Latex => false,
        };
        if line_ends_count {
            let blocks = self.rows.chunk_by_mut(|row, next| row.block == next.block);
            let followed = blocks.flat_map(|rows| rows.split_last_mut().map_or(&mut [][..], |(_, others)| others));
            followed.zip(&breaks).for_each(|(row, at)| row.ends_step = self.layout.ends_step(at));
        }
    }

    /// The steps, in order. A stretch with no word in it is no step.
    pub fn steps(&self, unit: Unit) -> impl Iterator<Item = Step> {
        let (mut stretches, mut pieces, mut block, mut line) = (self.stretches(unit), None::<Pieces>, 0, 1);
        std::iter::from_fn(move || {
            loop {
                let span = match pieces.as_mut().and_then(Iterator::next) {
                    Some(piece) => piece,
                    None => {
                        let stretch;
                        (stretch, block) = stretches.next()?;
                        if matches!(unit, Unit::Sentence | Unit::Word) {
                            pieces = Some(cut(&self.text, stretch, unit));
                            continue;
                        }
                        stretch
                    }
                };
                if let Some(step) = self.step(span, block, &mut line) {
                    return Some(step);
                }
            }
        })
    }

    /// The runs of rows that no step reaches out of, each with its block.
    fn stretches(&self, unit: Unit) -> impl Iterator<Item = (Range<usize>, usize)> {
        let joins = move |row: &Row, next: &Row| match unit {
            Unit::Line => false,
            Unit::Word => row.block == next.block,
            Unit::Paragraph if self.is_verse() => row.block == next.block,
            Unit::Sentence | Unit::Paragraph => row.block == next.block && !row.ends_step,
        };
        self.rows.chunk_by(joins).map(|rows| (rows[0].span.start..rows[rows.len() - 1].span.end, rows[0].block))
    }

    /// `reached` is the line that the step before ended on.
    #[inline]
    fn step(&self, span: Range<usize>, block: usize, reached: &mut usize) -> Option<Step> {
        let Range { start, end } = self.trimmed(span)?;
        let line = self.lines.line_from(*reached, start);
        *reached = self.lines.line_from(line, end - 1);
        Some(Step { start, end, line, last_line: *reached, block })
    }

    /// Without the gaps at its ends. Nothing if it has no word.
    #[inline(always)]
    fn trimmed(&self, span: Range<usize>) -> Option<Range<usize>> {
        // Nearly every step has none.
        if let [first, .., last] = &self.text.as_bytes()[span.clone()]
            && first.is_ascii_alphabetic()
            && last.is_ascii_graphic()
        {
            return Some(span);
        }
        let from_start = without_leading_gaps(&self.text[span.clone()]);
        let start = span.end - from_start.len();
        from_start.contains(starts_word).then(|| start..start + from_start.trim_end_matches(is_gap).len())
    }

    #[inline]
    pub(crate) fn masked_text_of(&self, step: &Step) -> &str {
        &self.text[step.start..step.end]
    }

    /// A step's text without its markup.
    #[inline]
    pub fn text_of(&self, step: &Step) -> Cow<'_, str> {
        let text = self.masked_text_of(step);
        if self.has_skipped && has_skips(text) { Cow::Owned(text.replace(SKIPPED, "")) } else { Cow::Borrowed(text) }
    }

    /// Appends [`Prose::text_of`] a step.
    #[inline]
    pub(crate) fn push_text_of(&self, step: &Step, out: &mut String) {
        let text = self.masked_text_of(step);
        if self.has_skipped && has_skips(text) { out.extend(text.split(SKIPPED)) } else { out.push_str(text) }
    }

    /// Only the text with its markup masked, since a book's lines take nearly as much memory again.
    pub(crate) fn into_masked(self) -> Cow<'a, str> {
        self.text
    }

    /// A step's text as a language model should read it: on one line, with a word in place of inline code.
    pub fn spoken_text_of(&self, step: &Step) -> String {
        let text = self.text_of(step);
        let words = text.split_whitespace().map(|word| if word.contains(CODE) { "code" } else { word });
        words.collect::<Vec<_>>().join(" ")
    }
}

impl Step {
    /// Each token of its [`Prose::text_of`], as it reads and with its span in the source.
    pub(crate) fn visit_tokens(&self, masked: &str, mut visit: impl FnMut(&str, Range<usize>)) {
        let text = &masked[self.start..self.end];
        if !has_skips(text) {
            return tokens::spans(text)
                .for_each(|span| visit(&text[span.clone()], self.start + span.start..self.start + span.end));
        }
        let uncut = Uncut::of(masked, self.start..self.end);
        tokens::spans(uncut.text()).for_each(|span| visit(&uncut.text()[span.clone()], uncut.span_in_whole(span)));
    }
}

#[inline]
fn has_skips(text: &str) -> bool {
    memchr::memchr(SKIPPED as u8, text.as_bytes()).is_some()
}

type Pieces<'a> = Box<dyn Iterator<Item = Range<usize>> + 'a>;

/// The words of one stretch of `text`, or else its sentences.
fn cut(text: &str, stretch: Range<usize>, unit: Unit) -> Pieces<'_> {
    let (start, own) = (stretch.start, &text[stretch.clone()]);
    if unit != Unit::Word {
        let ends = sentences::boundaries(own).map(move |end| start + end).chain([stretch.end]);
        Box::new(ends.scan(start, |start, end| Some(std::mem::replace(start, end)..end)))
    } else if has_skips(own) {
        // Markup may lie inside a word.
        let uncut = Uncut::of(text, stretch);
        Box::new(tokens::spans(uncut.text()).map(|span| uncut.span_in_whole(span)).collect::<Vec<_>>().into_iter())
    } else {
        Box::new(tokens::spans(own).map(move |span| start + span.start..start + span.end))
    }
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
    fn wrapped_prose_is_still_wrapped_where_some_lines_were_joined() {
        let wrapped = "The ferry did not sail on Monday, because the harbour had frozen over\nin the night.";
        let joined = "Nobody on the island could remember a winter like it, and the harbourmaster said that he had found \
            nothing of the kind in the old books.";
        let sentences = [wrapped, joined].repeat(5);
        check(&sentences.join("\n"), Markup::Plain, Unit::Sentence, &sentences);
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
            ```\ncode here\n```\n\n| a |\n|---|\n| b |\n\n- one\n- two\n  - three\n\n<pre>html</pre>\n\n\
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
