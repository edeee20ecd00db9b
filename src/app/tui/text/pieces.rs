//! Cuts a text into pieces that each start a row, and wraps only the pieces that are looked at.

use std::ops::Range;

use crate::app::present::wrap;
use crate::engine::text::{LineIndex, Step};

/// A longer piece is cut up, so that wrapping one takes no time however long its line is.
const LONGEST_BYTES: usize = 2000;

/// A step with the markup around it, or a line that holds no step.
#[derive(Debug, Clone, PartialEq)]
pub struct Piece {
    pub span: Range<usize>,
    pub line: usize,
    pub step: Option<usize>,
}

/// A row of a piece.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot {
    pub piece: usize,
    pub row: usize,
}

/// The cells that the words have.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Pane {
    pub width: usize,
    pub height: usize,
}

/// At least one piece, in order.
pub fn cut(text: &str, steps: &[Step]) -> Vec<Piece> {
    let (lines, mut pieces) = (LineIndex::new(text), Vec::new());
    let mut push = |mut span: Range<usize>, step: Option<usize>| loop {
        let most = text.floor_char_boundary(span.start + LONGEST_BYTES);
        let space = || text[span.start..most].rfind(' ').map_or(most, |space| span.start + space + 1);
        let end = if span.len() > LONGEST_BYTES { space() } else { span.end };
        pieces.push(Piece { span: span.start..end, line: lines.line_of(span.start), step });
        span.start = end;
        if span.is_empty() {
            break;
        }
    };
    let (mut next_line, mut shared_start) = (1, None);
    for (at, step) in steps.iter().enumerate() {
        (next_line..step.line).for_each(|line| push(lines.span(text, line), None));
        let start = shared_start.unwrap_or_else(|| lines.start_of(step.line));
        // Markup that touches the next step, such as an opening `**`, goes with it.
        let touches =
            |next: &Step| step.end + text[step.end..next.start].trim_end_matches(|c: char| !c.is_whitespace()).len();
        shared_start = steps.get(at + 1).filter(|next| next.line == step.last_line).map(touches);
        push(start..shared_start.unwrap_or_else(|| lines.span(text, step.last_line).end), Some(at));
        next_line = step.last_line + 1;
    }
    let last_line = lines.line_of(text.len().saturating_sub(1));
    (next_line..=last_line).for_each(|line| push(lines.span(text, line), None));
    pieces
}

/// Pieces at one width.
#[derive(Clone, Copy)]
pub struct Wrapped<'a> {
    pub text: &'a str,
    pub pieces: &'a [Piece],
    pub width: usize,
}

impl<'a> Wrapped<'a> {
    fn rows_of(self, piece: usize) -> impl Iterator<Item = Range<usize>> + 'a {
        let span = self.pieces[piece].span.clone();
        wrap(&self.text[span.clone()], self.width.max(1)).map(move |row| span.start + row.start..span.start + row.end)
    }

    pub fn last_row(self, piece: usize) -> Spot {
        Spot { piece, row: self.rows_of(piece).count() - 1 }
    }

    /// Each row from `top` on, with its span.
    pub fn rows(self, top: Spot) -> impl Iterator<Item = (Spot, Range<usize>)> + 'a {
        let rows = move |piece| self.rows_of(piece).enumerate().map(move |(row, span)| (Spot { piece, row }, span));
        (top.piece..self.pieces.len()).flat_map(rows).skip_while(move |(spot, _)| *spot < top)
    }

    /// The row that is `rows` further on, or back; it stops at the ends.
    pub fn shift(self, from: Spot, rows: isize) -> Spot {
        if rows >= 0 {
            return self.rows(from).take(rows as usize + 1).last().map_or(from, |(spot, _)| spot);
        }
        let (mut spot, mut left) = (from, rows.unsigned_abs());
        while left > spot.row && spot.piece > 0 {
            (left, spot) = (left - spot.row - 1, self.last_row(spot.piece - 1));
        }
        Spot { row: spot.row.saturating_sub(left), ..spot }
    }

    /// The row that holds a byte.
    pub fn spot_of(self, offset: usize) -> Spot {
        let piece = self.pieces.partition_point(|piece| piece.span.start <= offset).saturating_sub(1);
        Spot { piece, row: self.rows_of(piece).skip(1).take_while(|row| row.start <= offset).count() }
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::text::Prose;
    use crate::{Markup, Unit};
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn pieces(text: &str, markup: Markup, unit: Unit) -> Vec<Piece> {
        cut(text, &Prose::new(text, markup).steps(unit).collect::<Vec<_>>())
    }

    #[test]
    fn a_step_starts_a_row_and_keeps_its_markup() {
        let text = "# Head\n\n- One runs\n  over. **Two** ends.\n";
        let pieces = pieces(text, Markup::Markdown, Unit::Sentence);
        let found: Vec<_> = pieces.iter().map(|piece| (piece.line, piece.step, &text[piece.span.clone()])).collect();
        let expected =
            [(1, None, "# Head"), (2, None, ""), (3, Some(0), "- One runs\n  over. "), (4, Some(1), "**Two** ends.")];
        assert_eq!(found, expected);
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })]

        #[test]
        fn the_rows_show_every_character_once(
            text in "(Ab|é|日本| |\\. |\n|\r\n|\r|\t|\\*\\*|- |`|x{2100}){0,20}",
            unit in prop::sample::select(&[Unit::Line, Unit::Sentence, Unit::Paragraph, Unit::Word]),
            markup in prop::sample::select(&[Markup::Plain, Markup::Markdown]),
            width in 0..40_usize,
        ) {
            let wrapped = Wrapped { text: &text, pieces: &pieces(&text, markup, unit), width };
            let shown: String = wrapped.rows(Spot::default()).map(|(_, span)| &text[span]).collect();
            prop_assert_eq!(shown.replace(['\n', '\r'], ""), text.replace(['\n', '\r'], ""));
            let (last, rows) = (wrapped.last_row(wrapped.pieces.len() - 1), wrapped.rows(Spot::default()).count() as isize);
            prop_assert_eq!(wrapped.shift(Spot::default(), rows - 1), last);
            prop_assert_eq!(wrapped.shift(last, 1 - rows), Spot::default());
        }
    }
}
