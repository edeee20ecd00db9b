//! JSON Lines: an object a line.

use std::io::{BufRead, BufReader, Read};

use serde_json::{Map, Value};

use super::columns::Columns;
use super::{Document, ReadOptions};
use crate::limits::{self, megabytes};
use crate::text::not_valid;
use crate::{Error, Result};

pub(super) fn rows(source: impl Read, file: String, options: ReadOptions) -> impl Iterator<Item = Result<Document>> {
    let mut reader = Some(BufReader::with_capacity(1 << 16, source));
    let (mut line, mut number) = (Vec::new(), 0);
    std::iter::from_fn(move || {
        loop {
            line.clear();
            number += 1;
            let place = format!("{file}:{number}");
            let fatal = match reader.as_mut()?.take(limits::TEXT_BYTES as u64 + 1).read_until(b'\n', &mut line) {
                Ok(0) => return None,
                Ok(length) if length > limits::TEXT_BYTES => Error::input(
                    place,
                    format!("the line is longer than the limit of {}", megabytes(limits::TEXT_BYTES)),
                ),
                Ok(_) if line.trim_ascii().is_empty() => continue,
                Ok(_) => return Some(parse(&line, place, &options)),
                Err(cause) => Error::Io { place, cause },
            };
            reader = None;
            return Some(Err(fatal));
        }
    })
}

fn parse(line: &[u8], place: String, options: &ReadOptions) -> Result<Document> {
    let line = str::from_utf8(line).map_err(|_| Error::input(&place, not_valid(options.encoding)))?;
    let object: Map<String, Value> = serde_json::from_str(line).map_err(|error| {
        let example = r#"{"text": "…"}"#;
        Error::input(
            format!("{place}:{}", error.column()),
            format!("not a JSON object; each line must be one, as in {example}"),
        )
    })?;
    let columns = Columns::find(&object.keys().map(String::as_str).collect::<Vec<_>>(), options, &place)?;
    columns.document(object.into_values().collect(), place)
}
