//! CSV and TSV, as spreadsheets and scripts save them.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use super::columns::{Columns, is_named};
use super::header::{HEAD_ROWS, Header, declared_separator};
use super::records::{Record, Records};
use super::remarks::Remark;
use super::{Document, InputFormat, ReadOptions, Remarks};
use crate::files::decode::{BINARY, is_binary, not_valid};
use crate::{Cell, Error, Result};

/// The header is looked for in this many bytes.
const HEAD_BYTES: u64 = 1 << 20;
pub(super) const EMPTY: &str = "the table is empty; it needs a header, and a row for each text";

/// A table's header, and the columns that it names.
pub(super) struct Head {
    names: Vec<String>,
    columns: Columns,
    options: ReadOptions,
}

impl Head {
    pub fn new(header: Record, options: ReadOptions, place: &str) -> Result<Self> {
        let names = cells(header, place, &options)?;
        Ok(Self { columns: Columns::find(&names, &options, place)?, names, options })
    }

    pub fn cells(&self, record: Record, place: &str) -> Result<Vec<String>> {
        cells(record, place, &self.options)
    }

    /// Says whether a row is the header again, as where tables were joined. If so, its order of columns now holds.
    pub fn take_if_header(&mut self, cells: &[String], place: &str) -> Result<bool> {
        let names = |name: &str| cells.iter().any(|cell| is_named(cell, name));
        let is_header = names(self.options.text_name()) && self.names.iter().all(|name| name.is_empty() || names(name));
        if is_header {
            self.columns = Columns::find(cells, &self.options, place)?;
        }
        Ok(is_header)
    }

    pub fn document(&self, cells: Vec<String>, place: String) -> Result<Document> {
        self.columns.document(cells.into_iter().map(Cell::Text).collect(), place)
    }
}

struct Table<R> {
    records: Records<R>,
    separator: Option<u8>,
    head: Head,
    file: String,
    remarks: Remarks,
    /// The rows that could be several. Nothing once a cell has shown that whatever wrote the table quotes properly.
    doubtful: Option<Vec<String>>,
}

pub(super) fn rows<R: Read>(
    source: R,
    file: String,
    format: InputFormat,
    options: ReadOptions,
    remarks: Remarks,
) -> Result<impl Iterator<Item = Result<Document>> + use<R>> {
    let failed = |cause| Error::Io { place: file.clone(), cause };
    let mut source = BufReader::new(source);
    let head = read_head(&mut source).map_err(failed)?;
    let empty = || Error::input(&file, EMPTY);
    let Header { separator, row } = Header::find(&head, format, &options).ok_or_else(empty)?;
    let declarations = declared_separator(&head).iter().count();
    let mut records = Records::new(Cursor::new(head).chain(source), separator);
    for title in records.by_ref().take(row).skip(declarations).flatten().filter(|title| !title.is_blank()) {
        remarks.add(Remark::Title, format!("{file}:{}", title.line));
    }
    let head = Head::new(records.next().ok_or_else(empty)?.map_err(failed)?, options, &file)?;
    Ok(Table { records, separator, head, file, remarks, doubtful: Some(Vec::new()) })
}

/// No more than it takes, since a pipe may be slow to give the rest.
fn read_head(source: impl BufRead) -> io::Result<Vec<u8>> {
    let (mut source, mut head) = (source.take(HEAD_BYTES), Vec::new());
    for _ in 0..HEAD_ROWS {
        if source.read_until(b'\n', &mut head)? == 0 {
            break;
        }
    }
    Ok(head)
}

impl<R: Read> Iterator for Table<R> {
    type Item = Result<Document>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let place = format!("{}:{}", self.file, self.records.line());
            let Some(record) = self.records.next() else {
                for place in self.doubtful.take().unwrap_or_default() {
                    self.remarks.add(Remark::JoinedRows, place);
                }
                return None;
            };
            let document = match record {
                Ok(record) if record.is_blank() => continue,
                Ok(record) => self.document(record, place),
                Err(cause) => Err(Error::Io { place, cause }),
            };
            if let Some(document) = document.transpose() {
                return Some(document);
            }
        }
    }
}

impl<R> Table<R> {
    /// Nothing for the header again, as where tables were joined.
    fn document(&mut self, record: Record, place: String) -> Result<Option<Document>> {
        let (stray_quote, width) = (record.stray_quote, self.head.names.len());
        let cells = self.head.cells(record, &place)?;
        if self.head.take_if_header(&cells, &place)? {
            return Ok(None);
        }
        let too_many = cells.iter().skip(width).any(|cell| !cell.trim().is_empty());
        if stray_quote && (too_many || cells.len() < width) {
            let advice = "close it at the end of its cell, and double each quote inside the cell";
            return Err(Error::input(place, format!("a quote is not closed properly; {advice}")));
        }
        if let Some(separator) = self.separator.map(char::from).filter(|_| too_many) {
            let problem = format!("more cells than the header has; put quotes around a text with a {separator:?}");
            return Err(Error::input(place, problem));
        }
        if stray_quote {
            self.remarks.add(Remark::StrayQuote, &place);
        }
        for (column, cell) in cells.iter().enumerate().filter(|(_, cell)| cell.contains(['\n', '\r'])) {
            if !self.holds_rows(cell, column) {
                self.doubtful = None;
            } else if let Some(doubtful) = &mut self.doubtful {
                doubtful.push(place.clone());
            }
        }
        self.head.document(cells, place).map(Some)
    }

    /// Whether a quoted cell of several lines could be rows, between two stray quotes that happen to pair up.
    fn holds_rows(&self, cell: &str, column: usize) -> bool {
        let Some(separator) = self.separator.filter(|_| !cell.contains('"')) else { return false };
        let mut separators: Vec<_> = cell.split('\n').map(|line| line.matches(char::from(separator)).count()).collect();
        let breaks = separators.len() - 1;
        // With the cells before it and after it, each line would be exactly as wide as the header.
        separators[0] += column;
        separators[breaks] += self.head.names.len().saturating_sub(column + 1);
        if breaks == 0 || separators.iter().any(|count| count + 1 != self.head.names.len()) {
            return false;
        }
        let parts_cells = |around: &&[u8]| match **around {
            [_, byte, _] if byte != separator => false,
            [_, b'\t', _] => true,
            // In prose a comma has a space after it, or stands inside a number.
            [b'0'..=b'9', _, b'0'..=b'9'] => false,
            _ => !around[2].is_ascii_whitespace(),
        };
        cell.as_bytes().windows(3).filter(parts_cells).count() >= breaks
    }
}

fn cells(record: Record, place: &str, options: &ReadOptions) -> Result<Vec<String>> {
    let cell = |bytes: Vec<u8>| match is_binary(&bytes) {
        true => Err(Error::input(place, BINARY)),
        false => String::from_utf8(bytes).map_err(|_| Error::input(place, not_valid(options.encoding))),
    };
    record.cells.into_iter().map(cell).collect()
}
