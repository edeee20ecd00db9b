//! `tots watch`: classifies a folder's texts, and each again when it is saved.

mod event;
mod flip;
mod hook;
mod interrupt;
mod session;
mod standing;

use std::path::{Path, PathBuf};
use std::sync::mpsc::channel;
use std::time::Duration;

use crate::engine::phrases::count;
use crate::files::changes::{Method, Watcher};
use crate::files::formats::FileKind;
use crate::files::settings::{Wish, Workspace};
use anyhow::{Context, Result, ensure};

use crate::app::args::{Format, Shared};
use crate::app::output::note;
use crate::app::status::Status;
use crate::app::wish::{Wishing, needs_wish, require_wish_kept};
use hook::Hook;
use session::Session;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Folders, or single texts
    #[arg(default_value = ".", value_name = "DIR")]
    paths: Vec<PathBuf>,
    /// Run this when a verdict changes, with the path and the label as two more arguments; no shell reads it
    #[arg(long, value_name = "COMMAND")]
    exec: Option<String>,
    #[command(flatten)]
    wishing: Wishing,
    /// Look for changes every second, or as often as given, for a network drive that sends no events
    #[arg(long, value_name = "SECONDS", num_args = 0..=1, require_equals = true, default_missing_value = "1", value_parser = interval)]
    poll: Option<Duration>,
}

fn interval(seconds: &str) -> Result<Duration> {
    let seconds = seconds.parse().ok().filter(|seconds| (0.01..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).context("give a number of seconds from 0.01 to 86400")
}

pub fn run(args: &Args, shared: &Shared) -> Result<Status> {
    let format = shared.format(&[Format::Text, Format::Jsonl, Format::Csv])?;
    for path in &args.paths {
        let is_folder = path.metadata().map_err(|cause| crate::Error::io(path, cause))?.is_dir();
        ensure!(is_folder || FileKind::of(path).is_text(), "{}: name a folder, or a text file", path.display());
    }
    let workspace = shared.workspace(args.wishing.choices())?;
    let hook = args.exec.as_deref().map(Hook::start).transpose()?;
    let mut session = Session::start(&workspace, &args.paths, shared.encoding, format, hook)?;
    let (sender, batches) = channel();
    let method = args.poll.map_or(Method::Events, Method::Poll);
    let watcher = Watcher::start(&args.paths, method, move |batch| drop(sender.send(batch)));

    session.apply([batches.recv()?])?;
    // A folder may hold projects with wishes of their own, so this is known only now.
    let has_wish = |path: &PathBuf| workspace.wish_for(Some(path)) != Wish::None;
    ensure!(
        !args.wishing.strict || session.standing.has_wish() || args.paths.iter().any(has_wish),
        needs_wish("--strict")
    );
    if session.standing.has_checked_nothing() {
        // Another model or wish on the command line cannot be mended while watching.
        if shared.model.is_some() || args.wishing.choices().has_wish() {
            check_wish(&workspace, &args.paths[0])?;
        }
        note(&"no text has been checked yet");
    }
    if !session.is_unread {
        note(&format!("watching {}; Ctrl-C stops", count(session.texts(), "text")));
    }
    while !session.is_unread {
        watcher.follow(workspace.dependencies(&args.paths));
        // Saves that came while the last ones were being classified are taken together.
        session.apply(std::iter::once(batches.recv()?).chain(batches.try_iter()))?;
    }
    Ok(session.standing.status())
}

/// Fails if the wish does not fit the model of a new text in `input`.
fn check_wish(workspace: &Workspace, input: &Path) -> crate::Result<()> {
    let text = if input.is_dir() { input.join("new.txt") } else { input.into() };
    workspace.setup_for(Some(&text))?.map_or(Ok(()), |setup| require_wish_kept(&setup))
}
