//! `tots explain`: each text with its verdict, the tests that led there, and the passages that decide it.

mod page;

use crate::Document;
use crate::engine::explain::json::Explained;
use crate::engine::explain::{Detail, Extent};
use crate::files::settings::{Choices, Setup};
use anyhow::{Result, ensure};

use super::Status;
use super::batch::{Printed, Stream};
use super::expect::{Expecting, Gate};
use super::findings::unchecked;
use crate::app::args::{Format, Inputs, Shared};
use crate::app::output::{json_line, page_width};
use crate::app::report::{Explanation, svg, terminal};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    expecting: Expecting,
    /// Mark every passage, and not only the strongest three
    #[arg(long)]
    all: bool,
    /// The channels to draw [default: those that the model leans on]
    #[arg(long, value_delimiter = ',', value_name = "NAMES")]
    channels: Vec<String>,
    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(args: &Args, shared: &Shared) -> Result<Status> {
    let format = shared.format(&[Format::Text, Format::Jsonl, Format::Html, Format::Svg])?;
    let choices = Choices { channels: args.channels.clone(), ..args.expecting.wishing.choices() };
    let (workspace, options) = (shared.workspace(choices)?, args.inputs.reading.options(shared));
    let (inputs, cells) = (&args.inputs.paths, page_width());
    let gate = Gate::new(&args.expecting, None, &workspace, inputs, &options)?;
    let render = |document: &Document, setup: &Setup| {
        if let Some(name) = args.channels.iter().find(|name| setup.model.channel_named(name).is_none()) {
            let problem = format!("the model has no channel {name:?}; `tots channels -m MODEL` lists its own");
            return Err(crate::Error::Options(problem));
        }
        let analysis = match format {
            Format::Jsonl => setup.analyse_for(Extent::Regions, document, Detail::Full)?,
            _ => setup.analyse_for_drawing(if args.all { Extent::All } else { Extent::TopRegions }, document)?,
        };
        let regions = if args.all { &analysis.regions } else { analysis.top_regions() };
        let explanation = || Explanation::new(document, setup, &analysis, regions);
        let text = match format {
            Format::Jsonl => json_line(&Explained::new(&document.id, &analysis)),
            Format::Html => page::part(&explanation()),
            Format::Svg => svg::picture(&explanation()),
            _ => terminal::page(&explanation(), cells),
        };
        let status = gate.judge(document, &analysis, setup, None);
        let remarks = if status == Status::Failed { vec![unchecked(document, &analysis)] } else { Vec::new() };
        Ok(Printed { status, remarks, ..text.into() })
    };
    let mut stream = Stream::open(inputs, &options);
    if format == Format::Svg {
        let (_, has_more) = stream.peek(1);
        ensure!(!has_more, "--format svg draws one text; name one, or use --format html");
    }
    if format == Format::Html {
        return page::print(stream, inputs, &options, &gate, render);
    }
    stream.print_texts(&options, format, &gate, render)
}
