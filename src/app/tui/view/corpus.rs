//! The Corpus screen: a row for each text.

use crate::engine::phrases::count;
use ratatui::Frame;
use ratatui::text::Line;

use super::columns::Columns;
use super::ink::{BOLD, DIM, PLAIN, number, prose, put, span, spread, tail};
use super::summary;
use crate::app::tui::app::{App, Screen};
use crate::app::tui::corpus::{Order, Queue};

/// The order that a click on the headings asks for.
pub fn order_at(app: &App, column: u16) -> Option<Order> {
    Columns::of(app).order_at(column).filter(|_| app.screen == Screen::Corpus)
}

pub fn draw(frame: &mut Frame, app: &App) {
    let (areas, list, columns) = (&app.areas, &app.list, Columns::of(app));
    put(frame, areas.title, [title(app)]);
    put(frame, areas.heading, [columns.headings(app)]);
    let rows = list.shown.iter().enumerate().skip(list.cursor.top);
    put(frame, areas.list, rows.map(|(at, &row)| columns.line(&app.library.rows[row], at == list.cursor.at)));
    if list.shown.is_empty() && app.library.progress().is_none() {
        let message = prose(why_empty(app), PLAIN, areas.list.width.into());
        put(frame, areas.list, [Line::default()].into_iter().chain(message));
    }
    put(frame, areas.summary, summary::panel(app, areas.summary));
}

fn why_empty(app: &App) -> &'static str {
    let is_filtered = app.library.query.is_some() || app.list.filter.is_narrow();
    match app.list.filter.queue.filter(|_| !is_filtered) {
        _ if app.library.rows.is_empty() => {
            "No texts here. In a folder tots reads .txt and .md files; name a table itself, as in `tots texts.csv`."
        }
        Some(Queue::Suspects) if app.training().is_some() => "Training, to judge each label by the other texts…",
        Some(Queue::Suspects) => "No label has been judged yet. Press t to train.",
        Some(Queue::Unsure) => "Every text has a label. Press Esc to see them.",
        Some(Queue::Moved) if app.retrained().is_none() => "Nothing has been trained yet. Press t to train.",
        Some(Queue::Moved) => "No verdict has moved. Press Esc to see all texts.",
        None => "No text matches. Press Esc to see more.",
    }
}

/// What is listed, in words.
fn title(app: &App) -> Line<'static> {
    let (library, list, filter) = (&app.library, &app.list, &app.list.filter);
    let conditions = [
        filter.queue.map(|queue| queue.describe(app.is_blind()).into()),
        library.query.as_ref().map(|query| query.describe()),
        filter.class.as_ref().map(|class| format!("with verdict {class}")),
        filter.misclassified.then(|| "misclassified".into()),
        (!filter.name.is_empty()).then(|| format!("named “{}”", filter.name)),
    ];
    let (conditions, texts) = (conditions.into_iter().flatten().collect::<Vec<_>>(), count(library.rows.len(), "text"));
    let cells = usize::from(app.areas.title.width);
    let mut left = if conditions.is_empty() {
        let inputs: Vec<_> = library.inputs.iter().map(|input| input.display().to_string()).collect();
        let place = if inputs == ["."] { "this folder".into() } else { tail(&inputs.join(", "), cells / 2) };
        vec![span(format!(" {texts}"), BOLD), span(format!(" in {place}"), PLAIN)]
    } else {
        let shown = span(format!(" {} of {texts}", number(list.shown.len())), BOLD);
        vec![shown, span(format!(" {}", conditions.join(", ")), PLAIN), span("  Esc clears", DIM)]
    };
    left.extend((list.order != Order::Input).then(|| span(format!("  by {}", list.order.name()), DIM)));
    let place = (!list.shown.is_empty()).then(|| span(format!(" row {} ", number(list.cursor.at + 1)), DIM));
    spread(left, place.into_iter().collect(), cells)
}
