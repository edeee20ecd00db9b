//! Styles, and the one way that words reach the screen.
//!
//! Only foregrounds are coloured, so any background will do, and no meaning rests on colour alone.

use crate::app::present::{class_colour, fit, printable, width, wrap};
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dim();
pub const SELECTED: Style = Style::new().reversed();

/// The style of a class, by its place in its model.
pub fn tint(class: usize) -> Style {
    Style::new().fg(Color::Indexed(class_colour(class).indexed()))
}

/// With nothing in it that a terminal would obey.
pub fn span(text: impl AsRef<str>, style: Style) -> Span<'static> {
    Span::styled(printable(text.as_ref()).into_owned(), style)
}

/// Exactly `cells` wide, and then a gap of one.
pub fn cell(text: &str, cells: usize, style: Style) -> Span<'static> {
    Span::styled(fit(text, cells) + " ", style)
}

/// The mark before the row that the cursor is on.
pub fn pointer(is_selected: bool) -> Span<'static> {
    span(if is_selected { "❯" } else { " " }, BOLD)
}

/// "12,000".
pub fn number(number: usize) -> String {
    crate::engine::phrases::count(number, "").trim_end_matches([' ', 's']).into()
}

/// A line across, with a title in it.
pub fn rule(title: &str, cells: usize) -> Line<'static> {
    let title = if title.is_empty() { String::new() } else { format!(" {title} ") };
    Line::from_iter([
        span("─", DIM),
        span(&title, BOLD),
        span("─".repeat(cells.saturating_sub(width(&title) + 1)), DIM),
    ])
}

/// One part at each edge. The right one gives way if both do not fit.
pub fn spread(mut left: Vec<Span<'static>>, right: Vec<Span<'static>>, cells: usize) -> Line<'static> {
    if let Some(gap) = cells.checked_sub(left.iter().chain(&right).map(Span::width).sum()) {
        left.extend([span(" ".repeat(gap), PLAIN)].into_iter().chain(right));
    }
    left.into()
}

/// Wrapped after `lead`, with later rows indented as far.
pub fn paragraph(lead: Span<'static>, text: &str, style: Style, cells: usize) -> Vec<Line<'static>> {
    let indent = span(" ".repeat(lead.width()), PLAIN);
    let rows = wrap(text, cells.saturating_sub(lead.width() + 1).max(8));
    let leads = std::iter::once(lead).chain(std::iter::repeat(indent));
    rows.zip(leads).map(|(row, lead)| Line::from_iter([lead, span(text[row].trim_end(), style)])).collect()
}

/// Wrapped, one cell in from the edge.
pub fn prose(text: &str, style: Style, cells: usize) -> Vec<Line<'static>> {
    paragraph(span(" ", PLAIN), text, style, cells)
}

/// Draws as many of the lines as the area has rows for.
pub fn put(frame: &mut Frame, area: Rect, lines: impl IntoIterator<Item = Line<'static>>) {
    for (row, line) in area.intersection(frame.area()).rows().zip(lines) {
        frame.render_widget(ratatui::widgets::Clear, row);
        frame.render_widget(line, row);
    }
}

/// The end of a name that is too long, as that is where paths differ.
pub fn tail(name: &str, cells: usize) -> String {
    if width(name) <= cells {
        return name.into();
    }
    let near_end = name.floor_char_boundary(name.len().saturating_sub(4 * cells));
    let mut ends = name[near_end..].char_indices().map(|(at, _)| &name[near_end + at..]);
    format!("…{}", ends.find(|end| width(end) < cells).unwrap_or_default())
}
