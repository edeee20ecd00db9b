//! Which column of a table is which. Names match in any letter case, and with spaces around them.

use super::{Document, ReadOptions, score};
use crate::engine::corpus::{Cell, folded};
use crate::{Error, Markup, Result};

pub(super) fn is_named(header: &str, name: &str) -> bool {
    // Files that were joined keep their byte-order marks.
    let (header, name) = (header.trim_start_matches('\u{feff}').trim(), name.trim());
    header.eq_ignore_ascii_case(name) || (!name.is_ascii() && folded(header) == folded(name))
}

/// The place of each known column among a row's cells.
pub(super) struct Columns {
    text: usize,
    label: Option<usize>,
    group: Option<usize>,
    id: Option<usize>,
    score: Option<usize>,
    /// The columns to carry into the output, by place and name.
    kept: Vec<(usize, String)>,
}

impl Columns {
    pub(super) fn find(headers: &[String], options: &ReadOptions, place: &str) -> Result<Self> {
        let find = |role: &str, named: Option<&str>| {
            let name = named.unwrap_or(role);
            let mut found = (0..headers.len()).filter(|&at| is_named(&headers[at], name));
            let problem = match (found.next(), found.next()) {
                (Some(_), Some(_)) => format!("two columns are called {name:?}; rename one"),
                (None, _) if named.is_some() => {
                    let shown: Vec<_> =
                        headers.iter().take(12).map(|header| format!("{:.30}", header.trim())).collect();
                    format!("no column is called {name:?}, only {shown:?}; name the right one with --{role}-column")
                }
                (column, _) => return Ok(column),
            };
            Err(Error::input(place, problem))
        };
        let text = find("text", Some(options.text_name()))?.unwrap_or_default();
        let id = find("id", None)?;
        let others = (0..headers.len()).filter(|&at| options.keep_columns && at != text && Some(at) != id);
        Ok(Self {
            text,
            id,
            label: find("label", options.label_column.as_deref())?,
            group: find("group", options.group_column.as_deref())?,
            score: options.score_column.as_deref().map(|name| find("score", Some(name))).transpose()?.flatten(),
            kept: others.map(|at| (at, headers[at].trim().to_owned())).collect(),
        })
    }

    /// `place` is the row's file and line, and the text's id where it has no other.
    pub(super) fn document(&self, mut cells: Vec<Cell>, place: String) -> Result<Document> {
        if let Some(Cell::Json(label)) = self.label.and_then(|at| cells.get(at))
            && label.starts_with(['[', '{'])
        {
            return Err(Error::input(place, "the label must be one string or number"));
        }
        let name = |column: Option<usize>| {
            let name = match cells.get(column?)? {
                Cell::Text(name) => name.trim().to_owned(),
                Cell::Null => return None,
                Cell::Json(written) => written.clone(),
            };
            Some(name).filter(|name| !name.is_empty())
        };
        let (id, label, group) = (name(self.id), name(self.label), name(self.group));
        let score = name(self.score)
            .map_or(Ok(None), |cell| score::read(&cell).map_err(|problem| Error::input(&place, problem)))?;
        let columns =
            self.kept.iter().map(|(at, name)| (name.clone(), cells.get(*at).cloned().unwrap_or_default())).collect();
        let text = match cells.get_mut(self.text).map(std::mem::take).unwrap_or_default() {
            Cell::Text(text) => text,
            Cell::Null => String::new(),
            _ => return Err(Error::input(place, "the text must be a string")),
        };
        let markup = Markup::of_cell(&text);
        Ok(Document { markup, label, score, group, columns, ..Document::new(id.unwrap_or(place), text) })
    }
}

impl ReadOptions {
    pub(super) fn text_name(&self) -> &str {
        self.text_column.as_deref().unwrap_or("text")
    }
}
