//! Rows of text in aligned columns.

use crate::app::present::{fit, width};
use anstyle::Style;

use crate::app::output::{DIM, styled};

/// Names are cut to this many cells.
const WIDEST_NAME: usize = 28;

/// A name and then figures in each row, under dim headings.
pub fn grid(headings: &[String], rows: &[(Style, Vec<String>)]) -> String {
    let all = || [(DIM, headings)].into_iter().chain(rows.iter().map(|(style, cells)| (*style, &cells[..])));
    let widest = |column: usize| all().filter_map(|(_, cells)| cells.get(column)).map(|cell| width(cell)).max();
    let widths: Vec<usize> = (0..headings.len()).filter_map(widest).collect();
    let line = |(style, cells): (Style, &[String])| {
        let figure = |(cell, cells): (&String, &usize)| " ".repeat(2 + cells - width(cell)) + cell;
        let figures: String = cells.iter().zip(&widths).skip(1).map(figure).collect();
        format!("  {}\n", styled(style, (fit(&cells[0], widths[0].min(WIDEST_NAME)) + &figures).trim_end()))
    };
    all().map(line).collect()
}
