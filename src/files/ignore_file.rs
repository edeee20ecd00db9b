//! Opens a list of words and phrases to ignore.

use std::path::Path;

use super::decode::{Encoding, read_text};
use crate::Result;
use crate::engine::features::Ignored;

impl Ignored {
    /// Reads a file laid out as [`Ignored::parse`] describes.
    pub fn read(path: &Path, encoding: &'static Encoding) -> Result<Self> {
        Self::parse(&read_text(path, encoding)?, &path.display().to_string())
    }
}
