//! The Rules screen: the scorecard or the tree, and the chosen pattern or leaf described and drawn.

use std::sync::Arc;

use crate::app::present::{PICTURE_CELLS, fit, picture, width};
use crate::app::tui::corpus::Subject;
use crate::engine::model::{Form, Leaf, Node};
use crate::engine::phrases::{class_name, count, points, sentence};
use ratatui::Frame;
use ratatui::text::{Line, Span};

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

    let class_cells =
        model.classes().iter().map(|class| width(&class_name(class))).max().unwrap_or_default().clamp(3, 14);
    let heading = format!("  no.  points {} {} pattern", fit("for", class_cells), fit("shape", PICTURE_CELLS));
    put(frame, areas.heading, [span(heading, DIM).into()]);
    let open = app.reader.findings().filter(|_| app.item().is_some_and(|item| app.reader.shows(&item.id)));
    let open = open.map(|open| &open.analysis).filter(|open| Arc::ptr_eq(&open.model, model));
    let line = |(at, branch): (usize, &Branch)| {
        let selection = if at == cursor.at { SELECTED } else { PLAIN };
        let is_row = matches!(model.tree().nodes[branch.node], Node::Scorecard(_));
        let is_taken = !is_row && open.is_some_and(|open| open.came_through(branch.node));
        let mut line =
            vec![pointer(at == cursor.at), span(if is_taken { "•" } else { " " }, BOLD), span(&branch.stem, DIM)];
        match (branch.subject, &model.tree().nodes[branch.node]) {
            (Subject::Pattern(shapelet), _) => {
                let sketch = &book.sketches[shapelet - 1].0;
                line.push(span(
                    format!("{:>1$}", format!("[{shapelet}]"), if is_row { 4 } else { 0 }),
                    BOLD.patch(selection),
                ));
                if let Some(given) = &sketch.points {
                    let class = fit(&class_name(&model.classes()[sketch.supports]), class_cells);
                    let row = format!(
                        " {:>6} {class} {}",
                        points(given[sketch.supports]),
                        fit(&picture(sketch), PICTURE_CELLS)
                    );
                    line.push(span(row, tint(sketch.supports).patch(selection)));
                }
                let room = cells.saturating_sub(line.iter().map(Span::width).sum::<usize>() + 2);
                line.push(span(
                    fit(&format!(" {}{}", branch.text, if is_row { "" } else { "?" }), room).trim_end(),
                    selection,
                ));
            }
            (_, Node::Leaf(leaf)) => line.extend([
                span(
                    format!("→ {}", class_name(&model.classes()[leaf.class])),
                    tint(leaf.class).patch(BOLD).patch(selection),
                ),
                span(format!("  {}", leaf.record()), DIM),
            ]),
            _ => {}
        }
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
    let mut lines = match (branch.subject, &tree.nodes[branch.node]) {
        (Subject::Pattern(shapelet), _) => pattern(book, branch, shapelet, cells),
        (_, Node::Leaf(found)) => leaf(book, branch, found, cells),
        _ => Vec::new(),
    };
    for warning in &book.setup.warnings {
        lines.extend(paragraph(span(" ! ", BOLD), &sentence(warning), PLAIN, cells));
    }
    lines
}

fn pattern(book: &Rulebook, branch: &Branch, number: usize, cells: usize) -> Vec<Line<'static>> {
    let (model, (sketch, quote)) = (&book.setup.model, &book.sketches[number - 1]);
    let (class, style) = (class_name(&model.classes()[sketch.supports]), tint(sketch.supports));
    let mut lines = vec![rule(&format!("Pattern {number}: {}, for {class}", sketch.form.with_article()), cells)];
    lines.extend(prose(&sentence(&branch.text), PLAIN, cells));
    if let Some(given) = &sketch.points {
        let given: Vec<_> = model
            .classes()
            .iter()
            .zip(given)
            .map(|(class, &given)| format!("{}\u{a0}{}", class_name(class), points(given)))
            .collect();
        lines.extend(prose(&format!("Clearly more of it than usual gives {}.", given.join(", ")), DIM, cells));
    }
    if let Some(size) = sketch.size {
        let listed = book.words[number - 1].join(" · ");
        lines.extend([Line::default()].into_iter().chain(prose(
            &format!("The first of its {}: {listed}", count(size, "term")),
            style,
            cells,
        )));
    }
    let whole = (sketch.form == Form::Arc).then(|| ("start to end".into(), &sketch.shape));
    let tracks =
        sketch.tracks.iter().filter(|_| sketch.shape.len() > 1 && sketch.size.is_none() && sketch.form != Form::Arc);
    for (name, heights) in
        whole.into_iter().chain(tracks.map(|(channel, heights)| (model.channel(*channel).noun(model.unit()), heights)))
    {
        let chart = Chart { name: &name, bars: heights, style, pattern: &[], offset: 0, notes: Vec::new() };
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
    let class = class_name(&classes[leaf.class]);
    let mut lines =
        [vec![rule(&format!("What makes a text {class}"), cells)], prose(&sentence(&branch.text), PLAIN, cells)]
            .concat();
    lines.extend([Line::default(), span(" Training texts that ended here", DIM).into()]);
    let counts = leaf.counts.iter().enumerate().filter(|&(_, &texts)| texts > 0);
    lines.extend(counts.map(|(class, &texts)| {
        let bar = "■".repeat((20 * texts as usize).div_ceil(leaf.texts()));
        let texts = span(format!("{:>7} ", number(texts as usize)), PLAIN);
        Line::from_iter([span(" ", PLAIN), cell(&classes[class], 16, tint(class)), texts, span(bar, tint(class))])
    }));
    lines
}
