//! The labels file: a table of `id` and `label` that overrides a corpus's own labels.

mod corpus;
mod names;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub(crate) use names::{Namer, Names};

use super::corpus::{ReadOptions, Remarks, entries_with_remarks};
use super::decode::Encoding;
use super::formats::{FileKind, InputFormat};
use super::replace::replace_text;
use crate::engine::phrases::count;
use crate::{Error, Result};

/// The label that takes a text's own away. An empty cell leaves it.
pub const NO_LABEL: &str = "(none)";

/// The rows of a labels file.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Labels {
    path: PathBuf,
    /// Labels by id. One is empty where its cell is.
    rows: BTreeMap<String, String>,
    /// Whether the file holds more than these rows, which writing them back would lose.
    holds_more: bool,
    /// What had to be guessed, for the user to see.
    notes: Vec<String>,
}

impl Labels {
    /// Reads CSV or TSV, as any table is read. Of two rows with one id, the later counts.
    pub fn read(path: &Path, encoding: &'static Encoding) -> Result<Self> {
        if path.is_dir() {
            return Err(Error::io(path, std::io::ErrorKind::IsADirectory.into()));
        }
        let options = ReadOptions {
            encoding,
            format: (!matches!(
                FileKind::of(path),
                FileKind::UnconvertedTable | FileKind::Table(InputFormat::Xlsx | InputFormat::Ods)
            ))
            .then_some(InputFormat::Csv),
            text_column: Some("id".into()),
            label_column: Some("label".into()),
            keep_columns: true,
            ..ReadOptions::default()
        };
        let (mut labels, remarks, mut repeated) = (Self::empty(path), Remarks::default(), Vec::new());
        for entry in entries_with_remarks(&[path.into()], &options, &remarks) {
            let row = entry.and_then(|entry| entry.load(&options)).map_err(with_own_advice)?;
            labels.holds_more |= row.columns.len() > 1;
            let (id, label) = (unescaped(row.text.trim()), unescaped(row.label.as_deref().unwrap_or_default()));
            if id.is_empty() {
                return Err(Error::input(row.id, "the row has no id; name its text, or remove it"));
            }
            let known = labels.rows.entry(id.into()).or_default();
            if !label.is_empty() {
                repeated.extend((!known.is_empty() && known != label).then(|| id.to_owned()));
                *known = label.into();
            }
        }
        labels.notes = remarks.notes();
        labels.holds_more |= labels.notes.iter().any(|note| note.contains("above the header"));
        if let Some(first) = repeated.first() {
            let (ids, path) = (count(repeated.len(), "id"), path.display());
            labels.notes.push(format!("found {ids} with two labels in {path}, such as {first}; the later one counts"));
        }
        Ok(labels)
    }

    pub(crate) fn empty(path: &Path) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// The row of a text, by the first of its names that has one: the id, and the label that it gives.
    pub(crate) fn row_for(&self, names: &Names) -> Option<(&str, &str)> {
        let mut rows = names.iter().filter_map(|name| self.rows.get_key_value(name));
        rows.find(|(_, label)| !label.is_empty()).map(|(id, label)| (id.as_str(), label.as_str()))
    }

    /// A text's label, given the one that it has in its corpus.
    pub(crate) fn label_for<'a>(&'a self, names: &Names, own: Option<&'a str>) -> Option<&'a str> {
        self.row_for(names).map_or(own, |(_, label)| Some(label).filter(|label| !label.eq_ignore_ascii_case(NO_LABEL)))
    }

    /// The ids that give a label.
    pub(crate) fn ids(&self) -> impl Iterator<Item = &str> {
        self.rows.iter().filter(|(_, label)| !label.is_empty()).map(|(id, _)| id.as_str())
    }

    /// Sets or removes one row, and writes the file whole. Nothing changes if that fails.
    pub(crate) fn set(&mut self, id: &str, label: Option<&str>) -> Result<()> {
        if self.holds_more {
            let problem = "it holds more than ids and labels, so tots will not rewrite it; name another with --labels";
            return Err(Error::input(self.path.display(), problem));
        }
        let mut rows = self.rows.clone();
        match label {
            Some(label) => rows.insert(id.into(), label.into()),
            None => rows.remove(id),
        };
        let lines: String = rows.iter().map(|(id, label)| format!("{},{}\n", cell(id), cell(label))).collect();
        replace_text(&self.path, &format!("id,label\n{lines}"))?;
        self.rows = rows;
        Ok(())
    }
}

/// The table reader advises flags that name a corpus's columns, and not this file's.
fn with_own_advice(error: Error) -> Error {
    let Error::Input { place, problem } = &error else { return error };
    match problem.split_once("; ").filter(|(_, advice)| advice.contains("-column") || advice.contains("header, and")) {
        Some((cause, _)) => Error::input(place, format!("{cause}; a labels file needs the columns id and label")),
        None => error,
    }
}

/// Whether a spreadsheet would run it. Apostrophes before it count too, so that adding one can be undone.
fn is_formula(text: &str) -> bool {
    let bare = text.trim_start_matches('\'');
    bare.starts_with(['=', '+', '-', '@']) && !bare.parse().is_ok_and(f64::is_finite)
}

fn cell(text: &str) -> String {
    let text = if is_formula(text) { format!("'{text}") } else { text.into() };
    // A spreadsheet may part cells at any of these, whatever the header uses.
    if text.contains(['"', ',', ';', '|', '\t', '\n', '\r']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text
    }
}

fn unescaped(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(cell)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    const CELL: &str = "[a=+@'\",;é-]([a1 =,;'\"\n\t|]{0,5}[a1'\"])?";

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(2), cases: 48, failure_persistence: None, ..Config::default() })]

        #[test]
        fn what_is_written_is_read_back_and_holds_no_formula(rows in prop::collection::vec((CELL, CELL), 1..4)) {
            let folder = tempfile::tempdir().unwrap();
            let mut labels = Labels::empty(&folder.path().join("labels.csv"));
            rows.iter().for_each(|(id, label)| labels.set(id, Some(label)).unwrap());
            let read = Labels::read(&labels.path, encoding_rs::WINDOWS_1252).unwrap();
            prop_assert_eq!((&read.rows, read.holds_more), (&labels.rows, false));
            for row in csv::Reader::from_path(&labels.path).unwrap().records() {
                let runs = |cell: &str| cell.starts_with(['=', '+', '-', '@']) && cell.parse::<f64>().is_err();
                prop_assert!(!row.unwrap().iter().any(runs));
            }
        }
    }
}
