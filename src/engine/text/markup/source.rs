//! A marked-up text, by lines and by searches ahead.

use std::cell::Cell;
use std::ops::Range;

/// All searches together may read a text this many times over. Only a heap of unclosed markup takes more, and from then
/// on nothing is found, so that time grows in step with size.
const SEARCHES_PER_BYTE: usize = 24;
const SPARE_BYTES: usize = 1 << 20;
const TAB_WIDTH: usize = 4;

pub(super) struct Source<'a> {
    pub text: &'a str,
    /// The bytes that searches may still read.
    allowance: Cell<usize>,
}

/// A line without the spaces around it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Line<'a> {
    pub text: &'a str,
    /// The offset of `text`, and its column.
    pub start: usize,
    pub indent: usize,
    /// Where the next line starts.
    pub next: usize,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, allowance: Cell::new(text.len().saturating_mul(SEARCHES_PER_BYTE).saturating_add(SPARE_BYTES)) }
    }

    /// After any byte-order mark.
    pub fn start(&self) -> usize {
        self.end() - self.text.trim_start_matches('\u{feff}').len()
    }

    pub fn end(&self) -> usize {
        self.text.len()
    }

    /// Zero past the end.
    pub fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or_default()
    }

    /// The first offset from `at` whose byte fails `test`.
    pub fn skip(&self, at: usize, test: impl Fn(u8) -> bool) -> usize {
        at + self.text.as_bytes()[at..].iter().take_while(|&&byte| test(byte)).count()
    }

    /// The line from `at` on, which is blank at the text's end.
    pub fn line(&self, at: usize) -> Line<'a> {
        let rest = &self.text[at..];
        let length = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        let next = self.end().min(at + length + if rest[length..].starts_with("\r\n") { 2 } else { 1 });
        Line { text: rest[..length].trim_ascii_end(), start: at, indent: 0, next }.after(0)
    }

    pub fn lines(&self, mut at: usize) -> impl Iterator<Item = Line<'a>> {
        std::iter::from_fn(move || {
            let line = (at < self.end()).then(|| self.line(at))?;
            at = line.next;
            Some(line)
        })
    }

    /// The offset after the run of lines from `at` that pass `test`.
    pub fn after_lines(&self, at: usize, mut test: impl FnMut(&Line<'a>) -> bool) -> usize {
        self.lines(at).take_while(|line| test(line)).last().map_or(at, |line| line.next)
    }

    /// The offset after the first line from `at` that passes `test`, or else the text's end.
    pub fn after_line(&self, at: usize, test: impl FnMut(&Line<'a>) -> bool) -> usize {
        self.lines(at).find(test).map_or(self.end(), |line| line.next)
    }

    /// The offset of what `search` finds among the bytes `within`.
    pub fn seek(&self, within: Range<usize>, search: impl FnOnce(&[u8]) -> Option<usize>) -> Option<usize> {
        let end = within.end.min(self.end()).min(within.start.saturating_add(self.allowance.get()));
        let bytes = self.text.as_bytes().get(within.start..end)?;
        let found = search(bytes);
        self.allowance.set(self.allowance.get().saturating_sub(found.unwrap_or(bytes.len())));
        found.map(|at| within.start + at)
    }

    pub fn find(&self, within: Range<usize>, mark: &str) -> Option<usize> {
        self.seek(within, |bytes| memchr::memmem::find(bytes, mark.as_bytes()))
    }

    /// The offset of the bracket that closes the one at the start of `within`. A backslash escapes.
    pub fn closing(&self, within: Range<usize>) -> Option<usize> {
        let open = self.byte(within.start);
        let close = match open {
            b'(' => b')',
            b'[' => b']',
            b'{' => b'}',
            _ => return None,
        };
        self.seek(within, |bytes| {
            let (mut depth, mut escaped) = (0_usize, usize::MAX);
            for at in memchr::memchr3_iter(open, close, b'\\', bytes) {
                match bytes[at] {
                    _ if at == escaped => {}
                    b'\\' => escaped = at + 1,
                    byte if byte == open => depth += 1,
                    _ if depth == 1 => return Some(at),
                    _ => depth -= 1,
                }
            }
            None
        })
    }

    /// Whether only spaces and tabs lie between the start of a line and `at`.
    pub fn starts_line(&self, at: usize) -> bool {
        let before = self.text[..at].trim_end_matches([' ', '\t', '\u{feff}']);
        before.is_empty() || before.ends_with(['\n', '\r'])
    }

    pub fn ends_line(&self, at: usize) -> bool {
        matches!(self.byte(self.skip(at, |byte| matches!(byte, b' ' | b'\t'))), 0 | b'\n' | b'\r')
    }

    pub fn has_blank_line(&self, span: Range<usize>) -> bool {
        let mut ends = super::super::line_ends(&self.text.as_bytes()[span.clone()]);
        ends.any(|end| self.ends_line(span.start + end + 1))
    }
}

impl<'a> Line<'a> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn is_blank(&self) -> bool {
        self.text.is_empty()
    }

    /// The rest of the line, after so many bytes and the spaces that follow them.
    pub fn after(self, bytes: usize) -> Self {
        let text = self.text[bytes..].trim_ascii_start();
        let skipped = &self.text.as_bytes()[..self.text.len() - text.len()];
        let indent = skipped.iter().fold(self.indent, |column, &byte| next_column(column, byte));
        Self { text, start: self.start + skipped.len(), indent, ..self }
    }

    /// The rest of the line, if it starts with `mark` and then a space or its end.
    pub fn after_mark(self, mark: &str) -> Option<Self> {
        let rest = self.text.strip_prefix(mark)?;
        (rest.is_empty() || rest.starts_with([' ', '\t'])).then(|| self.after(mark.len()))
    }

    /// The rest of the line, if it starts with one of `bullets`, or with a number as in `12.`, `3)` or `(4)`.
    pub fn after_list_mark(self, bullets: &[&str]) -> Option<Self> {
        let number = self.text.strip_prefix('(').unwrap_or(self.text);
        let digits = number.bytes().take_while(u8::is_ascii_digit).count();
        if (1..=9).contains(&digits) && number[digits..].starts_with(['.', ')']) {
            return self.after_mark(&self.text[..self.text.len() - number.len() + digits + 1]);
        }
        bullets.iter().find_map(|bullet| self.after_mark(bullet))
    }

    /// How many times the line starts with `byte`.
    pub fn run_of(&self, byte: u8) -> usize {
        self.text.bytes().take_while(|&each| each == byte).count()
    }

    /// Whether it is one mark of punctuation, repeated to at least this length.
    pub fn is_rule(&self, length: usize) -> bool {
        let first = self.text.bytes().next().unwrap_or_default();
        first.is_ascii_punctuation() && self.text.len() >= length && self.run_of(first) == self.text.len()
    }
}

pub(super) fn next_column(column: usize, byte: u8) -> usize {
    if byte == b'\t' { (column / TAB_WIDTH + 1) * TAB_WIDTH } else { column + 1 }
}
