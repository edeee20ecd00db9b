//! `tots motifs`: each text's recurring passages and its most unusual one.

use std::num::NonZeroUsize;

use crate::Document;
use crate::app::present::fit;
use crate::engine::explore::{MotifOptions, Motifs, Passage};
use crate::engine::phrases::{count, list};
use crate::engine::text::Step;
use anstyle::Style;
use anyhow::{Result, bail};
use serde_json::{Value, json};

use super::measurer::SharedMeasurer;
use super::{Status, batch, collection};
use crate::app::args::{Format, Inputs, Measuring, Shared};
use crate::app::output::{BOLD, DIM, class_style, csv_row, json_line, page_width, paragraph, print_data, styled};

/// A passage is quoted up to this many steps, and a motif's places are listed up to that many.
const QUOTED_STEPS: usize = 4;
const LISTED_PLACES: usize = 12;

#[derive(clap::Args)]
pub struct Args {
    /// The fewest steps in a passage [default: 3 lines, 2 sentences, 1 paragraph or 8 words]
    #[arg(long, value_name = "STEPS")]
    window: Option<NonZeroUsize>,
    /// The most recurring passages to give for a text
    #[arg(short = 'n', long, default_value_t = MotifOptions::default().count, value_name = "N")]
    count: usize,
    /// How alike passages must be to recur, from 0 (as any two are) to 1 (exactly)
    #[arg(long, default_value_t = MotifOptions::default().closeness, value_name = "SHARE", value_parser = collection::share)]
    closeness: f32,
    /// Compare passages by their shape alone, whatever their level
    #[arg(long, alias = "z-normalize")]
    z_normalise: bool,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    measuring: Measuring,
}

pub fn run(args: &Args, shared: &Shared) -> Result<Status> {
    let format = shared.format(&[Format::Text, Format::Jsonl, Format::Csv])?;
    if args.measuring.aggregate.is_some() {
        bail!("motifs are found over the channels themselves; choose them with --features in place of --aggregate");
    }
    let (measurer, reading) = (SharedMeasurer::new(&args.measuring, shared)?, args.inputs.reading.options(shared));
    let Args { window, count, closeness, z_normalise, .. } = *args;
    let (options, cells) =
        (MotifOptions { window: window.map(NonZeroUsize::get), count, closeness, z_normalise }, page_width());
    if format == Format::Csv {
        let headings = ["id", "kind", "motif", "first_line", "last_line", "start", "end", "closeness", "text"];
        print_data(csv_row(headings).as_bytes())?;
    }
    batch::for_each_entry(&args.inputs.paths, &reading, format, |entry| {
        let document = entry.load(&reading)?;
        let (steps, unit) = (measurer.count_steps(&document), measurer.unit_for(&document));
        Motifs::check_length(steps, unit, &measurer.features, &options).map_err(|error| error.at(&document.id))?;
        let measured = measurer.measure(&document)?;
        let motifs =
            Motifs::of_measured(&measured, &measurer.features, &options).map_err(|error| error.at(&document.id))?;
        let printed = match format {
            Format::Jsonl => json_line(&record(&document, &motifs)),
            Format::Csv => rows(&document, &motifs),
            _ => Page { document: &document, steps: &measured.steps, motifs: &motifs, cells }.text(),
        };
        Ok(Some(printed.into()))
    })
}

fn record(document: &Document, motifs: &Motifs) -> Value {
    let region = |Passage { span, first_line, last_line, .. }: &Passage| json!({"start": span.start, "end": span.end, "first_line": first_line, "last_line": last_line});
    let recurring = motifs.recurring.iter().map(|motif| {
        let regions: Vec<_> = motif.occurrences.iter().map(region).collect();
        json!({"steps": motif.occurrences[0].steps.len(), "closeness": motif.closeness, "regions": regions})
    });
    let unusual = motifs.unusual.as_ref().map(
        |unusual| json!({"region": region(&unusual.passage), "distance": unusual.distance, "traits": unusual.traits}),
    );
    json!({"id": document.id, "unit": motifs.unit, "window": motifs.window, "motifs": recurring.collect::<Vec<_>>(), "unusual": unusual})
}

