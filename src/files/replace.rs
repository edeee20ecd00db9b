//! Writes a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// A kill or a full disk leaves the old file as it was. Through a link it replaces the file, and not the link.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let target = target_of(path);
    // Renaming would replace a file whatever its permissions, and a device as well.
    if target.metadata().is_ok_and(|old| !old.is_file() || old.permissions().readonly()) {
        return Err(Error::input(path.display(), "it is read-only, or not a plain file"));
    }
    let write = || -> io::Result<()> {
        // `create_new` gives the permissions of any new file, where a temporary file's are private.
        let mut file =
            tempfile::Builder::new().prefix(".tots-").make_in(folder_of(&target), |path| File::create_new(path))?;
        if let Ok(old) = target.metadata() {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(&target)?;
        Ok(())
    };
    write().map_err(|cause| Error::io(path, cause))
}

/// As UTF-8. Beyond ASCII it gets a byte-order mark, which spreadsheets need, and which overrides `--encoding`.
pub fn replace_text(path: &Path, text: &str) -> Result<()> {
    replace(path, [if text.is_ascii() { "" } else { "\u{feff}" }, text].concat().as_bytes())
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The file that a path leads to, through any links.
pub fn target_of(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.into())
}
