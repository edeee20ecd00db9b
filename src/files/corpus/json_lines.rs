//! JSON Lines: an object a line. An array of objects, or objects laid out over several lines, is read too.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Cursor, Read};

use serde_json::Deserializer;
use serde_json::value::RawValue;

use super::columns::Columns;
use super::lenient::mended;
use super::{Document, ReadOptions};
use crate::engine::limits::{self, megabytes};
use crate::files::decode::{BINARY, decode, not_valid, read_limited};
use crate::{Cell, Error, Result};

/// An object's names, and their values.
type Row = (Vec<String>, Vec<Cell>);
type Rows = Box<dyn Iterator<Item = Result<Document>> + Send>;

pub(super) fn rows(source: impl Read + Send + 'static, file: String, options: ReadOptions) -> Result<Rows> {
    let mut source = BufReader::with_capacity(1 << 16, source);
    let (mut head, mut line) = (Vec::new(), Vec::new());
    while line.trim_ascii().is_empty() && head.len() < 1 << 16 && read_line(&mut source, &mut line, &file)? {
        head.extend_from_slice(&line);
    }
    if head.contains(&0) {
        return Err(Error::input(file, BINARY));
    }
    let source = Cursor::new(head).chain(source);
    match line.trim_ascii() {
        [b'[', ..] | [b'{'] => all_at_once(source, file, options),
        _ => Ok(line_by_line(source, file, options)),
    }
}

/// Reads up to and with an LF or a CR, and says whether there was a line.
fn read_line(mut source: impl BufRead, line: &mut Vec<u8>, place: &str) -> Result<bool> {
    line.clear();
    loop {
        let ahead = source.fill_buf().map_err(|cause| Error::Io { place: place.into(), cause })?;
        let end = memchr::memchr2(b'\n', b'\r', ahead);
        let length = end.map_or(ahead.len(), |end| end + 1);
        line.extend_from_slice(&ahead[..length]);
        source.consume(length);
        if line.len() > limits::TEXT_BYTES {
            let limit = megabytes(limits::TEXT_BYTES);
            return Err(Error::input(
                place,
                format!("the line is longer than the limit of {limit}; put one text on each"),
            ));
        }
        if end.is_some() || length == 0 {
            return Ok(!line.is_empty());
        }
    }
}

fn line_by_line(source: impl BufRead + Send + 'static, file: String, options: ReadOptions) -> Rows {
    let (mut source, mut line, mut number) = (Some(source), Vec::new(), 0);
    Box::new(std::iter::from_fn(move || {
        loop {
            number += 1;
            let (place, follows_cr) = (format!("{file}:{number}"), line.ends_with(b"\r"));
            match read_line(source.as_mut()?, &mut line, &place) {
                Ok(false) => return None,
                // The second half of a CRLF is no line of its own.
                Ok(true) if follows_cr && line == b"\n" => number -= 1,
                Ok(true) if line.trim_ascii().is_empty() => {}
                Ok(true) => return Some(parse(&line, place, &options)),
                Err(fatal) => {
                    source = None;
                    return Some(Err(fatal));
                }
            }
        }
    }))
}

fn parse(line: &[u8], place: String, options: &ReadOptions) -> Result<Document> {
    let line = str::from_utf8(line).map_err(|_| Error::input(&place, not_valid(options.encoding)))?;
    // Files that were joined keep their byte-order marks.
    let line = line.trim_start_matches('\u{feff}').trim_end();
    let row = row(line).or_else(|_| row(&mended(line)));
    document(row.map_err(|error| not_an_object(format!("{place}:{}", error.column())))?, place, options)
}

/// The texts are named by their number, since they have no line of their own.
fn all_at_once(source: impl Read, file: String, options: ReadOptions) -> Result<Rows> {
    let json = mended(&decode(read_limited(source, limits::TEXT_BYTES, &file)?, encoding_rs::UTF_8, &file)?);
    let items = items(&json).map_err(|error| Error::input(&file, format!("not valid JSON: {error}")))?;
    Ok(Box::new(items.into_iter().zip(1_usize..).map(move |(item, number)| {
        let place = format!("{file}#{number}");
        document(row(item.get()).map_err(|_| not_an_object(place.clone()))?, place, &options)
    })))
}

/// Each value, or for an array its items.
fn items(json: &str) -> serde_json::Result<Vec<Box<RawValue>>> {
    let mut items = Vec::new();
    for value in Deserializer::from_str(json).into_iter::<&RawValue>() {
        let value = value?;
        if value.get().starts_with('[') {
            items.append(&mut serde_json::from_str(value.get())?);
        } else {
            items.push(value.to_owned());
        }
    }
    Ok(items)
}

fn row(object: &str) -> serde_json::Result<Row> {
    let fields: BTreeMap<String, &RawValue> = serde_json::from_str(object)?;
    fields.into_iter().map(|(name, value)| Ok((name, cell(value.get())?))).collect()
}

fn cell(json: &str) -> serde_json::Result<Cell> {
    Ok(match json {
        "null" => Cell::Null,
        _ if json.starts_with('"') => Cell::Text(serde_json::from_str(json)?),
        // These can only be layout, since a string has them escaped.
        _ => Cell::Json(json.replace(['\n', '\r', '\t'], "")),
    })
}

fn document((names, cells): Row, place: String, options: &ReadOptions) -> Result<Document> {
    Columns::find(&names, options, &place)?.document(cells, place)
}

fn not_an_object(place: String) -> Error {
    Error::input(place, r#"not a JSON object; give each text as one, on a line of its own, as in {"text": "…"}"#)
}
