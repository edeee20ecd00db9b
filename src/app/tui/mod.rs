//! `tots view`: the terminal viewer.
//!
//! Keys become actions, actions step the [`App`], and `view` draws it without changing it. Only `input` and `fit` know
//! both. Whatever reads a file or analyses a text is a task on another thread, so a key never waits for it.

mod app;
mod areas;
mod corpus;
mod editor;
mod fit;
mod input;
mod keys;
mod picker;
mod review;
mod rulebook;
mod screen;
mod scroll;
mod search;
mod tasks;
mod terminal;
mod text;
mod view;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use crate::files::changes::Method;
use anyhow::{Context, Result, bail};
use clap::error::{ContextKind, ContextValue};

use crate::app::args::{Format, Reading, Shared};
use crate::app::output::note;
use crate::app::status::Status;
use crate::app::wish::Wanting;
use app::{App, Request};
use corpus::Library;
use review::{Notebook, Paths, Review};
use tasks::{Event, Waker};
use terminal::Terminal;

/// Results that stream in are drawn about this often.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(60);
const POLL_INTERVAL: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Text files, folders, tables of texts (.csv, .tsv, .jsonl, .xlsx, .ods), or - for standard input
    #[arg(value_name = "INPUT", default_value = ".")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    wanting: Wanting,
    /// Where labels are read and written [default: INPUT.labels.csv]
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
    /// Where the words and phrases that training ignores are read and written [default: INPUT.ignore]
    #[arg(long, value_name = "FILE")]
    ignore: Option<PathBuf>,
    /// Look for changed files every second, where the system does not tell of them, as on a network drive
    #[arg(long)]
    poll: bool,
    #[command(flatten)]
    reading: Reading,
}

/// An input that does not exist may be a mistyped command of the `program`.
pub fn run(args: &Args, shared: &Shared, program: &clap::Command) -> Result<Status> {
    args.paths.iter().try_for_each(|path| check_input(path, program))?;
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    if !io::stdout().is_terminal() || is_dumb || shared.format(&[Format::Text]).is_err() {
        bail!(
            "the viewer draws on a terminal; to print results use `tots classify INPUT` for verdicts, \
            or `tots explain INPUT` for their reasons"
        );
    }
    let workspace = shared.workspace(args.wanting.choices())?;
    let (sender, events) = channel();
    let waker = Waker::new(sender.clone());
    let method = if args.poll { Method::Poll(POLL_INTERVAL) } else { Method::Events };
    let mut paths = Paths::beside(&args.paths);
    paths.labels = args.labels.clone().unwrap_or(paths.labels);
    paths.ignore = args.ignore.clone().unwrap_or(paths.ignore);
    let notebook = Notebook::open(paths, shared.encoding, method, &waker);
    let library =
        Library::open(&args.paths, args.reading.options(shared), workspace, notebook.labels.clone(), method, &waker);
    let mut app = App::new(library, Review::new(notebook), shared.model.clone(), &waker);
    interact(&mut app, Terminal::open(sender).context("cannot use this terminal")?, &events, &waker)?;
    if let Some(flags) = app.review.notebook.flags_for_edits() {
        note(&format_args!("your changes are saved; `tots train` and `tots eval` read them with {flags}"));
    }
    Ok(Status::Success)
}

/// Until the user quits.
fn interact(app: &mut App, mut terminal: Terminal, events: &Receiver<Event>, waker: &Waker) -> Result<()> {
    let (mut resting, mut more_input) = (false, false);
    loop {
        app.settle(terminal.area()?);
        if !more_input {
            terminal.draw(|frame| view::draw(frame, app))?;
        }
        let event = if resting { events.recv_timeout(PROGRESS_INTERVAL).ok() } else { events.recv().ok() };
        resting = matches!(event, Some(Event::Progress));
        if !resting {
            waker.listen();
        }
        let Some(Event::Input(input)) = event else { continue };
        let input = input.context("cannot read the terminal")?;
        match app.handle(input.event) {
            Some(Request::Quit) => return Ok(()),
            Some(Request::Suspend) => terminal.lend(terminal::suspend)?,
            Some(Request::Redraw) => terminal.repaint()?,
            Some(Request::Edit { file, line }) => {
                if let Err(error) = terminal.lend(|| editor::edit(&file, line))? {
                    app.notice = Some(format!("{error:#}"));
                }
            }
            None => {}
        }
        more_input = input.more;
        terminal.read_on();
    }
}

fn check_input(path: &Path, program: &clap::Command) -> Result<()> {
    if path == Path::new("-") {
        anyhow::ensure!(!io::stdin().is_terminal(), "- reads standard input; pipe a text into it, or name a file");
        return Ok(());
    }
    let Err(cause) = crate::files::corpus::file_of(path).metadata() else { return Ok(()) };
    let name = path.to_string_lossy();
    if cause.kind() != io::ErrorKind::NotFound || !name.chars().all(char::is_alphabetic) {
        return Err(crate::Error::io(path, cause).into());
    }
    match nearest_command(&name, program) {
        Some(command) => bail!("{name}: no such command, file or folder; did you mean `tots {command}`?"),
        None => bail!("{name}: no such command, file or folder; `tots --help` lists the commands"),
    }
}

/// What clap would suggest for `word`, if it could not be an input.
fn nearest_command(word: &str, program: &clap::Command) -> Option<String> {
    let commands = clap::Command::new("tots").subcommands(program.get_subcommands().cloned());
    match commands.try_get_matches_from(["tots", word]).err()?.get(ContextKind::SuggestedSubcommand)? {
        ContextValue::Strings(names) => names.last().cloned(),
        _ => None,
    }
}
