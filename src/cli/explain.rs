//! `tots explain`: the verdict, its path, its strongest passages, and the text with a sparkline of each step.

use anyhow::Result;
use tots::analysis::json::Explained;
use tots::analysis::{Detail, Region, rules};
use tots::phrases::percent;
use tots::present::{bar, fit, printable, sparkline, width, wrap};
use tots::settings::{Choices, Setup};
use tots::{Analysis, Document};

use super::Status;
use super::args::{Format, Inputs, Shared};
use super::batch::{self, Printed};
use super::output::{BOLD, DIM, class_style, json_line, page_width, paragraph, styled};

/// The cells of one channel's column, its gap included.
const COLUMN: usize = 5;

#[derive(clap::Args)]
pub struct Args {
    /// Mark only what pulls away from these classes, and exit with 1 when a text is of none of them
    #[arg(long, value_delimiter = ',', value_name = "LABEL")]
    expect: Vec<String>,
    /// Mark every region, and not only the strongest three
    #[arg(long)]
    all: bool,
    /// The channels to draw [default: those that the model leans on]
    #[arg(long, value_delimiter = ',', value_name = "NAMES")]
    channels: Vec<String>,
    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(args: &Args, shared: &Shared) -> Result<Status> {
    let (format, cells) = (shared.format(&[Format::Text, Format::Jsonl])?, page_width());
    let workspace = shared.workspace(Choices {
        want: args.expect.clone(),
        channels: args.channels.clone(),
        ..Choices::default()
    })?;
    batch::for_each_text(
        &args.inputs.paths,
        &args.inputs.reading.options(shared),
        format,
        &workspace,
        |document, setup| {
            if let Some(name) = args.channels.iter().find(|name| setup.model.channel_named(name).is_none()) {
                return Err(tots::Error::Options(format!(
                    "the model has no channel {name:?}; `tots channels -m MODEL` lists its own"
                )));
            }
            let analysis = setup.analyse(document, Detail::Full)?;
            let regions = if args.all { &analysis.regions } else { analysis.top_regions() };
            let text = match format {
                Format::Jsonl => json_line(&Explained::new(&document.id, &analysis)),
                _ => Page { document, setup, analysis: &analysis, regions, cells }.render(),
            };
            Ok(Printed {
                status: if analysis.is_unwanted() { Status::Unwanted } else { Status::Success },
                ..text.into()
            })
        },
    )
}

struct Page<'a> {
    document: &'a Document,
    setup: &'a Setup,
    analysis: &'a Analysis,
    regions: &'a [Region],
    cells: usize,
}

