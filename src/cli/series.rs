//! `tots series`: each text's channels, step by step.

use std::sync::Arc;

use anyhow::{Result, bail};
use rayon::prelude::*;
use serde::{Serialize, Serializer};
use tots::analysis::rules::loadings_text;
use tots::features::{Builtin, Channel, Features, Measured, Measurer};
use tots::numeric::mean;
use tots::parallel::Pool;
use tots::phrases::count;
use tots::present::{fit, sparkline, width};
use tots::series::Series;
use tots::series::aggregate::Aggregator;
use tots::settings::Choices;
use tots::{Corpus, Document, Unit};

use super::Status;
use super::args::{Format, Inputs, Measuring, Shared};
use super::batch;
use super::output::{BOLD, DIM, csv_row, json_line, note, page_width, print, print_data, styled};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    measuring: Measuring,
}

/// Measures texts on any thread.
pub struct Meter {
    pub features: Arc<Features>,
    /// Chosen for each text where it is not set.
    pub unit: Option<Unit>,
    /// The model's.
    pub aggregator: Option<Aggregator>,
    measurers: Pool<Measurer>,
}

impl Meter {
    /// The flags' features and unit, else those of the model named with `-m`, else the default groups.
    pub fn new(measuring: &Measuring, shared: &Shared) -> Result<Self> {
        let model = match shared.model {
            Some(_) => Some(shared.workspace(Choices::default())?.general_setup()?.model.clone()),
            None => None,
        };
        let mut features = measuring
            .features(model.as_ref().map_or_else(Features::standard, |model| (**model.features()).clone()), shared)?;
        features.markov = model.as_ref().and_then(|model| model.features().markov.clone());
        if features.has(Builtin::Surprisal) && features.markov.is_none() {
            bail!("surprisal is measured against a corpus; train a model with it, and name that model with -m");
        }
        if features.count() == 0 && !features.embedding {
            bail!("these features have no channels; evidence from words is printed by `tots explain --format jsonl`");
        }
        let as_trained = measuring.features.is_empty() && measuring.lexicon.is_empty() && measuring.aggregate.is_none();
        let aggregator = model.as_ref().and_then(|model| model.aggregator().cloned()).filter(|_| as_trained);
        let unit = measuring.unit.or(model.map(|model| model.unit()));
        Ok(Self { features: Arc::new(features), unit, aggregator, measurers: Pool::default() })
    }

    pub fn measure(&self, document: &Document) -> tots::Result<Measured> {
        let unit = self.unit.unwrap_or_else(|| Unit::suited_to([(document.text.as_str(), document.markup)]));
        let measure = |measurer: &mut Measurer| measurer.measure(&document.text, document.markup, unit);
        self.measurers.with(|| Measurer::new(self.features.clone()), measure).map_err(|error| error.at(&document.id))
    }
}

pub fn run(args: &Args, shared: &Shared) -> Result<Status> {
    let format = shared.format(&[Format::Text, Format::Jsonl, Format::Csv])?;
    let (meter, options) = (Meter::new(&args.measuring, shared)?, args.inputs.reading.options(shared));
    let mut channels = meter.features.channels_with_embedding();
    let Some(aggregation) = args.measuring.aggregate else {
        channels.extend(meter.aggregator.iter().map(|aggregator| Channel::of_aggregate(aggregator.aggregation)));
        let printer = Printer::start(channels, format)?;
        return batch::for_each_entry(&args.inputs.paths, &options, format, |entry| {
            let document = entry.load(&options)?;
            let measured = meter.measure(&document)?;
            let mut series = measured.full_series();
            if let Some(aggregate) = meter.aggregator.as_ref().map(|aggregator| aggregator.apply(&series)) {
                series.to_mut().push_column(&aggregate);
            }
            Ok(Some(printer.render(&document, &measured, &series).into()))
        });
    };
    // Channels are standardised over all the texts, so these cannot be streamed.
    let documents = Corpus::read_documents(&args.inputs.paths, &options)?;
    let measured = documents.par_iter().map(|document| meter.measure(document)).collect::<tots::Result<Vec<_>>>()?;
    let series: Vec<_> = measured.iter().map(Measured::full_series).collect();
    let aggregator = Aggregator::fit(aggregation, &series.iter().map(AsRef::as_ref).collect::<Vec<_>>());
    if !aggregator.corpus_loadings().is_empty() {
        note(&loadings_text(aggregation.name(), &channels, aggregator.corpus_loadings()));
    }
    let printer = Printer::start(vec![Channel::of_aggregate(aggregation)], format)?;
    for ((document, measured), series) in documents.iter().zip(&measured).zip(&series) {
        print(&printer.render(document, measured, &Series::from_columns(vec![aggregator.apply(series)])))?;
    }
    Ok(Status::Success)
}

