use std::fs;
use std::path::Path;
use std::sync::mpsc::Receiver;

use notify::event::Flag;
use notify::{Event, EventKind};

use super::*;

const METHODS: [Method; 2] = [Method::Events, Method::Poll(Duration::from_millis(20))];

fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

fn start(folders: &[PathBuf], method: Method) -> (Watcher, Receiver<Changes>) {
    let (sender, batches) = channel();
    (Watcher::start(folders, method, move |batch| drop(sender.send(batch))), batches)
}

#[track_caller]
fn wait_for(batches: &Receiver<Changes>, list: fn(Changes) -> Vec<PathBuf>, path: &Path) {
    while !list(batches.recv_timeout(Duration::from_secs(60)).unwrap()).iter().any(|changed| changed == path) {}
}

#[test]
fn a_file_is_followed_from_before_its_folder_exists_and_through_renames() {
    for method in METHODS {
        let scratch = tempfile::tempdir().unwrap();
        let (model, draft) = (scratch.path().join("not/yet/model"), scratch.path().join("draft"));
        let (watcher, batches) = start(&[], method);
        watcher.follow([model.clone()]);
        wait_for(&batches, |batch| batch.followed, &model);
        fs::create_dir_all(model.parent().unwrap()).unwrap();
        for version in ["1", "22", "333"] {
            write(&draft, version);
            fs::rename(&draft, &model).unwrap();
            wait_for(&batches, |batch| batch.followed, &model);
        }
        fs::remove_dir_all(scratch.path().join("not")).unwrap();
        wait_for(&batches, |batch| batch.followed, &model);
    }
}

#[test]
fn a_watched_folder_may_be_removed_and_made_again() {
    for method in METHODS {
        let scratch = tempfile::tempdir().unwrap();
        let (folder, text) = (scratch.path().join("docs"), scratch.path().join("docs/deep/a.txt"));
        write(&text, "one");
        let (_watcher, batches) = start(std::slice::from_ref(&folder), method);
        wait_for(&batches, |batch| batch.saved, &text);
        fs::remove_dir_all(&folder).unwrap();
        wait_for(&batches, |batch| batch.removed, &text);
        for version in ["two", "three"] {
            write(&text, version);
            wait_for(&batches, |batch| batch.saved, &text);
        }
    }
}

#[cfg(unix)]
#[test]
fn a_link_changes_with_the_file_that_it_leads_to() {
    let scratch = tempfile::tempdir().unwrap();
    let [folder, link, target] = ["docs", "docs/a.txt", "elsewhere/b.txt"].map(|name| scratch.path().join(name));
    write(&target, "one");
    fs::create_dir(&folder).unwrap();
    std::os::unix::fs::symlink(&target, &link).unwrap();
    let (_watcher, batches) = start(&[folder], Method::Events);
    wait_for(&batches, |batch| batch.saved, &link);
    write(&target, "three");
    wait_for(&batches, |batch| batch.saved, &link);
}

/// A tracker whose events go nowhere.
fn deaf_tracker(folder: &Path) -> Tracker {
    Tracker::new(&[folder.into()], Method::Events, channel().0)
}

#[test]
fn lost_events_cause_a_rescan() {
    let scratch = tempfile::tempdir().unwrap();
    let [kept, old, new] = ["kept.txt", "old.txt", "sub/new.txt"].map(|name| scratch.path().join(name));
    write(&kept, "kept");
    write(&old, "old");
    let mut tracker = deaf_tracker(scratch.path());
    assert_eq!(tracker.take_changes().saved, [kept, old.clone()]);
    fs::remove_file(&old).unwrap();
    write(&new, "new");
    tracker.hear(Ok(Event::new(EventKind::Other).set_flag(Flag::Rescan)));
    let changes = tracker.take_changes();
    assert_eq!((changes.saved, changes.removed), (vec![new], vec![old]));
}

#[test]
fn ignored_and_hidden_trees_are_never_watched() {
    let scratch = tempfile::tempdir().unwrap();
    let root = scratch.path().canonicalize().unwrap();
    write(&root.join(".gitignore"), "build/");
    ["build/deep/a.txt", ".git/a.txt", "docs/a.txt"].iter().for_each(|name| write(&root.join(name), "text"));
    let mut tracker = deaf_tracker(&root);
    assert_eq!(tracker.take_changes().saved, [root.join("docs/a.txt")]);
    assert!(tracker.subscriptions.holds(&root));
    assert!(!["build", "build/deep", ".git"].iter().any(|name| tracker.subscriptions.holds(&root.join(name))));
}

#[test]
fn the_texts_are_those_of_reading_the_folder_once() {
    for ignored_above in ["*.md", "*"] {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path().join("docs");
        write(&scratch.path().join(".gitignore"), ignored_above);
        for (name, text) in [("a.txt", "a"), ("b.md", "b"), ("deep/NOTES", "c"), ("program", "\0"), ("d.pdf", "d")] {
            write(&folder.join(name), text);
        }
        let entries = crate::files::corpus::entries(std::slice::from_ref(&folder), &Default::default());
        let read_once: Vec<_> = entries.map(|entry| entry.unwrap().path().unwrap().to_owned()).collect();
        assert_eq!(read_once.len(), if ignored_above == "*" { 3 } else { 2 });
        assert_eq!(deaf_tracker(&folder).take_changes().saved, read_once);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_watch_limit_is_named_and_polling_takes_over() {
    let scratch = tempfile::tempdir().unwrap();
    let mut tracker = deaf_tracker(scratch.path());
    tracker.hear(Err(notify::Error::new(notify::ErrorKind::MaxFilesWatch)));
    let message = tracker.take_changes().problems[0].to_string();
    assert!(message.contains("fs.inotify.max_user_watches") && message.contains("--poll"), "{message}");
    assert!(!tracker.subscriptions.is_open());
}
