//! Opens a user's word list.

use std::path::Path;

use super::decode::{Encoding, read_text};
use crate::Result;
use crate::engine::features::Lexicon;

impl Lexicon {
    /// Reads a file laid out as [`Lexicon::parse`] describes.
    pub fn read(name: &str, path: &Path, encoding: &'static Encoding) -> Result<Self> {
        Self::parse(name, &read_text(path, encoding)?, &path.display().to_string())
    }
}
