//! The command line: parses it, runs one command, and turns the result into an exit status.

mod args;
mod batch;
mod catalogue;
mod classify;
mod explain;
mod output;
mod progress;
mod rules;
mod series;
mod train;

use std::io;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

/// A text classifier that people can read
///
/// tots learns a few rules from texts of two or more kinds, and shows on any text which passages make it one kind or
/// the other.
#[derive(Parser)]
#[command(name = "tots", version, after_help = EXAMPLES, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    shared: args::Shared,
}

const EXAMPLES: &str = "\
Examples:
  tots explain draft.md                  Why does this read as it does?
  tots train texts/ -o mine.tots         Learn from a folder with a subfolder for each class
  tots classify -m mine.tots new/        Label every text in a folder";

#[derive(Subcommand)]
enum Command {
    /// Learn a model from labelled texts
    Train(train::Args),
    /// Print one verdict for each text
    Classify(classify::Args),
    /// Show a text with its sparklines, regions and decision path
    Explain(explain::Args),
    /// Print each text's channels, step by step
    Series(series::Args),
    /// Print a model's tree in words, with its shapelets
    Rules,
    /// List the bundled models, or print one's card
    Models(catalogue::ModelsArgs),
    /// List the channels
    Channels,
}

/// How a command ended, worst last.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    Success = 0,
    /// A text is not of a wanted class.
    Unwanted = 1,
    /// Something could not be done, and has been reported.
    Failed = 2,
}

pub fn run() -> ExitCode {
    let status = dispatch(Cli::parse()).unwrap_or_else(|error| {
        let is_closed_pipe = |cause: &io::Error| cause.kind() == io::ErrorKind::BrokenPipe;
        if error.downcast_ref().is_some_and(is_closed_pipe) {
            return Status::Success;
        }
        output::report_error(&error);
        Status::Failed
    });
    ExitCode::from(status as u8)
}

fn dispatch(Cli { command, shared }: Cli) -> Result<Status> {
    shared.apply()?;
    match command {
        Command::Train(args) => train::run(&args, &shared),
        Command::Classify(args) => classify::run(&args, &shared),
        Command::Explain(args) => explain::run(&args, &shared),
        Command::Series(args) => series::run(&args, &shared),
        Command::Rules => rules::run(&shared),
        Command::Models(args) => catalogue::models(&args, &shared),
        Command::Channels => catalogue::channels(&shared),
    }
}
