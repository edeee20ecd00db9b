//! `tots arcs`: each class's mean course through a text, with its spread.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::Status;
use super::collection::{self, Courses};
use super::measurer::SharedMeasurer;
use crate::Document;
use crate::app::args::{Format, Inputs, Measuring, Shared};
use crate::app::output::{csv_row, json_line, note, page_width, print, print_data};
use crate::app::report::arcs::{Chart, Charts, svg, terminal};
use crate::engine::corpus::suited_unit;
use crate::engine::explore::{Arcs, Course, MeanCourse, Part};
use crate::engine::features::{Channel, Features};
use crate::engine::limits;
use crate::engine::parallel;
use crate::engine::phrases::count;

/// Where no more channels than this are measured, all of them are drawn.
const FEW_CHANNELS: usize = 6;
const RUNNERS_UP: usize = 3;

#[derive(clap::Args)]
pub struct Args {
    /// The channels to draw [default: the one whose course tells most]
    #[arg(long, alias = "channel", value_delimiter = ',', value_name = "NAMES", conflicts_with = "aggregate")]
    channels: Vec<String>,
    /// Cut each text into this many equal parts
    #[arg(long, default_value_t = 10, value_name = "N", value_parser = clap::value_parser!(u8).range(2..=100))]
    parts: u8,
    /// Take all the texts as one class, whatever their labels
    #[arg(long)]
    together: bool,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    measuring: Measuring,
}

pub fn run(args: &Args, shared: &Shared) -> Result<Status> {
    let format = shared.format(&[Format::Text, Format::Jsonl, Format::Csv, Format::Svg])?;
    let mut measurer = SharedMeasurer::new(&args.measuring, shared)?;
    if !args.channels.is_empty() {
        // Only these need measuring, and no model's aggregate stands in for them.
        let wanted = columns_named(&measurer.features, &args.channels)?;
        Arc::make_mut(&mut measurer.features).retain(|column| wanted.contains(&column));
        measurer.aggregator = None;
    }
    let (documents, status) = collection::read(&args.inputs, shared)?;
    if args.channels.is_empty() {
        measurer.suit_to(&documents);
    }
    let unit = *measurer.unit.get_or_insert_with(|| suited_unit(&documents));
    let (channels, courses) = measure(&documents, &measurer, args)?;
    let left_out = courses.iter().filter(|course| course.is_none()).count();
    let labels = documents.iter().map(|document| document.label.as_deref().filter(|_| !args.together));
    let arcs = Arcs::new(labels.zip(courses).filter_map(|(label, course)| Some((label, course?))))?;
    ensure!(
        arcs.labels() <= limits::CLASSES,
        "the texts have {} labels, and the limit is {}; choose another --label-column, or add --together",
        arcs.labels(),
        limits::CLASSES
    );
    if left_out > 0 {
        note(&format!("left out {} with no prose", count(left_out, "text")));
    }

    let (drawn, runners_up) = choose(&arcs, &measurer.features, channels.len(), args)?;
    let charts = Charts {
        unit,
        charts: drawn.iter().map(|&at| Chart { channel: channels[at].clone(), classes: arcs.on(at) }).collect(),
        runners_up: runners_up.iter().map(|&at| channels[at].name.to_string()).collect(),
    };
    let has_values = |chart: &Chart| chart.classes.iter().any(|class| class.parts.iter().any(Option::is_some));
    ensure!(charts.charts.iter().any(has_values), "these texts are too short to have any value on that channel");
    match format {
        Format::Text => print(&terminal::page(&charts, page_width()))?,
        Format::Svg => print_data(svg::picture(&charts).as_bytes())?,
        Format::Csv => print_data(rows(&charts).as_bytes())?,
        _ => print_data(records(&charts).as_bytes())?,
    }
    Ok(status)
}

