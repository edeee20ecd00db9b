//! Texts as users keep them: files, folders, tables and standard input.

mod columns;
mod docx;
mod folder;
mod gather;
mod header;
mod inputs;
mod json_lines;
mod kind;
mod records;
mod remarks;
mod table;

use std::path::Path;

pub use folder::walker;
pub(crate) use folder::{fault, is_binary};
pub use inputs::{Entry, entries, entries_with_remarks};
pub use kind::FileKind;
pub use remarks::Remarks;

pub use crate::engine::corpus::{Corpus, Document, suited_unit};

use crate::Result;
use crate::engine::limits;
use crate::engine::text::{Encoding, Markup, decode, extension, read_bytes};

impl Document {
    /// Reads a file that holds one text.
    pub fn read(path: &Path, encoding: &'static Encoding) -> Result<Self> {
        FileKind::of(path).expect_readable(path)?;
        Self::from_bytes(path, &read_bytes(path, limits::TEXT_BYTES)?, encoding)
    }

    /// The text that a file at `path` would hold, were these its bytes.
    pub fn from_bytes(path: &Path, bytes: &[u8], encoding: &'static Encoding) -> Result<Self> {
        let id = path.display().to_string();
        let text = if extension(path) == "docx" { docx::text(bytes, &id)? } else { decode(bytes, encoding, &id)? };
        Ok(Self { markup: Markup::of_path(path), path: Some(path.into()), ..Self::new(id, text) })
    }
}

/// How an input is laid out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum InputFormat {
    Text,
    Markdown,
    Csv,
    Tsv,
    Jsonl,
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
            keep_columns: false,
        }
    }
}
