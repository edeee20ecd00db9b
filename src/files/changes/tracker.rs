//! The watching thread: takes in events and requests, and hands out batches.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use notify::event::ModifyKind;
use notify::{Event, EventKind};

use super::pending::Pending;
use super::stamp::{Stamp, within};
use super::subscriptions::Subscriptions;
use super::tree::Tree;
use super::{Changes, Method};

/// How often to poll once the system has refused to send events.
const FALLBACK_INTERVAL: Duration = Duration::from_secs(1);
const IGNORE_FILES: [&str; 2] = [".gitignore", ".ignore"];

pub enum Message {
    Event(notify::Result<Event>),
    Follow(BTreeSet<PathBuf>),
    Stop,
}

struct Followed {
    /// As the caller named it.
    name: PathBuf,
    stamp: Option<Stamp>,
    /// Where it really is, if a link leads there.
    target: Option<PathBuf>,
}

impl Followed {
    fn look(name: PathBuf, path: &Path, subscriptions: &mut Subscriptions) -> Self {
        subscriptions.add_above(path);
        let target = path.canonicalize().ok().filter(|target| target != path);
        target.iter().for_each(|target| subscriptions.add_above(target));
        Self { name, stamp: Stamp::of(path), target }
    }
}

pub struct Tracker {
    trees: Vec<Tree>,
    /// By absolute path.
    followed: BTreeMap<PathBuf, Followed>,
    pub(super) subscriptions: Subscriptions,
    pending: Pending,
    interval: Duration,
    last_scan: Instant,
    changes: Changes,
    told: HashSet<String>,
}

impl Tracker {
    pub fn new(folders: &[PathBuf], method: Method, events: Sender<Message>) -> Self {
        let (subscriptions, interval) = match method {
            Method::Events => {
                (Subscriptions::open(move |event| drop(events.send(Message::Event(event)))), FALLBACK_INTERVAL)
            }
            Method::Poll(interval) => (Subscriptions::default(), interval),
        };
        let mut tracker = Self {
            trees: folders.iter().map(|folder| Tree::new(folder)).collect(),
            followed: BTreeMap::new(),
            subscriptions,
            pending: Pending::default(),
            interval,
            last_scan: Instant::now(),
            changes: Changes::default(),
            told: HashSet::new(),
        };
        tracker.rescan();
        tracker
    }

    pub fn run(mut self, messages: &Receiver<Message>, mut deliver: impl FnMut(Changes)) {
        deliver(self.take_changes());
        loop {
            let first = match self.next_poll().into_iter().chain(self.pending.earliest()).min() {
                Some(wake) => messages.recv_timeout(wake.saturating_duration_since(Instant::now())),
                None => messages.recv().map_err(RecvTimeoutError::from),
            };
            // All that came before this moment is taken in, so no save is cut in two because this thread ran late.
            let now = Instant::now();
            for message in first.into_iter().chain(messages.try_iter().collect::<Vec<_>>()) {
                match message {
                    Message::Event(event) => self.hear(event),
                    Message::Follow(files) => self.follow(files),
                    Message::Stop => return,
                }
            }
            for (path, written) in self.pending.take_due(now) {
                self.update(&path, written);
            }
            if self.next_poll().is_some_and(|poll| poll <= now) {
                self.rescan();
            }
            self.drop_spare_watches();
            let changes = self.take_changes();
            if !changes.is_empty() {
                deliver(changes);
            }
        }
    }

    fn drop_spare_watches(&mut self) {
        let trees = self.trees.iter().flat_map(|tree| tree.links.values().chain([&tree.root]));
        let followed = self.followed.iter().flat_map(|(path, file)| file.target.iter().chain([path]));
        self.subscriptions.keep_above(trees.chain(followed));
    }

    fn next_poll(&self) -> Option<Instant> {
        self.last_scan.checked_add(self.interval).filter(|_| !self.subscriptions.is_open())
    }

    pub(super) fn take_changes(&mut self) -> Changes {
        let mut changes = std::mem::take(&mut self.changes);
        for paths in [&mut changes.saved, &mut changes.removed, &mut changes.followed] {
            paths.sort();
            paths.dedup();
        }
        changes.problems.extend(self.subscriptions.refusal.take());
        changes.problems.retain(|problem| self.told.insert(problem.to_string()));
        changes
    }

    pub(super) fn hear(&mut self, event: notify::Result<Event>) {
        let event = match event {
            Ok(event) if !event.need_rescan() => event,
            Err(error) if matches!(error.kind, notify::ErrorKind::MaxFilesWatch) => {
                self.subscriptions = Subscriptions::refused(&error);
                return;
            }
            _ => return self.rescan(),
        };
        let now = Instant::now();
        for path in event.paths {
            // Windows says this of a folder whenever a file in it changes.
            if event.kind == EventKind::Modify(ModifyKind::Any) && path.is_dir() {
                continue;
            }
            for link in self.links_through(&path) {
                self.pending.note(link, event.kind, now);
            }
            let scope = scope_of(&path);
            if within(&self.followed, &path).next().is_some() || self.trees.iter().any(|tree| tree.is_touched_by(scope))
            {
                self.pending.note(path, event.kind, now);
            }
        }
    }

    /// The texts and followed files that are links to `path`, or to something in it.
    fn links_through(&self, path: &Path) -> Vec<PathBuf> {
        let followed = self.followed.iter().filter_map(|(link, file)| Some((link, file.target.as_ref()?)));
        let links = self.trees.iter().flat_map(|tree| &tree.links).chain(followed);
        links.filter(|(_, target)| target.starts_with(path)).map(|(link, _)| link.clone()).collect()
    }

    fn follow(&mut self, names: BTreeSet<PathBuf>) {
        let mut before = std::mem::take(&mut self.followed);
        for name in names {
            let Ok(path) = std::path::absolute(&name) else { continue };
            let file = before.remove(&path).unwrap_or_else(|| {
                self.changes.followed.push(name.clone());
                Followed::look(name, &path, &mut self.subscriptions)
            });
            self.followed.insert(path, file);
        }
    }

    fn rescan(&mut self) {
        // Every path is inside the empty one.
        self.update(Path::new(""), false);
        self.last_scan = Instant::now();
    }

    fn update(&mut self, path: &Path, written: bool) {
        let scope = scope_of(path);
        self.subscriptions.drop_within(scope);
        for tree in &mut self.trees {
            if tree.is_touched_by(scope) {
                tree.update(scope, written, &self.pending, &mut self.subscriptions, &mut self.changes);
            }
            let targets = tree.links.values().filter(|target| target.starts_with(scope));
            targets.for_each(|target| self.subscriptions.add_above(target));
        }
        let is_reached = |file: &PathBuf| file.starts_with(scope);
        for (file, old) in &mut self.followed {
            if is_reached(file) || old.target.as_ref().is_some_and(is_reached) {
                let new = Followed::look(old.name.clone(), file, &mut self.subscriptions);
                if new.stamp != old.stamp || (written && file == path && new.stamp.is_some()) {
                    self.changes.followed.push(new.name.clone());
                }
                *old = new;
            }
        }
    }
}

/// What has to be looked at again when `path` changes: itself, or for an ignore file its whole folder.
fn scope_of(path: &Path) -> &Path {
    path.parent().filter(|_| IGNORE_FILES.iter().any(|name| path.ends_with(name))).unwrap_or(path)
}
