//! Texts as users keep them: files, folders, tables and standard input.

mod columns;
mod folder;
mod gather;
mod header;
mod inputs;
mod json_lines;
mod kind;
mod labelled;
mod records;
mod remarks;
mod table;
mod word;

use std::path::{Path, PathBuf};

pub use folder::walker;
pub(crate) use folder::{fault, is_binary};
pub use inputs::{Entry, entries, entries_with_remarks};
pub use kind::FileKind;
pub use labelled::Corpus;
pub use remarks::Remarks;

use crate::text::{Encoding, Markup, Unit, decode, extension, read_bytes};
use crate::{Result, limits};

/// One text, with what is known of it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Document {
    /// Its path, or its `id` in a table.
    pub id: String,
    pub text: String,
    pub markup: Markup,
    pub label: Option<String>,
    /// Texts of one group are never split between training and validation.
    pub group: Option<String>,
    /// The file that holds this text and nothing else.
    pub path: Option<PathBuf>,
    /// A table's other columns, where [`ReadOptions::keep_columns`] asks for them.
    pub columns: Vec<(String, serde_json::Value)>,
}

impl Document {
    pub fn new(id: impl Into<String>, text: impl Into<String>) -> Self {
        Self { id: id.into(), text: text.into(), ..Self::default() }
    }

    pub fn labelled(self, label: impl Into<String>) -> Self {
        Self { label: Some(label.into()), ..self }
    }

    /// Reads a file that holds one text.
    pub fn read(path: &Path, encoding: &'static Encoding) -> Result<Self> {
        FileKind::of(path).expect_readable(path)?;
        Self::from_bytes(path, &read_bytes(path, limits::TEXT_BYTES)?, encoding)
    }

    /// The text that a file at `path` would hold, were these its bytes.
    pub fn from_bytes(path: &Path, bytes: &[u8], encoding: &'static Encoding) -> Result<Self> {
        let id = path.display().to_string();
        let text = if extension(path) == "docx" { word::text(bytes, &id)? } else { decode(bytes, encoding, &id)? };
        Ok(Self { markup: Markup::of_path(path), path: Some(path.into()), ..Self::new(id, text) })
    }
}

/// The unit that suits most of the documents, judged on an even sample of them.
pub fn suited_unit(documents: &[Document]) -> Unit {
    const SAMPLE: usize = 200;
    let sample = documents.iter().step_by((documents.len() / SAMPLE) | 1);
    Unit::suited_to(sample.map(|document| (document.text.as_str(), document.markup)))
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
