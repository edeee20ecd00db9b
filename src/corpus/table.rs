//! CSV and TSV, as spreadsheets save them.

use std::io::{Cursor, Read};

use csv::{ByteRecord, ReaderBuilder};

use super::columns::{Columns, is_named};
use super::{Document, InputFormat, ReadOptions};
use crate::text::not_valid;
use crate::{Error, Result};

/// The header is looked for in this many bytes and rows, below any title.
const HEAD_BYTES: u64 = 1 << 16;
const HEAD_ROWS: usize = 20;

fn reader<R: Read>(source: R, separator: u8) -> csv::Reader<R> {
    ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(source)
}

pub(super) fn rows<R: Read>(
    mut source: R,
    file: String,
    format: InputFormat,
    options: ReadOptions,
) -> Result<impl Iterator<Item = Result<Document>> + use<R>> {
    let mut head = Vec::new();
    source
        .by_ref()
        .take(HEAD_BYTES)
        .read_to_end(&mut head)
        .map_err(|cause| Error::Io { place: file.clone(), cause })?;
    let (separator, header_row) = find_header(&head, format, options.text_name());
    let mut records = reader(Cursor::new(head).chain(source), separator).into_byte_records().skip(header_row);
    let header =
        records.next().ok_or_else(|| Error::input(&file, "the table is empty; it needs a header and a row a text"))?;
    let header = cells(header.map_err(|error| Error::input(&file, error))?, &file, &options)?;
    let columns = Columns::find(&header.iter().map(String::as_str).collect::<Vec<_>>(), &options, &file)?;
    let is_blank = |record: &ByteRecord| record.as_slice().trim_ascii().is_empty();
    Ok(records.filter(move |record| !record.as_ref().is_ok_and(is_blank)).map(move |record| {
        let record = record.map_err(|error| Error::input(&file, error))?;
        let place = format!("{file}:{}", record.position().map_or(0, csv::Position::line));
        let cells = cells(record, &place, &options)?;
        if cells.iter().skip(header.len()).any(|cell| !cell.trim().is_empty()) {
            let problem =
                format!("more cells than the header has; put quotes around a text with a {:?}", char::from(separator));
            return Err(Error::input(place, problem));
        }
        columns.document(cells.into_iter().map(Into::into).collect(), place)
    }))
}

/// The separator and the row with which a cell names the text column; of several, the one with most cells.
fn find_header(head: &[u8], format: InputFormat, text_name: &str) -> (u8, usize) {
    let usual = if format == InputFormat::Tsv { b'\t' } else { b',' };
    let names_text =
        |record: &ByteRecord| record.iter().any(|cell| is_named(&String::from_utf8_lossy(cell), text_name));
    let headers = [b'|', b';', b'\t', b',', usual].into_iter().filter_map(|separator| {
        let records = reader(head, separator).into_byte_records().take(HEAD_ROWS).flatten();
        let (row, header) = records.enumerate().find(|(_, record)| names_text(record))?;
        Some((header.len(), separator, row))
    });
    headers.max_by_key(|&(cells, ..)| cells).map_or((usual, 0), |(_, separator, row)| (separator, row))
}

fn cells(record: ByteRecord, place: &str, options: &ReadOptions) -> Result<Vec<String>> {
    let cell =
        |bytes| str::from_utf8(bytes).map(String::from).map_err(|_| Error::input(place, not_valid(options.encoding)));
    record.iter().map(cell).collect()
}
