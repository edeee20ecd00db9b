//! The scan of running text that the markups share. Each says what it makes of the marks that the scan stops at.

use std::ops::Range;

use super::mask::Mask;
use super::source::Source;

/// Markup inside a paragraph closes within this many bytes.
const REACH: usize = 4096;
/// Markup that is nested deeper than this is read as text.
const DEEPEST: usize = 12;

/// What a reader makes of some markup.
pub(super) enum Reads {
    Nothing,
    /// Nothing, nor the space before it: a citation or a note.
    Aside,
    /// Nothing. The span is that of its content.
    Comment(Range<usize>),
    /// One easy word.
    Word,
    /// This part of it, which may hold more markup.
    Prose(Range<usize>),
    /// This part of it, as it stands.
    Verbatim(Range<usize>),
    As(&'static str),
    Character(char),
    EndOfBlock,
    /// A displayed formula.
    Display,
}

pub(super) struct Inline {
    pub span: Range<usize>,
    pub reads: Reads,
}

pub(super) struct Syntax {
    is_mark: [bool; 256],
    read: fn(&Spot) -> Option<Inline>,
}

/// A mark that the scan has stopped at.
pub(super) struct Spot<'a> {
    pub source: &'a Source<'a>,
    pub at: usize,
    /// The text from here to the mark has no markup.
    from: usize,
    /// What opens at the mark closes before this.
    limit: usize,
}

impl Syntax {
    /// `read` is asked about each of the ASCII `marks`. Where it finds no markup, the mark is text.
    pub const fn new(marks: &[u8], read: fn(&Spot) -> Option<Inline>) -> Self {
        let (mut is_mark, mut at) = ([false; 256], 0);
        while at < marks.len() {
            is_mark[marks[at] as usize] = true;
            at += 1;
        }
        Self { is_mark, read }
    }

    /// Masks `span` as a block of its own.
    pub fn mask_block(&self, mask: &mut Mask, span: Range<usize>) {
        self.mask(mask, span.clone(), span.end);
        mask.end_block();
    }

    /// Masks `span`, whose markup may close as late as `limit`. Returns the offset that it got to.
    pub fn mask(&self, mask: &mut Mask, span: Range<usize>, limit: usize) -> usize {
        self.scan(mask, span, limit, 0)
    }

    fn first_mark(&self, bytes: &[u8]) -> Option<usize> {
        let is_mark = |&byte: &u8| self.is_mark[usize::from(byte)];
        // Marks are few, so eight bytes share one branch.
        let is_plain = |eight: &&[u8; 8]| !eight.iter().fold(false, |found, byte| found | is_mark(byte));
        let plain = 8 * bytes.as_chunks().0.iter().take_while(is_plain).count();
        Some(plain + bytes[plain..].iter().position(is_mark)?)
    }

    fn scan(&self, mask: &mut Mask, span: Range<usize>, limit: usize, depth: usize) -> usize {
        let (source, mut from, mut at) = (mask.source, span.start, span.start);
        while let Some(plain) = source.text.as_bytes().get(at..span.end).and_then(|rest| self.first_mark(rest)) {
            at += plain;
            let Some(inline) = (self.read)(&Spot { source, at, from, limit }).filter(|inline| inline.span.end <= limit)
            else {
                at += 1;
                continue;
            };
            mask.keep(from..inline.span.start);
            from = inline.span.end;
            match inline.reads {
                Reads::Prose(part) if depth < DEEPEST => {
                    self.scan(mask, part.clone(), part.end, depth + 1);
                }
                _ => inline.put_in(mask),
            }
            at = from;
        }
        let end = from.max(span.end);
        mask.keep(from..end);
        end
    }
}

impl Inline {
    /// Any markup inside it is taken as text.
    pub fn put_in(self, mask: &mut Mask) {
        match self.reads {
            Reads::Nothing => {}
            Reads::Aside if mask.source.text[self.span.end..].starts_with(char::is_alphanumeric) => {}
            Reads::Aside => mask.drop_space_before(self.span.start),
            Reads::Comment(content) => mask.comment(content),
            Reads::Word => mask.word(self.span),
            Reads::Prose(part) | Reads::Verbatim(part) => mask.keep(part),
            Reads::As(text) => mask.put(self.span, text),
            Reads::Character(c) => mask.put(self.span, c.encode_utf8(&mut [0; 4])),
            Reads::EndOfBlock => mask.end_block(),
            Reads::Display => mask.interrupt_block(),
        }
    }
}

impl<'a> Spot<'a> {
    pub fn new(source: &'a Source<'a>, at: usize) -> Self {
        Self { source, at, from: at, limit: source.end() }
    }

    pub fn mark(&self) -> u8 {
        self.source.byte(self.at)
    }

