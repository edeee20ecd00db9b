//! The texts of one watched folder, as they were last seen.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use ignore::{IncrementalIgnore, WalkBuilder};

use super::Changes;
use super::pending::Pending;
use super::stamp::{Stamp, within};
use super::subscriptions::Subscriptions;
use crate::files::corpus::{Remarks, fault, is_binary, walker};
use crate::files::formats::FileKind;

pub struct Tree {
    /// The folder as the user named it.
    name: PathBuf,
    /// Absolute, like every other path here.
    pub root: PathBuf,
    texts: BTreeMap<PathBuf, Stamp>,
    /// Texts that are links, and the files that they lead to.
    pub links: BTreeMap<PathBuf, PathBuf>,
    /// The ignore files, read when first needed.
    ignored: Option<IncrementalIgnore>,
    /// Those above the root count unless they leave no text at all, as when a folder is read once.
    heeds_parents: bool,
}

impl Tree {
    pub fn new(name: &Path) -> Self {
        let root = name.canonicalize().or_else(|_| std::path::absolute(name)).unwrap_or_else(|_| name.into());
        Self {
            name: name.into(),
            root,
            texts: BTreeMap::new(),
            links: BTreeMap::new(),
            ignored: None,
            heeds_parents: true,
        }
    }

    /// Whether something that happens to `path` may change which texts there are, or one of them.
    pub fn is_touched_by(&self, path: &Path) -> bool {
        path.starts_with(&self.root) || self.root.starts_with(path)
    }

    fn shown(&self, path: &Path) -> PathBuf {
        let shown: PathBuf = self.name.iter().chain(path.strip_prefix(&self.root).unwrap_or(path)).collect();
        shown.strip_prefix(".").unwrap_or(&shown).into()
    }

    fn walker(&self) -> WalkBuilder {
        walker(&self.root).parents(self.heeds_parents).clone()
    }

    fn is_ignored(&mut self, path: &Path, is_folder: bool) -> bool {
        if self.ignored.is_none() {
            self.ignored = self.walker().build_matchers().pop();
        }
        let inside = path.strip_prefix(&self.root).unwrap_or(path);
        self.ignored.as_mut().is_some_and(|ignored| ignored.matched(inside, is_folder).is_ignore())
    }

    /// Looks again at `path` and all that is in it, but for saves still going on. A `written` text counts as saved.
    pub fn update(
        &mut self,
        path: &Path,
        written: bool,
        pending: &Pending,
        subscriptions: &mut Subscriptions,
        changes: &mut Changes,
    ) {
        // The first text to come decides whether the ignore files above count.
        let may_be_first = self.texts.is_empty() && (path.is_dir() || is_text(path));
        let top = if self.root.starts_with(path) || may_be_first { self.root.clone() } else { path.into() };
        let is_folder = top.is_dir();
        if is_folder {
            // It may have come with ignore files of its own.
            self.ignored = None;
        }
        if top == self.root {
            subscriptions.add_above(&top);
            self.heeds_parents =
                walker(&top).build().flatten().any(|found| found.path().is_file() && is_text(found.path()));
        }
        let found = match (self.is_ignored(&top, is_folder), is_folder) {
            (true, _) => Vec::new(),
            (false, true) => self.walk(&top, subscriptions, changes),
            (false, false) => vec![(top.clone(), top.is_symlink())],
        };
        let mut gone: BTreeMap<_, _> =
            within(&self.texts, &top).map(|(text, old)| (text.clone(), old.clone())).collect();
        self.links.retain(|link, _| !link.starts_with(&top));
        for (text, is_link) in found.into_iter().filter(|(file, _)| is_text(file)) {
            if is_link && let Ok(target) = text.canonicalize() {
                subscriptions.add_above(&target);
                self.links.insert(text.clone(), target);
            }
            let is_readable = |_: &Stamp| text.extension().is_some() || !is_binary(&text, encoding_rs::UTF_8);
            let Some(stamp) = Stamp::of(&text).filter(is_readable) else { continue };
            let is_same = gone.remove(&text).is_some_and(|old| old == stamp) && !(written && text == path);
            if !is_same && !pending.holds(&text) {
                changes.saved.push(self.shown(&text));
                self.texts.insert(text, stamp);
            }
        }
        for text in gone.into_keys().filter(|text| !pending.holds(text)) {
            changes.removed.push(self.shown(&text));
            self.texts.remove(&text);
        }
    }

    /// The files in `top` that are not ignored, each with whether it is a link.
    fn walk(&self, top: &Path, subscriptions: &mut Subscriptions, changes: &mut Changes) -> Vec<(PathBuf, bool)> {
        // From the root, so that the same ignore files count wherever `top` is.
        let (mut walker, goal) = (self.walker(), top.to_path_buf());
        walker.filter_entry(move |found| found.path().starts_with(&goal) || goal.starts_with(found.path()));
        loop {
            let (mut files, mut has_new_folder) = (Vec::new(), false);
            for found in walker.build() {
                match found {
                    Ok(found) if found.file_type().is_some_and(|kind| kind.is_dir()) => {
                        has_new_folder |= subscriptions.add_in_tree(found.path());
                    }
                    Ok(found) => files.push((found.path().into(), found.path_is_symlink())),
                    // What went while it was being walked has an event of its own.
                    Err(error) if error.io_error().is_some_and(|cause| cause.kind() == ErrorKind::NotFound) => {}
                    Err(error) => changes.problems.extend(fault(top, error, &Remarks::default())),
                }
            }
            // A folder is listed before it is watched, so a file made in between shows only in another walk.
            if !has_new_folder {
                return files;
            }
        }
    }
}

fn is_text(file: &Path) -> bool {
    FileKind::of(file).is_text()
}
