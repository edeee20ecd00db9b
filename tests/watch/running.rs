//! A `tots watch` that is running, and the lines that it prints.

use std::cell::Cell;
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::Value;

use crate::common::Scratch;
use crate::common::project::FARM;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Running<'a> {
    scratch: &'a Scratch,
    pub child: Child,
    lines: Receiver<String>,
    messages: Receiver<String>,
    fences: Cell<usize>,
}

fn lines_of(source: impl Read + Send + 'static) -> Receiver<String> {
    let (sender, lines) = channel();
    std::thread::spawn(move || {
        BufReader::new(source).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    lines
}

impl<'a> Running<'a> {
    /// Returns once every text has been classified.
    pub fn start(scratch: &'a Scratch, arguments: &[&str]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tots"));
        command.current_dir(scratch.root()).arg("watch").args(arguments).env_remove("CLICOLOR_FORCE");
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (lines, messages) = (lines_of(child.stdout.take().unwrap()), lines_of(child.stderr.take().unwrap()));
        let running = Self { scratch, child, lines, messages, fences: Cell::new(0) };
        running.message_with("watching");
        running
    }

    /// With `--format jsonl`, and past the events of the first `texts`.
    pub fn with_events(scratch: &'a Scratch, arguments: &[&str], texts: usize) -> Self {
        let running = Self::start(scratch, &[&["--format", "jsonl"], arguments].concat());
        (0..texts).for_each(|_| assert_eq!(running.event()["event"], "classified"));
        running
    }

    #[track_caller]
    pub fn line(&self) -> String {
        self.lines.recv_timeout(PATIENCE).unwrap()
    }

    #[track_caller]
    pub fn event(&self) -> Value {
        serde_json::from_str(&self.line()).unwrap()
    }

    /// The next `count` events as "kind id", sorted.
    #[track_caller]
    pub fn summaries(&self, count: usize) -> Vec<String> {
        let summary = |event: Value| format!("{} {}", event["event"].as_str().unwrap(), event["id"].as_str().unwrap());
        let mut summaries: Vec<_> = (0..count).map(|_| summary(self.event()).replace('\\', "/")).collect();
        summaries.sort();
        summaries
    }

    #[track_caller]
    pub fn message_with(&self, phrase: &str) -> String {
        std::iter::repeat_with(|| self.messages.recv_timeout(PATIENCE).unwrap())
            .find(|line| line.contains(phrase))
            .unwrap()
    }

    /// Shows that no event is on its way, by making and removing a file, whose two events must be the next.
    #[track_caller]
    pub fn assert_quiet(&self) {
        let name = format!("zz-fence-{}.txt", self.fences.replace(self.fences.get() + 1));
        save_atomically(self.scratch, &name, FARM);
        assert_eq!(self.summaries(1), [format!("classified {name}")]);
        std::fs::remove_file(self.scratch.path(&name)).unwrap();
        assert_eq!(self.summaries(1), [format!("removed {name}")]);
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

pub fn save_atomically(scratch: &Scratch, name: &str, text: impl AsRef<[u8]>) {
    std::fs::rename(scratch.write("saving.tmp", text), scratch.path(name)).unwrap();
}
