//! Tables, declared a column at a time. A listing is a table that `listing.js` sorts and filters.

use std::collections::BTreeMap;

use super::frame;
use super::pieces::{chip, grouped, tag};
use crate::app::report::markup::escaped;
use crate::engine::phrases::percent;

/// How a column is set and, in a listing, how it is sorted and filtered.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// What a row is about. It is searched.
    Name,
    /// One of a few values, of which one can be chosen.
    Choice,
    Number,
    /// A number from 0 to 100, of which a range can be chosen.
    Percent,
    /// It is not sorted, and a narrow screen does without it.
    Picture,
}

#[derive(Default)]
pub struct Cell {
    html: String,
    /// What it is sorted and filtered by.
    key: String,
}

impl Cell {
    pub fn new(html: String, key: impl ToString) -> Self {
        Self { html, key: key.to_string() }
    }

    pub fn picture(html: String) -> Self {
        Self::new(html, "")
    }

    pub fn text(text: &str) -> Self {
        Self::new(escaped(text), text)
    }

    pub fn class(class: usize, name: &str) -> Self {
        Self::new(chip(class, name), name)
    }

    pub fn count(number: usize) -> Self {
        Self::new(grouped(number), number)
    }

    pub fn percent(share: f32) -> Self {
        Self::new(percent(share), format!("{:.3}", 100.0 * share))
    }
}

struct Column {
    heading: String,
    kind: Kind,
    cells: Vec<Cell>,
}

pub struct Table<'a, Row> {
    rows: &'a [Row],
    columns: Vec<Column>,
}

impl<'a, Row> Table<'a, Row> {
    pub fn new(rows: &'a [Row]) -> Self {
        Self { rows, columns: Vec::new() }
    }

    /// A column in which no row has anything is left out.
    pub fn column<C: Into<Option<Cell>>>(mut self, heading: &str, kind: Kind, cell: impl Fn(&'a Row) -> C) -> Self {
        let cells: Vec<Cell> = self.rows.iter().map(|row| cell(row).into().unwrap_or_default()).collect();
        if cells.iter().any(|cell| !cell.html.is_empty()) {
            self.columns.push(Column { heading: heading.into(), kind, cells });
        }
        self
    }

    pub fn plain(&self) -> String {
        format!("<div class=\"wide\">{}</div>\n", self.markup())
    }

    /// With its filters, which stay hidden until the script shows them, and that script. A page has at most one.
    pub fn listing(&self) -> String {
        let filters: String = self.columns.iter().enumerate().map(|(at, column)| column.filter(at)).collect();
        format!(
            "<div class=\"listing\">\n<form hidden autocomplete=\"off\">\n{filters}<button type=\"button\">Show all</button>\n\
            </form>\n<p class=\"aside\" role=\"status\"></p>\n{}</div>\n{}",
            self.markup(),
            frame::script()
        )
    }

    fn markup(&self) -> String {
        let heading = |column: &Column| tag(&format!("th scope=\"col\" class=\"{}\"", column.style()), &column.heading);
        let row = |row: usize| {
            let cell = |column: &Column| {
                let Cell { html, key } = &column.cells[row];
                let (style, heading, key) = (column.style(), escaped(&column.heading), escaped(key));
                format!("<td class=\"{style}\" data-heading=\"{heading}\" data-key=\"{key}\">{html}</td>")
            };
            format!("<tr>{}</tr>\n", self.columns.iter().map(cell).collect::<String>())
        };
        format!(
            "<table class=\"rows\">\n<thead><tr>{}</tr></thead>\n<tbody>\n{}</tbody></table>\n",
            self.columns.iter().map(heading).collect::<String>(),
            (0..self.rows.len()).map(row).collect::<String>()
        )
    }
}

impl Column {
    fn style(&self) -> &'static str {
        match self.kind {
            Kind::Name => "name",
            Kind::Choice => "choice",
            Kind::Number | Kind::Percent => "number",
            Kind::Picture => "picture",
        }
    }

    fn filter(&self, column: usize) -> String {
        let (heading, of_column) = (escaped(&self.heading), format!("data-column=\"{column}\""));
        match self.kind {
            Kind::Name => format!("<label>Find <input type=\"search\" name=\"find\" {of_column}></label>\n"),
            Kind::Choice => {
                let mut sizes = BTreeMap::<&str, usize>::new();
                for cell in self.cells.iter().filter(|cell| !cell.key.is_empty()) {
                    *sizes.entry(&cell.key).or_default() += 1;
                }
                let option = |(key, size): (&str, usize)| {
                    format!("<option value=\"{0}\">{0} ({1})</option>", escaped(key), grouped(size))
                };
                let options: String = sizes.into_iter().map(option).collect();
                format!(
                    "<label>{heading} <select name=\"is\" {of_column}><option value=\"\">any</option>{options}</select></label>\n"
                )
            }
            Kind::Percent => {
                let bound = |name: &str, default: u8| {
                    format!(
                        "<input type=\"number\" name=\"{name}\" {of_column} min=\"0\" max=\"100\" step=\"any\" \
                        placeholder=\"{default}\" aria-label=\"{heading}, at {name}\">"
                    )
                };
                format!("<label>{heading}, % <span>{} to {}</span></label>\n", bound("least", 0), bound("most", 100))
            }
            Kind::Number | Kind::Picture => String::new(),
        }
    }
}
