//! The boxes that lie over a screen: the help, the whole summary, and pickers.

use crate::app::present::{fit, width};
use ratatui::Frame;
use ratatui::layout::{Margin, Rect};
use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType, Clear};

use super::ink::{BOLD, DIM, PLAIN, SELECTED, cell, paragraph, pointer, put, span};
use super::summary;
use crate::app::tui::app::{App, Overlay, Screen};
use crate::app::tui::keys;
use crate::app::tui::picker::{Entry, Picker};

const HELP_CELLS: usize = 74;
const KEY_CELLS: usize = 13;
const LONGEST_NAME: usize = 28;
/// A taller picker would hide the plots that it changes.
const MOST_ENTRIES: usize = 14;

/// What the marks on a screen mean.
fn legend(screen: Screen) -> &'static [(&'static str, &'static str)] {
    match screen {
        Screen::Corpus => &[
            ("▁▄█", "From start to end: high leans to the verdict, low away"),
            ("✓ ✗", "The true label agrees with the verdict, or does not"),
            ("!", "The verdict is none of the wanted classes"),
        ],
        Screen::Text => &[
            ("▁▄█", "A channel's value, low to high against the training texts"),
            ("1┃  1━━", "A region, by rank: a passage that speaks for a class"),
        ],
        Screen::Why => &[("▁▄█  ⠒⠒", "The passage's values, and the pattern that they are held against")],
        Screen::Rules => &[
            ("[1]", "A pattern, by its number. In a scorecard its points follow"),
            ("•", "The way that the open text took"),
        ],
    }
}

/// The rows of the help or the summary.
pub fn sheet(app: &App, whole: Rect) -> Vec<Line<'static>> {
    let cells = usize::from(whole.width.saturating_sub(4));
    let Some(Overlay::Help) = app.overlay else { return summary::table(&app.summary, cells) };
    let keys = keys::bindings(app.screen).filter(|binding| !binding.shown.is_empty());
    let entry = |(keys, help): (&str, &str)| paragraph(cell(keys, KEY_CELLS, BOLD), help, PLAIN, cells.min(HELP_CELLS));
    let mut lines: Vec<_> = keys.flat_map(|binding| entry((binding.shown, binding.help))).collect();
    lines.extend([Line::default()].into_iter().chain(legend(app.screen).iter().copied().flat_map(entry)));
    lines
}

fn title(app: &App, overlay: &Overlay) -> String {
    match overlay {
        Overlay::Help => format!(" Help: {:?} ", app.screen),
        Overlay::Summary => format!(" {} ", summary::title(&app.summary)),
        Overlay::Picker(picker) => format!(" {} ", picker.title),
    }
}

fn name_cells(picker: &Picker) -> usize {
    picker.entries.iter().map(|entry| width(&entry.name)).max().unwrap_or_default().min(LONGEST_NAME) + 1
}

/// The columns and rows that the overlay would like.
pub fn size(app: &App, whole: Rect) -> (usize, usize) {
    let (columns, rows) = match &app.overlay {
        None => return (0, 0),
        Some(Overlay::Picker(picker)) => {
            let notes = picker.entries.iter().map(|entry| width(&entry.note)).max().unwrap_or_default();
            (name_cells(picker) + notes + 6, picker.entries.len().min(MOST_ENTRIES))
        }
        Some(_) => {
            let lines = sheet(app, whole);
            (lines.iter().map(Line::width).max().unwrap_or_default(), lines.len())
        }
    };
    (columns.max(app.overlay.as_ref().map_or(0, |overlay| width(&title(app, overlay)))), rows)
}

pub fn hints(overlay: &Overlay) -> &'static [(&'static str, &'static str)] {
    match overlay {
        Overlay::Picker(picker) if picker.is_multiple => {
            &[("↑↓", "move"), ("Space", "show or hide"), ("Enter", "done")]
        }
        Overlay::Picker(_) => &[("↑↓", "move"), ("Enter", "choose"), ("Esc", "cancel")],
        Overlay::Help | Overlay::Summary => &[("↑↓", "scroll"), ("Esc", "close")],
    }
}

pub fn draw(frame: &mut Frame, app: &App) {
    let (Some(overlay), inside) = (&app.overlay, app.areas.popup) else { return };
    let (lines, top) = match overlay {
        Overlay::Picker(picker) => (entries(picker, inside.width.into()), picker.cursor.top),
        _ => (sheet(app, app.areas.whole), app.sheet_top),
    };
    let more = if lines.len() > top + usize::from(inside.height) { " ↓ more " } else { "" };
    let border = Block::bordered().border_type(BorderType::Rounded).title(span(title(app, overlay), BOLD));
    let outside = inside.outer(Margin::new(2, 1)).intersection(frame.area());
    frame.render_widget(Clear, outside);
    frame.render_widget(border.title_bottom(more), outside);
    put(frame, inside, lines.into_iter().skip(top));
}

fn entries(picker: &Picker, cells: usize) -> Vec<Line<'static>> {
    let (marks, name) = (if picker.is_multiple { ["[ ] ", "[x] "] } else { ["  ", "• "] }, name_cells(picker));
    let line = |(at, entry): (usize, &Entry)| {
        let (is_selected, mark) = (at == picker.cursor.at, marks[usize::from(entry.chosen)]);
        Line::from_iter([
            pointer(is_selected),
            span(format!("{mark}{}", fit(&entry.name, name)), if is_selected { SELECTED } else { PLAIN }),
            span(format!(" {}", fit(&entry.note, cells.saturating_sub(name + width(mark) + 2))), DIM),
        ])
    };
    picker.entries.iter().enumerate().map(line).collect()
}
