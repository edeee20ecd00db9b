//! The boxes that lie over a screen: the help, the whole summary, what training changed, and pickers.

use crate::app::present::{fit, width};
use ratatui::Frame;
use ratatui::layout::{Margin, Rect};
use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType, Clear};

use super::ink::{BOLD, DIM, PLAIN, SELECTED, pointer, put, span};
use super::{help, review, summary};
use crate::app::tui::app::{App, Overlay};
use crate::app::tui::picker::{Entry, Picker};

const LONGEST_NAME: usize = 28;
/// A taller picker would hide the plots that it changes.
const MOST_ENTRIES: usize = 14;

/// The rows of an overlay that is no picker.
pub fn sheet(app: &App, whole: Rect) -> Vec<Line<'static>> {
    let cells = usize::from(whole.width.saturating_sub(4));
    match app.overlay {
        Some(Overlay::Help) => help::lines(app.screen, cells),
        Some(Overlay::Changes) => review::changes(app, cells),
        _ => summary::whole(app, cells),
    }
}

fn title(app: &App, overlay: &Overlay) -> String {
    match overlay {
        Overlay::Help => format!(" Help: {:?} ", app.screen),
        Overlay::Summary => format!(" {} ", summary::title(&app.summary)),
        Overlay::Changes => " What training changed ".into(),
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

pub fn hints(app: &App, overlay: &Overlay) -> Vec<(&'static str, &'static str)> {
    match overlay {
        Overlay::Picker(Picker { toggle: Some(toggle), .. }) => {
            vec![("↑↓", "move"), ("Space", *toggle), ("Enter", "done")]
        }
        Overlay::Picker(_) => vec![("↑↓", "move"), ("Enter", "choose"), ("Esc", "cancel")],
        Overlay::Help | Overlay::Summary => vec![("↑↓", "scroll"), ("Esc", "close")],
        Overlay::Changes => {
            let moved = (app.summary.moved > 0).then_some(("Enter", "list the moved"));
            moved
                .into_iter()
                .chain([("W", "save the model"), ("v", "review"), ("↑↓", "scroll"), ("Esc", "close")])
                .collect()
        }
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
    let (marks, name) = (if picker.toggle.is_some() { ["[ ] ", "[x] "] } else { ["  ", "• "] }, name_cells(picker));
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
