//! An open text, addressed as the client addresses it.

use std::ops;

use crate::engine::text::LineIndex;
use tower_lsp_server::ls_types::{Position, PositionEncodingKind, Range, TextDocumentContentChangeEvent};

/// What a position's `character` counts.
#[derive(Clone, Copy)]
pub enum Encoding {
    Utf8,
    Utf16,
}

impl Encoding {
    pub fn chosen_from(offered: &[PositionEncodingKind]) -> Self {
        if offered.contains(&PositionEncodingKind::UTF8) { Self::Utf8 } else { Self::Utf16 }
    }

    pub fn kind(self) -> PositionEncodingKind {
        match self {
            Self::Utf8 => PositionEncodingKind::UTF8,
            Self::Utf16 => PositionEncodingKind::UTF16,
        }
    }

    fn length(self, text: &str) -> usize {
        match self {
            Self::Utf16 if !text.is_ascii() => text.chars().map(char::len_utf16).sum(),
            _ => text.len(),
        }
    }

    /// The bytes in the whole characters among a line's first `units`.
    fn bytes(self, line: &str, units: usize) -> usize {
        let end = line.floor_char_boundary(units);
        if matches!(self, Self::Utf8) || (line[..end].is_ascii() && end == units) {
            return end;
        }
        let mut counted = 0;
        for (at, c) in line.char_indices() {
            counted += c.len_utf16();
            if counted > units {
                return at;
            }
        }
        line.len()
    }
}

#[derive(Clone)]
pub struct Buffer {
    text: String,
    lines: LineIndex,
    encoding: Encoding,
}

impl Buffer {
    pub fn new(text: String, encoding: Encoding) -> Self {
        Self { lines: LineIndex::new(&text), text, encoding }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn apply(&mut self, change: TextDocumentContentChangeEvent) {
        let Some(Range { start, end }) = change.range else {
            *self = Self::new(change.text, self.encoding);
            return;
        };
        let replaced = self.offset(start.min(end))..self.offset(start.max(end));
        self.text.replace_range(replaced.clone(), &change.text);
        self.lines.edit(&self.text, replaced, change.text.len());
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn offset(&self, position: Position) -> usize {
        let line = self.lines.span(&self.text, position.line as usize + 1);
        line.start + self.encoding.bytes(&self.text[line], position.character as usize)
    }

    fn position(&self, offset: usize) -> Position {
        let line = self.lines.line_of(offset);
        Position::new(line as u32 - 1, self.encoding.length(&self.text[self.lines.start_of(line)..offset]) as u32)
    }

    pub fn range(&self, span: &ops::Range<usize>) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    /// `line` counts from 0.
    pub fn end_of_line(&self, line: usize) -> Position {
        self.position(self.lines.span(&self.text, line + 1).end)
    }
}
