//! Heights from 0 to 1 as bars, with a pattern dotted over them.

use crate::app::present::{bar, resample, wrap};
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::ink::{BOLD, DIM, PLAIN, cell, span, tint};

const ROWS: usize = 3;
/// A dotted line at four heights within a row.
const DOTS: [char; 4] = ['⣀', '⠤', '⠒', '⠉'];
pub const DOTTED: &str = "⠒⠒";
const WIDEST_STEP: usize = 6;

/// A bar that stops short of the row above it, so that rows of bars do not run together.
pub fn row_bar(height: f32) -> char {
    bar(height * 0.87)
}

/// Exactly `cells` heights, unless there are none: means of several, or each one repeated.
pub fn stretch(heights: &[f32], cells: usize) -> Vec<f32> {
    match heights.len() {
        0 => Vec::new(),
        steps if steps >= cells => resample(heights, cells).collect(),
        steps => (0..cells).map(|cell| heights[cell * steps / cells]).collect(),
    }
}

/// A text's course, each bar in the colour of the class that it leans to.
pub fn course(heights: &[f32], class: Option<usize>, rival: Option<usize>) -> Vec<Span<'static>> {
    let leaning = |height: f32| if height < 0.5 { rival.or(class) } else { class };
    let runs = heights.chunk_by(|&a, &b| leaning(a) == leaning(b));
    runs.map(|run| span(run.iter().copied().map(row_bar).collect::<String>(), leaning(run[0]).map_or(PLAIN, tint)))
        .collect()
}

/// One channel over a few steps.
pub struct Chart<'a> {
    pub name: &'a str,
    pub bars: &'a [f32],
    pub style: Style,
    /// What is dotted over the bars, from the step at `offset`.
    pub pattern: &'a [f32],
    pub offset: usize,
    /// A few words beside each row.
    pub notes: Vec<Span<'static>>,
}

impl Chart<'_> {
    pub fn lines(self, cells: usize) -> Vec<Line<'static>> {
        let name_cells = (cells / 4).clamp(12, 24);
        let steps = self.bars.len().max(self.offset + self.pattern.len());
        let notes = self.notes.iter().map(Span::width).max().unwrap_or_default();
        let room = cells.saturating_sub(name_cells + 3);
        let step_cells = (room.saturating_sub(notes + 2) / steps.max(1)).clamp(2, WIDEST_STEP);
        let mut names = wrap(self.name, name_cells).map(|row| &self.name[row]);
        let mut notes = self.notes.iter().filter(|_| steps * step_cells + notes + 2 <= room);
        let line = |row: usize| {
            let mut line = vec![span(" ", PLAIN), cell(names.next().unwrap_or_default().trim_end(), name_cells, PLAIN)];
            line.push(span("▕", DIM));
            line.extend((0..steps).flat_map(|step| self.step(step, row, step_cells)));
            line.extend(notes.next().into_iter().flat_map(|note| [span("  ", PLAIN), note.clone()]));
            Line::from(line)
        };
        (0..ROWS).rev().map(line).collect()
    }

    /// One step's cells in one row, counted from the bottom. The pattern passes behind the bar.
    fn step(&self, step: usize, row: usize, cells: usize) -> [Span<'static>; 3] {
        let level = |height: f32| (height * ROWS as f32).clamp(0.01, ROWS as f32 - 0.01) - row as f32;
        let pattern = step.checked_sub(self.offset).and_then(|at| self.pattern.get(at)).map(|&height| level(height));
        let dot = pattern.filter(|level| (0.0..1.0).contains(level)).map(|level| DOTS[(level * 4.0) as usize]);
        let filled = self.bars.get(step).map(|&height| level(height)).filter(|&level| level > 0.0).map(bar);
        let (margin, dots) = (cells / 3, |cells| span(dot.unwrap_or(' ').to_string().repeat(cells), BOLD));
        let middle = cells - margin - margin.max(1);
        let middle = filled.map_or_else(|| dots(middle), |filled| span(filled.to_string().repeat(middle), self.style));
        [dots(margin), middle, dots(margin.max(1))]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pattern_is_dotted_from_its_offset_at_its_height() {
        let notes = Vec::new();
        let chart =
            Chart { name: "words", bars: &[0.5, 1.0, 0.0], style: PLAIN, pattern: &[0.95, 0.4], offset: 1, notes };
        let lines: Vec<_> = chart.lines(40).iter().map(Line::to_string).collect();
        let expected = [
            " words        ▕      ⠉⠉██⠉⠉      ",
            "              ▕  ▅▅    ██  ⣀⣀⣀⣀⣀⣀",
            "              ▕  ██    ██    ▁▁  ",
        ];
        assert_eq!(lines, expected);
    }
}
