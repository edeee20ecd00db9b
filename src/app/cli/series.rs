//! `tots series`: each text's channels, step by step.

use std::fmt::Write;

use crate::app::present::{fit, sparkline, width};
use crate::engine::explain::rules::loadings_text;
use crate::engine::features::{Channel, Measured};
use crate::engine::numeric::mean;
use crate::engine::parallel;
use crate::engine::phrases::count;
use crate::engine::series::Series;
use crate::engine::series::aggregate::{Aggregation, Aggregator};
use crate::files::corpus::{Entry, ReadOptions};
use crate::{Document, Unit};
use anyhow::Result;
use serde::{Serialize, Serializer};

use super::batch::{Printed, Stream};
use super::extra_columns::{Columns, Keeping};
use super::measurer::SharedMeasurer;
use super::{Status, ts};
use crate::app::args::{Format, Inputs, Measuring, Shared};
use crate::app::output::{
    BOLD, DIM, csv_row, note, page_width, print_data, print_part, push_number, styled, unless_closed,
};

/// An aggregate is fitted to at most this many texts, so that the rest can be streamed.
const FITTED_TEXTS: usize = 10_000;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    keeping: Keeping,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    measuring: Measuring,
}

pub fn run(args: &Args, shared: &Shared) -> Result<Status> {
    let format = shared.format(&[Format::Text, Format::Jsonl, Format::Csv, Format::Ts])?;
    let (measurer, options) =
        (SharedMeasurer::new(&args.measuring, shared)?, args.keeping.options(&args.inputs, shared));
    let mut stream = Stream::open(&args.inputs.paths, &options);
    let fitted =
        args.measuring.aggregate.map(|aggregation| fit_aggregate(aggregation, &measurer, &mut stream, &options));
    let mut channels = if fitted.is_some() { Vec::new() } else { measurer.features.channels_with_embedding() };
    let aggregator = fitted.as_ref().or(measurer.aggregator.as_ref());
    channels.extend(aggregator.map(|aggregator| Channel::of_aggregate(aggregator.aggregation)));
    let printer = Printer::start(channels, format, &args.keeping, &mut stream)?;
    let render = |entry: Entry| {
        let document = entry.load(&options)?;
        let measured = measurer.measure(&document)?;
        let mut series = measured.full_series();
        match aggregator.map(|aggregator| aggregator.apply(&series)) {
            Some(aggregate) if fitted.is_some() => *series.to_mut() = Series::from_columns(vec![aggregate]),
            Some(aggregate) => series.to_mut().push_column(&aggregate),
            None => {}
        }
        Ok(Some(printer.render(&document, &measured, &series)))
    };
    if format != Format::Ts {
        return stream.run(render, |text| print_part(format, text));
    }
    let mut cases = ts::Cases::new()?;
    let status = stream.run(render, |text| cases.add(text))?;
    unless_closed(cases.print(&printer.names().collect::<Vec<_>>()))?;
    Ok(status)
}

/// A text that cannot be read is passed over here, and reported when its turn comes.
fn fit_aggregate(
    aggregation: Aggregation,
    measurer: &SharedMeasurer,
    stream: &mut Stream,
    options: &ReadOptions,
) -> Aggregator {
    let (first, has_more) = stream.peek(FITTED_TEXTS);
    let measure =
        |entry: &Entry| Some(measurer.measure(&entry.clone().load(options).ok()?).ok()?.full_series().into_owned());
    let series = parallel::flat_map(first, measure);
    let aggregator = Aggregator::fit(aggregation, &series.iter().collect::<Vec<_>>());
    if has_more {
        note(&format!("{} is fitted to the first {}", aggregation.name(), count(series.len(), "text")));
    }
    if !aggregator.corpus_loadings().is_empty() {
        let channels = measurer.features.channels_with_embedding();
        note(&loadings_text(aggregation.name(), &channels, aggregator.corpus_loadings()));
    }
    aggregator
}

struct Printer {
    channels: Vec<Channel>,
    columns: Columns,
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
    serializer.collect_seq((0..series.steps()).map(|step| Row(series, step)))
}

struct Row<'a>(&'a Series, usize);

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.row(self.1))
    }
}

impl Printer {
    /// Prints what comes before the first text.
    fn start(channels: Vec<Channel>, format: Format, keeping: &Keeping, stream: &mut Stream) -> Result<Self> {
        let names = channels.iter().map(|channel| &*channel.name);
        let own: Vec<_> = match format {
            Format::Csv => ["id", "step", "line", "start", "end"].into_iter().chain(names).collect(),
            _ => vec!["id", "unit", "channels", "values"],
        };
        let columns = keeping.columns(&own, format, stream)?;
        if format == Format::Csv {
            print_data(columns.csv_header().as_bytes())?;
        }
        Ok(Self { channels, columns, format, cells: page_width() })
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.channels.iter().map(|channel| &*channel.name)
    }

    fn render(&self, document: &Document, measured: &Measured, series: &Series) -> Printed {
        let text = match self.format {
            Format::Jsonl => {
                let record =
                    Record { id: &document.id, unit: measured.unit, channels: self.names().collect(), values: series };
                self.columns.json_line(record, document)
            }
            Format::Csv => self.csv_rows(document, measured, series),
            Format::Ts if series.steps() == 0 => {
                let remark = format!("{}: left out, since a .ts file cannot hold a text of no steps", document.id);
                return Printed { remarks: vec![remark], ..Printed::default() };
            }
            Format::Ts => ts::case(series, document.label.as_deref()),
            _ => self.sparklines(document, measured.unit, series),
        };
        Printed { warnings: self.columns.warnings(document), ..text.into() }
    }

    fn csv_rows(&self, document: &Document, measured: &Measured, series: &Series) -> String {
        let (id, ending, mut out) = (csv_row([&document.id]), self.columns.csv_ending(document), String::new());
        for (at, step) in measured.steps.iter().enumerate() {
            write!(out, "{},{},{},{},{}", id.trim_end_matches('\n'), at + 1, step.line, step.start, step.end).ok();
            for value in series.row(at) {
                out.push(',');
                push_number(&mut out, value);
            }
            out += &ending;
        }
        out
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
