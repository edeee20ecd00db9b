//! A list of words and phrases to ignore, as a file.

use std::path::{Path, PathBuf};

use super::decode::{Encoding, read_text};
use super::replace::replace_text;
use crate::engine::features::Ignored;
use crate::{Error, Result};

impl Ignored {
    /// Reads a file laid out as [`Ignored::parse`] describes.
    pub fn read(path: &Path, encoding: &'static Encoding) -> Result<Self> {
        IgnoreList::read(path, encoding)?.parsed()
    }
}

/// The file as it was written, so that an edit keeps its comments.
#[derive(PartialEq)]
pub struct IgnoreList {
    path: PathBuf,
    text: String,
}

impl IgnoreList {
    pub fn read(path: &Path, encoding: &'static Encoding) -> Result<Self> {
        Ok(Self { path: path.into(), text: read_text(path, encoding)? })
    }

    pub fn empty(path: &Path) -> Self {
        Self { path: path.into(), text: String::new() }
    }

    pub fn parsed(&self) -> Result<Ignored> {
        Ignored::parse(&self.text, &self.path.display().to_string())
    }

    pub fn has(&self, phrase: &str) -> bool {
        self.text.split(['\n', '\r']).any(|line| is_line_of(line, phrase))
    }

    /// Adds or removes a phrase's line, and writes the file whole. Nothing changes if that fails.
    pub fn set(&mut self, phrase: &str, is_ignored: bool) -> Result<()> {
        if Ignored::phrase_on(phrase).is_none() {
            return Err(Error::input(self.path.display(), "a line that starts with # and a space is a comment"));
        }
        let lines = self.text.replace("\r\n", "\n");
        let others = lines.split_terminator(['\n', '\r']).filter(|line| !is_line_of(line, phrase));
        let text: String = others.chain(is_ignored.then_some(phrase)).flat_map(|line| [line, "\n"]).collect();
        replace_text(&self.path, &text)?;
        self.text = text;
        Ok(())
    }
}

fn is_line_of(line: &str, phrase: &str) -> bool {
    line.trim().to_lowercase() == phrase.to_lowercase()
}
