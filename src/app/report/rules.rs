//! A whole model on a terminal.

use anstyle::Style;

use super::bars::{short_bar, signposts, spaced};
use crate::Model;
use crate::app::output::{BOLD, DIM, aside, class_style, paragraph, styled};
use crate::app::present::{PICTURE_CELLS, fit, lines, picture, width};
use crate::engine::explain::rules::{self, Sketch};
use crate::engine::model::{Node, Scorecard, Source};
use crate::engine::numeric::argmax;
use crate::engine::order::Sort;
use crate::engine::phrases::{class_name, count, points};

const LONGEST_CLASS: usize = 24;
const MOST_CHANNELS: usize = 4;
/// A class's points, and the gap after them.
const POINTS_CELLS: usize = 5;
/// Where a column for each class would leave less than this for the names, points are listed under them instead.
const LEAST_NAME_CELLS: usize = 32;

pub fn page(model: &Model, cells: usize) -> String {
    let sketches = rules::sketches(model);
    let mut out = model.scorecard().map(|card| scorecard(model, card, &sketches, cells)).unwrap_or_default();
    let is_card_alone = model.scorecard().is_some_and(|card| card.rows() == sketches.len());
    if is_card_alone {
        return out;
    }
    out += &heading("Rules", "the first that fits gives the verdict", cells);
    branch(model, &sketches, 0, "  ", cells, &mut out);
    if let Some(aggregator) = model.aggregator().filter(|aggregator| !aggregator.corpus_loadings().is_empty()) {
        let channels = model.features().channels_with_embedding();
        let loadings = rules::loadings_text(aggregator.aggregation.name(), &channels, aggregator.corpus_loadings());
        out += &paragraph("  where ", &loadings, cells);
    }
    out + &usual(model, cells)
}

/// Every word of each pattern that has any, those that say most of it first.
pub fn words(model: &Model, cells: usize) -> String {
    let of_pattern = |sketch: &Sketch| {
        let words = rules::words(model, sketch.shapelet);
        let side = |is_high: bool| {
            let own = words.iter().filter(|(_, weight)| (*weight > 0.0) == is_high).map(|(word, _)| word.as_str());
            own.collect::<Vec<_>>()
        };
        let (high, mut low) = (side(true), side(false));
        low.reverse();
        let against = (!low.is_empty()).then(|| paragraph(&styled(BOLD, "  the other way: "), &low.join(" · "), cells));
        let title = paragraph(&styled(BOLD, &format!("{} ", sketch.shapelet)), &sized_name(sketch), cells);
        format!("\n{title}{}{}", paragraph("  ", &high.join(" · "), cells), against.unwrap_or_default())
    };
    rules::sketches(model).iter().filter(|sketch| sketch.size.is_some()).map(of_pattern).collect()
}

fn heading(title: &str, gloss: &str, cells: usize) -> String {
    if width(title) + 2 + width(gloss) > cells {
        return format!("{}\n{}", styled(BOLD, title), aside("  ", gloss, cells));
    }
    format!("{}  {}\n", styled(BOLD, title), styled(DIM, gloss))
}

fn sized_name(sketch: &Sketch) -> String {
    sketch.size.map_or(sketch.name.clone(), |size| format!("{} ({})", sketch.name, count(size, "term")))
}

fn scorecard(model: &Model, card: &Scorecard, sketches: &[Sketch], cells: usize) -> String {
    let classes: Vec<String> = model.classes().iter().map(|class| class_name(class).into()).collect();
    let has_columns = 4 + POINTS_CELLS * classes.len() + PICTURE_CELLS + 2 + LEAST_NAME_CELLS <= cells;
    let row = |number: &str, given: &[f32], picture: &str, name: &str| {
        let best = argmax(given.iter().copied());
        let picture = styled(class_style(best), &fit(picture, PICTURE_CELLS));
        let cell = |(class, &given): (usize, &f32)| match given {
            ..=-0.05 => styled(DIM, &fit(&points(given), POINTS_CELLS)),
            0.05.. => styled(class_style(class), &fit(&points(given), POINTS_CELLS)),
            _ => styled(DIM, &fit("  ·", POINTS_CELLS)),
        };
        if has_columns {
            let columns: String = given.iter().enumerate().map(cell).collect();
            return paragraph(&format!("{number:>3} {columns} {picture} "), name, cells);
        }
        let mut listed: Vec<_> = classes.iter().zip(given).filter(|(_, given)| given.abs() >= 0.05).collect();
        listed.sort_falling(|&(_, &given)| given);
        let listed: Vec<_> =
            listed.into_iter().map(|(class, &given)| format!("{class}\u{a0}{}", points(given))).collect();
        paragraph(&format!("{number:>3} {picture} "), name, cells)
            + &aside(&" ".repeat(5 + PICTURE_CELLS), &listed.join(", "), cells)
    };
    let mut out = heading("Scorecard", "each pattern gives points, and the class with most wins", cells);
    if has_columns {
        out.extend(signposts(&classes, 6, POINTS_CELLS, '┌').into_iter().map(|row| row + "\n"));
    }
    for sketch in &sketches[..card.rows()] {
        let given = sketch.points.as_deref().unwrap_or_default();
        out += &row(&sketch.shapelet.to_string(), given, &picture(sketch), &sized_name(sketch));
    }
    out += &row("", &card.whole().start, "", "to start with");
    let whole = count(card.whole().words as usize, model.features().length_noun());
    let short = if card.whole().words > 1.0 {
        format!(" In texts of under {whole} they count for less.")
    } else {
        String::new()
    };
    let about = "Points are for a text with clearly more of a pattern than usual (one standard deviation); less than \
        usual gives the reverse.";
    out + &aside("  ", &format!("{about}{short}"), cells)
}

