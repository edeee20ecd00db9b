//! Where a table's header is, below any title, and what separates its cells.

use std::cmp::Reverse;

use super::columns::is_named;
use super::records::{Record, Records};
use super::{InputFormat, ReadOptions};

/// The header is looked for in this many rows.
pub(super) const HEAD_ROWS: usize = 20;

pub(super) struct Header {
    /// None for a table of one column.
    pub separator: Option<u8>,
    /// The rows above it.
    pub row: usize,
}

/// Excel's way to name the separator, on a first line such as `sep=;`.
pub(super) fn declared_separator(head: &[u8]) -> Option<u8> {
    match head.strip_prefix(b"\"").unwrap_or(head) {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', separator, ..] => Some(*separator),
        _ => None,
    }
}

impl Header {
    /// The first of the rows in `head` that look most like a header.
    pub fn find(head: &[u8], format: InputFormat, options: &ReadOptions) -> Option<Self> {
        let (usual, declared) = (if format == InputFormat::Tsv { b'\t' } else { b',' }, declared_separator(head));
        let separators = declared.map_or(vec![b'|', b';', b'\t', b',', usual], |separator| vec![separator]);
        let rows = separators.into_iter().flat_map(|separator| {
            let rows = Records::new(head, Some(separator)).take(HEAD_ROWS).flatten().enumerate();
            rows.skip(declared.iter().count()).map(move |(row, record)| (separator, row, record))
        });
        let (separator, row, record) = rows
            .filter(|(.., record)| !record.is_blank())
            .max_by_key(|(_, row, record)| (likeness(record, options), Reverse(*row), record.cells.len()))?;
        Some(Self { separator: (record.cells.len() > 1).then_some(separator), row })
    }
}

/// The place of the header among rows whose cells are already parted.
pub(super) fn header_among(rows: &[Record], options: &ReadOptions) -> Option<usize> {
    (0..rows.len().min(HEAD_ROWS)).max_by_key(|&row| (likeness(&rows[row], options), Reverse(row)))
}

/// How many known columns a row names, and whether it is more than a title.
fn likeness(record: &Record, options: &ReadOptions) -> (usize, bool) {
    let cells: Vec<_> = record.cells.iter().map(|cell| String::from_utf8_lossy(cell)).collect();
    let (label, group) = (options.label_column.as_deref(), options.group_column.as_deref());
    let names = [options.text_name(), label.unwrap_or("label"), group.unwrap_or("group"), "id"];
    let known = names.iter().filter(|name| cells.iter().any(|cell| is_named(cell, name))).count();
    // A space after a comma is a sign of prose.
    let filled = cells.iter().filter(|cell| cell.starts_with(|c: char| !c.is_whitespace())).count();
    (known, filled > 1)
}
