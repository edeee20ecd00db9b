//! Runs a command over every text of its inputs: on all cores, in input order, and on past a bad file.

use std::collections::HashSet;
use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::Document;
use crate::engine::parallel::map_in_order;
use crate::files::corpus::{Entry, ReadOptions, Remarks, entries_with_remarks};
use crate::files::settings::Setup;
use anyhow::{Result, bail};

use super::Status;
use super::expect::Gate;
use crate::app::args::Format;
use crate::app::output::{is_closed, note, print_part, remark, report_error, unless_closed, warn};

pub const NO_TEXTS: &str =
    "found no texts; in a folder tots reads .txt, .md and .docx files, and a table has to be named itself";
/// Looking ahead stops once it holds this many bytes of text.
const AHEAD_BYTES: usize = 20_000_000;
/// Output is gathered into writes of about this size.
const WRITE_BYTES: usize = 1 << 16;

/// What a command has to say of one text.
#[derive(Default)]
pub struct Printed {
    /// For standard output.
    pub text: String,
    /// For standard error, once each.
    pub warnings: Vec<String>,
    /// For standard error, after the text, a line each.
    pub remarks: Vec<String>,
    pub status: Status,
}

impl From<String> for Printed {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

/// The texts of some inputs, read as they are needed.
pub struct Stream {
    ahead: Vec<crate::Result<Entry>>,
    rest: Box<dyn Iterator<Item = crate::Result<Entry>> + Send>,
    has_folder: bool,
    passed_over: Remarks,
}

/// A file counts too, since what is printed of it grows with its size.
fn bytes(entry: &crate::Result<Entry>) -> usize {
    let on_disk = |entry: &Entry| entry.path()?.metadata().ok()?.len().try_into().ok();
    entry.as_ref().map_or(0, |entry| on_disk(entry).unwrap_or_else(|| entry.bytes()))
}

impl Stream {
    pub fn open(inputs: &[PathBuf], options: &ReadOptions) -> Self {
        let has_folder = inputs.iter().any(|input| input.is_dir());
        let passed_over = Remarks::default();
        let rest = Box::new(entries_with_remarks(inputs, options, &passed_over).fuse());
        Self { ahead: Vec::new(), rest, has_folder, passed_over }
    }

    /// The first `count` texts, or fewer where they are long, and whether any more follow. All stay in the stream.
    pub fn peek(&mut self, count: usize) -> (Vec<&Entry>, bool) {
        let (mut seen, mut held) = (0, 0);
        loop {
            if self.ahead.len() == seen {
                self.ahead.extend(self.rest.next());
            }
            if self.ahead.len() == seen || seen == count || held > AHEAD_BYTES {
                return (self.ahead[..seen].iter().flatten().collect(), self.ahead.len() > seen);
            }
            held += bytes(&self.ahead[seen]);
            seen += 1;
        }
    }

    /// Hands `write` what `render` makes of each text, which is nothing for one that is left out.
    ///
    /// It stops early, with the status so far, once `write` finds its pipe closed.
    pub fn run(
        self,
        render: impl Fn(Entry) -> crate::Result<Option<Printed>> + Sync,
        mut write: impl FnMut(&str) -> io::Result<()>,
    ) -> Result<Status> {
        let (mut status, mut texts, mut told) = (Status::Success, 0, HashSet::new());
        let sink = |results: Vec<crate::Result<Option<Printed>>>| {
            texts += results.len();
            let mut out = String::new();
            let mut written = Ok(());
            // Standard output is written before each message, so that on a terminal the two keep their order.
            let mut flush = |out: &mut String| {
                if written.is_ok() {
                    written = write(out);
                }
                out.clear();
            };
            for result in results.into_iter().filter_map(Result::transpose) {
                match result {
                    Ok(printed) => {
                        for warning in printed.warnings {
                            if told.insert(warning.clone()) {
                                flush(&mut out);
                                warn(&warning);
                            }
                        }
                        out += &printed.text;
                        if !printed.remarks.is_empty() || out.len() > WRITE_BYTES {
                            flush(&mut out);
                            printed.remarks.iter().for_each(|line| remark(line));
                        }
                        status = status.max(printed.status);
                    }
                    Err(error) => {
                        // A broken model or settings file fails every text alike.
                        if !matches!(error, crate::Error::Options(_) | crate::Error::Embedding(_))
                            || told.insert(error.to_string())
                        {
                            flush(&mut out);
                            report_error(&error);
                        }
                        status = Status::Failed;
                    }
                }
            }
            flush(&mut out);
            written
        };
        unless_closed(map_in_order(self.ahead.into_iter().chain(self.rest), bytes, |entry| render(entry?), sink))?;
        self.passed_over.notes().iter().for_each(|text| note(text));
        if texts == 0 && self.has_folder {
            bail!(NO_TEXTS);
        }
        Ok(status)
    }

    /// Prints what `render` makes of each text, once it is read and its model and settings are found.
    ///
    /// A closed pipe does not end a check, which goes on until it has a result.
    pub fn print_texts(
        self,
        options: &ReadOptions,
        format: Format,
        gate: &Gate,
        render: impl Fn(&Document, &Setup) -> crate::Result<Printed> + Sync,
    ) -> Result<Status> {
        self.write_texts(options, gate, render, |text| print_part(format, text))
    }

    /// The same, but hands it to `write`.
    pub fn write_texts(
        self,
        options: &ReadOptions,
        gate: &Gate,
        render: impl Fn(&Document, &Setup) -> crate::Result<Printed> + Sync,
        mut write: impl FnMut(&str) -> io::Result<()>,
    ) -> Result<Status> {
        let is_unread = AtomicBool::new(false);
        let render = |entry: Entry| {
            let Some(setup) = gate.setup_for(entry.path())? else { return Ok(None) };
            if !setup.has_wish() && is_unread.load(Relaxed) {
                return Ok(None);
            }
            let mut printed = render(&entry.load(options)?, &setup)?;
            printed.warnings.extend_from_slice(&setup.warnings);
            Ok(Some(printed))
        };
        let write = |text: &str| {
            let written = write(text);
            is_unread.fetch_or(is_closed(&written), Relaxed);
            if gate.is_undecided() { unless_closed(written) } else { written }
        };
        gate.conclude(self.run(render, write)?)
    }
}

/// Prints what `render` makes of each text of `inputs`, which is nothing for one that is left out.
pub fn for_each_entry(
    inputs: &[PathBuf],
    options: &ReadOptions,
    format: Format,
    render: impl Fn(Entry) -> crate::Result<Option<Printed>> + Sync,
) -> Result<Status> {
    Stream::open(inputs, options).run(render, |text| print_part(format, text))
}
