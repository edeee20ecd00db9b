//! A workbook's cells as they are read. A few bytes can stand for a great many, so each is counted before it is made.

use crate::engine::limits::{self, megabytes};
use crate::files::corpus::package::too_large;
use crate::files::corpus::records::Record;
use crate::{Error, Result};

/// The memory that a cell takes besides its text, even an empty one before a full one. Rows and sheets take as much.
pub(super) const CELL_BYTES: usize = 32;

pub(super) struct Sheet {
    pub name: String,
    pub is_hidden: bool,
    /// Without those that are empty.
    pub rows: Vec<Record>,
}

pub(super) struct Sheets<'a> {
    all: Vec<Sheet>,
    row: Vec<Vec<u8>>,
    /// The bytes that may still be made.
    allowance: usize,
    place: &'a str,
}

impl<'a> Sheets<'a> {
    pub fn new(place: &'a str) -> Self {
        Self { all: Vec::new(), row: Vec::new(), allowance: limits::UNPACKED_BYTES, place }
    }

    /// Counts `times` so many `bytes` against the limit.
    pub fn spend(&mut self, bytes: usize, times: usize) -> Result<()> {
        self.allowance =
            self.allowance.checked_sub(bytes.saturating_mul(times)).ok_or_else(|| too_large(self.place))?;
        Ok(())
    }

    pub fn start_sheet(&mut self, name: String, is_hidden: bool) -> Result<()> {
        self.spend(4 * CELL_BYTES + name.len(), 1)?;
        self.all.push(Sheet { name, is_hidden, rows: Vec::new() });
        Ok(())
    }

    /// Puts `text` in `times` cells of the row, from `column` on, which counts from 0.
    pub fn put(&mut self, column: usize, text: &str, times: usize) -> Result<()> {
        if text.trim().is_empty() {
            return Ok(());
        }
        if text.len() > limits::TEXT_BYTES {
            let limit = megabytes(limits::TEXT_BYTES);
            return Err(Error::input(
                self.place,
                format!("a cell is larger than the limit of {limit}; split its text up"),
            ));
        }
        let end = column.saturating_add(times);
        if end > limits::COLUMNS {
            return Err(Error::input(
                self.place,
                format!("a row has more than the limit of {} cells", limits::COLUMNS),
            ));
        }
        self.spend(CELL_BYTES, end.saturating_sub(self.row.len()))?;
        self.spend(text.len(), times)?;
        self.row.resize(end.max(self.row.len()), Vec::new());
        self.row[column..end].fill(text.into());
        Ok(())
    }

    /// Ends the row, which stands `times` from the row `number` on.
    pub fn end_row(&mut self, number: usize, times: usize) -> Result<()> {
        if self.row.is_empty() {
            return Ok(());
        }
        self.spend(2 * CELL_BYTES, times)?;
        self.spend(self.row.iter().map(|cell| CELL_BYTES + cell.len()).sum(), times.saturating_sub(1))?;
        let mut cells = std::mem::take(&mut self.row);
        cells.shrink_to_fit();
        if let Some(sheet) = self.all.last_mut() {
            let rows = std::iter::repeat_n(cells, times).enumerate();
            sheet.rows.extend(rows.map(|(at, cells)| Record {
                line: number.saturating_add(at),
                cells,
                stray_quote: false,
            }));
        }
        Ok(())
    }

    pub fn into_vec(self) -> Vec<Sheet> {
        self.all
    }
}
