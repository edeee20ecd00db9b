//! The bar of keys that give labels, and the sheet of what training changed.

use crate::app::present::{fit, width};
use crate::engine::model::Report;
use crate::engine::phrases::{count, percent, percent_interval, sentence};
use ratatui::text::{Line, Span};

use super::ink::{BOLD, DIM, PLAIN, SELECTED, cell, number, paragraph, rule, span, tail, tint};
use crate::app::tui::app::App;
use crate::app::tui::review::Retrained;

/// Only so many classes have a digit.
const KEYED_CLASSES: usize = 9;
const LONGEST_CLASS: usize = 18;
const WIDEST_SHEET: usize = 100;

/// Nothing unless the digits give labels.
pub fn bar(app: &App, cells: usize) -> Vec<Line<'static>> {
    if !app.digits_label() {
        return Vec::new();
    }
    let (notebook, classes) = (&app.review.notebook, &app.review.classes);
    let is_outdated = app.retrained().is_some_and(|new| new.version != notebook.version);
    let file = tail(&notebook.paths.labels.display().to_string(), cells / 3);
    let title = format!("Labelling · {} in {file}", number(notebook.labels.ids().count()));
    let mut lines =
        vec![rule(&(title + if is_outdated { " · changed since training" } else { "" }), cells), Line::default()];

    let key = |key: &str, word: &str| {
        vec![span("  ", PLAIN), span(key, SELECTED.patch(BOLD)), span(format!(" {word}"), PLAIN)]
    };
    let keyed = (1..).zip(classes).take(KEYED_CLASSES).map(|(digit, class)| {
        let name = fit(&class.name, LONGEST_CLASS);
        [key(&digit.to_string(), name.trim_end()), vec![span(format!(" ({})", number(class.texts)), DIM)]].concat()
    });
    let others = match classes.len() {
        0 => "name the first class",
        1..=KEYED_CLASSES => "new class",
        _ => "other class",
    };
    for entry in keyed.chain([key("+", others), key("0", "none"), key("u", "undo"), key("L", "stop")]) {
        match lines.last_mut() {
            Some(line) if line.width() + entry.iter().map(Span::width).sum::<usize>() <= cells => line.extend(entry),
            _ => lines.push(entry.into()),
        }
    }
    lines
}

pub fn changes(app: &App, cells: usize) -> Vec<Line<'static>> {
    let Some(Retrained { model, comparison, .. }) = app.retrained() else { return Vec::new() };
    let cells = cells.min(WIDEST_SHEET);
    let entry = |lead: &str, text: &str, style| paragraph(cell(lead, 8, BOLD), text, style, cells);
    let mut lines = entry("Now", &accuracy(model.report()), PLAIN);
    if let Some(before) = &comparison.before {
        lines.extend(entry("Before", &accuracy(before), PLAIN));
        let moved = format!("{} of {}", number(app.summary.moved), count(app.library.rows.len(), "verdict"));
        lines.extend(entry("Moved", &moved, PLAIN));
    }
    let sizes = model.classes().iter().zip(&model.report().class_sizes);
    let sizes: Vec<_> = sizes.map(|(class, &texts)| format!("{class}\u{a0}({})", number(texts))).collect();
    lines.extend(entry("From", &sizes.join(", "), PLAIN));
    lines.extend(comparison.notes.iter().flat_map(|note| entry("Note", &sentence(note), DIM)));

    let differences = || comparison.gained.iter().chain(&comparison.lost);
    let class_cells = differences().map(|it| width(&it.class.name)).max().unwrap_or_default().clamp(8, LONGEST_CLASS);
    let new = if comparison.before.is_some() { "New in the patterns" } else { "Patterns" };
    for (title, differences) in [("Gone from the patterns", &comparison.lost), (new, &comparison.gained)] {
        lines.extend((!differences.is_empty()).then(|| rule(title, cells)));
        for (at, difference) in differences.iter().enumerate() {
            let is_first = at == 0 || differences[at - 1].class != difference.class;
            let lead =
                cell(if is_first { &difference.class.name } else { "" }, class_cells, tint(difference.class.place));
            lines.extend(paragraph(lead, &difference.text, PLAIN, cells));
        }
    }
    if differences().next().is_none() {
        lines.extend(entry("Patterns", "The same, with the same leading words", PLAIN));
    }
    lines
}

fn accuracy(report: &Report) -> String {
    let Some(held_out) = &report.held_out else { return "Untested: too few independent texts".into() };
    let (interval, texts) = (percent_interval(held_out.interval), count(held_out.texts, "held-out text"));
    format!("{} right on {texts} (95% interval {interval})", percent(held_out.accuracy))
}
