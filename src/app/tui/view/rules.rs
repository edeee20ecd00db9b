//! The Rules screen: the tree, and the chosen rule or shapelet described and drawn.

use std::sync::Arc;

use crate::app::present::{fit, width};
use crate::engine::model::{Leaf, Node};
use crate::engine::phrases::{count, sentence};
use ratatui::Frame;
use ratatui::text::Line;

use super::chart::Chart;
use super::ink::{BOLD, DIM, PLAIN, SELECTED, cell, number, paragraph, pointer, prose, put, rule, span, tint};
use crate::app::tui::app::App;
use crate::app::tui::rulebook::{Branch, Rulebook};

pub fn draw(frame: &mut Frame, app: &App) {
    let (areas, cursor) = (&app.areas, app.rules.cursor);
    let Some(book) = app.rules.book() else { return };
    let (model, cells) = (&book.setup.model, usize::from(areas.list.width));
    let title = span(fit(&format!(" {}", model.report().summary()), cells), DIM);
    put(frame, areas.title, [title.into()]);

    let open = app.reader.findings().filter(|_| app.item().is_some_and(|item| app.reader.shows(&item.id)));
    let path = open
        .map(|open| &open.analysis)
        .filter(|open| Arc::ptr_eq(&open.model, model))
        .map_or(&[][..], |open| &open.path);
    let line = |(at, branch): (usize, &Branch)| {
        let is_taken =
            path.iter().any(|test| branch.answers.is_none_or(|answers| answers == (test.shapelet, test.passed)));
        let selection = if at == cursor.at { SELECTED } else { PLAIN };
        let mut line =
            vec![pointer(at == cursor.at), span(if is_taken { "•" } else { " " }, BOLD), span(&branch.stem, DIM)];
        line.extend(match &model.tree().nodes[branch.node] {
            Node::Split(_) => {
                let number = format!("[{}]", model.tree().shapelet_at(branch.node));
                let room = cells.saturating_sub(width(&branch.stem) + number.len() + 4);
                [
                    span(number, BOLD.patch(selection)),
                    span(fit(&format!(" {}?", branch.text), room).trim_end(), selection),
                ]
            }
            Node::Leaf(leaf) => [
                span(format!("→ {}", model.classes()[leaf.class]), tint(leaf.class).patch(BOLD).patch(selection)),
                span(format!("  {}", leaf.record()), DIM),
            ],
        });
        Line::from(line)
    };
    put(frame, areas.list, book.branches.iter().enumerate().skip(cursor.top).map(line));
}

pub fn details(app: &App, cells: usize) -> Vec<Line<'static>> {
    let book = match &app.rules.book {
        None => return Vec::new(),
        Some(Err(reason)) => return prose(reason, PLAIN, cells),
        Some(Ok(book)) => book,
    };
    let (tree, branch) = (book.setup.model.tree(), &book.branches[app.rules.cursor.at]);
    let mut lines = match &tree.nodes[branch.node] {
        Node::Split(_) => shapelet(book, branch, tree.shapelet_at(branch.node), cells),
        Node::Leaf(found) => leaf(book, branch, found, cells),
    };
    for warning in &book.setup.warnings {
        lines.extend(paragraph(span(" ! ", BOLD), &sentence(warning), PLAIN, cells));
    }
    lines
}

fn shapelet(book: &Rulebook, branch: &Branch, number: usize, cells: usize) -> Vec<Line<'static>> {
    let (model, (sketch, quote)) = (&book.setup.model, &book.sketches[number - 1]);
    let (class, style) = (&model.classes()[sketch.supports], tint(sketch.supports));
    let named = model.tree().split(number).and_then(|split| split.pattern.shapelet());
    let size = named.map(|shapelet| format!(", over {}", count(shapelet.steps(), &model.unit().to_string())));
    let mut lines = vec![rule(&format!("Shapelet {number}, for {class}{}", size.unwrap_or_default()), cells)];
    lines.extend(prose(&sentence(if named.is_some() { &branch.text } else { &sketch.text }), PLAIN, cells));
    for (at, (name, heights)) in sketch.tracks.iter().enumerate() {
        let note = match named {
            Some(shapelet) => {
                let channel = shapelet.tracks[at].channel;
                let value = |&height| model.channel(channel).number(model.scale(channel).value_at(height));
                heights.iter().map(value).collect::<Vec<_>>().join(" → ")
            }
            None => format!("evidence for {class}, as the value rises"),
        };
        let chart = Chart { name, bars: heights, style, pattern: &[], offset: 0, notes: vec![span(note, DIM)] };
        lines.extend([Line::default()].into_iter().chain(chart.lines(cells)));
    }
    if let Some(source) = &sketch.source {
        lines.push(Line::default());
        lines.extend(prose(&format!("Taken from {}, line {}", source.id, source.first_line), DIM, cells));
        let rows = quote.iter().flat_map(|line| prose(line, style, cells.saturating_sub(2)));
        lines.extend(rows.map(|row| [span(" ┃", style)].into_iter().chain(row).collect::<Line>()));
    }
    lines
}

fn leaf(book: &Rulebook, branch: &Branch, leaf: &Leaf, cells: usize) -> Vec<Line<'static>> {
    let classes = book.setup.model.classes();
    let (class, typical) = (&classes[leaf.class], &book.typical[leaf.class]);
    let mut lines =
        [vec![rule(&format!("A text is {class} when"), cells)], prose(&sentence(&branch.text), PLAIN, cells)].concat();
    if !typical.is_empty() {
        lines.extend(prose(&format!("Evidence for {class}: {typical}."), DIM, cells));
    }
    lines.extend([Line::default(), span(" Training texts that ended here", DIM).into()]);
    let counts = leaf.counts.iter().enumerate().filter(|&(_, &texts)| texts > 0);
    lines.extend(counts.map(|(class, &texts)| {
        let bar = "■".repeat((20 * texts as usize).div_ceil(leaf.texts()));
        let texts = span(format!("{:>7} ", number(texts as usize)), PLAIN);
        Line::from_iter([span(" ", PLAIN), cell(&classes[class], 16, tint(class)), texts, span(bar, tint(class))])
    }));
    lines
}
