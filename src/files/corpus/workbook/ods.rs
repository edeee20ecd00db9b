//! OpenDocument's spreadsheets, as LibreOffice saves them.

use quick_xml::events::BytesStart;
use rustc_hash::FxHashSet;

use super::sheets::Sheets;
use crate::Result;
use crate::files::corpus::package::{Event, Package, attribute};

pub(super) const PART: &str = "content.xml";

#[derive(Default)]
struct Reader {
    style: String,
    hidden_styles: FxHashSet<String>,
    /// Counted from 0, each with how many times it stands.
    row: (usize, usize),
    column: (usize, usize),
    /// A number or a date as it is stored, where its text is only how it is shown.
    value: String,
    text: String,
    paragraphs: usize,
    in_paragraph: bool,
    /// Inside a comment or a drawing.
    hidden_depth: usize,
}

pub(super) fn read(package: &mut Package, sheets: &mut Sheets) -> Result<()> {
    let mut reader = Reader::default();
    package.read(PART, |event| reader.take(event, sheets))
}

fn times(element: &BytesStart, name: &str) -> usize {
    let times = attribute(element, name);
    // A number too long to parse is past any limit.
    times.parse().unwrap_or(if times.len() > 18 { usize::MAX } else { 1 })
}

fn stored_value(cell: &BytesStart) -> String {
    match attribute(cell, "value-type").as_str() {
        "float" | "percentage" | "currency" => attribute(cell, "value"),
        "boolean" => attribute(cell, "boolean-value").to_uppercase(),
        "date" => attribute(cell, "date-value").replace("T00:00:00", "").replace('T', " "),
        _ => String::new(),
    }
}

impl Reader {
    fn take(&mut self, event: Event, sheets: &mut Sheets) -> Result<()> {
        match event {
            Event::Start(name, _) if self.hidden_depth > 0 || matches!(name, "annotation" | "frame" | "shapes") => {
                self.hidden_depth += 1;
            }
            Event::End(_) if self.hidden_depth > 0 => self.hidden_depth -= 1,
            _ if self.hidden_depth > 0 => {}
            Event::Start("style", element) => self.style = attribute(element, "name"),
            Event::Start("table-properties", element) if attribute(element, "display") == "false" => {
                self.hidden_styles.insert(std::mem::take(&mut self.style));
            }
            Event::Start("table", element) => {
                self.row = (0, 0);
                let is_hidden = self.hidden_styles.contains(&attribute(element, "style-name"));
                sheets.start_sheet(attribute(element, "name"), is_hidden)?;
            }
            Event::Start("table-row", element) => {
                self.row = (self.row.0.saturating_add(self.row.1), times(element, "number-rows-repeated"));
                self.column = (0, 0);
            }
            Event::End("table-row") => sheets.end_row(self.row.0.saturating_add(1), self.row.1)?,
            Event::Start("table-cell" | "covered-table-cell", element) => {
                self.column = (self.column.0.saturating_add(self.column.1), times(element, "number-columns-repeated"));
                (self.value, self.paragraphs) = (stored_value(element), 0);
                self.text.clear();
            }
            Event::End("table-cell") => {
                sheets.put(
                    self.column.0,
                    if self.value.is_empty() { &self.text } else { &self.value },
                    self.column.1,
                )?;
            }
            Event::Start("p" | "h", _) => {
                self.text += if self.paragraphs > 0 { "\n" } else { "" };
                (self.paragraphs, self.in_paragraph) = (self.paragraphs + 1, true);
            }
            Event::End("p" | "h") => self.in_paragraph = false,
            Event::Text(text) if self.in_paragraph => self.text += text,
            Event::Start("s", element) => {
                let spaces = times(element, "c");
                sheets.spend(1, spaces)?;
                self.text += &" ".repeat(spaces);
            }
            Event::Start("tab", _) => self.text.push('\t'),
            Event::Start("line-break", _) => self.text.push('\n'),
            _ => {}
        }
        Ok(())
    }
}
