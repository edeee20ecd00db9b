//! Shares the terminal out among the parts of a screen.

use ratatui::layout::Rect;

use super::{overlay, plots, review, summary, text};
use crate::app::tui::app::{App, Screen};
use crate::app::tui::areas::Areas;
use crate::app::tui::text::Pane;

/// From this width on, the explanation stands beside the text and not below it.
const WIDE: u16 = 116;
/// Below this height, a text that is being labelled gets the room of its channels.
const TALL: u16 = 32;
const NOTE_ROWS: u16 = 4;
/// Longer lines of prose are hard to read.
const WIDEST_PROSE: u16 = 120;

fn take_top(rest: &mut Rect, rows: u16) -> Rect {
    let taken = Rect { height: rows.min(rest.height), ..*rest };
    (rest.y, rest.height) = (taken.bottom(), rest.height - taken.height);
    taken
}

fn take_bottom(rest: &mut Rect, rows: u16) -> Rect {
    let height = rows.min(rest.height);
    rest.height -= height;
    Rect { y: rest.bottom(), height, ..*rest }
}

pub fn last_row(mut area: Rect) -> Rect {
    take_bottom(&mut area, 1)
}

fn at_most(rows: usize, most: u16) -> u16 {
    rows.min(most.into()) as u16
}

impl Areas {
    pub fn of(app: &App, whole: Rect) -> Self {
        let mut rest = whole;
        let (tabs, footer, title) = (take_top(&mut rest, 1), take_bottom(&mut rest, 1), take_top(&mut rest, 1));
        let rows = at_most(review::bar(app, whole.width.into()).len(), rest.height / 3);
        let bar = take_bottom(&mut rest, rows);
        let (columns, rows) = overlay::size(app, whole);
        let inside = Rect::new(2, 1, whole.width.saturating_sub(4), whole.height.saturating_sub(3));
        let (width, height) = (at_most(columns, inside.width), at_most(rows, inside.height));
        let popup =
            Rect::new(inside.x + (inside.width - width) / 2, inside.y + (inside.height - height) / 2, width, height);
        let areas = Self { whole, tabs, title, bar, footer, popup, ..Self::default() };
        match app.screen {
            Screen::Corpus => {
                let rows = at_most(summary::rows(app), rest.height / 3);
                Self { heading: take_top(&mut rest, 1), summary: take_bottom(&mut rest, rows), list: rest, ..areas }
            }
            Screen::Text => areas.of_text(app, rest),
            Screen::Why => {
                let details = Rect { width: rest.width.min(WIDEST_PROSE), ..rest };
                Self { details, pane: areas.of_text(app, rest).pane, ..areas }
            }
            Screen::Rules => {
                let rows = at_most(app.rules.book().map_or(2, |book| book.branches.len()), rest.height.div_ceil(2));
                let has_card = app.rules.book().is_some_and(|book| book.setup.model.scorecard().is_some());
                Self {
                    heading: take_top(&mut rest, has_card.into()),
                    list: take_top(&mut rest, rows),
                    details: Rect { width: rest.width.min(WIDEST_PROSE), ..rest },
                    ..areas
                }
            }
        }
    }

    fn of_text(self, app: &App, mut rest: Rect) -> Self {
        let is_explained = !app.is_blind();
        let has_channels = is_explained && (!app.review.is_labelling || self.whole.height >= TALL);
        let rows = if has_channels { at_most(plots::rows(&app.reader), rest.height / 3) } else { 0 };
        let (plots, has_side_panel) = (take_top(&mut rest, rows), is_explained && rest.width >= WIDE);
        let details = if has_side_panel {
            let width = (rest.width / 5 * 2).min(70) - 2;
            rest.width -= width + 1;
            Rect { x: rest.right() + 1, width, ..rest }
        } else {
            let rows = if is_explained { NOTE_ROWS.min(rest.height / 3) } else { 0 };
            take_bottom(&mut rest, rows)
        };
        let heading = take_top(&mut rest, has_channels.into());
        let gutter = text::Gutter::of(&app.reader, heading).cells();
        let width = usize::from(rest.width).saturating_sub(gutter + 1).clamp(2, WIDEST_PROSE.into());
        let pane = Pane { width, height: rest.height.into() };
        Self { plots, heading, list: rest, details, has_side_panel, pane, ..self }
    }
}
