//! The lines of a text that hold prose.

use std::ops::Range;

use super::line_ends;
use super::markup::Masked;
use super::tokens::is_gap;

/// A line that holds prose.
pub(super) struct Row {
    pub span: Range<usize>,
    pub block: usize,
    /// Whether its end is that of a sentence and a paragraph, though its block may go on.
    pub ends_step: bool,
}

impl Row {
    pub fn new(span: Range<usize>, block: usize) -> Self {
        Self { span, block, ends_step: false }
    }
}

/// The places of the rows that the next row follows at a distance of so many blocks.
#[inline]
pub(super) fn before_gap(rows: &[Row], blocks: usize) -> impl Iterator<Item = usize> {
    (0..).zip(rows.array_windows()).filter(move |(_, [row, next])| next.block - row.block == blocks).map(|(at, _)| at)
}

/// The span of each line of `text` that lies `within`, with its line end.
pub(super) fn lines(text: &str, within: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let ends = line_ends(&text.as_bytes()[within.clone()]).map(move |end| within.start + end + 1);
    ends.chain([within.end]).scan(within.start, |start, end| Some(std::mem::replace(start, end)..end))
}

/// The lines of each block. Markup that was wrapped with the prose counts towards their widths, unless they are `trimmed`.
pub(super) fn of_blocks(Masked { text, blocks }: &Masked, trimmed: bool) -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    for span in blocks {
        let block = rows.last().map_or(0, |last| last.block + 1);
        for line in lines(text, span.clone()) {
            let from_start = text[line.clone()].trim_start_matches(is_gap);
            let start = line.end - from_start.len();
            if !from_start.is_empty() {
                let span = if trimmed { start..start + from_start.trim_end_matches(is_gap).len() } else { line };
                rows.push(Row::new(span, block));
            }
        }
    }
    rows
}
