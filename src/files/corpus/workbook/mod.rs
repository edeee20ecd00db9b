//! The table of texts in an Excel or OpenDocument workbook.

mod dates;
mod ods;
mod sheets;
mod xlsx;

use std::path::Path;

use super::columns::is_named;
use super::header::header_among;
use super::package::Package;
use super::remarks::Remark;
use super::table::{EMPTY, Head};
use super::{Document, FileKind, InputFormat, ReadOptions, Remarks};
use crate::engine::phrases::{count, list};
use crate::{Error, Result};
use sheets::{Sheet, Sheets};

const DAMAGED: &str = "not a workbook that tots can read; open it, and save it again as .xlsx or .ods with no password";
/// A message names this many sheets.
const NAMED_SHEETS: usize = 12;

/// The file and the sheet in a path such as `essays.xlsx#Spring`, unless a file has that whole name.
pub(super) fn split_sheet(path: &Path) -> Option<(&Path, &str)> {
    let whole = path.to_str()?;
    let mut splits = whole.match_indices('#').map(|(at, _)| (Path::new(&whole[..at]), &whole[at + 1..]));
    let is_workbook = |file| matches!(FileKind::of(file), FileKind::Table(InputFormat::Xlsx | InputFormat::Ods));
    splits.find(|&(file, _)| is_workbook(file)).filter(|_| !path.exists())
}

/// The rows of the sheet that is `named`, or else of the one sheet that has a column of texts.
pub(super) fn rows(
    bytes: &[u8],
    file: &str,
    named: Option<&str>,
    options: &ReadOptions,
    remarks: &Remarks,
) -> Result<impl Iterator<Item = Result<Document>> + use<>> {
    let (mut package, mut sheets) = (Package::open(bytes, file, DAMAGED)?, Sheets::new(file));
    if package.has(ods::PART) { ods::read(&mut package, &mut sheets) } else { xlsx::read(&mut package, &mut sheets) }?;
    let (sheet, place) = match named {
        Some(name) => (sheet_named(name, sheets.into_vec(), file)?, format!("{file}#{name}")),
        None => (likely_sheet(sheets.into_vec(), options, file)?, file.to_owned()),
    };
    let (header, mut records) = (header_among(&sheet.rows, options).unwrap_or_default(), sheet.rows.into_iter());
    for title in records.by_ref().take(header) {
        remarks.add(Remark::Title, format!("{place}:{}", title.line));
    }
    let mut head = Head::new(records.next().ok_or_else(|| Error::input(&place, EMPTY))?, options.clone(), &place)?;
    let mut document = move |record: super::records::Record| {
        let place = format!("{place}:{}", record.line);
        let cells = head.cells(record, &place)?;
        if head.take_if_header(&cells, &place)? { Ok(None) } else { head.document(cells, place).map(Some) }
    };
    Ok(records.filter_map(move |record| document(record).transpose()))
}

fn sheet_named(name: &str, mut sheets: Vec<Sheet>, file: &str) -> Result<Sheet> {
    match sheets.iter().position(|sheet| is_named(&sheet.name, name)) {
        Some(at) => Ok(sheets.swap_remove(at)),
        None => Err(Error::input(file, format!("no sheet is called {name:?}, only {}", names(&sheets)))),
    }
}

fn likely_sheet(mut sheets: Vec<Sheet>, options: &ReadOptions, file: &str) -> Result<Sheet> {
    sheets.retain(|sheet| !sheet.is_hidden && !sheet.rows.is_empty());
    let has_texts = |sheet: &Sheet| {
        let is_text_column = |cell: &Vec<u8>| is_named(&String::from_utf8_lossy(cell), options.text_name());
        header_among(&sheet.rows, options).is_some_and(|row| sheet.rows[row].cells.iter().any(is_text_column))
    };
    let (mut likely, mut others): (Vec<_>, Vec<_>) = sheets.into_iter().partition(has_texts);
    let column = options.text_name();
    let problem = match (likely.len(), others.len()) {
        (1, _) => return Ok(likely.remove(0)),
        // Its header will say which columns it has.
        (0, 1) => return Ok(others.remove(0)),
        (0, 0) => EMPTY.into(),
        (0, _) => {
            format!("no column is called {column:?} in {}; name the right one with --text-column", names(&others))
        }
        (several, _) => format!(
            "{} have a column called {column:?}: {}; name one, as in \"{file}#{}\"",
            count(several, "sheet"),
            names(&likely),
            likely[0].name
        ),
    };
    Err(Error::input(file, problem))
}

fn names(sheets: &[Sheet]) -> String {
    let mut names: Vec<_> = sheets.iter().take(NAMED_SHEETS).map(|sheet| format!("{:?}", sheet.name)).collect();
    names.extend((sheets.len() > NAMED_SHEETS).then(|| format!("{} more", sheets.len() - NAMED_SHEETS)));
    list(&names, "and")
}
