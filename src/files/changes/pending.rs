//! Holds a path back until its save is over, so that the several events of one save make one change.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use notify::EventKind;
use notify::event::{AccessKind, CreateKind, ModifyKind, RenameMode};

/// The silence that ends a save.
const QUIET: Duration = Duration::from_millis(20);
/// The same while a save looks half done: the file is open for writing, or was taken away and may be put back.
const PATIENT: Duration = Duration::from_millis(400);
/// A file that never falls silent is still looked at this often.
const LONGEST: Duration = Duration::from_secs(2);
/// Only inotify tells when a writer closes its file.
const TELLS_OF_CLOSING: bool = cfg!(target_os = "linux");

struct Wait {
    since: Instant,
    due: Instant,
    half_done: bool,
    written: bool,
}

#[derive(Default)]
pub struct Pending {
    waits: BTreeMap<PathBuf, Wait>,
    /// No wait ends before this.
    earliest: Option<Instant>,
}

impl Pending {
    pub fn note(&mut self, path: PathBuf, kind: EventKind, now: Instant) {
        let wait = self.waits.entry(path).or_insert(Wait { since: now, due: now, half_done: false, written: false });
        wait.half_done = match kind {
            EventKind::Create(CreateKind::File) | EventKind::Modify(ModifyKind::Data(_)) => TELLS_OF_CLOSING,
            EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(RenameMode::From)) => true,
            EventKind::Modify(ModifyKind::Metadata(_) | ModifyKind::Name(RenameMode::Both)) => wait.half_done,
            _ => false,
        };
        wait.written |= !matches!(
            kind,
            EventKind::Modify(ModifyKind::Metadata(_)) | EventKind::Access(AccessKind::Close(_)) | EventKind::Other
        );
        wait.due = (now + if wait.half_done { PATIENT } else { QUIET }).min(wait.since + LONGEST);
        self.earliest = Some(self.earliest.map_or(wait.due, |earliest| earliest.min(wait.due)));
    }

    pub fn holds(&self, path: &Path) -> bool {
        self.waits.contains_key(path)
    }

    pub fn earliest(&self) -> Option<Instant> {
        self.earliest
    }

    /// The paths whose wait is over, each with whether it was written to, which a coarse clock can hide.
    pub fn take_due(&mut self, now: Instant) -> Vec<(PathBuf, bool)> {
        if self.earliest.is_none_or(|earliest| now < earliest) {
            return Vec::new();
        }
        let due =
            self.waits.extract_if(.., |_, wait| wait.due <= now).map(|(path, wait)| (path, wait.written)).collect();
        self.earliest = self.waits.values().map(|wait| wait.due).min();
        due
    }
}

#[cfg(test)]
mod tests {
    use notify::event::{DataChange, RemoveKind};

    use super::*;

    #[test]
    fn a_file_that_is_deleted_and_made_again_is_due_once() {
        let (mut pending, start) = (Pending::default(), Instant::now());
        pending.note("a".into(), EventKind::Remove(RemoveKind::File), start);
        assert_eq!(pending.take_due(start + PATIENT / 2), []);
        pending.note("a".into(), EventKind::Modify(ModifyKind::Name(RenameMode::To)), start + PATIENT / 2);
        assert_eq!(pending.take_due(start + PATIENT / 2 + QUIET), [("a".into(), true)]);
        assert_eq!(pending.earliest(), None);
    }

    #[test]
    fn a_file_that_never_falls_silent_is_due_all_the_same() {
        let (mut pending, start) = (Pending::default(), Instant::now());
        for tick in 0..=200 {
            pending.note(
                "log".into(),
                EventKind::Modify(ModifyKind::Data(DataChange::Any)),
                start + LONGEST * tick / 200,
            );
        }
        assert_eq!(pending.take_due(start + LONGEST).len(), 1);
    }
}
