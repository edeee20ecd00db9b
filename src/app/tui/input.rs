//! Sends each key, paste and click to the prompt, the overlay or the screen.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::{Position, Rect};

use super::app::{App, Overlay, Prompt, Purpose, Request, Screen};
use super::corpus::Queue;
use super::keys::{self, Action};
use super::picker::Choice;
use super::scroll::Motion;
use super::view;

const WHEEL_ROWS: isize = 3;
const LONGEST_PROMPT_BYTES: usize = 500;

impl App {
    pub fn handle(&mut self, event: Event) -> Option<Request> {
        match event {
            Event::Key(key) if !key.is_release() => return self.press(key),
            Event::Paste(pasted) => self.edit_prompt(|typed| typed.push_str(pasted.trim_end_matches(['\r', '\n']))),
            Event::Mouse(mouse) => self.point(mouse),
            _ => {}
        }
        None
    }

    fn press(&mut self, key: KeyEvent) -> Option<Request> {
        (self.notice, self.is_awaiting) = (None, false);
        if (key.code, key.modifiers) == (KeyCode::Char('c'), KeyModifiers::CONTROL) {
            return Some(Request::Quit);
        }
        // A terminal cannot tell Alt and a key from Esc with that key close behind it.
        if key.modifiers - KeyModifiers::SHIFT == KeyModifiers::ALT && cfg!(unix) {
            self.press(KeyCode::Esc.into());
            self.settle(self.areas.whole);
            return self.press(key.code.into());
        }
        if self.prompt.is_some() {
            self.press_in_prompt(key);
            return None;
        }
        match (keys::action(self.screen, self.digits_label(), key), &self.overlay) {
            (action @ Some(Action::Suspend | Action::Redraw), _) | (action, None) => return self.act(action?),
            (_, Some(Overlay::Picker(_))) if key.code == KeyCode::Char(' ') => self.accept(),
            (_, Some(Overlay::Picker(picker))) if key.code == KeyCode::Enter && picker.toggle.is_none() => {
                self.accept()
            }
            (_, Some(Overlay::Changes)) if key.code == KeyCode::Enter && self.summary.moved > 0 => {
                self.overlay = None;
                self.choose(Choice::Queue(Some(Queue::Moved)));
            }
            (action @ Some(Action::Save | Action::PickQueue), Some(Overlay::Changes)) => {
                self.overlay = None;
                return self.act(action?);
            }
            (Some(Action::Move(motion)), _) => self.go_in_overlay(motion),
            _ => self.overlay = None,
        }
        None
    }

    fn press_in_prompt(&mut self, key: KeyEvent) {
        match (key.code, key.modifiers == KeyModifiers::CONTROL) {
            (KeyCode::Char('u'), true) => self.edit_prompt(String::clear),
            (KeyCode::Char('w'), true) => {
                self.edit_prompt(|typed| typed.truncate(typed.trim_end().rfind(' ').map_or(0, |space| space + 1)));
            }
            (KeyCode::Backspace, _) | (KeyCode::Char('h'), true) => self.edit_prompt(|typed| _ = typed.pop()),
            (KeyCode::Char(letter), false) => self.edit_prompt(|typed| typed.push(letter)),
            (KeyCode::Esc, _) => {
                self.edit_prompt(String::clear);
                self.prompt = None;
            }
            (KeyCode::Enter, _) => {
                if let Some(prompt) = self.prompt.take() {
                    self.submit(&prompt);
                }
            }
            _ => {}
        }
    }

    fn submit(&mut self, Prompt { purpose, typed }: &Prompt) {
        let words = typed.split_whitespace().collect::<Vec<_>>().join(" ");
        match purpose {
            Purpose::Search => self.search(typed),
            Purpose::Label if !words.is_empty() => self.label(&words),
            Purpose::Ignore if !words.is_empty() => self.ignore(&words, true),
            Purpose::Save if !words.is_empty() => self.save(typed.trim()),
            _ => {}
        }
    }

    /// The filter by name applies as it is typed.
    fn edit_prompt(&mut self, edit: impl FnOnce(&mut String)) {
        let Some(prompt) = &mut self.prompt else { return };
        edit(&mut prompt.typed);
        prompt.typed.truncate(prompt.typed.floor_char_boundary(LONGEST_PROMPT_BYTES));
        if prompt.purpose == Purpose::FilterByName && prompt.typed != self.list.filter.name {
            (self.list.filter.name, self.is_disordered) = (prompt.typed.clone(), true);
            self.list.rewind();
        }
    }

    fn go_in_overlay(&mut self, motion: Motion) {
        let height = usize::from(self.areas.popup.height);
        match &mut self.overlay {
            Some(Overlay::Picker(picker)) => picker.cursor.go(motion, height),
            _ => self.sheet_top = self.sheet_top.saturating_add_signed(motion.rows(height)),
        }
    }

    /// Takes the picker's entry under its cursor.
    fn accept(&mut self) {
        let Some(Overlay::Picker(picker)) = &mut self.overlay else { return };
        let Some(entry) = picker.entries.get_mut(picker.cursor.at) else { return };
        entry.chosen = !entry.chosen;
        let choice = entry.choice.clone();
        if picker.toggle.is_none() {
            self.overlay = None;
        }
        self.choose(choice);
    }

    fn point(&mut self, MouseEvent { kind, column, row, .. }: MouseEvent) {
        let position = Position::new(column, row);
        let motion = match kind {
            MouseEventKind::ScrollUp => Motion::Rows(-WHEEL_ROWS),
            MouseEventKind::ScrollDown => Motion::Rows(WHEEL_ROWS),
            MouseEventKind::Down(MouseButton::Left) => return self.click(position),
            _ => return,
        };
        match self.overlay {
            Some(_) => self.go_in_overlay(motion),
            None if self.screen != Screen::Text && self.areas.details.contains(position) => self.scroll_details(motion),
            None => self.go(motion),
        }
    }

    fn click(&mut self, position: Position) {
        (self.notice, self.prompt, self.is_awaiting) = (None, None, false);
        let row_in = |area: Rect| area.contains(position).then(|| usize::from(position.y - area.y));
        let areas = self.areas;
        if let Some(overlay) = &mut self.overlay {
            match (overlay, row_in(areas.popup)) {
                (Overlay::Picker(picker), Some(row)) => {
                    picker.cursor.at = picker.cursor.top + row;
                    self.accept();
                }
                _ => self.overlay = None,
            }
        } else if let Some(screen) = row_in(areas.tabs).and(view::tab_at(position.x)) {
            self.show(screen);
        } else if let Some(row) = row_in(areas.list) {
            self.click_row(row);
        } else if let Some(step) = row_in(areas.plots).and(view::step_at(self, position.x)) {
            self.reader.go_to_step(step);
        } else if let Some(order) = row_in(areas.heading).and_then(|_| view::order_at(self, position.x)) {
            self.choose(Choice::Order(order));
        }
    }

    /// A click selects a row, and a second one opens it.
    fn click_row(&mut self, row: usize) {
        let (cursor, rows) = match self.screen {
            Screen::Text | Screen::Why => return self.reader.click(row),
            Screen::Corpus => (self.list.cursor, self.list.shown.len()),
            Screen::Rules => (self.rules.cursor, self.rules.book().map_or(0, |book| book.branches.len())),
        };
        match (cursor.top + row) as isize - cursor.at as isize {
            _ if cursor.top + row >= rows => {}
            0 => self.open(),
            by => self.go(Motion::Items(by)),
        }
    }
}
