//! The command line: parses it, hands it to one front end, and turns the result into an exit status.

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use super::cli::{
    arcs, catalogue, classify, cluster, eval, explain, manual, motifs, rules, series, similar, train, words,
};
use super::status::Status;
use super::{args, lsp, output, tui, watch};
use crate::engine::text::dictionary;

/// A text classifier that people can read
///
/// tots learns a few rules from texts of two or more kinds, and shows on any text which passages make it one kind or
/// the other.
#[derive(Parser)]
#[command(name = "tots", version, after_help = EXAMPLES, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    view: tui::Args,
    #[command(flatten)]
    shared: args::Shared,
}

const EXAMPLES: &str = "\
Examples:
  tots drafts/                           Browse a folder of texts
  tots explain draft.md                  Why does this read as it does?
  tots train texts/ -o mine.tots         Learn from a folder with a subfolder for each class
  tots classify -m mine.tots new/        Label every text in a folder
  tots classify docs/ --max-score 2.5    Fail on hard pages, and say what to mend";

#[derive(Subcommand)]
enum Command {
    /// Browse texts in the terminal (the default command)
    View(tui::Args),
    /// Learn a model from labelled texts
    Train(train::Args),
    /// Print one verdict for each text, and check that each is as wanted
    Classify(classify::Args),
    /// Show a text with its sparklines, regions and decision path
    Explain(explain::Args),
    /// List the words that cause most findings, to mend or to accept
    Words(words::Args),
    /// Print each text's channels, step by step
    Series(series::Args),
    /// Print a whole model: its patterns, with their points or their tree
    Rules(rules::Args),
    /// Cross-validate on a corpus, beside baselines
    Eval(eval::Args),
    /// Find the texts whose course is nearest to one text's
    Similar(similar::Args),
    /// Find each text's recurring passages and its most unusual one
    Motifs(motifs::Args),
    /// Group texts by their course, with no labels
    Cluster(cluster::Args),
    /// Draw each class's mean course through a text, with its spread
    Arcs(arcs::Args),
    /// Classify a folder's texts again whenever they are saved
    Watch(watch::Args),
    /// Run the language server on standard input and output
    Lsp(lsp::Args),
    /// List the bundled models, or print one's card
    Models(catalogue::ModelsArgs),
    /// List the channels
    Channels,
    /// Print a completion script for a shell
    Completions(manual::CompletionsArgs),
    /// Print the man page
    Man,
}

impl Command {
    fn reads_texts(&self) -> bool {
        !matches!(self, Self::Rules(_) | Self::Models(_) | Self::Channels | Self::Completions(_) | Self::Man)
    }
}

/// Runs the `tots` command on this process's arguments.
pub fn run() -> ExitCode {
    ExitCode::from(run_with(std::env::args_os()))
}

/// The same on other arguments, the program's name first. Returns the exit status.
pub fn run_with(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let cli = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(help) if !help.use_stderr() => help.exit(),
        Err(error) => {
            // It quotes an argument, which may be a file's name.
            error.render().ansi().to_string().trim_end().split(['\n', '\r']).for_each(output::tell);
            return Status::Failed as u8;
        }
    };
    let status = dispatch(cli).unwrap_or_else(|error| {
        output::report_error(&error);
        Status::Failed
    });
    status as u8
}

fn dispatch(Cli { command, view, shared }: Cli) -> Result<Status> {
    shared.apply()?;
    let command = command.unwrap_or(Command::View(view));
    if command.reads_texts() {
        dictionary::start_indexing();
    }
    match command {
        Command::View(args) => tui::run(&args, &shared, &Cli::command()),
        Command::Train(args) => train::run(&args, &shared),
        Command::Classify(args) => classify::run(&args, &shared),
        Command::Explain(args) => explain::run(&args, &shared),
        Command::Words(args) => words::run(&args, &shared),
        Command::Series(args) => series::run(&args, &shared),
        Command::Rules(args) => rules::run(&args, &shared),
        Command::Eval(args) => eval::run(&args, &shared),
        Command::Similar(args) => similar::run(&args, &shared),
        Command::Motifs(args) => motifs::run(&args, &shared),
        Command::Cluster(args) => cluster::run(&args, &shared),
        Command::Arcs(args) => arcs::run(&args, &shared),
        Command::Watch(args) => watch::run(&args, &shared),
        Command::Lsp(args) => lsp::run(&args, &shared),
        Command::Completions(args) => manual::completions(&args, Cli::command()),
        Command::Man => manual::man(Cli::command()),
        Command::Models(args) => catalogue::models(&args, &shared),
        Command::Channels => catalogue::channels(&shared),
    }
}
