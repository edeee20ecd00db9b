//! `tots eval`: cross-validation beside baselines, or the paper's check of a conversion.

mod export;
mod report;

use crate::engine::evaluate::{Conversion, Evaluation, MOST_FOLDS, Method};
use crate::engine::features::Features;
use anyhow::{Result, ensure};

use super::Status;
use super::train::Learning;
use crate::app::args::{Format, Shared};
use crate::app::output::{note, print, print_data};
use crate::app::progress;
use crate::app::report::html;

#[derive(clap::Args)]
pub struct Args {
    /// How many folds to make
    #[arg(long, default_value_t = 5, value_name = "N", value_parser = clap::value_parser!(u8).range(2..=MOST_FOLDS as i64))]
    folds: u8,
    /// What to compare tots with [default: all, but embedding only if it is among --features]
    #[arg(long, value_enum, value_delimiter = ',', value_name = "NAMES", ignore_case = true)]
    baselines: Vec<Method>,
    /// Test tots alone
    #[arg(long, conflicts_with = "baselines")]
    no_baselines: bool,
    /// Print each text's out-of-fold predictions in place of the scores, as CSV unless --format is jsonl
    #[arg(long)]
    predictions: bool,
    /// Check instead whether a text's series stays nearer to an altered copy's than to another text's
    #[arg(long, conflicts_with_all = ["folds", "baselines", "no_baselines", "predictions"])]
    conversion: bool,
    #[command(flatten)]
    learning: Learning,
}

pub fn run(args: &Args, shared: &Shared) -> Result<Status> {
    let format = shared.format(&[Format::Text, Format::Jsonl, Format::Csv, Format::Html])?;
    ensure!(
        format != Format::Html || !(args.conversion || args.predictions),
        "--format html is a page of scores, and goes with neither --predictions nor --conversion; choose csv or jsonl"
    );
    let (corpus, options) = (args.learning.corpus(shared)?, args.learning.options(shared)?);
    // The listener's bar is cleared when it is dropped, before anything is printed.
    let listener = || progress::listener(args.learning.progress);
    if args.conversion {
        let conversion = Conversion::new(&corpus, &options, &listener())?;
        match format {
            Format::Text => print(&report::conversion(&conversion))?,
            _ => print_data(export::conversion(&conversion, format).as_bytes())?,
        }
        return Ok(Status::Success);
    }
    let by_default = args.baselines.is_empty() && !args.no_baselines;
    let baselines = if by_default { Method::baselines(&options) } else { args.baselines.clone() };
    progress::open_transformers(&Features {
        embedding: baselines.contains(&Method::Embedding),
        ..Features::default()
    })?;
    let evaluation = Evaluation::new(&corpus, &options, args.folds.into(), &baselines, &listener())?;
    evaluation.notes.iter().for_each(|text| note(text));
    match format {
        _ if args.predictions => print_data(export::predictions(&evaluation, format).as_bytes())?,
        Format::Text => print(&report::evaluation(&evaluation))?,
        Format::Csv => print_data(export::scores(&evaluation).as_bytes())?,
        Format::Html => print_data(html::evaluation::page(&evaluation).as_bytes())?,
        _ => print_data(export::record(&evaluation).as_bytes())?,
    }
    Ok(Status::Success)
}
