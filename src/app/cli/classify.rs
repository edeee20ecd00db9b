//! `tots classify`: one verdict a text.

use crate::engine::explain::Detail;
use crate::engine::explain::json::Classified;
use crate::files::settings::Choices;
use anyhow::Result;

use super::Status;
use super::batch::{Printed, Stream};
use super::expect::{Expecting, Gate, findings, unchecked};
use super::extra_columns::Keeping;
use crate::app::args::{Format, Inputs, Shared};
use crate::app::output::{csv_row, print_data};
use crate::app::verdict::{CSV_COLUMNS, csv_cells, line};
use crate::app::wish::require_wish_kept;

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
    let gate = Gate::new(&args.expecting, &workspace, &args.inputs.paths, &options)?;
    let mut stream = Stream::open(&args.inputs.paths, &options);
    let own = [&CSV_COLUMNS[..], if format == Format::Jsonl { &["score", "regions"][..] } else { &[] }].concat();
    let columns = args.keeping.columns(&own, format, &mut stream)?;
    if format == Format::Csv {
        print_data(columns.csv_header().as_bytes())?;
    }
    stream.print_texts(&options, format, &gate, |document, setup| {
        require_wish_kept(setup)?;
        let analysis =
            setup.analyse(document, if format == Format::Jsonl { Detail::Words } else { Detail::Verdict })?;
        let text = match format {
            Format::Jsonl => columns.json_line(Classified::new(&document.id, &analysis), document),
            Format::Csv => {
                csv_row(csv_cells(&document.id, &analysis)).trim_end_matches('\n').to_owned()
                    + &columns.csv_ending(document)
            }
            _ => line(&document.id, &analysis) + "\n",
        };
        let status = gate.judge(document, &analysis, setup);
        let remarks = match status {
            Status::Success => Vec::new(),
            // Only a text that fails pays for its reasons.
            Status::Unwanted => findings(document, &setup.analyse(document, Detail::Full)?),
            Status::Failed => vec![unchecked(document, &analysis)],
        };
        Ok(Printed { text, warnings: columns.warnings(document), remarks, status })
    })
}
