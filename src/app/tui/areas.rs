//! Where each part of the screen is. Drawing, scrolling and the mouse all read this.

use ratatui::layout::Rect;

use super::text::Pane;

/// A part that the screen lacks is empty.
#[derive(Debug, Clone, Copy, Default)]
pub struct Areas {
    pub whole: Rect,
    pub tabs: Rect,
    pub title: Rect,
    pub plots: Rect,
    pub heading: Rect,
    /// The rows of texts, of a text, or of rules.
    pub list: Rect,
    pub summary: Rect,
    pub details: Rect,
    /// The keys that give labels.
    pub bar: Rect,
    pub footer: Rect,
    /// Inside the overlay's border.
    pub popup: Rect,
    pub has_side_panel: bool,
    pub pane: Pane,
}
