//! Names files as a code host knows them: from the top of the repository, wherever tots was run.

use std::path::{Path, PathBuf};

use crate::Document;
use crate::files::formats::FileKind;

pub struct Repository {
    /// The nearest folder with a `.git`, or else the current one.
    pub root: PathBuf,
}

/// The absolute path with its folders' links followed, so that each way to name a file gives the same.
pub fn resolved(file: &Path) -> PathBuf {
    let file = std::path::absolute(file).unwrap_or_else(|_| file.into());
    let in_real_folder = || Some(file.parent()?.canonicalize().ok()?.join(file.file_name()?));
    in_real_folder().unwrap_or(file)
}

/// With `/` between its parts on every system.
pub fn portable(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Whether the lines of a text are those of a file. In a table's cell or a Word file they are not.
pub fn has_own_lines(document: &Document) -> bool {
    document.path.as_deref().is_some_and(|path| FileKind::of(path) != FileKind::Word)
}

impl Repository {
    pub fn around(folder: &Path) -> Self {
        let folder = folder.canonicalize().unwrap_or_else(|_| folder.into());
        Self { root: folder.ancestors().find(|above| above.join(".git").exists()).unwrap_or(&folder).into() }
    }

    /// Absolute for a file that lies outside.
    pub fn path_of(&self, document: &Document) -> Option<PathBuf> {
        let file = resolved(document.path.as_deref()?);
        Some(file.strip_prefix(&self.root).unwrap_or(&file).into())
    }
}