/// Prints a chain of "if … else if … else", indenting only where a pattern is present.
fn branch(model: &Model, sketches: &[Sketch], mut node: usize, indent: &str, cells: usize, out: &mut String) {
    let (mut keyword, deeper) = ("if ", format!("{indent}    "));
    while let Node::Split(split) = &model.tree().nodes[node] {
        *out += &paragraph(&format!("{indent}{}", styled(BOLD, keyword)), &rules::condition(model, split, true), cells);
        *out += &drawn(model, &sketches[split.pattern], &" ".repeat(indent.len() + keyword.len()), cells);
        branch(model, sketches, split.present, &deeper, cells, out);
        (node, keyword) = (split.absent, "else if ");
    }
    match &model.tree().nodes[node] {
        Node::Leaf(leaf) => {
            let lead =
                if keyword == "if " { indent.into() } else { format!("{indent}{}\n{deeper}", styled(BOLD, "else")) };
            let class = styled(class_style(leaf.class).bold(), &class_name(&model.classes()[leaf.class]));
            *out += &format!("{lead}→ {class}  {}\n", styled(DIM, &leaf.record()));
        }
        Node::Scorecard(next) => {
            for (class, &child) in model.classes().iter().zip(next) {
                *out += &paragraph(
                    &format!("{indent}{}", styled(BOLD, "where ")),
                    &format!("{} has most points", class_name(class)),
                    cells,
                );
                branch(model, sketches, child, &deeper, cells, out);
            }
        }
        Node::Split(_) => {}
    }
}

/// A tested pattern's picture, with a row for each channel if it has several, and where it can be seen.
fn drawn(model: &Model, sketch: &Sketch, indent: &str, cells: usize) -> String {
    let style = class_style(sketch.supports);
    let size = sketch.size.map(|size| format!(", {}", count(size, "term"))).unwrap_or_default();
    let place = |source: &Source| format!(", as in {}, {}", source.id, lines(source.first_line, source.last_line));
    let about = format!(
        "pattern {}: {}{size}{}",
        sketch.shapelet,
        sketch.form.with_article(),
        sketch.source.iter().map(place).collect::<String>()
    );
    if sketch.tracks.len() < 2 || sketch.size.is_some() || sketch.scheme.is_some() {
        return paragraph(&format!("{indent}{}  ", styled(style, &picture(sketch))), &about, cells);
    }
    let tracks = sketch.tracks.iter().map(|(channel, heights)| {
        paragraph(
            &format!("{indent}{} ", styled(style, &spaced(heights))),
            &model.channel(*channel).noun(model.unit()),
            cells,
        )
    });
    tracks.chain([aside(indent, &about, cells)]).collect()
}

/// A table of the channels that the model leans on, with a row for each class.
fn usual(model: &Model, cells: usize) -> String {
    let class_cells = model.classes().iter().map(|class| width(class)).max().unwrap_or_default().min(LONGEST_CLASS);
    let lead = |class: usize| format!("  {}  ", styled(class_style(class), &fit(&model.classes()[class], class_cells)));
    let (indent, read) = (class_cells + 4, model.channels_read());
    let (mut channels, classes) = (model.leading_channels(MOST_CHANNELS), 0..model.classes().len());
    channels.retain(|&channel| read.contains(&channel) && model.channel(channel).has_unit());
    let range = |channel: usize, class: usize| {
        let [low, high] = model.usual(channel, class).range.map(|value| model.channel(channel).number(value));
        rules::span(&low, &high)
    };
    let ranges = channels.iter().flat_map(|&channel| classes.clone().map(move |class| (channel, class)));
    let column = ranges.map(|(channel, class)| width(&range(channel, class))).max().unwrap_or_default() + 5;
    let mut names: Vec<_> = channels.iter().map(|&channel| model.channel(channel).noun(model.unit())).collect();
    let fitting = (0..names.len()).take_while(|&at| indent + column * at + column.max(width(&names[at]) + 2) <= cells);
    channels.truncate(fitting.count());
    names.truncate(channels.len());
    if channels.is_empty() {
        return String::new();
    }
    let gloss = format!("the middle half of each class's {}s (▁ low, ▇ high)", model.unit());
    let mut out = format!("\n{}", heading("Usual values", &gloss, cells));
    out.extend(signposts(&names, indent, column, '┌').into_iter().map(|row| row + "\n"));
    for class in classes {
        let cell = |&channel: &usize| {
            let bar = short_bar(model.usual(channel, class).percentile).to_string();
            format!(
                "{} {}",
                styled(class_style(class), &bar),
                styled(Style::new(), &fit(&range(channel, class), column - 2))
            )
        };
        out += &format!("{}{}\n", lead(class), channels.iter().map(cell).collect::<String>().trim_end());
    }
    out
}