impl Page<'_> {
    /// The reasons come last, where a terminal leaves them in view below a long text.
    fn render(&self) -> String {
        let title = format!(
            "{}  {}\n",
            styled(BOLD, &self.document.id),
            styled(DIM, &format!("model {}", self.setup.model_name()))
        );
        let sections = [title, self.text(), self.passages(), self.verdict()];
        sections.into_iter().filter(|section| !section.is_empty()).map(|section| section + "\n").collect()
    }

    fn verdict(&self) -> String {
        let analysis = self.analysis;
        let verdict = match analysis.verdict {
            Ok(verdict) => verdict,
            Err(reason) => return paragraph(&styled(BOLD, "No label: "), &format!("{reason}."), self.cells),
        };
        let label = styled(class_style(verdict.class).bold(), analysis.class_name(verdict.class));
        let mut out = format!("{} {label}, {} sure\n", styled(BOLD, "Verdict:"), percent(verdict.confidence));
        for test in &analysis.path {
            out += &paragraph(if test.passed { "  yes  " } else { "  no   " }, &analysis.test_text(test), self.cells);
        }
        let aggregate = analysis.model.aggregator().map(|aggregator| {
            let (channels, loadings) = (analysis.model.features().channels_with_embedding(), &analysis.loadings);
            rules::loadings_text(aggregator.aggregation.name(), &channels, loadings)
        });
        out.extend(aggregate.into_iter().chain(analysis.margin_text()).map(|text| paragraph("  ", &text, self.cells)));
        out
    }

    fn passages(&self) -> String {
        let analysis = self.analysis;
        let heading = match () {
            () if self.regions.is_empty() => return String::new(),
            () if !analysis.wanted.is_empty() => "Passages that pull away from what is wanted",
            () if self.regions.iter().all(|region| region.shapelet.is_none()) => "Passages with most evidence",
            () => "Passages that decide it",
        };
        let mut out = styled(BOLD, heading) + "\n";
        for (rank, region) in (1..).zip(self.regions) {
            let style = class_style(region.supports);
            let lines = if region.first_line == region.last_line {
                format!("line {}", region.first_line)
            } else {
                format!("lines {}–{}", region.first_line, region.last_line)
            };
            out += &format!(
                "{} {lines}, {}\n",
                styled(style.bold(), &format!("{rank:>3}")),
                styled(style, analysis.class_name(region.supports))
            );
            out.extend(analysis.region_reasons(region).iter().map(|reason| paragraph("      ", reason, self.cells)));
        }
        let hidden = analysis.regions.len() - self.regions.len();
        out + &if hidden > 0 {
            styled(DIM, &format!("    and {hidden} more, with --all")) + "\n"
        } else {
            String::new()
        }
    }

    fn text(&self) -> String {
        let (analysis, model) = (self.analysis, &self.analysis.model);
        let Some(last) = analysis.steps.last() else { return String::new() };
        let channels = self.setup.shown_channels(if self.cells < 80 { 2 } else { 4 });
        let digits = last.line.to_string().len().max(4);
        let gutter = digits + 1 + COLUMN * channels.len() + 4;
        let labels: String = channels.iter().map(|&channel| fit(&model.channel(channel).label, COLUMN)).collect();
        let mut out = styled(DIM, format!("{:>digits$} {labels}", "line").trim_end()) + "\n";
        for (at, step) in analysis.steps.iter().enumerate() {
            let region = self.regions.iter().enumerate().find(|(_, region)| region.steps.contains(&at));
            let style = region.map(|(_, region)| class_style(region.supports)).unwrap_or_default();
            let starts_line = at == 0 || analysis.steps[at - 1].line != step.line;
            let number =
                styled(DIM, &format!("{:>digits$}", if starts_line { step.line.to_string() } else { String::new() }));
            let bars: String = channels
                .iter()
                .map(|&channel| format!("{0}{0}{0}  ", bar(analysis.percentiles.column(channel)[at])))
                .collect();
            let rank = region
                .filter(|(_, region)| region.steps.start == at)
                .map(|(rank, _)| (rank + 1).to_string())
                .unwrap_or_default();
            let edge = styled(style, if region.is_some() { "┃" } else { " " });
            let words = self.document.text[step.start..step.end].split_whitespace().collect::<Vec<_>>().join(" ");
            let mut lead = format!("{number} {bars}{}", styled(style.bold(), &format!("{rank:>2}")));
            for row in wrap(&words, self.cells.saturating_sub(gutter).max(20)) {
                out += &format!("{lead}{edge} {}\n", styled(style, words[row].trim_end()));
                lead = " ".repeat(gutter - 2);
            }
        }
        out + "\n" + &self.legend(&channels)
    }

    /// Each column's meaning, with its course over the whole text.
    fn legend(&self, channels: &[usize]) -> String {
        let (analysis, model) = (self.analysis, &self.analysis.model);
        let names: Vec<_> = channels
            .iter()
            .map(|&channel| model.channel(channel))
            .map(|channel| (channel.noun(model.unit()), channel.label))
            .collect();
        let cells = names.iter().map(|(noun, _)| width(noun)).max().unwrap_or_default();
        let rows = channels.iter().zip(names).map(|(&channel, (noun, label))| {
            let course = sparkline(analysis.percentiles.column(channel), self.cells.saturating_sub(cells + 10).min(60));
            format!("  {} {}  {course}\n", styled(DIM, &fit(&label, 4)), fit(&printable(&noun), cells))
        });
        let heading = format!("Each {}, start to end", model.unit());
        format!(
            "{} {}\n{}",
            styled(BOLD, &heading),
            styled(DIM, "(▁ low, █ high, against the training texts)"),
            rows.collect::<String>()
        )
    }
}
