//! The course and the chosen channels over the whole text, with its marks and the cursor below them.

use std::ops::Range;

use ratatui::Frame;
use ratatui::text::{Line, Span};

use super::chart::{self, row_bar, stretch};
use super::ink::{BOLD, DIM, PLAIN, cell, put, span, tint};
use crate::app::tui::app::App;
use crate::app::tui::text::{Findings, Marking, Reader};

const VALUE_CELLS: usize = 6;

/// The rows that the plots would like.
pub fn rows(reader: &Reader) -> usize {
    let findings = reader.findings().filter(|findings| !findings.analysis.steps.is_empty());
    findings.map_or(0, |findings| usize::from(findings.outcome.rival.is_some()) + reader.channels.len() + 1)
}

/// How steps lie along the columns.
struct Axis {
    left: usize,
    cells: usize,
    steps: usize,
}

impl Axis {
    fn of(app: &App, findings: &Findings) -> Self {
        let (whole, steps) = (usize::from(app.areas.plots.width), findings.analysis.steps.len().max(1));
        let left = (whole / 4 + 8).min(36);
        Self { left, cells: whole.saturating_sub(left + VALUE_CELLS + 2), steps }
    }

    fn columns(&self, steps: Range<usize>) -> Range<usize> {
        let column = |step: usize| (step * self.cells).div_ceil(self.steps);
        let start = column(steps.start).min(self.cells.saturating_sub(1));
        start..column(steps.end).max(start + 1).min(self.cells)
    }
}

/// The step that a click on the plots asks for.
pub fn step_at(app: &App, column: u16) -> Option<usize> {
    let axis = Axis::of(app, app.reader.findings()?);
    (usize::from(column).checked_sub(axis.left)? * axis.steps).checked_div(axis.cells)
}

pub fn draw(frame: &mut Frame, app: &App, findings: &Findings) {
    let (reader, analysis, axis) = (&app.reader, &findings.analysis, Axis::of(app, findings));
    let row = |label: &str, name: &str, plot: Vec<Span<'static>>, value: Option<String>| {
        let name = [span(" ", PLAIN), cell(label, 8, DIM), cell(name, axis.left.saturating_sub(11), PLAIN)];
        let value = span(format!(" {:>VALUE_CELLS$}", value.unwrap_or_default()), PLAIN);
        name.into_iter().chain(plot).chain([value]).collect::<Line>()
    };
    let course = analysis.verdict.ok().zip(findings.outcome.rival).map(|(verdict, rival)| {
        let plot = chart::course(&stretch(&findings.course, axis.cells), Some(verdict.class), Some(rival));
        row("lean", &format!("to {}", analysis.class_text(verdict.class)), plot, None)
    });
    // The strongest mark is laid last, over any other that shares its column.
    let mut ruler = vec![('·', DIM); axis.cells];
    for mark in reader.marks.iter().rev() {
        let cells = &mut ruler[axis.columns(mark.steps.clone())];
        let tag = if mark.tag.len() <= cells.len() { mark.tag.as_str() } else { "" };
        let tag = tag.chars().chain(std::iter::repeat('━'));
        cells.iter_mut().zip(tag).for_each(|(cell, symbol)| *cell = (symbol, tint(mark.colour)));
    }
    let styles: Vec<_> = ruler.iter().map(|&(_, style)| style).collect();
    let channels = reader.channels.iter().map(|&at| {
        let (channel, heights) = (analysis.model.channel(at), stretch(analysis.percentiles.column(at), axis.cells));
        let plot = heights.into_iter().zip(&styles).map(|(height, &style)| span(row_bar(height).to_string(), style));
        let value = reader.step().map(|step| channel.number(analysis.series.column(at)[step]));
        row(&channel.label, &channel.noun(analysis.model.unit()), plot.collect(), value)
    });
    let step = reader.nearest_step().min(axis.steps - 1);
    let columns = axis.columns(step..step + 1);
    if let Some(cell) = ruler.get_mut(columns.start.midpoint(columns.end)) {
        *cell = ('▲', BOLD);
    }
    let marked = match reader.marking {
        Marking::TopRegions => "top regions".into(),
        Marking::AllRegions => "all regions".into(),
        Marking::Matches(shapelet) => format!("pattern {shapelet}"),
        Marking::Motifs => "motifs".into(),
    };
    let ruler =
        row("", &marked, ruler.into_iter().map(|(symbol, style)| span(symbol.to_string(), style)).collect(), None);
    let plots = course.into_iter().chain(channels).take(usize::from(app.areas.plots.height).saturating_sub(1));
    put(frame, app.areas.plots, plots.chain([ruler]));
}
