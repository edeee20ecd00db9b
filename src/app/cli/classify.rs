//! `tots classify`: one verdict a text and, where something is wanted, what to mend.

use crate::engine::explain::json::Classified;
use crate::engine::explain::{Detail, Extent};
use crate::files::settings::Setup;
use crate::{Analysis, Document};
use anyhow::Result;

use super::Status;
use super::baseline::{self, Baselines, Change};
use super::batch::{Printed, Stream};
use super::expect::{Expecting, Gate};
use super::extra_columns::{Columns, Keeping};
use super::findings::repository::Repository;
use super::findings::{Findings, github, sarif, unchecked};
use crate::app::args::{Format, Inputs, Shared};
use crate::app::output::{csv_row, print_data};
use crate::app::verdict::{CSV_COLUMNS, csv_cells, has_scores, is_stream, line, score_cell};
use crate::app::wish::require_wish_kept;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    expecting: Expecting,
    #[command(flatten)]
    baselines: baseline::Args,
    #[command(flatten)]
    keeping: Keeping,
    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(args: &Args, shared: &Shared) -> Result<Status> {
    let format = shared.format(&[Format::Text, Format::Jsonl, Format::Csv, Format::Sarif, Format::Github])?;
    let workspace = shared.workspace(args.expecting.wishing.choices())?;
    let (inputs, options) = (&args.inputs.paths, args.keeping.options(&args.inputs, shared));
    let needy_flag = match format {
        Format::Sarif => Some("--format sarif"),
        Format::Github => Some("--format github"),
        _ => args.baselines.flag(),
    };
    let gate = Gate::new(&args.expecting, needy_flag, &workspace, inputs, &options)?;
    let baselines = Baselines::open(&args.baselines, inputs, &options)?;
    let has_scores = match format {
        Format::Csv => has_scores(&workspace, inputs, &options),
        // An object needs no header, so all that matters is whether a table's own `score` would clash.
        Format::Jsonl => {
            let tables: Vec<_> = inputs.iter().filter(|input| is_stream(input, &options)).cloned().collect();
            has_scores(&workspace, &tables, &options)
        }
        _ => false,
    };
    let more = [has_scores.then_some("score"), (format == Format::Jsonl).then_some("regions")];
    let own: Vec<_> = CSV_COLUMNS.into_iter().chain(more.into_iter().flatten()).collect();
    let mut stream = Stream::open(inputs, &options);
    let columns = args.keeping.columns(&own, format, &mut stream)?;
    if format == Format::Csv {
        print_data(columns.csv_header().as_bytes())?;
    }

    let repository = Repository::around(workspace.home());
    let check = Check { format, has_scores, columns, repository, gate: &gate, baselines: &baselines };
    let render = |document: &Document, setup: &Setup| check.render(document, setup);
    let status = if format == Format::Sarif {
        let mut results = String::new();
        let status = stream.write_texts(&options, &gate, render, |lines| {
            results += lines;
            Ok(())
        })?;
        print_data(sarif::log(&results, &check.repository, status != Status::Failed).as_bytes())?;
        status
    } else {
        stream.print_texts(&options, format, &gate, render)?
    };
    baselines.finish(status)
}

/// What any thread needs to tell of one text.
struct Check<'a> {
    format: Format,
    has_scores: bool,
    columns: Columns,
    repository: Repository,
    gate: &'a Gate<'a>,
    baselines: &'a Baselines,
}

impl Check<'_> {
    fn render(&self, document: &Document, setup: &Setup) -> crate::Result<Printed> {
        if self.baselines.holds(document) {
            return Ok(Printed::default());
        }
        require_wish_kept(setup)?;
        let analysis = if self.format == Format::Jsonl {
            setup.analyse_for(Extent::Regions, document, Detail::Words)?
        } else {
            setup.analyse_for(Extent::Label, document, Detail::Verdict)?
        };
        let baseline = self.baselines.take(document, &analysis, setup);
        let status = self.gate.judge(document, &analysis, setup, baseline.as_ref());
        let mut printed =
            Printed { status, warnings: self.columns.warnings(document), ..self.verdict(document, &analysis).into() };
        printed.warnings.extend(baseline.as_ref().and_then(|baseline| baseline.warning.clone()));
        if status == Status::Failed {
            printed.remarks.push(unchecked(document, &analysis));
            match self.format {
                Format::Sarif => printed.text = sarif::unchecked(document, &analysis, &self.repository),
                Format::Github => printed.text = github::unchecked(document, &analysis, &self.repository),
                _ => {}
            }
            return Ok(printed);
        }

        let (told, clause) = match baseline {
            None => (vec![true; analysis.findings().len()], ""),
            Some(baseline) => (baseline.is_new, since_baseline(baseline.change)),
        };
        let is_annotated = matches!(self.format, Format::Sarif | Format::Github) && told.contains(&true);
        // Only a text whose findings are told pays for their wording.
        if status == Status::Unwanted || is_annotated {
            let analysis = setup.analyse_for_drawing(Extent::Regions, document)?;
            let findings = Findings::new(document, &analysis, &told, status == Status::Unwanted);
            if findings.are_errors {
                printed.remarks = findings.lines(clause);
            }
            match self.format {
                Format::Sarif => printed.text = sarif::results(&findings, &self.repository),
                Format::Github => printed.text = github::annotations(&findings, &self.repository),
                _ => {}
            }
        }
        Ok(printed)
    }

    /// Nothing in the formats that hold only findings.
    fn verdict(&self, document: &Document, analysis: &Analysis) -> String {
        match self.format {
            Format::Text => line(&document.id, analysis) + "\n",
            Format::Jsonl => self.columns.json_line(Classified::new(&document.id, analysis), document),
            Format::Csv => {
                let cells =
                    csv_cells(&document.id, analysis).into_iter().chain(self.has_scores.then(|| score_cell(analysis)));
                csv_row(cells).trim_end_matches('\n').to_owned() + &self.columns.csv_ending(document)
            }
            _ => String::new(),
        }
    }
}

/// Why the baseline does not let a text pass.
fn since_baseline(change: Change) -> &'static str {
    match change {
        Change::NoWorse => "; the baseline does not cover what follows",
        Change::Worse => "; it is worse than in the baseline",
        Change::NewFailure => "; it did not fail in the baseline",
    }
}
