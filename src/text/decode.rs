//! Bytes into text.

use std::fs::File;
use std::io::Read;
use std::path::Path;

pub use encoding_rs::Encoding;

use super::LineIndex;
use crate::limits::{self, megabytes};
use crate::{Error, Result};

/// Reads a whole text file. A byte-order mark overrides `encoding`.
pub fn read_text(path: &Path, encoding: &'static Encoding) -> Result<String> {
    let file = File::open(path).map_err(|cause| Error::io(path, cause))?;
    let place = path.display().to_string();
    decode(&read_limited(file, limits::TEXT_BYTES, &place)?, encoding, &place)
}

/// Reads to the end, but refuses more than `limit` bytes.
pub fn read_limited(source: impl Read, limit: usize, place: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(8192);
    source.take(limit as u64 + 1).read_to_end(&mut bytes).map_err(|cause| Error::Io { place: place.into(), cause })?;
    if bytes.len() > limit {
        return Err(Error::input(place, format!("larger than the limit of {}; split it up", megabytes(limit))));
    }
    Ok(bytes)
}

/// Decodes `bytes`; `place` names them in an error.
pub fn decode(bytes: &[u8], encoding: &'static Encoding, place: &str) -> Result<String> {
    let (text, encoding, malformed) = encoding.decode(bytes);
    if text.contains('\0') {
        return Err(Error::input(place, "a binary file, not text (if it is UTF-16, pass --encoding utf-16le)"));
    }
    if malformed {
        let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or_default();
        let lines = LineIndex::new(&text);
        let line = lines.line_of(offset);
        let column = text[lines.start_of(line)..offset].chars().count() + 1;
        return Err(Error::input(format!("{place}:{line}:{column}"), not_valid(encoding)));
    }
    Ok(text.into_owned())
}

pub(crate) fn not_valid(encoding: &'static Encoding) -> String {
    format!("not valid {}; name the file's encoding, as in --encoding windows-1252", encoding.name())
}
