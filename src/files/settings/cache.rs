//! The settings and model files that have been read, until one of them changes.

use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use rustc_hash::{FxHashMap, FxHashSet};

use super::project::{FILE_NAME, Project};
use super::{Choices, Setup};
use crate::engine::model::bundled;
use crate::files::model_file;
use crate::{Model, Result};

/// A failure is kept too, as its message, so that it is found once and told alike each time.
pub(super) type Cached<T> = std::result::Result<Arc<T>, String>;

/// When a file was changed, and its size; nothing while it does not exist.
type Stamp = Option<(SystemTime, u64)>;

#[derive(Default)]
pub(super) struct Cache {
    /// By the choices, and the model that the wanted classes were named for.
    pub setups: FxHashMap<(Choices, PathBuf), Cached<Setup>>,
    /// That of every text with no file, such as each row of a table.
    pub general: Option<Arc<Setup>>,
    /// Those of the texts that were asked about.
    pub folders: FxHashSet<PathBuf>,
    /// By folder.
    projects: FxHashMap<PathBuf, Option<Cached<Project>>>,
    /// What each name that the user gave means.
    located: FxHashMap<PathBuf, PathBuf>,
    models: FxHashMap<PathBuf, Cached<Model>>,
    stamps: FxHashMap<PathBuf, Stamp>,
}

fn stamp(path: &Path) -> Stamp {
    let file = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
    Some((file.modified().ok()?, file.len()))
}

pub(super) fn cached<T>(result: Result<T>) -> Cached<T> {
    result.map(Arc::new).map_err(|error| error.to_string())
}

impl Cache {
    pub fn is_stale(&self) -> bool {
        self.stamps.iter().any(|(path, old)| stamp(path) != *old)
    }

    /// Whether a file was there when it was looked for.
    pub fn has_found(&self, file: &Path) -> bool {
        self.stamps.get(file).is_some_and(Option::is_some)
    }

    fn depend_on(&mut self, file: &Path) {
        self.stamps.entry(file.into()).or_insert_with(|| stamp(file));
    }

    /// The nearest one, in `folder` or above.
    pub fn project(&mut self, folder: &Path) -> Option<Cached<Project>> {
        if let Some(known) = self.projects.get(folder) {
            return known.clone();
        }
        let path = folder.join(FILE_NAME);
        self.depend_on(&path);
        let project = if self.has_found(&path) {
            let project = Project::read(&path);
            for file in project.iter().flat_map(|project| &project.model_files) {
                self.depend_on(file);
            }
            Some(cached(project))
        } else {
            folder.parent().and_then(|above| self.project(above))
        };
        self.projects.insert(folder.into(), project.clone());
        project
    }

    /// The bundled name or the file that the user means by `name`.
    pub fn locate(&mut self, name: &Path, home: &Path) -> PathBuf {
        if !self.located.contains_key(name) {
            self.depend_on(&home.join(name));
            self.located.insert(name.into(), model_file::locate(name, home));
        }
        self.located[name].clone()
    }

    pub fn model(&mut self, located: &Path) -> Cached<Model> {
        let open = || match bundled::named(located) {
            Some(bundled) => cached(Model::from_bytes(bundled.bytes, bundled.name)),
            None => cached(Model::open(located)),
        };
        self.models.entry(located.into()).or_insert_with(open).clone()
    }
}

/// Resolves `..` by name, so that a file's folders are those that it appears to be in.
pub(super) fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part != Component::ParentDir || !plain.pop() {
            plain.push(part);
        }
    }
    plain
}
