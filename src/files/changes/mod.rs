//! Notices when files change: the texts of whole folders, and single files such as a model or a `tots.toml`.
//!
//! An event from the system only says where to look. What is reported is the difference between what was there and
//! what is there now, so every way of saving is one change, and polling or a rescan tells the same as events do.

mod pending;
mod stamp;
mod subscriptions;
mod tracker;
mod tree;

use std::path::PathBuf;
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

use crate::Error;
use tracker::{Message, Tracker};

/// How changes are found.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Method {
    /// The system tells of them, which costs nothing while idle. Falls back to polling where the system refuses.
    Events,
    /// Everything is looked at again this often, which also works on network drives.
    Poll(Duration),
}

/// What has changed since the batch before.
#[derive(Debug, Default)]
pub struct Changes {
    /// Texts of the folders that are new or were saved, in name order, named as [`crate::files::corpus::entries`] names them.
    pub saved: Vec<PathBuf>,
    /// Texts that are gone, or are now ignored.
    pub removed: Vec<PathBuf>,
    /// Files given to [`Watcher::follow`] that were made, saved or removed.
    pub followed: Vec<PathBuf>,
    /// Each is told once, and watching goes on.
    pub problems: Vec<Error>,
}

impl Changes {
    fn is_empty(&self) -> bool {
        self.saved.is_empty() && self.removed.is_empty() && self.followed.is_empty() && self.problems.is_empty()
    }
}

/// Watches on a thread of its own until it is dropped.
pub struct Watcher(Sender<Message>);

impl Watcher {
    /// Returns at once. The first batch always comes, with every text of `folders` as saved, and no change after it
    /// is missed. Hidden and ignored folders are not watched.
    pub fn start(folders: &[PathBuf], method: Method, deliver: impl FnMut(Changes) + Send + 'static) -> Self {
        let (sender, messages) = channel();
        let (folders, events) = (folders.to_vec(), sender.clone());
        std::thread::spawn(move || Tracker::new(&folders, method, events).run(&messages, deliver));
        Self(sender)
    }

    /// Follows these files in place of those before. Neither they nor their folders need exist.
    ///
    /// A file is reported once when it joins the list, as it may have changed since the caller read it.
    pub fn follow(&self, files: impl IntoIterator<Item = PathBuf>) {
        self.0.send(Message::Follow(files.into_iter().collect())).ok();
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.0.send(Message::Stop).ok();
    }
}

#[cfg(test)]
mod tests;