fn rows(document: &Document, motifs: &Motifs) -> String {
    let row = |kind: &str, number: &str, passage: &Passage, closeness: &str| {
        let place =
            [passage.first_line, passage.last_line, passage.span.start, passage.span.end].map(|at| at.to_string());
        let place = place.iter().map(String::as_str);
        csv_row(
            [&document.id, kind, number]
                .into_iter()
                .chain(place)
                .chain([closeness, &document.text[passage.span.clone()]]),
        )
    };
    let recurring = motifs.recurring.iter().zip(1..).flat_map(|(motif, number): (_, usize)| {
        motif
            .occurrences
            .iter()
            .map(move |passage| row("recurring", &number.to_string(), passage, &motif.closeness.to_string()))
    });
    recurring.chain(motifs.unusual.iter().map(|unusual| row("unusual", "", &unusual.passage, ""))).collect()
}

struct Page<'a> {
    document: &'a Document,
    steps: &'a [Step],
    motifs: &'a Motifs,
    cells: usize,
}

impl Page<'_> {
    fn text(&self) -> String {
        let Motifs { unit, window, recurring, unusual } = self.motifs;
        let steps = |number| count(number, &unit.to_string());
        let mut out = format!("{}  {}\n", styled(BOLD, &self.document.id), styled(DIM, &steps(self.steps.len())));
        if self.steps.len() / 2 < *window {
            return out + &format!("  Too short to compare two passages of {}.\n\n", steps(*window));
        }
        out += &format!("  {}\n", self.map());
        for (at, motif) in recurring.iter().enumerate() {
            let heading = format!("Recurs at {}: {}", lines(&motif.occurrences), motif.message(*unit));
            out += &self.section(&mark(Some(at)), &heading, &motif.occurrences[0]);
        }
        if recurring.is_empty() {
            out += "  No passage recurs.\n";
        }
        if let Some(unusual) = unusual {
            let heading =
                format!("Most unusual at {}: {}", lines(std::slice::from_ref(&unusual.passage)), unusual.message());
            out += &self.section(&mark(None), &heading, &unusual.passage);
        }
        out + "\n"
    }

    /// The whole text on one row, with each passage's mark where it lies.
    fn map(&self) -> String {
        let mut map = vec!["·".to_owned(); self.steps.len().min(self.cells - 4)];
        let recurring = self.motifs.recurring.iter().enumerate().rev();
        let recurring =
            recurring.flat_map(|(at, motif)| motif.occurrences.iter().map(move |passage| (Some(at), passage)));
        for (motif, passage) in recurring.chain(self.motifs.unusual.iter().map(|unusual| (None, &unusual.passage))) {
            let [first, last] =
                [passage.steps.start, passage.steps.end - 1].map(|step| step * map.len() / self.steps.len());
            map[first..=last].fill(mark(motif));
        }
        map.concat()
    }

    fn section(&self, mark: &str, heading: &str, passage: &Passage) -> String {
        let source = &self.document.text[passage.span.clone()];
        let quoted: Vec<&str> = match self.motifs.unit {
            crate::Unit::Word => vec![source],
            _ => {
                self.steps[passage.steps.clone()].iter().map(|step| &self.document.text[step.start..step.end]).collect()
            }
        };
        let row = |text: &str| format!("    {} {}\n", styled(DIM, "│"), fit(text, self.cells - 6).trim_end());
        let rest = (quoted.len() > QUOTED_STEPS).then_some("…");
        let quotation: String = quoted.into_iter().take(QUOTED_STEPS).chain(rest).map(row).collect();
        paragraph(&format!("  {mark} "), heading, self.cells) + &quotation
    }
}

/// A letter for a recurring passage, and "!" for the unusual one.
fn mark(motif: Option<usize>) -> String {
    let letter = |at: usize| char::from(b'A' + (at % 26) as u8);
    styled(motif.map_or(Style::new(), class_style).bold(), &motif.map_or('!', letter).to_string())
}

/// As in "lines 5–8 and 21–24".
fn lines(passages: &[Passage]) -> String {
    let place = |&Passage { first_line, last_line, .. }: &Passage| {
        if first_line == last_line { first_line.to_string() } else { format!("{first_line}–{last_line}") }
    };
    let mut places: Vec<String> = passages.iter().map(place).collect();
    places.dedup();
    let more = places.drain(places.len().min(LISTED_PLACES)..).count();
    places.extend((more > 0).then(|| format!("{more} more")));
    let is_one = passages[0].first_line == passages[passages.len() - 1].last_line;
    format!("{} {}", if is_one { "line" } else { "lines" }, list(&places, "and"))
}
