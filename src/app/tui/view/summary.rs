//! The count of each verdict, beside a confusion matrix where texts have true labels.

use crate::app::present::{fit, width};
use crate::engine::phrases::{count, percent, sentence};
use ratatui::layout::Rect;
use ratatui::text::Line;

use super::ink::{BOLD, DIM, PLAIN, cell, number, prose, rule, span, tint};
use crate::app::tui::app::App;
use crate::app::tui::corpus::{Class, Summary, Tally};

const COUNT_CELLS: usize = 7;
const LONGEST_BAR: usize = 20;

fn table_rows(app: &App) -> usize {
    let summary = &app.summary;
    match summary.verdicts.len() + usize::from(summary.without_verdict > 0) {
        classes if classes == 0 || app.review.is_labelling => 0,
        classes => 1 + usize::from(!summary.truths.is_empty()) + classes + usize::from(summary.score_error.is_some()),
    }
}

/// The rows that the panel would like. While labelling, the bar takes its place.
pub fn rows(app: &App) -> usize {
    usize::from(!notes(app).is_empty()) + table_rows(app)
}

/// What was passed over: files, and rows of the labels file.
fn notes(app: &App) -> Vec<String> {
    let (library, paths) = (&app.library, &app.review.notebook.paths);
    let stray = library.labels().ids().count().saturating_sub(app.summary.labels_set);
    let stray = (stray > 0 && library.is_listed())
        .then(|| format!("found no text for {} of {}", count(stray, "id"), paths.labels.display()));
    library.passed_over.iter().cloned().chain(stray).collect()
}

pub fn panel(app: &App, area: Rect) -> Vec<Line<'static>> {
    let (summary, cells, notes) = (&app.summary, usize::from(area.width), notes(app));
    let brief =
        notes.iter().map(|note| note.split([';', '(']).next().unwrap_or_default().trim_end()).collect::<Vec<_>>();
    let brief = format!(" {} (i says which)", brief.join(", ").replace(", passed over", ","));
    let mut lines = Vec::from_iter((!notes.is_empty()).then(|| cell(&brief, cells, DIM).into()));
    if table_rows(app) > 0 {
        lines.push(rule(&title(summary), cells));
        lines.extend(table(summary, cells));
    }
    if lines.len() > area.height.into() {
        lines.truncate(usize::from(area.height).saturating_sub(1));
        lines.push(span(" … i shows all", DIM).into());
    }
    lines
}

/// The table, and every note in full.
pub fn whole(app: &App, cells: usize) -> Vec<Line<'static>> {
    let (summary, mut notes) = (&app.summary, notes(app));
    notes.extend((summary.training > 0).then(|| {
        format!("the verdicts of {} are those that they got when held out", count(summary.training, "training text"))
    }));
    let notes =
        notes.into_iter().flat_map(|note| [vec![Line::default()], prose(&sentence(&note), PLAIN, cells)].concat());
    table(summary, cells).into_iter().chain(notes).collect()
}

pub fn title(summary: &Summary) -> String {
    let labelled = summary.right + summary.wrong;
    let accuracy = (labelled > 0).then(|| {
        let share = percent(summary.right as f32 / labelled as f32);
        format!("right on {share} of {}, wrong on {}", count(labelled, "labelled text"), number(summary.wrong))
    });
    let unwanted = (summary.unwanted > 0).then(|| format!("{} not as wanted (!)", number(summary.unwanted)));
    let verdicts = if summary.training > 0 { "Held-out verdicts" } else { "Verdicts" }.into();
    [verdicts].into_iter().chain(accuracy).chain(unwanted).collect::<Vec<_>>().join(" · ")
}

/// A row for each verdict, and a column for each true label.
fn table(summary: &Summary, cells: usize) -> Vec<Line<'static>> {
    let longest =
        |classes: &mut dyn Iterator<Item = &Class>| classes.map(|class| width(&class.name)).max().unwrap_or(0);
    let name = longest(&mut summary.verdicts.keys()).clamp(8, 16);
    let room = cells.saturating_sub(name + COUNT_CELLS + 10);
    let column = (room / summary.truths.len().max(1)).clamp(4, longest(&mut summary.truths.iter()).clamp(5, 14) + 1);
    let bar_cells = room.saturating_sub(column * summary.truths.len()).min(LONGEST_BAR);
    let most = summary.verdicts.values().map(|tally| tally.texts).max().unwrap_or(1);
    let right = |text: &str, cells: usize| {
        let text = fit(text, cells - 1).trim_end().to_owned();
        " ".repeat(cells - width(&text)) + &text
    };
    let start = |class: &str, texts, style| {
        vec![span(" ", PLAIN), cell(class, name, style), span(right(&number(texts), COUNT_CELLS + 1), PLAIN)]
    };

    let heading = (!summary.truths.is_empty()).then(|| {
        let lead = span(format!(" {}{}", fit("verdict", name), right("labelled:", COUNT_CELLS + bar_cells + 4)), DIM);
        let names = summary.truths.iter().map(|truth| span(right(&truth.name, column), tint(truth.place)));
        [lead].into_iter().chain(names).collect()
    });
    let row = |(class, tally): (&Class, &Tally)| {
        let mut line = start(&class.name, tally.texts, tint(class.place));
        let bar = "■".repeat((tally.texts * bar_cells).div_ceil(most));
        line.extend([span(" ", PLAIN), cell(&bar, bar_cells, tint(class.place))]);
        line.extend(summary.truths.iter().map(|truth| match tally.by_truth.get(truth) {
            Some(texts) => span(format!("{texts:>column$}"), if truth == class { BOLD } else { PLAIN }),
            None => span(right("·", column), DIM),
        }));
        Line::from(line)
    };
    let without = (summary.without_verdict > 0).then(|| start("none", summary.without_verdict, DIM).into());
    let error = summary.score_error.as_ref().map(|error| cell(&format!(" {}", sentence(error)), cells, PLAIN).into());
    heading.into_iter().chain(summary.verdicts.iter().map(row)).chain(without).chain(error).collect()
}
