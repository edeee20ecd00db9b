//! Which files of a folder are texts.

use std::path::Path;

use ignore::WalkBuilder;

use super::InputFormat;
use crate::text::{Markup, extension};
use crate::{Error, Result};

/// What a file's name says that it holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    Text,
    Table(InputFormat),
    /// Prose in a format that has to be converted first.
    Unconverted,
    /// Read when it is named, and passed over in a folder.
    Other,
}

impl FileKind {
    pub fn of(path: &Path) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if name.ends_with(['~', '#']) || name.starts_with("~$") {
            return Self::Other;
        }
        match extension(path).as_str() {
            "" | "txt" | "text" | "rst" | "adoc" | "org" => Self::Text,
            "csv" => Self::Table(InputFormat::Csv),
            "tsv" | "tab" => Self::Table(InputFormat::Tsv),
            "jsonl" | "ndjson" => Self::Table(InputFormat::Jsonl),
            "pdf" | "rtf" | "doc" | "odt" | "epub" | "pages" => Self::Unconverted,
            _ if Markup::of_path(path) == Markup::Markdown => Self::Text,
            _ => Self::Other,
        }
    }

    pub(super) fn expect_readable(self, path: &Path) -> Result<()> {
        match self {
            Self::Unconverted => {
                Err(Error::input(path.display(), "convert it to plain text first, with pdftotext or pandoc"))
            }
            _ => Ok(()),
        }
    }
}

/// Walks a folder in name order, without hidden files and those that `.gitignore` or `.ignore` names.
pub fn walker(folder: &Path) -> WalkBuilder {
    let mut walker = WalkBuilder::new(folder);
    walker.require_git(false).git_global(false).follow_links(true).sort_by_file_name(Ord::cmp);
    walker
}
