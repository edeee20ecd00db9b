//! Fits the app's cursors to what the view has room for.

use ratatui::layout::Rect;

use super::app::{App, Overlay, Screen};
use super::areas::Areas;
use super::view;

impl App {
    /// Takes in what tasks have found, and keeps every cursor in view. Call it before each frame and each input.
    pub fn settle(&mut self, area: Rect) {
        self.catch_up();
        self.fit(area);
    }

    fn fit(&mut self, area: Rect) {
        self.areas = Areas::of(self, area);
        let height = usize::from(self.areas.list.height);
        match self.screen {
            Screen::Corpus => self.list.cursor.fit(self.list.shown.len(), height),
            Screen::Rules => self.rules.cursor.fit(self.rules.book().map_or(0, |book| book.branches.len()), height),
            Screen::Text | Screen::Why => self.reader.fit(self.areas.pane),
        }
        if self.details_top > 0 {
            self.details_top =
                self.details_top.min(view::details(self).len().saturating_sub(self.areas.details.height.into()));
        }
        let height = usize::from(self.areas.popup.height);
        match &mut self.overlay {
            Some(Overlay::Picker(picker)) => picker.cursor.fit(picker.entries.len(), height),
            Some(_) => self.sheet_top = self.sheet_top.min(view::sheet(self, area).len().saturating_sub(height)),
            None => self.sheet_top = 0,
        }
    }
}
