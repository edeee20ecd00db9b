//! JSON Lines: an object a line. An array of objects, or objects laid out over several lines, is read too.

use std::io::{BufRead, BufReader, Cursor, Read};

use serde_json::{Deserializer, Value};

use super::columns::Columns;
use super::{Document, ReadOptions};
use crate::engine::limits::{self, megabytes};
use crate::files::decode::{BINARY, decode, not_valid, read_limited};
use crate::{Error, Result};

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

/// Says whether there was a line.
fn read_line(source: impl BufRead, line: &mut Vec<u8>, place: &str) -> Result<bool> {
    line.clear();
    let length = source.take(limits::TEXT_BYTES as u64 + 1).read_until(b'\n', line);
    if line.len() > limits::TEXT_BYTES {
        let limit = megabytes(limits::TEXT_BYTES);
        return Err(Error::input(place, format!("the line is longer than the limit of {limit}; put one text on each")));
    }
    length.map(|length| length > 0).map_err(|cause| Error::Io { place: place.into(), cause })
}

fn line_by_line(source: impl BufRead + Send + 'static, file: String, options: ReadOptions) -> Rows {
    let (mut source, mut line, mut number) = (Some(source), Vec::new(), 0);
    Box::new(std::iter::from_fn(move || {
        loop {
            number += 1;
            let place = format!("{file}:{number}");
            match read_line(source.as_mut()?, &mut line, &place) {
                Ok(false) => return None,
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
    let value = serde_json::from_str(line.trim_start_matches('\u{feff}').trim_end());
    document(value.map_err(|error| not_an_object(format!("{place}:{}", error.column())))?, place, options)
}

/// The texts are named by their number, since they have no line of their own.
fn all_at_once(source: impl Read, file: String, options: ReadOptions) -> Result<Rows> {
    let json = decode(&read_limited(source, limits::TEXT_BYTES, &file)?, encoding_rs::UTF_8, &file)?;
    let values = Deserializer::from_str(&json).into_iter().collect::<serde_json::Result<Vec<Value>>>();
    let values = values.map_err(|error| Error::input(&file, format!("not valid JSON: {error}")))?;
    let items = values.into_iter().flat_map(|value| if let Value::Array(items) = value { items } else { vec![value] });
    Ok(Box::new(items.zip(1_usize..).map(move |(item, number)| document(item, format!("{file}#{number}"), &options))))
}

fn document(value: Value, place: String, options: &ReadOptions) -> Result<Document> {
    let Value::Object(object) = value else { return Err(not_an_object(place)) };
    let (names, cells): (Vec<_>, Vec<_>) = object.into_iter().unzip();
    Columns::find(&names, options, &place)?.document(cells, place)
}

fn not_an_object(place: String) -> Error {
    Error::input(place, r#"not a JSON object; give each text as one, on a line of its own, as in {"text": "…"}"#)
}
