//! `tots classify`: one verdict a text.

use crate::Analysis;
use crate::app::present::{fit, printable, width};
use crate::engine::explain::Detail;
use crate::engine::explain::json::Classified;
use crate::engine::phrases::percent;
use crate::files::settings::Choices;
use anyhow::Result;

use super::Status;
use super::batch::{Printed, Stream};
use super::expect::{Expecting, Gate, findings};
use super::extra_columns::Keeping;
use crate::app::args::{Format, Inputs, Shared};
use crate::app::output::{DIM, class_style, csv_row, print_data, styled};

pub const CSV_COLUMNS: [&str; 4] = ["id", "label", "confidence", "reason"];

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    expecting: Expecting,
    #[command(flatten)]
    keeping: Keeping,
    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(args: &Args, shared: &Shared) -> Result<Status> {
    let format = shared.format(&[Format::Text, Format::Jsonl, Format::Csv])?;
    let workspace = shared.workspace(Choices { want: args.expecting.expect.clone(), ..Choices::default() })?;
    let options = args.keeping.options(&args.inputs, shared);
    let (mut stream, gate) = (Stream::open(&args.inputs.paths, &options), Gate::new(&args.expecting));
    let own = [&CSV_COLUMNS[..], if format == Format::Jsonl { &["regions"] } else { &[] }].concat();
    let columns = args.keeping.columns(&own, format, &mut stream)?;
    if format == Format::Csv {
        print_data(columns.csv_header().as_bytes())?;
    }
    let status = stream.print_texts(&options, format, &workspace, |document, setup| {
        let analysis = setup.analyse(document, Detail::Verdict)?;
        let text = match format {
            Format::Jsonl => columns.json_line(Classified::new(&document.id, &analysis), document),
            Format::Csv => {
                csv_row(csv_cells(&document.id, &analysis)).trim_end_matches('\n').to_owned()
                    + &columns.csv_ending(document)
            }
            _ => line(&document.id, &analysis) + "\n",
        };
        let status = gate.judge(&analysis);
        // Only a text that fails pays for its reasons.
        let remarks = if status == Status::Unwanted {
            findings(document, &setup.analyse(document, Detail::Full)?)
        } else {
            Vec::new()
        };
        Ok(Printed { text, warnings: columns.warnings(document), remarks, status })
    })?;
    gate.report();
    Ok(status)
}

pub fn csv_cells(id: &str, analysis: &Analysis) -> [String; 4] {
    let confidence = analysis.verdict.map(|verdict| format!("{:.4}", verdict.confidence)).unwrap_or_default();
    [id.into(), analysis.label().unwrap_or_default().into(), confidence, analysis.reason().unwrap_or_default()]
}

/// The cells of the column that holds a label.
pub fn label_cells(analysis: &Analysis) -> usize {
    analysis.model.classes().iter().map(|class| width(class)).fold("no label".len(), usize::max)
}

/// The verdict and the text's name, without the end of the line.
pub fn line(id: &str, analysis: &Analysis) -> String {
    let (cells, id) = (label_cells(analysis), printable(id));
    match analysis.verdict {
        Ok(verdict) => {
            let label = styled(class_style(verdict.class), &fit(analysis.class_name(verdict.class), cells));
            format!("{label} {:>4}  {id}", percent(verdict.confidence))
        }
        Err(reason) => format!("{}       {id}  {}", fit("no label", cells), styled(DIM, &format!("({reason})"))),
    }
}
