//! An explanation on a terminal.

use std::fmt::Write;
use std::iter::repeat_n;

use crate::app::present::{fit, resample, width, wrap};
use crate::engine::explain::rules::{self, Sketch};
use crate::engine::explain::{Comparison, Region};
use crate::engine::model::Form;
use crate::engine::phrases::points;
use anstyle::Style;

use super::bars::{short_bar, signposts, spaced};
use super::{Explanation, lines, on_one_line};
use crate::app::output::{BOLD, DIM, aside, class_style, paragraph, push_styled, styled};

/// A bar and the gap after it.
const COLUMN: usize = 2;
/// Below a text of more rows than this, the names above it may be out of view.
const SCREENFUL: usize = 30;
const PASSAGE_INDENT: &str = "      ";

/// The reasons come last, where a terminal leaves them in view below a long text.
pub fn page(explanation: &Explanation, cells: usize) -> String {
    let model = styled(DIM, &format!("model {}", explanation.setup.model_name()));
    let title = format!("{}  {model}\n", styled(BOLD, &explanation.document.id));
    let sections = [title, text(explanation, cells), passages(explanation, cells), verdict(explanation, cells)];
    sections
        .iter()
        .filter(|section| !section.is_empty())
        .flat_map(|section| [section, "\n"])
        .collect::<Vec<&str>>()
        .concat()
}

fn text(explanation: &Explanation, cells: usize) -> String {
    let (analysis, model) = (explanation.analysis, &explanation.analysis.model);
    let Some(last) = analysis.steps.last() else { return String::new() };
    let channels = explanation.setup.shown_channels(if cells < 60 { 2 } else { 4 });
    let digits = last.line.to_string().len().max(3);
    let rows = rows(explanation, &channels, digits, cells);
    let names: Vec<_> = channels.iter().map(|&channel| model.channel(channel).noun(model.unit())).collect();
    let about = format!("The bars measure each {} against the training texts: ▁ low, ▇ high.", model.unit());
    let mut out = aside("", &about, cells);
    out.extend(signposts(&names, digits + 1, COLUMN, '┌').into_iter().map(|row| row + "\n"));
    out += &rows;
    if rows.lines().count() > SCREENFUL {
        let used = |column: usize| digits + 3 + COLUMN * column + width(&names[column]);
        let edge = (0..names.len()).map(used).max().unwrap_or_default() + 2;
        for (column, signpost) in signposts(&names, digits + 1, COLUMN, '└').iter().enumerate().rev() {
            let heights = resample(analysis.percentiles.column(channels[column]), cells.saturating_sub(edge));
            let course: String = heights.map(short_bar).collect();
            out += &format!("{signpost}{:1$}{course}\n", "", edge - used(column));
        }
        out += &format!("{:edge$}{}\n", "", styled(DIM, "start → end"));
    }
    out
}

/// Each step from a new row: its line, its bars, the rank of its passage, and its words.
fn rows(explanation: &Explanation, channels: &[usize], digits: usize, cells: usize) -> String {
    let (analysis, mut out) = (explanation.analysis, String::with_capacity(2 * explanation.document.text.len()));
    let gutter = digits + 1 + COLUMN * channels.len() + 2;
    for (at, step) in analysis.steps.iter().enumerate() {
        let before = at.checked_sub(1).map(|before| &analysis.steps[before]);
        if before.is_some_and(|before| step.line > before.last_line + 1) {
            out.push('\n');
        }
        let region = explanation.region_at(at);
        let style = region.map(|(_, region)| class_style(region.supports)).unwrap_or_default();
        if before.is_some_and(|before| before.line == step.line) {
            out.extend(repeat_n(' ', digits + 1));
        } else {
            write!(out, "{DIM}{:>digits$} {DIM:#}", step.line).ok();
        }
        let heights: Vec<_> = channels.iter().map(|&channel| analysis.percentiles.column(channel)[at]).collect();
        push_styled(&mut out, if region.is_some() { style } else { DIM }, &spaced(&heights));
        match region.filter(|(_, region)| region.steps.start == at) {
            Some((rank, _)) => push_styled(&mut out, style.bold(), &format!("{rank:>2}")),
            None => out += "  ",
        }
        let words = on_one_line(&explanation.document.text[step.start..step.end]);
        for (at, row) in wrap(&words, cells.saturating_sub(gutter + 2).max(20)).enumerate() {
            out.extend(repeat_n(' ', if at > 0 { gutter } else { 0 }));
            let edge = if region.is_some() { "┃ " } else { "  " };
            push_styled(&mut out, style, &[edge, words[row].trim_end()].concat());
            out.push('\n');
        }
    }
    out
}

