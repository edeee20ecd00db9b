//! The columns of the list of texts: which there are, how wide, and what a row has in each.

use crate::app::present::{fit, width};
use crate::engine::phrases::percent;
use ratatui::text::{Line, Span};

use super::chart;
use super::ink::{BOLD, DIM, PLAIN, SELECTED, cell, pointer, span, tail, tint};
use crate::app::tui::app::App;
use crate::app::tui::corpus::{Class, Order, Outcome, Queue, Row};

const CONFIDENCE_CELLS: usize = 5;
const SCORE_CELLS: usize = 7;
const CHANCE_CELLS: usize = 10;
const LONGEST_CLASS: usize = 18;
/// Less of a text than this says nothing.
const SHORTEST_EXCERPT: usize = 12;

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Name,
    Label,
    /// The label's chance, the likeliest class and its chance, when the text was held out.
    LabelChance,
    Likeliest,
    LikeliestChance,
    Was,
    Verdict,
    Sure,
    Score,
    Course,
    Opening,
    Match,
}

impl Column {
    fn heading(self) -> (&'static str, Option<Order>) {
        match self {
            Self::Name => ("name", Some(Order::Name)),
            Self::Label => ("  label", Some(Order::Label)),
            Self::LabelChance | Self::LikeliestChance => ("its chance", None),
            Self::Likeliest => ("likeliest", None),
            Self::Was => ("was", None),
            Self::Verdict => ("verdict", Some(Order::Verdict)),
            Self::Sure => ("sure", Some(Order::Confidence)),
            Self::Score => (" score", None),
            Self::Course => ("start to end", None),
            Self::Opening => (" opening", None),
            Self::Match => (" match", None),
        }
    }
}

/// Each with its cells, less the gap after it.
pub struct Columns(Vec<(Column, usize)>);

impl Columns {
    pub fn of(app: &App) -> Self {
        use Column::*;
        let (cells, summary, has_query) =
            (usize::from(app.areas.list.width), &app.summary, app.library.query.is_some());
        let fitting = |names: &mut dyn Iterator<Item = &String>| {
            names.map(|name| width(name)).max().unwrap_or_default().clamp(8, (cells / 7).clamp(8, LONGEST_CLASS)) + 1
        };
        let class = fitting(&mut summary.verdicts.keys().map(|class| &class.name));
        let label = (Label, fitting(&mut app.review.classes.iter().map(|class| &class.name)) + 2);
        let has_labels =
            app.review.is_labelling || (cells >= 60 && (summary.labels_set > 0 || !summary.truths.is_empty()));
        let mut columns = Vec::from_iter(has_labels.then_some(label));
        let score = (summary.has_scores && cells >= if has_query { 100 } else { 60 }).then_some((Score, SCORE_CELLS));
        let verdict = [(Verdict, class), (Sure, CONFIDENCE_CELLS)].into_iter().chain(score);
        match app.list.filter.queue {
            Some(Queue::Suspects) => {
                columns.extend([
                    (LabelChance, CHANCE_CELLS + 1),
                    (Likeliest, class.max(CHANCE_CELLS + 1)),
                    (LikeliestChance, CHANCE_CELLS),
                ]);
            }
            _ if app.is_blind() => {}
            Some(Queue::Moved) => columns.extend([(Was, class)].into_iter().chain(verdict)),
            Some(Queue::Unsure) => columns.extend(verdict),
            None if has_query && cells < 100 => columns.extend(verdict),
            None => columns.extend(verdict.chain([(Course, (cells / 6).min(24))])),
        }
        let room = cells.saturating_sub(columns.iter().map(|(_, cells)| cells + 1).sum::<usize>() + 2);
        let longest = app.library.rows.iter().map(|row| row.item.id.len()).max().unwrap_or_default();
        let needs_words = has_query || app.list.filter.queue == Some(Queue::Unsure) || app.is_blind();
        let name = (longest.max(5) + 1).min(if needs_words { room / 2 } else { room });
        columns.insert(0, (Name, name));
        columns
            .extend((room - name >= SHORTEST_EXCERPT).then(|| (if has_query { Match } else { Opening }, room - name)));
        Self(columns)
    }

    /// The order that a click on the headings asks for.
    pub fn order_at(&self, place: u16) -> Option<Order> {
        let mut end = 1;
        for (column, cells) in &self.0 {
            end += cells + 1;
            if usize::from(place) < end {
                return column.heading().1;
            }
        }
        None
    }

