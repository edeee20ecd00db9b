//! Texts as users keep them: files, folders, tables and standard input.

mod columns;
mod docx;
mod folder;
mod gather;
mod header;
mod inputs;
mod json_lines;
mod lenient;
mod package;
mod records;
mod remarks;
mod score;
mod table;
mod workbook;

use std::path::Path;

pub(crate) use folder::{fault, is_binary, walker};
pub use inputs::{Entry, entries, entries_with_remarks, file_of};
pub use remarks::Remarks;

use crate::engine::corpus::{Corpus, Document};
use crate::engine::limits;
use crate::files::decode::{Encoding, decode, read_bytes};
use crate::files::formats::{FileKind, InputFormat};
use crate::{Error, Result};

const HOW_TO_CONVERT: &str = "with pdftotext or pandoc, or by saving as .docx or .txt";

impl Document {
    /// Reads a file that holds one text.
    pub fn read(path: &Path, encoding: &'static Encoding) -> Result<Self> {
        match FileKind::of(path) {
            FileKind::UnconvertedTable => Err(Error::input(path.display(), "save it as .xlsx, .ods or CSV first")),
            FileKind::Unconverted => Err(Error::input(path.display(), format!("convert it first, {HOW_TO_CONVERT}"))),
            _ => Self::from_bytes(path, read_bytes(path, limits::TEXT_BYTES)?, encoding),
        }
    }

    /// The text that a file at `path` would hold, were these its bytes.
    pub fn from_bytes(path: &Path, bytes: impl Into<Vec<u8>>, encoding: &'static Encoding) -> Result<Self> {
        let (id, kind, bytes) = (path.display().to_string(), FileKind::of(path), bytes.into());
        let text = if kind == FileKind::Word { docx::text(&bytes, &id)? } else { decode(bytes, encoding, &id)? };
        Ok(Self { markup: kind.markup(), path: Some(path.into()), ..Self::new(id, text) })
    }
}

/// How inputs are read.
#[derive(Debug, Clone)]
pub struct ReadOptions {
    pub encoding: &'static Encoding,
    /// For standard input and for files that are named; by default their extension decides.
    pub format: Option<InputFormat>,
    /// Columns in place of `text`, `label` and `group`. One that is named must exist.
    pub text_column: Option<String>,
    pub label_column: Option<String>,
    pub group_column: Option<String>,
    /// A column of numbers to learn from, in place of labels.
    pub score_column: Option<String>,
    pub keep_columns: bool,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self {
            encoding: encoding_rs::UTF_8,
            format: None,
            text_column: None,
            label_column: None,
            group_column: None,
            score_column: None,
            keep_columns: false,
        }
    }
}
