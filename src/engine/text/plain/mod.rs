//! Plain text, whose layout is not content: lists, pages, and words that are broken at line ends.

pub(super) mod hyphens;
mod lists;
pub(super) mod pages;

use std::ops::Range;

use super::LineIndex;
use super::rows::Row;
use super::tokens::{SKIPPED, without_leading_gaps};
use lists::Numbering;

/// Blank lines end blocks, and so do the items of a list. A byte-order mark is no part of the first line.
pub(super) fn rows(text: &str, index: &LineIndex) -> Vec<Row> {
    let first = text.len() - text.trim_start_matches('\u{feff}').len();
    let lines = || index.spans().map(|line| trimmed(text.as_bytes(), line.start.max(first)..line.end));
    let content = |line: &Range<usize>| without_leading_gaps(&text[line.clone()]);
    let mut numbering = None;
    // The length of the mark that is left out, where a line looks like a list's item.
    let mut item_mark = |line: &str| {
        if ["- ", "* ", "• "].iter().any(|bullet| line.starts_with(bullet)) {
            return Some(0);
        }
        let number = lists::number(line)?;
        let numbering = numbering.get_or_insert_with(|| Numbering::of(lines().map(|line| content(&line))));
        numbering.counts(&number).then_some(number.length)
    };
    let mut rows: Vec<Row> = Vec::with_capacity(index.count());
    let (mut block, mut in_list, mut lines) = (0, false, lines().peekable());
    while let Some(mut line) = lines.next() {
        let own = content(&line);
        if own.is_empty() {
            (block, in_list) = (block + 1, false);
            continue;
        }
        if let Some(mark) = item_mark(own) {
            // One dash or number alone may be wrapped prose.
            let above = rows.last().filter(|last| last.block == block).map(|last| text[last.span.clone()].trim_end());
            let is_brought_in = above.is_none_or(|above| mark > 0 && above.ends_with([':', '.']));
            if in_list || is_brought_in || lines.peek().is_some_and(|next| item_mark(content(next)).is_some()) {
                // Further than a blank line, so that a list is never taken for double spacing.
                (block, in_list) = (block + 2, true);
                line.start = if mark > 0 { line.end - own.len() + mark } else { line.start };
            }
        }
        rows.push(Row::new(line, block));
    }
    rows
}

/// Without its line end, and what is masked at either end.
#[inline(always)]
fn trimmed(text: &[u8], line: Range<usize>) -> Range<usize> {
    let start = line.start + text[line.clone()].iter().take_while(|&&byte| char::from(byte) == SKIPPED).count();
    let last = text[start..line.end].iter().rposition(|&byte| !matches!(char::from(byte), '\n' | '\r' | SKIPPED));
    start..last.map_or(start, |last| start + last + 1)
}

/// Masks `span`, whose ends lie between characters.
fn skip(text: &mut String, span: Range<usize>) {
    text.replace_range(span.clone(), &SKIPPED.to_string().repeat(span.len()));
}

#[cfg(test)]
mod tests;