    /// From the mark on.
    pub fn rest(&self) -> &'a str {
        &self.source.text[self.at..self.limit]
    }

    pub fn text(&self, span: &Range<usize>) -> &'a str {
        &self.source.text[span.clone()]
    }

    pub fn follows(&self, test: impl FnMut(char) -> bool) -> bool {
        self.source.text[..self.at].trim_end_matches('\u{feff}').ends_with(test)
    }

    /// The letters just before the mark.
    pub fn letters_before(&self) -> &'a str {
        let before = &self.source.text[self.from..self.at];
        &before[before.trim_end_matches(|c: char| c.is_ascii_alphabetic()).len()..]
    }

    /// Markup from the mark to `end`.
    pub fn up_to(&self, end: usize, reads: Reads) -> Option<Inline> {
        Some(Inline { span: self.at..end, reads })
    }

    /// The bytes from `from` in which markup may close.
    pub fn ahead(&self, from: usize) -> Range<usize> {
        from..self.limit.min(from + REACH)
    }

    fn in_paragraph(&self, end: usize) -> Option<usize> {
        (!self.source.has_blank_line(self.at..end)).then_some(end)
    }

    /// The next `mark` in the paragraph.
    pub fn find(&self, from: usize, mark: &str) -> Option<usize> {
        self.in_paragraph(self.source.find(self.ahead(from), mark)?)
    }

    /// The bracket in the paragraph that closes the one at `open`.
    pub fn closing(&self, open: usize) -> Option<usize> {
        self.in_paragraph(self.source.closing(self.ahead(open))?)
    }

    /// Markup that has `open` at the mark, and ends at the next `close`. `reads` is given what lies between.
    pub fn between(&self, open: &str, close: &str, reads: impl FnOnce(Range<usize>) -> Reads) -> Option<Inline> {
        let start = self.rest().starts_with(open).then(|| self.at + open.len())?;
        let end = self.find(start, close)?;
        self.up_to(end + close.len(), reads(start..end))
    }

    /// A pair of `mark` around whole words, as for emphasis.
    pub fn around_words(&self, mark: &str, reads: impl FnOnce(Range<usize>) -> Reads) -> Option<Inline> {
        self.around_words_before(mark, |c| !c.is_alphanumeric(), reads)
    }

    /// The same, where only some characters may follow the pair.
    pub fn around_words_before(
        &self,
        mark: &str,
        may_follow: fn(char) -> bool,
        reads: impl FnOnce(Range<usize>) -> Reads,
    ) -> Option<Inline> {
        let inside = self.rest().strip_prefix(mark)?;
        if self.follows(char::is_alphanumeric) || !inside.starts_with(|c: char| !c.is_whitespace()) {
            return None;
        }
        let start = self.at + mark.len();
        let closes = |at: &usize| {
            let rest = inside[*at..].strip_prefix(mark).filter(|rest| rest.chars().next().is_none_or(may_follow));
            rest.is_some() && inside[..*at].ends_with(|c: char| !c.is_whitespace())
        };
        let search = |bytes: &[u8]| memchr::memchr_iter(self.mark(), bytes).find(closes);
        let end = self.in_paragraph(self.source.seek(self.ahead(start), search)?)?;
        self.up_to(end + mark.len(), reads(start..end))
    }

    /// At the colon of a web address: one word, whose marks are no markup.
    pub fn address(&self) -> Option<Inline> {
        let scheme = self.letters_before();
        if scheme.is_empty() || !self.rest().starts_with("://") {
            return None;
        }
        let address = self.rest().split(|c: char| c.is_whitespace() || "<>[]\"`".contains(c)).next()?;
        let length = address.trim_end_matches(['.', ',', ';', ':', ')', '?', '!']).len();
        Some(Inline { span: self.at - scheme.len()..self.at + length, reads: Reads::Word })
    }

    /// At a dollar sign: a formula by Pandoc's rule, under which two sums of money are none.
    pub fn dollar_maths(&self) -> Option<Inline> {
        if self.rest().starts_with("$$") {
            return self.between("$$", "$$", |_| Reads::Word);
        }
        let end = self.find(self.at + 1, "$")?;
        let formula = self.text(&(self.at + 1..end));
        let is_money = formula.starts_with(|c: char| c.is_ascii_digit())
            && formula.contains(char::is_whitespace)
            && !formula.contains(['\\', '^', '_', '=', '+', '<', '>']);
        let is_tight = formula.trim() == formula && !formula.contains('`') && !formula.ends_with('\\');
        self.up_to(end + 1, Reads::Word)
            .filter(|_| is_tight && !is_money && !self.source.byte(end + 1).is_ascii_digit())
    }

    /// At a backslash: a formula in `\(…\)` or `\[…\]`.
    pub fn bracket_maths(&self) -> Option<Inline> {
        self.between("\\(", "\\)", |_| Reads::Word).or_else(|| self.between("\\[", "\\]", |_| Reads::Display))
    }

    /// At a backslash: the mark of punctuation that it escapes.
    pub fn escape(&self) -> Option<Inline> {
        let is_escaped = self.rest()[1..].starts_with(|c: char| c.is_ascii_punctuation());
        self.up_to(self.at + 2, Reads::Verbatim(self.at + 1..self.at + 2)).filter(|_| is_escaped)
    }
}
