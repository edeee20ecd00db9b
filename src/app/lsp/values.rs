//! Each line's values, as sparklines.

use std::ops::Range;

use crate::Analysis;
use crate::app::present::{fit, printable, sparkline, width};

use super::document::{DEFAULT_CHANNELS, View};
use super::protocol::Lines;

/// VS Code cuts a line's inlay hints at this many characters.
const HINT_CELLS: usize = 43;
/// A column has this many bars, and is as wide as that or as its label.
const COLUMN_CELLS: usize = 4;
/// The most bars after a label.
const LABELLED_CELLS: usize = 12;

/// The channels that are shown of one analysis.
pub struct Values<'a> {
    pub analysis: &'a Analysis,
    /// Each with its label.
    pub channels: Vec<(usize, String)>,
}

impl<'a> Values<'a> {
    pub fn of(view: &View<'a>) -> Option<Self> {
        let (analysis, setup) = view.analysis.zip(view.setup)?;
        let labelled = |channel| (channel, printable(&setup.model.channel(channel).label).into());
        Some(Self { analysis, channels: setup.shown_channels(DEFAULT_CHANNELS).into_iter().map(labelled).collect() })
    }

    /// Each of `lines` on which steps start, with those steps.
    pub fn lines(&self, lines: Lines) -> impl Iterator<Item = (usize, Range<usize>)> {
        let steps = &self.analysis.steps;
        let before = |line: usize| steps.partition_point(|step| step.line <= line);
        let mut next = before(lines.start);
        steps[next..before(lines.end).max(next)].chunk_by(|a, b| a.line == b.line).map(move |run| {
            next += run.len();
            (run[0].line - 1, next - run.len()..next)
        })
    }

    pub fn bars(&self, channel: usize, steps: &Range<usize>, cells: usize) -> String {
        sparkline(&self.analysis.percentiles.column(channel)[steps.clone()], cells)
    }

    pub fn legend(&self) -> String {
        self.joined(|_, label| fit(label, width(label).max(COLUMN_CELLS)))
    }

    pub fn columns(&self, steps: &Range<usize>) -> String {
        self.joined(|channel, label| fit(&self.bars(channel, steps, COLUMN_CELLS), width(label).max(COLUMN_CELLS)))
    }

    pub fn labelled(&self, steps: &Range<usize>) -> String {
        self.labelled_parts(steps, LABELLED_CELLS).collect::<Vec<_>>().join("  ")
    }

    /// As [`Values::labelled`], with as many bars, and then as many channels, as an inlay hint has room for.
    pub fn hint(&self, steps: &Range<usize>) -> String {
        let labels: usize = self.channels.iter().map(|(_, label)| width(label) + 2).sum();
        let cells = (HINT_CELLS + 1).saturating_sub(labels) / self.channels.len().max(1);
        let mut room = HINT_CELLS + 1;
        let mut fitting = Vec::new();
        for part in self.labelled_parts(steps, cells.clamp(1, LABELLED_CELLS)) {
            let Some(left) = room.checked_sub(width(&part) + 1) else { break };
            room = left;
            fitting.push(part);
        }
        fitting.join(" ")
    }

    fn labelled_parts(&self, steps: &Range<usize>, cells: usize) -> impl Iterator<Item = String> {
        self.channels.iter().map(move |(channel, label)| format!("{label} {}", self.bars(*channel, steps, cells)))
    }

    fn joined(&self, cell: impl Fn(usize, &str) -> String) -> String {
        self.channels.iter().map(|(channel, label)| cell(*channel, label)).collect::<Vec<_>>().join(" ")
    }
}
