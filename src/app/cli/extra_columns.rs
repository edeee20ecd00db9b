//! `--keep-columns`: a table's other columns, beside a command's own.

use std::collections::BTreeMap;

use crate::files::corpus::{Entry, ReadOptions};
use crate::{Cell, Document};
use serde::{Serialize, Serializer, ser::Error};
use serde_json::value::RawValue;

use super::batch::Stream;
use crate::app::args::{Format, Inputs, Shared};
use crate::app::output::{csv_row, json_line};

/// Rows of JSON Lines need not all have the same fields, so a CSV header is made from this many.
const HEADER_ROWS: usize = 1000;

#[derive(clap::Args)]
pub struct Keeping {
    /// Carry a table's other columns into CSV or JSON Lines output
    #[arg(long)]
    keep_columns: bool,
}

pub struct Columns {
    /// The command's own.
    own: Vec<String>,
    /// The inputs', in the order of the CSV header.
    kept: Vec<String>,
    format: Format,
}

impl Keeping {
    pub fn options(&self, inputs: &Inputs, shared: &Shared) -> ReadOptions {
        ReadOptions { keep_columns: self.keep_columns, ..inputs.reading.options(shared) }
    }

    pub fn columns(&self, own: &[impl ToString], format: Format, stream: &mut Stream) -> anyhow::Result<Columns> {
        let mut kept = Vec::new();
        match format {
            Format::Csv if self.keep_columns => {
                for entry in stream.peek(HEADER_ROWS).0 {
                    let Entry::Read(document) = entry else { continue };
                    for (name, _) in &document.columns {
                        if !kept.contains(name) {
                            kept.push(name.clone());
                        }
                    }
                }
            }
            Format::Jsonl => {}
            _ => anyhow::ensure!(!self.keep_columns, "--keep-columns needs --format csv or --format jsonl"),
        }
        Ok(Columns { own: own.iter().map(ToString::to_string).collect(), kept, format })
    }
}

impl Columns {
    /// A column with the name of one of the command's own, as `label` often has, becomes `input_label`.
    fn renamed(&self, name: &str, is_in_table: impl Fn(&str) -> bool) -> String {
        let mut renamed = name.to_owned();
        while self.own.contains(&renamed) || (renamed != name && is_in_table(&renamed)) {
            renamed.insert_str(0, "input_");
        }
        renamed
    }

    pub fn csv_header(&self) -> String {
        let kept = self.kept.iter().map(|name| self.renamed(name, |other| self.kept.iter().any(|name| name == other)));
        csv_row(self.own.iter().cloned().chain(kept))
    }

    /// What follows the command's own cells in each of a text's rows: its kept cells, and the end of the line.
    pub fn csv_ending(&self, document: &Document) -> String {
        if self.kept.is_empty() {
            return "\n".into();
        }
        let cell = |name: &String| match document.columns.iter().find(|(other, _)| other == name) {
            Some((_, Cell::Text(text) | Cell::Json(text))) => text.clone(),
            None | Some((_, Cell::Null)) => String::new(),
        };
        csv_row(std::iter::once(String::new()).chain(self.kept.iter().map(cell)))
    }

    /// One for each of a text's columns that came too late for the CSV header.
    pub fn warnings(&self, document: &Document) -> Vec<String> {
        let is_late = |name: &&String| self.format == Format::Csv && !self.kept.contains(name);
        let late = document.columns.iter().map(|(name, _)| name).filter(is_late);
        late.map(|name| {
            format!("the column {name:?} is not in the first rows and is left out; --format jsonl keeps it")
        })
        .collect()
    }

    pub fn json_line(&self, record: impl Serialize, document: &Document) -> String {
        #[derive(Serialize)]
        struct Joined<'a, T> {
            #[serde(flatten)]
            record: T,
            #[serde(flatten)]
            kept: BTreeMap<String, Unchanged<'a>>,
        }
        let is_in_table = |other: &str| document.columns.iter().any(|(name, _)| name == other);
        let kept = document.columns.iter().map(|(name, value)| (self.renamed(name, is_in_table), Unchanged(value)));
        json_line(&Joined { record, kept: kept.collect() })
    }
}

struct Unchanged<'a>(&'a Cell);

impl Serialize for Unchanged<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Cell::Null => serializer.serialize_none(),
            Cell::Text(text) => serializer.serialize_str(text),
            Cell::Json(json) => {
                serde_json::from_str::<&RawValue>(json).map_err(S::Error::custom)?.serialize(serializer)
            }
        }
    }
}
