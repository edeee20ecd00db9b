//! Lines and columns of byte offsets.

use crate::engine::text::LineIndex;

/// All count from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    /// In characters.
    pub column: usize,
    pub utf16_column: usize,
}

/// Counts on from the last offset, so that a text on one long line is read only once.
pub struct Cursor<'a> {
    text: &'a str,
    lines: LineIndex,
    offset: usize,
    position: Position,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            lines: LineIndex::new(text),
            offset: 0,
            position: Position { line: 1, column: 1, utf16_column: 1 },
        }
    }

    pub fn move_to(&mut self, offset: usize) -> Position {
        let line = self.lines.line_of(offset);
        if line != self.position.line || offset < self.offset {
            self.offset = self.lines.start_of(line);
            self.position = Position { line, column: 1, utf16_column: 1 };
        }
        for passed in self.text[self.offset..offset].chars() {
            self.position.column += 1;
            self.position.utf16_column += passed.len_utf16();
        }
        self.offset = offset;
        self.position
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_and_code_units_in_any_order() {
        let mut cursor = Cursor::new("é🐝a\r\nbc\rd");
        let positions = [2, 6, 10, 12, 7, 0].map(|offset| cursor.move_to(offset));
        assert_eq!(
            positions.map(|at| [at.line, at.column, at.utf16_column]),
            [[1, 2, 2], [1, 3, 4], [2, 2, 2], [3, 1, 1], [1, 4, 5], [1, 1, 1]]
        );
    }
}
