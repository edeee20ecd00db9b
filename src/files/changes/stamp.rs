//! What can be told of a file without reading it.

use std::collections::BTreeMap;
use std::fs::Permissions;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Stamp {
    modified: Option<SystemTime>,
    /// Tells a file from another of the same age and size that was moved over it.
    created: Option<SystemTime>,
    bytes: u64,
    permissions: Permissions,
}

impl Stamp {
    /// Nothing unless `path` leads to a file.
    pub fn of(path: &Path) -> Option<Self> {
        let file = path.metadata().ok().filter(|file| file.is_file())?;
        let (modified, created) = (file.modified().ok(), file.created().ok());
        Some(Self { modified, created, bytes: file.len(), permissions: file.permissions() })
    }
}

/// The entries for `path` and for all that is inside it.
pub fn within<'a, T>(map: &'a BTreeMap<PathBuf, T>, path: &'a Path) -> impl Iterator<Item = (&'a PathBuf, &'a T)> {
    map.range::<Path, _>((Bound::Included(path), Bound::Unbounded)).take_while(move |(key, _)| key.starts_with(path))
}