struct Printer {
    channels: Vec<Channel>,
    format: Format,
    cells: usize,
}

#[derive(Serialize)]
struct Record<'a> {
    id: &'a str,
    unit: Unit,
    channels: Vec<&'a str>,
    #[serde(serialize_with = "by_step")]
    values: &'a Series,
}

fn by_step<S: Serializer>(series: &Series, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq((0..series.steps()).map(|step| series.row(step).collect::<Vec<_>>()))
}

impl Printer {
    /// Prints what comes before the first text.
    fn start(channels: Vec<Channel>, format: Format) -> Result<Self> {
        let printer = Self { channels, format, cells: page_width() };
        if format == Format::Csv {
            print_data(csv_row(["id", "step", "line", "start", "end"].into_iter().chain(printer.names())).as_bytes())?;
        }
        Ok(printer)
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.channels.iter().map(|channel| &*channel.name)
    }

    fn render(&self, document: &Document, measured: &Measured, series: &Series) -> String {
        match self.format {
            Format::Jsonl => json_line(&Record {
                id: &document.id,
                unit: measured.unit,
                channels: self.names().collect(),
                values: series,
            }),
            Format::Csv => {
                let id = csv_row([&document.id]);
                let row = |(at, step): (usize, &tots::text::Step)| {
                    let values: String = series.row(at).map(|value| format!(",{value}")).collect();
                    format!(
                        "{},{},{},{},{}{values}\n",
                        id.trim_end_matches('\n'),
                        at + 1,
                        step.line,
                        step.start,
                        step.end
                    )
                };
                measured.steps.iter().enumerate().map(row).collect()
            }
            _ => self.sparklines(document, measured.unit, series),
        }
    }

    /// A row a channel, drawn from its least to its greatest value in this text.
    fn sparklines(&self, document: &Document, unit: Unit, series: &Series) -> String {
        let mut out =
            format!("{}  {}\n", styled(BOLD, &document.id), styled(DIM, &count(series.steps(), &unit.to_string())));
        if series.steps() == 0 {
            return out;
        }
        let names = self.names().map(width).max().unwrap_or_default().max("channel".len());
        out += &(styled(DIM, &format!("  {:names$} {:>6} {:>6} {:>6}", "channel", "least", "mean", "most")) + "\n");
        for (channel, values) in self.channels.iter().zip(series.columns()) {
            let (low, high) =
                values.iter().fold((f32::MAX, f32::MIN), |(low, high), &value| (low.min(value), high.max(value)));
            let heights: Vec<f32> =
                values.iter().map(|value| (value - low) / (high - low).max(f32::MIN_POSITIVE)).collect();
            let [least, mean, most] = [low, mean(values), high].map(|value| channel.number(value));
            let course = sparkline(&heights, self.cells.saturating_sub(names + 25));
            out += &format!("  {} {least:>6} {mean:>6} {most:>6}  {course}\n", fit(&channel.name, names));
        }
        out + "\n"
    }
}
