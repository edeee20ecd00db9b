//! The folders that the system has been asked to tell about.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use notify::{Config, ErrorKind, EventHandler, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::stamp::within;
use crate::Error;

/// These systems watch a whole tree for the price of one folder. Elsewhere each folder costs a watch of its own.
const WHOLE_TREES: bool = cfg!(any(target_os = "macos", windows));

/// Holds nothing while polling.
#[derive(Default)]
pub struct Subscriptions {
    system: Option<RecommendedWatcher>,
    folders: BTreeMap<PathBuf, RecursiveMode>,
    /// Those of `folders` that are in no tree.
    lookouts: HashSet<PathBuf>,
    /// Why the system gave up, until it has been told.
    pub refusal: Option<Error>,
}

impl Subscriptions {
    pub fn open(handler: impl EventHandler) -> Self {
        // Without opening and reading, which we do ourselves.
        let config = Config::default().with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE);
        match RecommendedWatcher::new(handler, config) {
            Ok(system) => Self { system: Some(system), ..Self::default() },
            Err(error) => Self::refused(&error),
        }
    }

    pub fn refused(error: &notify::Error) -> Self {
        let cause = match (&error.kind, cfg!(target_os = "linux")) {
            (ErrorKind::MaxFilesWatch, true) => {
                "too many folders are watched; raise fs.inotify.max_user_watches".into()
            }
            (ErrorKind::Io(_), true) => format!("{error}; raise fs.inotify.max_user_instances"),
            _ => error.to_string(),
        };
        let message = format!("changes are now found by polling, as with --poll, which is slower: {cause}");
        Self { refusal: Some(Error::Options(message)), ..Self::default() }
    }

    pub fn is_open(&self) -> bool {
        self.system.is_some()
    }

    /// Asks about a folder of a tree, and says whether that is new.
    pub fn add_in_tree(&mut self, folder: &Path) -> bool {
        self.lookouts.remove(folder);
        self.add(folder, if WHOLE_TREES { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive })
    }

    /// Asks about the folder that holds `path`, or while there is none, the nearest above.
    ///
    /// No folder further up is watched: on Windows that would lock it, and on macOS it would tell of the whole disk.
    pub fn add_above(&mut self, path: &Path) {
        let nearest = || path.ancestors().skip(1).find(|folder| folder.is_dir());
        let mut watched = None;
        // A nearer one may be made just before the watch begins.
        while let Some(folder) = nearest().filter(|&folder| watched != Some(folder)) {
            if self.add(folder, RecursiveMode::NonRecursive) {
                self.lookouts.insert(folder.into());
            }
            watched = Some(folder);
        }
    }

    /// Of the folders that [`Subscriptions::add_above`] added, drops those that none of `paths` still needs.
    pub fn keep_above<'a>(&mut self, paths: impl Iterator<Item = &'a PathBuf>) {
        let Some(system) = &mut self.system else { return };
        let watched_above =
            |path: &'a PathBuf| path.ancestors().skip(1).find(|&folder| self.folders.contains_key(folder));
        let needed: HashSet<&Path> = paths.filter_map(watched_above).collect();
        for folder in self.lookouts.extract_if(|folder| !needed.contains(folder.as_path())) {
            system.unwatch(&folder).ok();
            self.folders.remove(&folder);
        }
    }

    fn add(&mut self, folder: &Path, mode: RecursiveMode) -> bool {
        let covers = |above: &Path| self.folders.get(above) == Some(&RecursiveMode::Recursive);
        let is_covered = self.folders.get(folder) == Some(&mode) || (WHOLE_TREES && folder.ancestors().any(covers));
        let Some(system) = self.system.as_mut().filter(|_| !is_covered) else { return false };
        match system.watch(folder, mode) {
            Ok(()) => return self.folders.insert(folder.into(), mode) != Some(mode),
            Err(error) if matches!(error.kind, ErrorKind::MaxFilesWatch) => *self = Self::refused(&error),
            // Gone or forbidden. The folder above tells when that changes.
            Err(_) => {}
        }
        false
    }

    /// Drops `path` and the folders in it: what has that name now may be another folder, or an ignored one.
    pub fn drop_within(&mut self, path: &Path) {
        let Some(system) = &mut self.system else { return };
        for folder in within(&self.folders, path).map(|(folder, _)| folder.clone()).collect::<Vec<_>>() {
            // The system has already dropped a folder that is gone.
            system.unwatch(&folder).ok();
            self.folders.remove(&folder);
            self.lookouts.remove(&folder);
        }
    }

    #[cfg(test)]
    pub fn holds(&self, folder: &Path) -> bool {
        self.folders.contains_key(folder)
    }
}
