//! The flags that several commands share, and what they resolve to.

use std::num::NonZeroU16;
use std::path::{Path, PathBuf};

use crate::Unit;
use crate::engine::features::{Features, Lexicon};
use crate::engine::phrases::list;
use crate::engine::series::aggregate::Aggregation;
use crate::files::corpus::ReadOptions;
use crate::files::decode::Encoding;
use crate::files::formats::InputFormat;
use crate::files::settings::{Choices, Workspace};
use anyhow::{Context, Result, anyhow, bail};
use clap::{ColorChoice, ValueEnum};

pub use super::output::Format;
use super::progress;

#[derive(clap::Args)]
#[command(next_help_heading = "Shared options")]
pub struct Shared {
    /// A model file or a bundled name [default: the project's, else reading-level]
    #[arg(short, long, global = true)]
    pub model: Option<PathBuf>,
    /// How results are printed
    #[arg(long, global = true, value_enum, default_value = "text", ignore_case = true)]
    format: Format,
    /// How many threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(..=1024))]
    threads: Option<u16>,
    /// When to use colour
    #[arg(long, global = true, value_enum, default_value = "auto", value_name = "WHEN")]
    pub color: ColorChoice,
    /// The encoding of inputs without a byte-order mark, such as windows-1252
    #[arg(long, global = true, default_value = "utf-8", value_parser = encoding, value_name = "NAME")]
    pub encoding: &'static Encoding,
}

fn encoding(label: &str) -> Result<&'static Encoding> {
    let known = |label: &str| Encoding::for_label_no_replacement(label.as_bytes());
    known(label).or_else(|| known(&label.replace('-', ""))).context("try utf-8, utf-16le, windows-1252 or macintosh")
}

impl Shared {
    /// Sets what holds for the whole process.
    pub fn apply(&self) -> Result<()> {
        match self.color {
            ColorChoice::Auto => {}
            ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
            ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
        }
        if let Some(threads) = self.threads.and_then(NonZeroU16::new) {
            rayon::ThreadPoolBuilder::new().num_threads(threads.get().into()).build_global()?;
        }
        Ok(())
    }

    /// The format asked for, if it is one that the command has.
    pub fn format(&self, supported: &[Format]) -> Result<Format> {
        if !supported.contains(&self.format) {
            let names: Vec<_> =
                supported.iter().filter_map(|format| Some(format.to_possible_value()?.get_name().to_owned())).collect();
            bail!("this command has no such --format; choose {}", list(&names, "or"));
        }
        Ok(self.format)
    }

    /// `-m` and the other `choices`, over each text's `tots.toml`.
    ///
    /// A model that the user named is opened at once, and may download what it needs. A project's model may not.
    pub fn workspace(&self, choices: Choices) -> Result<Workspace> {
        let workspace = Workspace::new(Choices { model: self.model.clone(), ..choices }, Path::new("."));
        if self.model.is_some() {
            progress::open_transformers(workspace.general_setup()?.model.features())?;
        }
        Ok(workspace)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Reading")]
pub struct Reading {
    /// What standard input, or a file with another extension, holds
    #[arg(long, value_enum, value_name = "FORMAT", ignore_case = true)]
    input_format: Option<InputFormat>,
    /// A table's column of texts [default: text]
    #[arg(long, value_name = "NAME")]
    text_column: Option<String>,
    /// A table's column of classes [default: label]
    #[arg(long, value_name = "NAME")]
    label_column: Option<String>,
    /// A table's column of groups, such as authors, that validation keeps whole [default: group]
    #[arg(long, value_name = "NAME")]
    group_column: Option<String>,
    /// A table's column of numbers, to learn in place of classes or to compare scores with
    #[arg(long, value_name = "NAME")]
    score_column: Option<String>,
}

impl Reading {
    pub fn options(&self, shared: &Shared) -> ReadOptions {
        ReadOptions {
            encoding: shared.encoding,
            format: self.input_format,
            text_column: self.text_column.clone(),
            label_column: self.label_column.clone(),
            group_column: self.group_column.clone(),
            score_column: self.score_column.clone(),
            keep_columns: false,
        }
    }
}

#[derive(clap::Args)]
pub struct Inputs {
    /// Text files, folders, tables of texts (.csv, .tsv, .jsonl, .xlsx, .ods), or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Measuring")]
pub struct Measuring {
    /// What one step is [default: line for verse, sentence for prose]
    #[arg(long, value_enum, ignore_case = true)]
    pub unit: Option<Unit>,
    /// Groups or single channels, as `tots channels` lists them; "default" is all groups but surprisal and embedding
    #[arg(long, value_delimiter = ',', value_name = "NAMES")]
    pub features: Vec<String>,
    /// Add a channel from a word list: a word or phrase a line, each with an optional weight
    #[arg(long, value_name = "NAME=FILE", value_parser = named_path)]
    pub lexicon: Vec<(String, PathBuf)>,
    /// Reduce the channels to one series
    #[arg(long, value_enum, value_name = "HOW", ignore_case = true)]
    pub aggregate: Option<Aggregation>,
}

pub fn named_path(argument: &str) -> Result<(String, PathBuf)> {
    let parts = argument.split_once('=').filter(|(name, path)| !name.trim().is_empty() && !path.is_empty());
    parts.map(|(name, path)| (name.trim().into(), path.into())).context("put a name, then =, then a path")
}

impl Measuring {
    /// The features named, or else `default`, with the lexicons. Downloads a model that they need.
    pub fn features(&self, default: Features, shared: &Shared) -> Result<Features> {
        let with_advice = |error| anyhow!("{error}, and `tots channels` lists the channels");
        let mut features =
            if self.features.is_empty() { default } else { Features::named(&self.features).map_err(with_advice)? };
        for (name, path) in &self.lexicon {
            features.add_lexicon(Lexicon::read(name, path, shared.encoding)?)?;
        }
        progress::open_transformers(&features)?;
        Ok(features)
    }
}
