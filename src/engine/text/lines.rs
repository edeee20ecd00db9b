//! The one mapping between byte offsets and lines. A line ends at LF, CRLF or CR, and lines count from 1.

use std::ops::Range;

/// Room is made for so many at once, which is all that most texts have.
const FIRST_LINES: usize = 128;

/// The last byte of each line end.
pub(crate) fn line_ends(bytes: &[u8]) -> impl Iterator<Item = usize> {
    memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"))
}

/// Where each line of a text starts.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LineIndex {
    starts: Vec<usize>,
    length: usize,
}

impl LineIndex {
    pub fn new(text: &str) -> Self {
        let mut starts = Vec::with_capacity(FIRST_LINES);
        starts.push(0);
        line_ends(text.as_bytes()).for_each(|at| starts.push(at + 1));
        Self { starts, length: text.len() }
    }

    /// Follows an edit that put `inserted` bytes in place of `replaced`, and so made `text`.
    pub fn edit(&mut self, text: &str, replaced: Range<usize>, inserted: usize) {
        // The byte before the edit is read again, since it may be half of a CRLF.
        let first = replaced.start.saturating_sub(1);
        let stale = self.line_of(first)..self.line_of(replaced.end);
        self.starts[stale.end..].iter_mut().for_each(|start| *start = *start - replaced.len() + inserted);
        let starts = line_ends(&text.as_bytes()[first..]).map(|at| first + at + 1);
        self.starts.splice(stale, starts.take_while(|&start| start <= replaced.start + inserted));
        self.length = text.len();
    }

    /// The number of lines, counting the empty one after a final line end.
    pub fn count(&self) -> usize {
        self.starts.len()
    }

    pub fn line_of(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset)
    }

    /// The same, but quicker for an offset that is known to be on `line` or soon after it.
    pub(super) fn line_from(&self, line: usize, offset: usize) -> usize {
        line + self.starts[line..].iter().take_while(|&&start| start <= offset).count()
    }

    /// The span of each line, with its line end.
    pub(super) fn spans(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.starts.len()).map(|at| self.starts[at]..self.starts.get(at + 1).copied().unwrap_or(self.length))
    }

    /// Where `line` starts, or the text's end for a line past it.
    pub fn start_of(&self, line: usize) -> usize {
        self.starts.get(line.saturating_sub(1)).copied().unwrap_or(self.length)
    }

    /// The span of `line` in `text`, without its line end.
    pub fn span(&self, text: &str, line: usize) -> Range<usize> {
        let start = self.start_of(line);
        start..start + text[start..self.start_of(line + 1)].trim_end_matches(['\n', '\r']).len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edited_index_equals_a_new_one() {
        let (mut random, mut text) = (fastrand::Rng::with_seed(1), String::new());
        let mut lines = LineIndex::new(&text);
        for _ in 0..5000 {
            let start = random.usize(..=text.len());
            let replaced = start..random.usize(start..=text.len().min(start + 4));
            let inserted: String = (0..random.usize(..4)).map(|_| ['a', '\r', '\n'][random.usize(..3)]).collect();
            text.replace_range(replaced.clone(), &inserted);
            lines.edit(&text, replaced, inserted.len());
            assert_eq!(lines, LineIndex::new(&text), "{text:?}");
        }
    }

    #[test]
    fn every_kind_of_line_end_counts_once() {
        let text = "a\r\nbc\rd\n";
        let lines = LineIndex::new(text);
        let spans: Vec<_> = (1..=lines.count()).map(|line| &text[lines.span(text, line)]).collect();
        assert_eq!(spans, ["a", "bc", "d", ""]);
        assert_eq!([0, 2, 3, 6, 8].map(|offset| lines.line_of(offset)), [1, 1, 2, 3, 4]);
    }
}
