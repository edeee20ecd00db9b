//! The count of each verdict, beside a confusion matrix where texts have true labels.

use crate::app::present::{fit, width};
use crate::engine::phrases::{count, percent};
use ratatui::layout::Rect;
use ratatui::text::Line;

use super::ink::{BOLD, DIM, PLAIN, cell, number, rule, span, tint};
use crate::app::tui::app::App;
use crate::app::tui::corpus::{Class, Summary, Tally};

const COUNT_CELLS: usize = 7;
const LONGEST_BAR: usize = 20;

/// The rows that the panel would like.
pub fn rows(summary: &Summary) -> usize {
    match summary.verdicts.len() + usize::from(summary.without_verdict > 0) {
        0 => 0,
        classes => 1 + usize::from(!summary.truths.is_empty()) + classes,
    }
}

pub fn panel(app: &App, area: Rect) -> Vec<Line<'static>> {
    let (summary, cells) = (&app.summary, usize::from(area.width));
    let more = if rows(summary) > area.height.into() { " (i shows all)" } else { "" };
    [vec![rule(&(title(summary) + more), cells)], table(summary, cells)].concat()
}

pub fn title(summary: &Summary) -> String {
    let labelled = summary.right + summary.wrong;
    let accuracy = (labelled > 0).then(|| {
        let share = percent(summary.right as f32 / labelled as f32);
        format!("right on {share} of {}, wrong on {}", count(labelled, "labelled text"), number(summary.wrong))
    });
    let unwanted = (summary.unwanted > 0).then(|| format!("{} not as wanted (!)", number(summary.unwanted)));
    let verdicts = match summary.training {
        0 => "Verdicts".into(),
        texts => format!("Held-out verdicts for {}", count(texts, "training text")),
    };
    [verdicts].into_iter().chain(accuracy).chain(unwanted).collect::<Vec<_>>().join(" · ")
}

/// A row for each verdict, and a column for each true label.
pub fn table(summary: &Summary, cells: usize) -> Vec<Line<'static>> {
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
        let lead = span(right("true label:", name + COUNT_CELLS + bar_cells + 5), DIM);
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
    let without = (summary.without_verdict > 0).then(|| start("no label", summary.without_verdict, DIM).into());
    heading.into_iter().chain(summary.verdicts.iter().map(row)).chain(without).collect()
}
