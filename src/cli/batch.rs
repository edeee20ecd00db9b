//! Runs a command over every text of its inputs: on all cores, in input order, and on past a bad file.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Result, bail};
use tots::Document;
use tots::corpus::{Entry, ReadOptions, Remarks, entries_with_remarks};
use tots::parallel::map_in_order;
use tots::settings::{Setup, Workspace};

use super::Status;
use super::args::Format;
use super::output::{note, print, print_data, report_error, warn};

/// What a command has to say of one text.
#[derive(Default)]
pub struct Printed {
    /// For standard output.
    pub text: String,
    /// For standard error, once each.
    pub warnings: Vec<String>,
    pub status: Status,
}

impl From<String> for Printed {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

/// `render` gives nothing for a text that is left out.
pub fn for_each_entry(
    inputs: &[PathBuf],
    options: &ReadOptions,
    format: Format,
    render: impl Fn(Entry) -> tots::Result<Option<Printed>> + Sync,
) -> Result<Status> {
    let (mut status, mut texts, mut told) = (Status::Success, 0, HashSet::new());
    let bytes = |entry: &tots::Result<Entry>| entry.as_ref().map_or(0, Entry::bytes);
    let write = |results: Vec<tots::Result<Option<Printed>>>| {
        let mut out = String::new();
        for result in results {
            texts += 1;
            match result {
                Ok(None) => {}
                Ok(Some(printed)) => {
                    printed
                        .warnings
                        .iter()
                        .filter(|&warning| told.insert(warning.clone()))
                        .for_each(|warning| warn(warning));
                    out += &printed.text;
                    status = status.max(printed.status);
                }
                Err(error) => {
                    // A broken model or settings file fails every text alike.
                    if !matches!(error, tots::Error::Options(_) | tots::Error::Embedding(_))
                        || told.insert(error.to_string())
                    {
                        report_error(&error);
                    }
                    status = Status::Failed;
                }
            }
        }
        if format == Format::Text { print(&out) } else { print_data(out.as_bytes()) }
    };
    let remarks = Remarks::default();
    map_in_order(entries_with_remarks(inputs, options, &remarks), bytes, |entry| render(entry?), write)?;
    remarks.notes().iter().for_each(|text| note(text));
    if texts == 0 && inputs.iter().any(|input| input.is_dir()) {
        bail!("found no texts; in a folder tots reads .txt, .md and .docx files, and a table has to be named itself");
    }
    Ok(status)
}

/// The same, with each text read and its model and settings found.
pub fn for_each_text(
    inputs: &[PathBuf],
    options: &ReadOptions,
    format: Format,
    workspace: &Workspace,
    render: impl Fn(&Document, &Setup) -> tots::Result<Printed> + Sync,
) -> Result<Status> {
    for_each_entry(inputs, options, format, |entry| {
        let Some(setup) = workspace.setup_for(entry.path())? else { return Ok(None) };
        let mut printed = render(&entry.load(options)?, &setup)?;
        printed.warnings.extend_from_slice(&setup.warnings);
        Ok(Some(printed))
    })
}
