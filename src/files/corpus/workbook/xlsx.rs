//! Excel's workbooks.

use rustc_hash::{FxHashMap, FxHashSet};

use super::dates;
use super::sheets::{CELL_BYTES, Sheets};
use crate::Result;
use crate::files::corpus::package::{Event, Package, attribute};

/// What the cells of all sheets refer to.
#[derive(Default)]
struct Shared {
    strings: Vec<String>,
    /// Whether each style shows a number as a date.
    is_date: Vec<bool>,
    counts_from_1904: bool,
}

pub(super) fn read(package: &mut Package, sheets: &mut Sheets) -> Result<()> {
    let main = package.main_part()?;
    let (relations, mut shared) = (package.relations(&main)?, Shared::default());
    let worksheets = relations.iter().filter(|relation| relation.kind == "worksheet");
    let mut parts: FxHashMap<_, _> =
        worksheets.map(|relation| (relation.id.as_str(), relation.part.as_str())).collect();
    let mut listed = Vec::new();
    package.read(&main, |event| {
        match event {
            Event::Start("workbookPr", element) => {
                shared.counts_from_1904 |= matches!(attribute(element, "date1904").as_str(), "1" | "true");
            }
            Event::Start("sheet", element) if let Some(part) = parts.remove(attribute(element, "id").as_str()) => {
                let is_hidden = matches!(attribute(element, "state").as_str(), "hidden" | "veryHidden");
                listed.push((attribute(element, "name"), is_hidden, part));
            }
            _ => {}
        }
        Ok(())
    })?;
    if listed.is_empty() {
        return Err(package.damaged());
    }
    let part_of = |kind: &str| relations.iter().find(|relation| relation.kind == kind).map(|found| &found.part);
    if let Some(part) = part_of("sharedStrings") {
        shared.strings = read_strings(package, part, sheets)?;
    }
    if let Some(part) = part_of("styles") {
        shared.is_date = read_styles(package, part)?;
    }
    for (name, is_hidden, part) in listed {
        sheets.start_sheet(name, is_hidden)?;
        read_sheet(package, part, &shared, sheets)?;
    }
    Ok(())
}

/// Gathers a cell's value, or the runs of a string without their phonetic guides.
#[derive(Default)]
struct Content {
    text: String,
    is_inside: bool,
    in_guide: bool,
}

impl Content {
    fn take(&mut self, event: Event) {
        match event {
            Event::Start("t" | "v", _) => self.is_inside = true,
            Event::End("t" | "v") => self.is_inside = false,
            Event::Start("rPh", _) => self.in_guide = true,
            Event::End("rPh") => self.in_guide = false,
            Event::Text(text) if self.is_inside && !self.in_guide => self.text += text,
            _ => {}
        }
    }

    /// Excel writes a control character, such as CR, as `_x000D_`.
    fn finish(&mut self) -> String {
        let written = std::mem::take(&mut self.text);
        let (mut text, mut rest) = (String::with_capacity(written.len()), written.as_str());
        while let Some((before, after)) = rest.split_once("_x") {
            let code = after.get(..5).and_then(|code| u32::from_str_radix(code.strip_suffix('_')?, 16).ok());
            text += before;
            rest = match code.and_then(char::from_u32) {
                Some(character) => {
                    text.push(character);
                    &after[5..]
                }
                None => {
                    text += "_x";
                    after
                }
            };
        }
        text + rest
    }
}

fn read_strings(package: &mut Package, part: &str, sheets: &mut Sheets) -> Result<Vec<String>> {
    let (mut strings, mut content) = (Vec::new(), Content::default());
    package.read(part, |event| {
        if let Event::End("si") = event {
            sheets.spend(CELL_BYTES, 1)?;
            strings.push(content.finish());
        }
        content.take(event);
        Ok(())
    })?;
    Ok(strings)
}

fn read_styles(package: &mut Package, part: &str) -> Result<Vec<bool>> {
    let (mut is_date, mut in_cell_styles) = (Vec::new(), false);
    let mut date_formats: FxHashSet<u16> = dates::BUILT_IN_FORMATS.into_iter().flatten().collect();
    package.read(part, |event| {
        match event {
            Event::Start("numFmt", element) if dates::is_format(&attribute(element, "formatCode")) => {
                date_formats.extend(attribute(element, "numFmtId").parse::<u16>());
            }
            Event::Start("cellXfs", _) => in_cell_styles = true,
            Event::End("cellXfs") => in_cell_styles = false,
            Event::Start("xf", element) if in_cell_styles => {
                is_date.push(attribute(element, "numFmtId").parse().is_ok_and(|id| date_formats.contains(&id)));
            }
            _ => {}
        }
        Ok(())
    })?;
    Ok(is_date)
}

/// The column of a reference such as `AB12`, counted from 1, or 0 where there is none.
fn column_of(reference: &str) -> usize {
    let letters = reference.bytes().take_while(u8::is_ascii_uppercase);
    letters.fold(0, |column: usize, letter| column.saturating_mul(26).saturating_add(usize::from(letter - b'A') + 1))
}

fn read_sheet(package: &mut Package, part: &str, shared: &Shared, sheets: &mut Sheets) -> Result<()> {
    let (mut row, mut column, mut content) = (0_usize, 0_usize, Content::default());
    let (mut kind, mut style, mut damaged) = (String::new(), String::new(), Some(package.damaged()));
    package.read(part, |event| {
        match event {
            Event::Start("row", element) => {
                (row, column) = (attribute(element, "r").parse().unwrap_or(row.saturating_add(1)), 0);
            }
            Event::End("row") => sheets.end_row(row, 1)?,
            Event::Start("c", element) => {
                let named = column_of(&attribute(element, "r"));
                column = if named > 0 { named } else { column.saturating_add(1) };
                (kind, style) = (attribute(element, "t"), attribute(element, "s"));
            }
            Event::End("c") => match shared.shown(&content.finish(), &kind, &style) {
                Some(text) => sheets.put(column.saturating_sub(1), &text, 1)?,
                None => return damaged.take().map_or(Ok(()), Err),
            },
            event => content.take(event),
        }
        Ok(())
    })
}

impl Shared {
    /// A cell's value as text. Nothing where it names a string that the workbook lacks.
    fn shown<'a>(&'a self, value: &'a str, kind: &str, style: &str) -> Option<std::borrow::Cow<'a, str>> {
        let is_date = || style.parse().is_ok_and(|style: usize| self.is_date.get(style) == Some(&true));
        Some(match (kind, value.trim().parse::<f64>()) {
            _ if value.is_empty() => "".into(),
            ("s", _) => self.strings.get(value.trim().parse::<usize>().ok()?)?.into(),
            ("b", Ok(truth)) => if truth == 0.0 { "FALSE" } else { "TRUE" }.into(),
            // A failed formula, such as #N/A.
            ("e", _) => "".into(),
            ("" | "n", Ok(days))
                if is_date()
                    && let Some(date) = dates::written(days, self.counts_from_1904) =>
            {
                date.into()
            }
            // Excel stores 2.3 as 2.2999999999999998.
            ("" | "n", Ok(number)) if value.contains(['.', 'E', 'e']) && number.abs() < 1e21 && number.abs() > 1e-9 => {
                number.to_string().into()
            }
            _ => value.into(),
        })
    }
}
