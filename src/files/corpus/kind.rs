//! What a file's name says that it holds.

use std::path::Path;

use super::InputFormat;
use crate::engine::text::{Markup, extension};
use crate::{Error, Result};

pub(super) const HOW_TO_CONVERT: &str = "with pdftotext or pandoc, or by saving as .docx or .txt";

/// What a file's name says that it holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    /// One text, which [`Document::read`](super::Document::read) reads. A Word file is one.
    Text,
    Table(InputFormat),
    /// Prose or a workbook in a format that has to be converted first.
    Unconverted,
    /// Read when it is named, and passed over in a folder.
    Other,
}

pub(super) fn is_workbook(path: &Path) -> bool {
    matches!(extension(path).as_str(), "xlsx" | "xls" | "ods" | "numbers")
}

/// A backup or a lock.
pub(super) fn is_left_by_editor(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.ends_with(['~', '#']) || name.starts_with("~$")
}

impl FileKind {
    pub fn of(path: &Path) -> Self {
        match extension(path).as_str() {
            _ if is_left_by_editor(path) => Self::Other,
            "" | "txt" | "text" | "rst" | "adoc" | "org" | "docx" => Self::Text,
            "csv" => Self::Table(InputFormat::Csv),
            "tsv" | "tab" => Self::Table(InputFormat::Tsv),
            "jsonl" | "ndjson" | "json" => Self::Table(InputFormat::Jsonl),
            "pdf" | "rtf" | "doc" | "odt" | "epub" | "pages" => Self::Unconverted,
            _ if is_workbook(path) => Self::Unconverted,
            _ if Markup::of_path(path) == Markup::Markdown => Self::Text,
            _ => Self::Other,
        }
    }

    pub(super) fn expect_readable(self, path: &Path) -> Result<()> {
        match self {
            Self::Unconverted if is_workbook(path) => Err(Error::input(path.display(), "save the sheet as CSV first")),
            Self::Unconverted => Err(Error::input(path.display(), format!("convert it first, {HOW_TO_CONVERT}"))),
            _ => Ok(()),
        }
    }
}
