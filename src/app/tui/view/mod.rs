//! Draws the app, and says what is drawn where. Nothing here changes any state.

mod areas;
mod chart;
mod columns;
mod corpus;
mod help;
mod ink;
mod overlay;
mod plots;
mod review;
mod rules;
mod summary;
mod text;
mod why;

use crate::app::present::{width, wrap};
use crate::engine::learn::Progress;
use crate::engine::phrases::count;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

pub use corpus::order_at;
pub use overlay::sheet;
pub use plots::step_at;

use super::app::{App, Prompt, Purpose, Screen};
use super::keys;
use ink::{BOLD, DIM, PLAIN, SELECTED, put, span};

const NOTICE_ROWS: usize = 3;

pub fn draw(frame: &mut Frame, app: &App) {
    put(frame, app.areas.tabs, [tabs(app)]);
    match app.screen {
        Screen::Corpus => corpus::draw(frame, app),
        Screen::Text | Screen::Why => text::draw(frame, app),
        Screen::Rules => rules::draw(frame, app),
    }
    let (area, details) = (app.areas.details, details(app));
    let is_cut = details.len() > app.details_top + usize::from(area.height);
    put(frame, area, details.into_iter().skip(app.details_top));
    if is_cut && app.screen != Screen::Text {
        let more = if app.screen == Screen::Why { "↓ more" } else { "PgDn for more" };
        put(frame, areas::last_row(area), [ink::rule(more, area.width.into())]);
    }
    put(frame, app.areas.bar, review::bar(app, app.areas.bar.width.into()));
    overlay::draw(frame, app);
    match (&app.prompt, &app.notice) {
        (Some(prompt), _) => draw_prompt(frame, app, prompt),
        (None, Some(notice)) => draw_notice(frame, app, notice),
        (None, None) => put(frame, app.areas.footer, [hints(app)]),
    }
}

/// All the rows of the screen's explanation, which may be more than its area has.
pub fn details(app: &App) -> Vec<Line<'static>> {
    let cells = usize::from(app.areas.details.width);
    match app.screen {
        Screen::Corpus => Vec::new(),
        Screen::Text if app.areas.has_side_panel => why::brief(&app.reader, cells),
        Screen::Text => why::note(&app.reader, cells),
        Screen::Why => why::whole(&app.reader, cells),
        Screen::Rules => rules::details(app, cells),
    }
}

/// With its key, unless that gives a label.
fn tab_name(screen: Screen, digits_label: bool) -> String {
    if digits_label { format!("  {screen:?}  ") } else { format!(" {} {screen:?} ", screen as usize + 1) }
}

pub fn tab_at(column: u16) -> Option<Screen> {
    let mut end = 0;
    for screen in Screen::ALL {
        end += tab_name(screen, false).len();
        if usize::from(column) < end {
            return Some(screen);
        }
    }
    None
}

fn tabs(app: &App) -> Line<'static> {
    let tab = |screen| {
        span(tab_name(screen, app.digits_label()), if screen == app.screen { SELECTED.patch(BOLD) } else { PLAIN })
    };
    let is_busy = if app.screen == Screen::Rules { app.rules.is_busy() } else { app.reader.is_busy() };
    let progress = match (app.training(), app.library.progress()) {
        (Some(Progress { stage, done, total }), _) => format!("training… {} {done}/{total} ", stage.to_lowercase()),
        (_, Some((doing, done))) => {
            format!("{doing} {}/{}  ", ink::number(done), count(app.library.rows.len(), "text"))
        }
        _ if is_busy => "analysing…  ".into(),
        _ => String::new(),
    };
    let setup = app.item().and_then(|item| item.setup.as_ref().ok());
    let unsaved = if app.retrained().is_some_and(|new| !new.is_saved) { "(W saves it) " } else { "" };
    let model = setup.map(|setup| [span("model ", DIM), span(setup.model_name() + " ", PLAIN), span(unsaved, DIM)]);
    let model = model.filter(|_| progress.is_empty() || app.areas.tabs.width >= 100);
    let right = [span(progress, BOLD)].into_iter().chain(model.into_iter().flatten());
    ink::spread(Screen::ALL.map(tab).into(), right.collect(), app.areas.tabs.width.into())
}

/// A long one takes the rows above the footer too.
fn draw_notice(frame: &mut Frame, app: &App, notice: &str) {
    let footer = app.areas.footer;
    let rows = wrap(notice, usize::from(footer.width).saturating_sub(2)).take(NOTICE_ROWS.min(footer.bottom().into()));
    let lines: Vec<_> = rows.map(|row| Line::from(span(format!(" {} ", notice[row].trim_end()), SELECTED))).collect();
    let height = lines.len() as u16;
    put(frame, Rect { y: footer.bottom() - height, height, ..footer }, lines);
}

/// As many as fit.
fn hints(app: &App) -> Line<'static> {
    let hint = |(keys, word): (&str, &str)| [span(format!(" {keys}"), BOLD), span(format!(" {word} "), DIM)];
    if let Some(overlay) = &app.overlay {
        return overlay::hints(app, overlay).into_iter().flat_map(hint).collect();
    }
    let always: Vec<Span> = [("?", "help"), ("q", "quit")].into_iter().flat_map(hint).collect();
    let mut room = usize::from(app.areas.footer.width).checked_sub(always.iter().map(Span::width).sum());
    let hints = keys::bindings(app.screen, false).filter_map(|binding| binding.hint);
    let hints = hints.filter(|&(keys, _)| keys != "L" || !app.digits_label()).map(hint);
    let fitting = hints.take_while(|[keys, word]| {
        room = room.and_then(|room| room.checked_sub(keys.width() + word.width()));
        room.is_some()
    });
    ink::spread(fitting.flatten().collect(), always, app.areas.footer.width.into())
}

fn draw_prompt(frame: &mut Frame, app: &App, prompt: &Prompt) {
    let (area, mut typed) = (app.areas.footer, prompt.typed.as_str());
    let question = match (prompt.purpose, app.screen) {
        (Purpose::FilterByName, _) => " Name contains: ",
        (Purpose::Label, _) => " Label it as: ",
        (Purpose::Ignore, _) => " Ignore: ",
        (Purpose::Save, _) => " Save the model as: ",
        (Purpose::Search, Screen::Corpus) => " Search all texts: ",
        (Purpose::Search, _) => " Search: ",
    };
    while !typed.is_empty() && question.len() + width(typed) >= area.width.into() {
        typed = &typed[typed.ceil_char_boundary(1)..];
    }
    put(
        frame,
        area,
        [ink::spread(
            vec![span(question, BOLD), span(typed, PLAIN)],
            vec![span("  Ctrl-U clears  Esc cancels ", DIM)],
            area.width.into(),
        )],
    );
    frame.set_cursor_position(((question.len() + width(typed)) as u16, area.y));
}
