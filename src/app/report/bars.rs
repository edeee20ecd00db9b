//! Bars for a terminal, and the headings that name columns of them.

use crate::app::present::{bar, printable};

use crate::app::output::{DIM, styled};

/// Never a full cell, so that it stays apart from the bar in the row above.
pub fn short_bar(height: f32) -> char {
    bar(height.min(1.0) * 0.874)
}

/// A bar a step, with room between them.
pub fn spaced(heights: &[f32]) -> String {
    let mut bars = String::with_capacity("▁ ".len() * heights.len());
    heights.iter().for_each(|&height| bars.extend([short_bar(height), ' ']));
    bars
}

/// A row for each of `names`, with a line from it to its column, so that names need not be cut short. Columns start at
/// `indent` and are `cells` apart; `corner` is `┌` above them and `└` below.
pub fn signposts(names: &[String], indent: usize, cells: usize, corner: char) -> Vec<String> {
    let signpost = |(column, name): (usize, &String)| {
        let lines = format!("{:cells$}", "│").repeat(column);
        format!("{:indent$}{} {}", "", styled(DIM, &format!("{lines}{corner}")), printable(name))
    };
    names.iter().enumerate().map(signpost).collect()
}
