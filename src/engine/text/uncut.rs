//! What a mask has left of a text, closed up, with the way back to its offsets in the whole.

use std::cell::Cell;
use std::ops::Range;

use super::tokens::SKIPPED;

pub(super) struct Uncut {
    text: String,
    /// Where each unbroken piece starts, here and in the whole.
    starts: Vec<(usize, usize)>,
    /// The piece that was last asked for. The next is nearly always in it, or just after it.
    last: Cell<usize>,
}

impl Uncut {
    pub fn of(masked: &str, part: Range<usize>) -> Self {
        let (mut text, mut starts, mut rest) = (String::with_capacity(part.len()), Vec::new(), &masked[part.clone()]);
        while !rest.is_empty() {
            rest = &rest[rest.bytes().take_while(|&byte| byte == SKIPPED as u8).count()..];
            starts.push((text.len(), part.end - rest.len()));
            let (piece, after) = rest.split_at(memchr::memchr(SKIPPED as u8, rest.as_bytes()).unwrap_or(rest.len()));
            text.push_str(piece);
            rest = after;
        }
        Self { text, starts, last: Cell::new(0) }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    fn piece_at(&self, offset: usize) -> usize {
        let has_begun = |&(start, _): &(usize, usize)| start <= offset;
        let holds = |&piece: &usize| {
            self.starts.get(piece).is_some_and(has_begun) && !self.starts.get(piece + 1).is_some_and(has_begun)
        };
        let near = [self.last.get(), self.last.get() + 1].into_iter().find(holds);
        self.last.set(near.unwrap_or_else(|| self.starts.partition_point(has_begun) - 1));
        self.last.get()
    }

    fn offset_in_whole(&self, offset: usize) -> usize {
        let (start, start_in_whole) = self.starts[self.piece_at(offset)];
        start_in_whole + offset - start
    }

    /// `span` is not empty.
    pub fn span_in_whole(&self, span: Range<usize>) -> Range<usize> {
        self.offset_in_whole(span.start)..self.offset_in_whole(span.end - 1) + 1
    }

    /// The unbroken pieces of `span`, each with its offset in the whole.
    pub fn pieces(&self, span: Range<usize>) -> impl Iterator<Item = (usize, &str)> {
        (self.piece_at(span.start)..self.starts.len()).map_while(move |piece| {
            let (start, start_in_whole) = self.starts[piece];
            let end = self.starts.get(piece + 1).map_or(self.text.len(), |&(next, _)| next).min(span.end);
            let from = start.max(span.start);
            (from < end).then(|| (start_in_whole + from - start, &self.text[from..end]))
        })
    }
}
