//! `tots train`: from a corpus to a model file.

use std::path::PathBuf;
use std::sync::OnceLock;

use crate::engine::features::{Features, Ignored};
use crate::engine::learn::{self, Recipe, Tests};
use crate::engine::phrases::{count, list};
use crate::{Corpus, Labels, Model};
use anyhow::Result;

use super::{Status, rules};
use crate::app::args::{Format, Measuring, Reading, Shared, named_path};
use crate::app::output::{json_line, note, page_width, paragraph, print, print_data, warn};
use crate::app::progress;

#[derive(clap::Args)]
pub struct Args {
    /// Where to write the model
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    #[command(flatten)]
    learning: Learning,
}

/// A corpus, and how to learn from it.
#[derive(clap::Args)]
pub struct Learning {
    /// A folder with a subfolder for each class, or a table with text and label columns
    #[arg(required_unless_present = "classes")]
    corpus: Option<PathBuf>,
    /// Take the texts of a class from this folder or file, wherever it is
    #[arg(long = "class", value_name = "NAME=PATH", value_parser = named_path)]
    classes: Vec<(String, PathBuf)>,
    /// Learn only these classes of the corpus
    #[arg(long, value_delimiter = ',', value_name = "LABELS")]
    only: Vec<String>,
    /// The classes are grades, in this order from the lowest; the model then gives scores
    #[arg(long, value_delimiter = ',', value_name = "LABELS", conflicts_with = "score_column")]
    order: Vec<String>,
    /// A CSV of id and label that overrides the corpus's labels, as the viewer writes it
    #[arg(long, value_name = "FILE", conflicts_with = "score_column")]
    labels: Option<PathBuf>,
    /// Leave these words and phrases, one a line, out of every channel, now and whenever the model is used
    #[arg(long, value_name = "FILE")]
    ignore: Option<PathBuf>,
    /// What that file holds. It may be a pipe, which can be read only once.
    #[arg(skip)]
    ignored: OnceLock<Ignored>,
    /// The method
    #[arg(long, value_enum, default_value = "standard")]
    recipe: Recipe,
    /// A plain tree, or a scorecard
    #[arg(long, value_enum, default_value = "auto")]
    tests: Tests,
    /// How a channel's value may turn into points
    #[arg(long, value_enum, default_value = "free")]
    curves: learn::Curves,
    /// Match shapelets by their shape alone, whatever their level
    #[arg(long, alias = "z-normalize")]
    z_normalise: bool,
    /// Cut texts into chunks of about this many words [default: 1000, for a few long texts]
    #[arg(long, value_name = "WORDS", value_parser = clap::value_parser!(u32).range(10..))]
    chunk: Option<u32>,
    /// Use at most this many patterns [default: 16, or 6 a class if that is more]
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u16).range(1..))]
    patterns: Option<u16>,
    /// Another seed draws other folds and shapelets
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How progress is shown on standard error
    #[arg(long, value_enum, default_value = "bar", value_name = "HOW")]
    pub progress: progress::Kind,
    #[command(flatten)]
    measuring: Measuring,
    #[command(flatten)]
    reading: Reading,
}

impl Learning {
    /// Without the ignored phrases, so that baselines do not see them either.
    pub fn corpus(&self, shared: &Shared) -> Result<Corpus> {
        let (ignored, corpus) = (self.ignored(shared)?, self.corpus_as_given(shared)?);
        Ok(if ignored.is_empty() { corpus } else { corpus.without(ignored).into_owned() })
    }

    fn corpus_as_given(&self, shared: &Shared) -> Result<Corpus> {
        let (path, options) = (self.corpus.as_deref(), self.reading.options(shared));
        let corpus = match &self.labels {
            Some(labels) => Labels::read(labels, shared.encoding)?.gather(path, &self.classes, &options)?,
            None => Corpus::gather(path, &self.classes, &options)?,
        };
        Ok(if self.only.is_empty() { corpus } else { corpus.only(&self.only)? })
    }

    fn ignored(&self, shared: &Shared) -> Result<&Ignored> {
        let unread = self.ignore.as_ref().filter(|_| self.ignored.get().is_none());
        let read = unread.map(|path| Ignored::read(path, shared.encoding)).transpose()?;
        Ok(self.ignored.get_or_init(|| read.unwrap_or_default()))
    }

    pub fn options(&self, shared: &Shared) -> Result<learn::Options> {
        let features = self.measuring.features(self.recipe.features(), shared)?;
        Ok(learn::Options {
            unit: self.measuring.unit,
            features: Some(Features { ignored: self.ignored(shared)?.clone(), ..features }),
            aggregation: self.measuring.aggregate,
            recipe: self.recipe,
            tests: self.tests,
            curves: self.curves,
            order: self.order.clone(),
            z_normalise: self.z_normalise,
            chunk: self.chunk.map(|words| words as usize),
            patterns: self.patterns.map(usize::from),
            seed: self.seed,
        })
    }
}

pub fn run(args: &Args, shared: &Shared) -> Result<Status> {
    let format = shared.format(&[Format::Text, Format::Jsonl])?;
    Model::check_destination(&args.output)?;
    let (corpus, options) = (args.learning.corpus_as_given(shared)?, args.learning.options(shared)?);
    let learn::Trained { model, notes, .. } =
        learn::train(&corpus, &options, &progress::listener(args.learning.progress))?;
    model.save(&args.output)?;
    notes.iter().for_each(|text| note(text));
    if model.holds_words() {
        note(
            &"the model holds words and word pairs that several of the texts share; `tots rules --words` lists those that count",
        );
    }
    if format == Format::Jsonl {
        let mut record = rules::record(&model, false);
        record["model"] = args.output.to_string_lossy().into();
        print_data(json_line(&record).as_bytes())?;
    } else {
        print(&summary(&model, args))?;
    }
    model.warnings().iter().for_each(|warning| warn(warning));
    Ok(Status::Success)
}

fn summary(model: &Model, args: &Args) -> String {
    let (report, cells) = (model.report(), page_width());
    let sizes: Vec<_> =
        model.classes().iter().zip(&report.class_sizes).map(|(class, size)| format!("{class} ({size})")).collect();
    let learned =
        format!("Learned from {}, {} by {1}: {}.", count(report.texts(), "text"), model.unit(), list(&sizes, "and"));
    let path = args.output.to_string_lossy();
    let saved = format!("Saved {path}. Try it: tots explain -m {} FILE", shlex::try_quote(&path).unwrap_or_default());
    format!(
        "{}\n{}\n{}{}",
        paragraph("", &learned, cells),
        rules::text(model),
        rules::accuracy(model),
        paragraph("", &saved, usize::MAX)
    )
}
