//! `tots classify`: one verdict a text.

use anyhow::Result;
use tots::Analysis;
use tots::analysis::Detail;
use tots::analysis::json::Classified;
use tots::phrases::percent;
use tots::present::{fit, printable, width};
use tots::settings::Choices;

use super::Status;
use super::args::{Format, Inputs, Shared};
use super::batch::{self, Printed};
use super::output::{DIM, class_style, csv_row, json_line, print_data, styled};

#[derive(clap::Args)]
pub struct Args {
    /// Exit with 1 when a text is of none of these classes
    #[arg(long, value_delimiter = ',', value_name = "LABEL")]
    expect: Vec<String>,
    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(args: &Args, shared: &Shared) -> Result<Status> {
    let format = shared.format(&[Format::Text, Format::Jsonl, Format::Csv])?;
    let workspace = shared.workspace(Choices { want: args.expect.clone(), ..Choices::default() })?;
    if format == Format::Csv {
        print_data(csv_row(["id", "label", "confidence", "reason"]).as_bytes())?;
    }
    batch::for_each_text(
        &args.inputs.paths,
        &args.inputs.reading.options(shared),
        format,
        &workspace,
        |document, setup| {
            let analysis = setup.analyse(document, Detail::Verdict)?;
            let text = match format {
                Format::Jsonl => json_line(&Classified::new(&document.id, &analysis)),
                Format::Csv => csv(&document.id, &analysis),
                _ => line(&document.id, &analysis),
            };
            Ok(Printed {
                status: if analysis.is_unwanted() { Status::Unwanted } else { Status::Success },
                ..text.into()
            })
        },
    )
}

fn csv(id: &str, analysis: &Analysis) -> String {
    let confidence = analysis.verdict.map(|verdict| format!("{:.4}", verdict.confidence)).unwrap_or_default();
    csv_row([id, analysis.label().unwrap_or_default(), &confidence, &analysis.reason().unwrap_or_default()])
}

fn line(id: &str, analysis: &Analysis) -> String {
    let cells = analysis.model.classes().iter().map(|class| width(class)).fold("no label".len(), usize::max);
    let id = printable(id);
    match analysis.verdict {
        Ok(verdict) => {
            let label = styled(class_style(verdict.class), &fit(analysis.class_name(verdict.class), cells));
            format!("{label} {:>4}  {id}\n", percent(verdict.confidence))
        }
        Err(reason) => format!("{}       {id}  {}\n", fit("no label", cells), styled(DIM, &format!("({reason})"))),
    }
}