    pub fn headings(&self, app: &App) -> Line<'static> {
        let heading = |&(column, cells): &(Column, usize)| match column.heading() {
            (name, order) if order == Some(app.list.order) => {
                cell(&format!("{name}{}", if app.list.is_reversed { "↑" } else { "↓" }), cells, BOLD)
            }
            (name, _) => cell(name, cells, DIM),
        };
        [pointer(false)].into_iter().chain(self.0.iter().map(heading)).collect()
    }

    pub fn line(&self, row: &Row, is_selected: bool) -> Line<'static> {
        let mut line = vec![pointer(is_selected)];
        let (outcome, held_out) = (row.outcome.as_ref(), row.history.held_out.as_ref());
        let is_of_chances = self.0.iter().any(|&(column, _)| column == Column::Likeliest);
        let share =
            |share: Option<f32>, cells| cell(&format!("{:>4}", share.map(percent).unwrap_or_default()), cells, PLAIN);
        for (at, &(column, cells)) in self.0.iter().enumerate() {
            if let Some(remark) = remark(row, column) {
                line.push(cell(&remark, self.0[at..].iter().map(|(_, cells)| cells + 1).sum::<usize>() - 1, DIM));
                break;
            }
            match column {
                Column::Name => line.extend([
                    span(
                        fit(&tail(&row.item.id, cells.saturating_sub(1)), cells),
                        if is_selected { SELECTED } else { PLAIN },
                    ),
                    span(if outcome.is_some_and(|outcome| outcome.is_unwanted) { "!" } else { " " }, BOLD),
                ]),
                Column::Label if is_of_chances => line.push(label(row, held_out.map(|it| it.likeliest().0), cells)),
                Column::Label => line.push(label(row, outcome.and_then(|outcome| outcome.judged.as_ref()), cells)),
                Column::LabelChance => line.push(share(held_out.and_then(|it| it.of(&row.label)), cells)),
                Column::Likeliest => line.push(class(held_out.map(|it| it.likeliest().0), cells)),
                Column::LikeliestChance => line.push(share(held_out.map(|it| it.likeliest().1), cells)),
                Column::Was => line.push(class(row.history.was.as_ref(), cells)),
                Column::Verdict => line.push(class(row.verdict().map(|(class, _)| class), cells)),
                Column::Sure => line.push(share(row.verdict().map(|&(_, confidence)| confidence), cells)),
                Column::Score => {
                    let score = outcome.and_then(|outcome| outcome.score.as_ref()).map(|score| score.text());
                    line.push(cell(&format!("{:>6}", score.unwrap_or_default()), cells, PLAIN));
                }
                Column::Course => line.extend(outcome.into_iter().flat_map(|outcome| course(outcome, cells))),
                Column::Opening | Column::Match => {
                    let (words, style) = match &row.hit {
                        Some(hit) => (hit.excerpt.as_str(), PLAIN),
                        None => (outcome.map_or("", |outcome| &outcome.opening), DIM),
                    };
                    let note = outcome.and_then(held_out_note).filter(|_| !is_of_chances).map(|note| note + " · ");
                    line.push(cell(&format!(" {}{words}", note.unwrap_or_default()), cells, style));
                }
            }
        }
        line.into()
    }
}

/// What takes the place of a column, and of those after it.
fn remark(row: &Row, column: Column) -> Option<String> {
    match (column, &row.outcome) {
        (Column::Verdict, None) => Some("…".into()),
        (Column::Verdict, Some(Outcome { verdict: Err(reason), .. })) => Some(reason.clone()),
        (Column::Opening, Some(Outcome { verdict: Err(reason), opening, .. })) if opening.is_empty() => {
            Some(format!(" {reason}"))
        }
        (Column::Course, Some(outcome)) if row.hit.is_none() => held_out_note(outcome),
        _ => None,
    }
}

/// Where that differs from its verdict, which would make the mark on its label a puzzle.
fn held_out_note(outcome: &Outcome) -> Option<String> {
    let judged = outcome.judged.as_ref().filter(|&judged| Some(judged) != outcome.class())?;
    Some(format!("held out: {}", judged.name))
}

fn class(class: Option<&Class>, cells: usize) -> Span<'static> {
    class.map_or_else(|| cell("", cells, PLAIN), |class| cell(&class.name, cells, tint(class.place)))
}

fn course(outcome: &Outcome, cells: usize) -> Vec<Span<'static>> {
    let bars =
        chart::course(&chart::stretch(&outcome.course, cells), outcome.class().map(|it| it.place), outcome.rival);
    bars.into_iter().chain([span(" ", PLAIN)]).collect()
}

/// With a mark for whether it is the class that the text was `judged` to be, and a star if the labels file gives it.
fn label(row: &Row, judged: Option<&Class>, cells: usize) -> Span<'static> {
    let (mark, style) = match row.label.class.as_ref().zip(judged) {
        Some((class, judged)) if class.name == judged.name => ("✓", DIM),
        Some((class, _)) => ("✗", tint(class.place).patch(BOLD)),
        None => (" ", PLAIN),
    };
    let (name, star) = if row.label.is_set { ("(none)", "*") } else { ("", "") };
    let name = fit(row.label.name.as_deref().unwrap_or(name), cells - 3);
    cell(&format!("{mark} {}{star}", name.trim_end()), cells, style)
}