fn columns_named(features: &Features, names: &[String]) -> Result<Vec<usize>> {
    let channels = features.channels_with_embedding();
    let column = |name: &String| {
        channels.iter().position(|channel| channel.name.eq_ignore_ascii_case(name.trim())).with_context(|| {
            format!("no channel {name:?} is measured; `tots channels` lists them, and --features takes their groups")
        })
    };
    names.iter().map(column).collect()
}

/// The channels, and each text's course on them if it has any prose.
fn measure(
    documents: &[Document],
    measurer: &SharedMeasurer,
    args: &Args,
) -> Result<(Vec<Channel>, Vec<Option<Course>>)> {
    let parts = args.parts.into();
    if let Some(how) = args.measuring.aggregate.or(measurer.aggregator.as_ref().map(|own| own.aggregation)) {
        let series = Courses::measure(documents, measurer, args.measuring.aggregate)?.series;
        let courses = series.iter().map(|series| Course::of_series(series, parts)).collect();
        return Ok((vec![Channel::of_aggregate(how)], courses));
    }
    let course =
        |document| Ok::<_, crate::Error>(Course::of_measured(&measurer.measure(document)?, &measurer.features, parts));
    Ok((measurer.features.channels_with_embedding(), parallel::try_map(documents, course)?))
}

/// The columns to draw and, where tots chose, those that came next.
fn choose(arcs: &Arcs, features: &Features, columns: usize, args: &Args) -> Result<(Vec<usize>, Vec<usize>)> {
    if !args.channels.is_empty() {
        return Ok((columns_named(features, &args.channels)?, Vec::new()));
    }
    if columns <= FEW_CHANNELS {
        return Ok(((0..columns).collect(), Vec::new()));
    }
    if !args.measuring.lexicon.is_empty() {
        return Ok(((features.count() - args.measuring.lexicon.len()..features.count()).collect(), Vec::new()));
    }
    let mut telling = arcs.telling_channels(features).into_iter();
    Ok((telling.next().into_iter().collect(), telling.take(RUNNERS_UP).collect()))
}

#[derive(Serialize)]
struct Record<'a> {
    channel: &'a str,
    label: Option<&'a str>,
    unit: crate::Unit,
    texts: usize,
    mean: Vec<Option<f32>>,
    spread: Vec<Option<f32>>,
    low: Vec<Option<f32>>,
    high: Vec<Option<f32>>,
}

fn courses(charts: &Charts) -> impl Iterator<Item = (&str, &MeanCourse)> {
    charts.charts.iter().flat_map(|chart| chart.classes.iter().map(|class| (&*chart.channel.name, class)))
}

/// An object for each channel and class.
fn records(charts: &Charts) -> String {
    let record = |(channel, class): (&str, &MeanCourse)| {
        let each = |figure: fn(Part) -> f32| class.parts.iter().map(|part| part.map(figure)).collect();
        json_line(&Record {
            channel,
            label: class.label.as_deref(),
            unit: charts.unit,
            texts: class.texts,
            mean: each(|part| part.mean),
            spread: each(|part| part.spread),
            low: each(|part| part.low),
            high: each(|part| part.high),
        })
    };
    courses(charts).map(record).collect()
}

/// A row for each channel, class and part.
fn rows(charts: &Charts) -> String {
    let mut out = csv_row(["channel", "label", "part", "position", "texts", "mean", "spread", "low", "high"]);
    for (channel, class) in courses(charts) {
        for (at, part) in class.parts.iter().enumerate() {
            let place = [
                channel.into(),
                class.label.clone().unwrap_or_default(),
                (at + 1).to_string(),
                ((at as f32 + 0.5) / class.parts.len() as f32).to_string(),
                part.map_or(0, |part| part.texts).to_string(),
            ];
            let figures = part.map(|part| [part.mean, part.spread, part.low, part.high].map(|value| value.to_string()));
            out += &csv_row(place.into_iter().chain(figures.unwrap_or_default()));
        }
    }
    out
}
