//! Which files of a folder are texts.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use ignore::{DirEntry, WalkBuilder};

use super::remarks::Remark;
use super::{Entry, FileKind, Remarks};
use crate::files::decode::Encoding;
use crate::files::formats::{extension, is_left_by_editor};
use crate::{Error, Result};

/// A file with no extension is told from a binary by this many bytes.
const SNIFFED_BYTES: u64 = 4096;

/// Walks a folder in name order, without hidden files and those that `.gitignore` or `.ignore` names.
pub fn walker(folder: &Path) -> WalkBuilder {
    let mut walker = WalkBuilder::new(folder);
    walker.require_git(false).git_global(false).follow_links(true).sort_by_file_name(Ord::cmp);
    walker
}

pub(super) fn texts(
    folder: &Path,
    encoding: &'static Encoding,
    remarks: Remarks,
) -> impl Iterator<Item = Result<Entry>> + Send + use<> {
    let (root, mut walker) = (folder.to_path_buf(), walker(folder));
    // A corpus is often kept out of the repository around it, and whoever names it still means it to be read.
    let has_texts = walker.build().flatten().any(|found| is_file(&found) && FileKind::of(found.path()).is_text());
    walker.parents(has_texts).build().filter_map(move |found| {
        let found = match found {
            Ok(found) => Some(found).filter(is_file)?,
            Err(error) => return fault(&root, error, &remarks).map(Err),
        };
        let path = shown(found.path());
        if let Some(remark) = why_passed_over(path, encoding) {
            if !is_left_by_editor(path) && extension(path) != "tots" && !path.ends_with("tots.toml") {
                remarks.add(remark, path.display());
            }
            return None;
        }
        let inside = found.path().strip_prefix(&root).ok()?.parent()?;
        let folders = inside.iter().map(|folder| folder.to_string_lossy().into_owned()).collect();
        Some(Ok(Entry::File { path: path.into(), folders, named: false }))
    })
}

/// Not a pipe or a device either, which could keep a reader waiting.
fn is_file(found: &DirEntry) -> bool {
    found.file_type().is_some_and(|kind| kind.is_file())
}

fn shown(path: &Path) -> &Path {
    path.strip_prefix(".").unwrap_or(path)
}

fn why_passed_over(path: &Path, encoding: &'static Encoding) -> Option<Remark> {
    match FileKind::of(path) {
        FileKind::Text(_) | FileKind::Word if path.extension().is_some() || !is_binary(path, encoding) => None,
        FileKind::Unconverted => Some(Remark::Unconverted),
        FileKind::UnconvertedTable => Some(Remark::Table),
        FileKind::Table(_) if extension(path) != "json" => Some(Remark::Table),
        _ => Some(Remark::OtherFile),
    }
}

/// A file that cannot be read is not called binary: loading it will say what is wrong.
pub(crate) fn is_binary(path: &Path, encoding: &'static Encoding) -> bool {
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| file.take(SNIFFED_BYTES).read_to_end(&mut start));
    read.is_ok() && encoding.decode(&start).0.contains('\0')
}

/// Nothing for what costs the user no text: a link in a loop or to nowhere, or a bad line in an ignore file.
pub(crate) fn fault(path: &Path, error: ignore::Error, remarks: &Remarks) -> Option<Error> {
    match error {
        ignore::Error::WithPath { path, err } => fault(&path, *err, remarks),
        ignore::Error::WithDepth { err, .. } => fault(path, *err, remarks),
        ignore::Error::Loop { child, .. } => {
            remarks.add(Remark::Link, shown(&child).display());
            None
        }
        ignore::Error::Io(cause) if path.is_symlink() && cause.kind() != io::ErrorKind::PermissionDenied => {
            remarks.add(Remark::Link, shown(path).display());
            None
        }
        ignore::Error::Io(cause) => Some(Error::io(shown(path), cause)),
        _ => None,
    }
}
