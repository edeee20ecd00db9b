//! `tots similar`: the texts whose course is nearest to one text's.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use crate::app::present::{fit, sparkline, width};
use crate::engine::explore::{self, BAND};
use crate::engine::parallel;
use crate::engine::phrases::count;
use crate::engine::series::Series;
use crate::engine::series::dtw::Neighbour;
use crate::engine::series::pca::Pca;
use crate::files::corpus::{self, ReadOptions};
use crate::{Corpus, Document, Unit};
use anyhow::{Result, bail};
use serde::Serialize;

use super::Status;
use super::collection::{self, Courses};
use super::measurer::SharedMeasurer;
use crate::app::args::{Format, Inputs, Measuring, Shared};
use crate::app::output::{BOLD, DIM, csv_row, json_line, page_width, paragraph, print, print_data, styled};

const SPARKLINE_CELLS: usize = 24;

#[derive(clap::Args)]
pub struct Args {
    /// A text file, - for standard input, or the id of a text among the inputs
    #[arg(value_name = "TEXT")]
    query: PathBuf,
    /// How many texts to list
    #[arg(short = 'n', long, default_value = "10", value_name = "N")]
    count: NonZeroUsize,
    /// How far steps may shift to meet each other, as a share of the shorter text: 0 is not at all, 1 is freely
    #[arg(long, default_value_t = BAND, value_name = "SHARE", value_parser = collection::share)]
    band: f32,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    measuring: Measuring,
}

#[derive(Serialize)]
struct Record<'a> {
    id: &'a str,
    distance: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<&'a str>,
}

pub fn run(args: &Args, shared: &Shared) -> Result<Status> {
    let format = shared.format(&[Format::Text, Format::Jsonl, Format::Csv])?;
    if is_stdin(&args.query) && args.inputs.paths.iter().any(|path| is_stdin(path)) {
        bail!("standard input can hold the text or the others, but not both");
    }
    let mut measurer = SharedMeasurer::new(&args.measuring, shared)?;
    let (mut documents, status) = collection::read(&args.inputs, shared)?;
    let query = take_query(args, shared, &mut documents)?;
    measurer.suit_to(&documents);
    let unit = *measurer.unit.get_or_insert_with(|| Unit::suited_to([(query.text.as_str(), query.markup)]));
    let steps = parallel::map(&documents, |document| measurer.count_steps(document));
    let channels = Courses::count_channels(&measurer, args.measuring.aggregate);
    explore::check_search(measurer.count_steps(&query), &steps, channels, args.band)?;
    documents.push(query);
    let courses = Courses::measure(&documents, &measurer, args.measuring.aggregate)?;
    let (others, query) = courses.series.split_at(documents.len() - 1);
    if query[0].steps() == 0 {
        bail!("{}: the text has no prose in it, so nothing is similar to it", documents[others.len()].id);
    }
    let nearest = explore::nearest(&query[0], others, args.count.get(), args.band)?;
    if nearest.is_empty() {
        bail!("the inputs hold no other text with prose in it");
    }
    let records = nearest.iter().map(|&Neighbour { index, distance }| Record {
        id: &documents[index].id,
        distance,
        label: documents[index].label.as_deref(),
    });
    match format {
        Format::Jsonl => print_data(records.map(|record| json_line(&record)).collect::<String>().as_bytes())?,
        Format::Csv => {
            let row =
                |record: Record| csv_row([record.id, &record.distance.to_string(), record.label.unwrap_or_default()]);
            print_data((csv_row(["id", "distance", "label"]) + &records.map(row).collect::<String>()).as_bytes())?;
        }
        _ => print(&text(&documents, &courses, &nearest, unit)?)?,
    }
    Ok(status)
}

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// Takes the text out of `documents` if it is among them, since it is no news that it resembles itself.
fn take_query(args: &Args, shared: &Shared, documents: &mut Vec<Document>) -> Result<Document> {
    let path = &args.query;
    if !is_stdin(path) && !corpus::file_of(path).exists() {
        let Some(at) = documents.iter().position(|document| Path::new(&document.id) == path) else {
            bail!("{}: no such file, and no text among the inputs has this id", path.display());
        };
        return Ok(documents.remove(at));
    }
    // The flag for a table's layout is about the inputs.
    let format = args.inputs.reading.options(shared).format.filter(|format| format.markup().is_some());
    let options = ReadOptions { format, ..args.inputs.reading.options(shared) };
    let found = Corpus::read_documents(std::slice::from_ref(path), &options)?;
    let [query] = <[Document; 1]>::try_from(found).map_err(|found| {
        let texts = count(found.len(), "text");
        anyhow::anyhow!("{}: holds {texts}; name one text first, then the texts to search", path.display())
    })?;
    let real_path = |document: &Document| document.path.as_ref()?.canonicalize().ok();
    let is_query = |other: &Document| {
        other.text == query.text && real_path(other).is_some_and(|path| Some(path) == real_path(&query))
    };
    documents.retain(|document| !is_query(document));
    Ok(query)
}

/// The last of the `documents` is the query.
fn text(documents: &[Document], courses: &Courses, nearest: &[Neighbour], unit: Unit) -> Result<String> {
    let (query, cells) = (documents.len() - 1, page_width());
    let rows: Vec<(usize, String)> = [(query, String::new())]
        .into_iter()
        .chain(nearest.iter().map(|neighbour| (neighbour.index, format!("{:.3}", neighbour.distance))))
        .collect();
    let main_axis = Pca::fit(rows.iter().map(|(text, _)| &courses.series[*text]), 1)?;
    let reach = 1.5 * main_axis.components()[0].variance.sqrt().max(1e-6);
    let course = |series: &Series| -> Result<String> {
        let heights = collection::heights(main_axis.transform(series)?.column(0), reach);
        Ok(fit(&sparkline(&heights, SPARKLINE_CELLS), SPARKLINE_CELLS))
    };
    let widest_id = rows.iter().map(|(text, _)| width(&documents[*text].id)).max().unwrap_or_default();
    let about = format!(
        "The nearest of {} by dynamic time warping, over {} by {unit}.",
        count(query, "text"),
        count(courses.names().len(), "channel")
    );
    let mut out = paragraph("", &about, cells) + "\n";
    out +=
        &(styled(DIM, &format!("  distance  {:>9}  {:SPARKLINE_CELLS$}  text", format!("{unit}s"), "course")) + "\n");
    for (text, distance) in rows {
        let (document, series) = (&documents[text], &courses.series[text]);
        let id = styled(if text == query { BOLD } else { anstyle::Style::new() }, &document.id);
        let padding = " ".repeat(widest_id + 2 - width(&document.id));
        let label = document.label.as_ref().map(|label| padding + &styled(DIM, label)).unwrap_or_default();
        out += &format!("  {distance:>8}  {:>9}  {}  {id}{label}\n", series.steps(), course(series)?);
    }
    Ok(out)
}
