//! `--exec`: runs the user's command for each changed verdict, one at a time, without holding up the verdicts.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{Sender, channel};

use crate::Analysis;
use anyhow::{Context, Result};

use crate::app::output::warn;
use crate::app::verdict::{csv_cells, score_cell};

/// What a command is told. A missing label, confidence or score is empty.
pub struct Call {
    path: PathBuf,
    label: String,
    confidence: String,
    score: String,
    previous: String,
}

impl Call {
    pub fn new(path: &Path, analysis: &Analysis, previous: Option<&str>) -> Self {
        // The command would take `-rf.txt` for its options.
        let looks_like_option = path.as_os_str().as_encoded_bytes().starts_with(b"-");
        let [_, label, confidence, _] = csv_cells("", analysis);
        let path = if looks_like_option { Path::new(".").join(path) } else { path.into() };
        Self { path, label, confidence, score: score_cell(analysis), previous: previous.unwrap_or_default().into() }
    }
}

pub struct Hook(Sender<Call>);

impl Hook {
    /// `line` is split into words here and now, so no path or label is ever part of something that is parsed.
    pub fn start(line: &str) -> Result<Self> {
        let words = shlex::split(line).filter(|words| !words.is_empty());
        let words = words.context("--exec needs a command, with its quotes closed")?;
        let (sender, calls) = channel();
        std::thread::spawn(move || calls.into_iter().for_each(|call| run(&words[0], &words[1..], &call)));
        Ok(Self(sender))
    }

    pub fn queue(&self, call: Call) {
        self.0.send(call).ok();
    }
}

fn run(program: &str, arguments: &[String], Call { path, label, confidence, score, previous }: &Call) {
    let mut command = Command::new(program);
    command.args(arguments).arg(path).arg(label).env("TOTS_PATH", path);
    command.envs([
        ("TOTS_LABEL", label),
        ("TOTS_CONFIDENCE", confidence),
        ("TOTS_SCORE", score),
        ("TOTS_PREVIOUS", previous),
    ]);
    // Standard output holds nothing but events.
    match command.stdin(Stdio::null()).stdout(io::stderr()).status() {
        Ok(status) if status.success() => {}
        Ok(status) => warn(&format!("--exec: {program} failed on {} ({status})", path.display())),
        Err(error) => warn(&format!("--exec: {program} could not be run: {error}")),
    }
}
