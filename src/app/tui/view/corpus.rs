//! The Corpus screen: a row for each text.

use crate::app::present::{fit, width};
use crate::engine::phrases::{count, percent};
use ratatui::Frame;
use ratatui::text::{Line, Span};

use super::ink::{BOLD, DIM, PLAIN, SELECTED, cell, number, pointer, prose, put, span, spread, tail, tint};
use super::{chart, summary};
use crate::app::tui::app::{App, Screen};
use crate::app::tui::corpus::{Class, Order, Outcome, Row};

const CONFIDENCE_CELLS: usize = 5;
const LONGEST_CLASS: usize = 14;
/// Less of a text than this says nothing.
const SHORTEST_EXCERPT: usize = 12;

/// The cells of each column; none for one that is left out.
struct Columns {
    name: usize,
    verdict: usize,
    truth: usize,
    course: usize,
    excerpt: usize,
}

impl Columns {
    fn of(app: &App) -> Self {
        let (cells, summary) = (usize::from(app.areas.list.width), &app.summary);
        let classes = summary.verdicts.keys().chain(&summary.truths);
        let verdict = classes.map(|class| width(&class.name)).max().unwrap_or_default().clamp(8, LONGEST_CLASS) + 1;
        let truth = if summary.truths.is_empty() || cells < 60 { 0 } else { (verdict + 2).max(13) };
        let course = if app.library.query.is_some() && cells < 100 { 0 } else { (cells / 6).min(24) };
        let room = cells.saturating_sub(verdict + CONFIDENCE_CELLS + truth + course + 7);
        let longest = app.library.rows.iter().map(|row| row.item.id.len()).max().unwrap_or_default();
        let name = (longest.max(5) + 1).min(if app.library.query.is_some() { room / 2 } else { room });
        Self {
            name,
            verdict,
            truth,
            course,
            excerpt: Some(room - name).filter(|&left| left >= SHORTEST_EXCERPT).unwrap_or(0),
        }
    }

    fn headings(&self, app: &App) -> impl Iterator<Item = (&'static str, usize, Option<Order>)> + use<> {
        let headings = [
            ("name", self.name, Some(Order::Name)),
            ("verdict", self.verdict, Some(Order::Verdict)),
            ("sure", CONFIDENCE_CELLS, Some(Order::Confidence)),
            ("  true label", self.truth, Some(Order::Truth)),
            ("start to end", self.course, None),
            (if app.library.query.is_some() { " match" } else { " opening" }, self.excerpt, None),
        ];
        headings.into_iter().filter(|&(_, cells, _)| cells > 0)
    }
}

/// The order that a click on the headings asks for.
pub fn order_at(app: &App, column: u16) -> Option<Order> {
    let mut end = 1;
    let mut headings = Columns::of(app).headings(app).filter(|_| app.screen == Screen::Corpus);
    headings.find(|&(_, cells, _)| (end += cells + 1, usize::from(column) < end).1)?.2
}

pub fn draw(frame: &mut Frame, app: &App) {
    let (areas, list, columns) = (&app.areas, &app.list, Columns::of(app));
    put(frame, areas.title, [title(app)]);
    let heading = |(name, cells, order): (&str, usize, Option<Order>)| match order == Some(list.order) {
        true => cell(&format!("{name}{}", if list.is_reversed { "↑" } else { "↓" }), cells, BOLD),
        false => cell(name, cells, DIM),
    };
    put(frame, areas.heading, [[pointer(false)].into_iter().chain(columns.headings(app).map(heading)).collect()]);
    let rows = list.shown.iter().enumerate().skip(list.cursor.top);
    put(frame, areas.list, rows.map(|(at, &row)| line(&app.library.rows[row], &columns, at == list.cursor.at)));
    if list.shown.is_empty() && app.library.progress().is_none() {
        let message = match app.library.rows.is_empty() {
            true => {
                "No texts here. In a folder tots reads .txt and .md files; name a table itself, as in `tots texts.csv`."
            }
            false => "No text matches. Press Esc to see more.",
        };
        put(frame, areas.list, [Line::default()].into_iter().chain(prose(message, PLAIN, areas.list.width.into())));
    }
    put(frame, areas.summary, summary::panel(app, areas.summary));
}

/// What is listed, in words.
fn title(app: &App) -> Line<'static> {
    let (library, list, filter) = (&app.library, &app.list, &app.list.filter);
    let conditions = [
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

fn line(row: &Row, columns: &Columns, is_selected: bool) -> Line<'static> {
    let name = tail(&row.item.id, columns.name.saturating_sub(1));
    let mut line =
        vec![pointer(is_selected), span(fit(&name, columns.name), if is_selected { SELECTED } else { PLAIN })];
    line.push(span(if row.outcome.as_ref().is_some_and(|outcome| outcome.is_unwanted) { "!" } else { " " }, BOLD));
    match row.outcome.as_ref().map(|outcome| (outcome, &outcome.verdict)) {
        None => line.push(span("…", DIM)),
        Some((_, Err(reason))) => {
            let cells = columns.verdict + CONFIDENCE_CELLS + columns.truth + columns.course + columns.excerpt + 3;
            line.push(cell(reason, cells, DIM));
        }
        Some((outcome, Ok((class, confidence)))) => {
            line.push(cell(&class.name, columns.verdict, tint(class.place)));
            line.push(cell(&format!("{:>4}", percent(*confidence)), CONFIDENCE_CELLS, PLAIN));
            line.extend((columns.truth > 0).then(|| truth(outcome, columns.truth)));
            line.extend(chart::course(
                &chart::stretch(&outcome.course, columns.course),
                Some(class.place),
                outcome.rival,
            ));
            let excerpt = row.hit.as_ref().map_or((&outcome.opening, DIM), |hit| (&hit.excerpt, PLAIN));
            line.extend([
                span(if columns.course > 0 { "  " } else { " " }, PLAIN),
                cell(excerpt.0, columns.excerpt, excerpt.1),
            ]);
        }
    }
    line.into()
}

fn truth(outcome: &Outcome, cells: usize) -> Span<'static> {
    match &outcome.truth {
        Some(Class { name, place }) if outcome.is_misclassified() => {
            cell(&format!("✗ {name}"), cells, tint(*place).patch(BOLD))
        }
        Some(Class { name, .. }) if outcome.is_training && outcome.judged.is_none() => {
            cell(&format!("  {name}"), cells, DIM)
        }
        Some(Class { name, .. }) => cell(&format!("✓ {name}"), cells, DIM),
        None => cell("", cells, PLAIN),
    }
}
