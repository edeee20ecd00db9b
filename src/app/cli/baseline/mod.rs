//! `--write-baseline` records today's findings, and `--baseline` lets them pass.

mod compare;
mod file;
mod measure;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;

use super::Status;
use crate::app::output::note;
use crate::app::verdict::is_stream;
use crate::engine::parallel::lock;
use crate::engine::phrases::count;
use crate::files::corpus::ReadOptions;
use crate::files::settings::Setup;
use crate::{Analysis, Document};

use compare::Known;
pub use compare::{Change, Comparison};
use file::{BaselineFile, Name, Record};
use measure::Current;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Fail only on what is new or worse since this file was written
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Record today's findings in this file, and pass; with --baseline, only if that check passes
    #[arg(long, value_name = "FILE")]
    write_baseline: Option<PathBuf>,
}

impl Args {
    /// One that was given.
    pub fn flag(&self) -> Option<&'static str> {
        self.baseline.as_ref().map(|_| "--baseline").or(self.write_baseline.as_ref().map(|_| "--write-baseline"))
    }
}

/// The baseline that is read and the one that is written, either or neither. Any thread may use it.
pub struct Baselines {
    known: Option<Known>,
    written: Option<BaselineFile>,
    /// Old records that lie outside the inputs.
    kept: Vec<Record>,
    /// One for each text of this run, even if it has no findings.
    records: Mutex<Vec<Record>>,
}

impl Baselines {
    pub fn open(args: &Args, inputs: &[PathBuf], options: &ReadOptions) -> Result<Self> {
        let known = args.baseline.as_ref().map(|path| Known::read(BaselineFile::at(path), options.encoding));
        let (known, written) = (known.transpose()?, args.write_baseline.as_deref().map(BaselineFile::at));
        let kept = written.as_ref().map(|file| outside(file, inputs, options)).transpose()?;
        Ok(Self { known, written, kept: kept.unwrap_or_default(), records: Mutex::default() })
    }

    /// Whether a text is one of the baselines' own files.
    pub fn holds(&self, document: &Document) -> bool {
        self.known.iter().map(|known| &known.file).chain(&self.written).any(|file| file.is(document))
    }

    /// Records a text, and compares it. Nothing without a baseline, a wish or a label.
    pub fn take(&self, document: &Document, analysis: &Analysis, setup: &Setup) -> Option<Comparison> {
        let file = self.known.as_ref().map(|known| &known.file).or(self.written.as_ref());
        let file = file.filter(|_| analysis.has_wish() && analysis.verdict.is_ok())?;
        let text = Current::of(file.name_of(document), document, analysis, setup);
        let comparison = match &self.known {
            Some(known) => known.compare(&text, setup.model.unit()),
            None => {
                let is_new = vec![false; text.record.findings.len()];
                Comparison { change: Change::NoWorse, is_new, mended: 0, warning: None }
            }
        };
        if let Some(written) = &self.written {
            let record = Record { name: written.name_of(document), ..text.record };
            lock(&self.records).push(record);
        }
        Some(comparison)
    }

    /// Writes the new baseline, unless the run has failed.
    pub fn finish(self, status: Status) -> Result<Status> {
        let Some(file) = self.written else { return Ok(status) };
        if status != Status::Success {
            note(&format!("{} was not written, since the check did not pass", file.path.display()));
            return Ok(status);
        }
        let mut records = self.records.into_inner().unwrap_or_else(PoisonError::into_inner);
        // A link may have led the run outside its inputs.
        let reached: HashSet<Name> = records.iter().map(|record| record.name.clone()).collect();
        records.extend(self.kept.into_iter().filter(|record| !reached.contains(&record.name)));
        records.retain(|record| record.fails || !record.findings.is_empty());
        let (findings, texts) = (records.iter().map(|record| record.findings.len()).sum(), records.len());
        file.write(records)?;
        note(&format!("wrote {}: {} in {}", file.path.display(), count(findings, "finding"), count(texts, "text")));
        Ok(status)
    }
}

/// The old records of texts that a run over `inputs` does not reach. They are kept.
fn outside(file: &BaselineFile, inputs: &[PathBuf], options: &ReadOptions) -> Result<Vec<Record>> {
    let has_rows = inputs.iter().any(|input| is_stream(input, options));
    let inputs: Vec<PathBuf> = inputs.iter().filter_map(|input| input.canonicalize().ok()).collect();
    let is_outside = |record: &Record| match &record.name {
        Name::Id(_) => !has_rows,
        name => {
            let path = file.file_named(name).and_then(|path| path.canonicalize().ok());
            path.is_some_and(|path| !inputs.iter().any(|input| path.starts_with(input)))
        }
    };
    Ok(file.read_to_replace()?.into_iter().filter(is_outside).collect())
}
