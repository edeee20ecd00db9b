//! Files and bytes into text.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

pub use encoding_rs::Encoding;

use crate::engine::limits::{self, megabytes};
use crate::engine::text::LineIndex;
use crate::{Error, Result};

pub(crate) const BINARY: &str = "binary data, not text (if it is UTF-16, pass --encoding utf-16le)";

/// A stray zero byte, as exports leave, does not make a text binary; more than one in a hundred does.
pub(crate) fn is_binary(bytes: &[u8]) -> bool {
    memchr::memchr_iter(0, bytes).count() * 100 > bytes.len()
}

/// Reads a whole text file. A byte-order mark overrides `encoding`.
pub fn read_text(path: &Path, encoding: &'static Encoding) -> Result<String> {
    decode(read_bytes(path, limits::TEXT_BYTES)?, encoding, &path.display().to_string())
}

/// Reads a whole file, but refuses one of more than `limit` bytes, unread where its size is known.
pub(crate) fn read_bytes(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let file = File::open(path).map_err(|cause| Error::io(path, cause))?;
    let place = path.display().to_string();
    let size = file.metadata().map_or(0, |file| file.len());
    if size > limit as u64 {
        return Err(too_large(&place, limit));
    }
    read_into(Vec::with_capacity(size as usize), file, limit, &place)
}

fn too_large(place: &str, limit: usize) -> Error {
    Error::input(place, format!("larger than the limit of {}; split it up", megabytes(limit)))
}

/// Reads to the end, but refuses more than `limit` bytes.
pub fn read_limited(source: impl Read, limit: usize, place: &str) -> Result<Vec<u8>> {
    read_into(Vec::with_capacity(8192), source, limit, place)
}

fn read_into(mut bytes: Vec<u8>, source: impl Read, limit: usize, place: &str) -> Result<Vec<u8>> {
    source.take(limit as u64 + 1).read_to_end(&mut bytes).map_err(|cause| Error::Io { place: place.into(), cause })?;
    if bytes.len() > limit {
        return Err(too_large(place, limit));
    }
    Ok(bytes)
}

/// Decodes `bytes`; `place` names them in an error.
pub fn decode(bytes: Vec<u8>, encoding: &'static Encoding, place: &str) -> Result<String> {
    let (text, encoding, malformed) = encoding.decode(&bytes);
    if is_binary(text.as_bytes()) || (malformed && text.contains('\0')) {
        return Err(Error::input(place, BINARY));
    }
    if malformed {
        let mut valid = String::with_capacity(text.len() + 4);
        // Only where it stops matters.
        let _ = encoding.new_decoder().decode_to_string_without_replacement(&bytes, &mut valid, true);
        let lines = LineIndex::new(&valid);
        let (line, column) = (lines.count(), valid[lines.start_of(lines.count())..].chars().count() + 1);
        return Err(Error::input(format!("{place}:{line}:{column}"), not_valid(encoding)));
    }
    if matches!(text, Cow::Borrowed(text) if text.len() == bytes.len()) {
        return String::from_utf8(bytes).map_err(|_| Error::input(place, not_valid(encoding)));
    }
    Ok(text.into_owned())
}

pub(crate) fn not_valid(encoding: &'static Encoding) -> String {
    format!("not valid {}; name the file's encoding, as in --encoding windows-1252", encoding.name())
}