fn passages(explanation: &Explanation, cells: usize) -> String {
    if explanation.regions.is_empty() {
        return String::new();
    }
    let mut out = styled(BOLD, &explanation.passages_heading()) + "\n";
    out.extend((1..).zip(explanation.regions).map(|(rank, region)| passage(explanation, rank, region, cells)));
    let hidden = explanation.analysis.regions.len() - explanation.regions.len();
    if hidden > 0 {
        out += &(styled(DIM, &format!("    and {hidden} more, with --all")) + "\n");
    }
    out
}

fn passage(explanation: &Explanation, rank: usize, region: &Region, cells: usize) -> String {
    let (analysis, style) = (explanation.analysis, class_style(region.supports));
    let (class, place) = (&analysis.class_text(region.supports), lines(region.first_line, region.last_line));
    let room = cells.saturating_sub(width(class) + width(&place) + 8).max(20);
    let quote = styled(DIM, &explanation.quote(region, room));
    let mut out =
        format!("{} {}, {place}  {quote}\n", styled(style.bold(), &format!("{rank:>3}")), styled(style, class));
    let bullet = format!("    {} ", styled(DIM, "·"));
    out.extend(analysis.region_notes(region).iter().map(|reason| paragraph(&bullet, reason, cells)));
    // One step has no shape to compare, and a rhyme scheme has said its own.
    let sketch = rules::sketch(&analysis.model, region.shapelet - 1);
    if sketch.shape.len() > 1 && sketch.scheme.is_none() && is_first_of_its_arc(explanation, region, &sketch) {
        out.extend(analysis.compare(region).iter().map(|comparison| beside_its_pattern(comparison, style)));
    }
    out
}

/// An arc is drawn once, and not under each of its phases.
fn is_first_of_its_arc(explanation: &Explanation, region: &Region, sketch: &Sketch) -> bool {
    sketch.form != Form::Arc
        || explanation.regions.iter().find(|other| other.shapelet == region.shapelet) == Some(region)
}

/// The text's bars above the pattern's.
fn beside_its_pattern(
    Comparison { name, pattern_name, pattern, passage, offset }: &Comparison,
    style: Style,
) -> String {
    let cells = COLUMN * passage.len().max(offset + pattern.len());
    let row = |style: Style, bars: String, about: &str| {
        format!("{PASSAGE_INDENT}{} {}\n", styled(style, &fit(&bars, cells)), styled(DIM, about))
    };
    row(style, spaced(passage), name) + &row(DIM, " ".repeat(COLUMN * offset) + &spaced(pattern), pattern_name)
}

fn verdict(explanation: &Explanation, cells: usize) -> String {
    let analysis = explanation.analysis;
    let verdict = match analysis.verdict {
        Ok(verdict) => verdict,
        Err(reason) => return paragraph(&styled(BOLD, "No label: "), &format!("{reason}."), cells),
    };
    let mut out = String::new();
    if let Some((title, lines, lead)) = explanation.tally() {
        out += &format!("{}\n", styled(BOLD, &title));
        for line in lines {
            let style = if line.points > 0.0 { class_style(verdict.class) } else { DIM };
            out += &paragraph(&styled(style, &format!("{:>7}  ", points(line.points))), &line.text, cells);
        }
        out += &format!("{}\n\n", styled(BOLD, &format!("{:>7}  in all", points(lead))));
    }
    if !explanation.tests().is_empty() {
        out += &format!("{}  {}\n", styled(BOLD, "The model's tests, in order"), styled(DIM, "✓ met  ✗ not met"));
        for test in explanation.tests() {
            let mark = if test.passed { styled(BOLD, "  ✓ ") } else { styled(DIM, "  ✗ ") };
            out += &paragraph(&mark, &analysis.test_text(test), cells);
        }
        out.push('\n');
    }
    let label = styled(class_style(verdict.class).bold(), &analysis.class_text(verdict.class));
    let certainty = styled(Style::new(), &explanation.certainty(verdict.confidence));
    out += &format!("{} {label}, {certainty}\n", styled(BOLD, "Verdict:"));
    out.extend(explanation.afterthoughts().map(|text| paragraph("", &text, cells)));
    out
}
