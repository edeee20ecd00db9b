//! A model's rules on a terminal.

use crate::Model;
use crate::app::present::{fit, width};
use crate::engine::explain::rules;
use crate::engine::model::{Node, Split};
use anstyle::Style;

use super::bars::{short_bar, signposts, spaced};
use super::lines;
use crate::app::output::{BOLD, DIM, aside, class_style, paragraph, styled};

const LONGEST_CLASS: usize = 24;
const MOST_CHANNELS: usize = 4;

pub fn has_evidence_tests(model: &Model) -> bool {
    model.tree().splits().any(|(_, split)| split.pattern.shapelet().is_none())
}

pub fn page(model: &Model, cells: usize) -> String {
    let mut out = heading("Rules", "the first that fits gives the verdict", cells);
    branch(model, 0, "  ", cells, &mut out);
    if let Some(aggregator) = model.aggregator().filter(|aggregator| !aggregator.corpus_loadings().is_empty()) {
        let channels = model.features().channels_with_embedding();
        let loadings = rules::loadings_text(aggregator.aggregation.name(), &channels, aggregator.corpus_loadings());
        out += &paragraph("  where ", &loadings, cells);
    }
    let names = model.classes().iter().map(|class| width(class)).max().unwrap_or_default().min(LONGEST_CLASS);
    let lead = |class: usize| format!("  {}  ", styled(class_style(class), &fit(&model.classes()[class], names)));
    if has_evidence_tests(model) {
        out += &evidence(model, lead, names + 4, cells);
    }
    out + &usual(model, lead, names + 4, cells)
}

fn heading(title: &str, gloss: &str, cells: usize) -> String {
    if width(title) + 2 + width(gloss) > cells {
        return format!("{}\n{}", styled(BOLD, title), aside("  ", gloss, cells));
    }
    format!("{}  {}\n", styled(BOLD, title), styled(DIM, gloss))
}

/// Prints a chain of "if … else if … else", indenting only where a pattern is present.
fn branch(model: &Model, mut node: usize, indent: &str, cells: usize, out: &mut String) {
    let (mut keyword, deeper) = ("if ", format!("{indent}    "));
    while let Node::Split(split) = &model.tree().nodes[node] {
        *out += &paragraph(&format!("{indent}{}", styled(BOLD, keyword)), &rules::condition(model, split, true), cells);
        *out += &drawn(model, split, &" ".repeat(indent.len() + keyword.len()), cells);
        branch(model, split.present, &deeper, cells, out);
        (node, keyword) = (split.absent, "else if ");
    }
    if let Node::Leaf(leaf) = &model.tree().nodes[node] {
        let lead = if keyword == "if " { indent.into() } else { format!("{indent}{}\n{deeper}", styled(BOLD, "else")) };
        let class = styled(class_style(leaf.class).bold(), &model.classes()[leaf.class]);
        *out += &format!("{lead}→ {class}  {}\n", styled(DIM, &leaf.record()));
    }
}

/// A split's shapelet, a row a channel, and where it was found.
fn drawn(model: &Model, split: &Split, indent: &str, cells: usize) -> String {
    let Some(shapelet) = split.pattern.shapelet() else { return String::new() };
    let style = class_style(model.tree().class_supported(split));
    let tracks = shapelet.tracks.iter().map(|track| {
        let bars = format!("{indent}{} ", styled(style, &spaced(&track.values)));
        paragraph(&bars, &model.channel(track.channel).noun(model.unit()), cells)
    });
    let source = shapelet.source.iter().map(|source| {
        let place = format!("as in {}, {}", source.id, lines(source.first_line, source.last_line));
        aside(indent, &place, cells)
    });
    tracks.chain(source).collect()
}

/// What speaks for each class, with the curves of its channels where a rule tests for it.
fn evidence(model: &Model, lead: impl Fn(usize) -> String, indent: usize, cells: usize) -> String {
    let gloss = format!("what makes a {} count for each class", model.unit());
    let mut out = format!("\n{}", heading("Evidence", &gloss, cells));
    let mut sketches = rules::sketches(model);
    sketches
        .retain(|sketch| model.tree().split(sketch.shapelet).is_some_and(|split| split.pattern.shapelet().is_none()));
    for class in 0..model.classes().len() {
        out += &paragraph(&lead(class), &rules::typical(model, class), cells);
        let sketch = sketches.iter().find(|sketch| sketch.supports == class);
        for (name, heights) in sketch.into_iter().flat_map(|sketch| &sketch.tracks) {
            let curve: String = heights.iter().copied().map(short_bar).collect();
            out += &paragraph(&format!("{:indent$}{}  ", "", styled(class_style(class), &curve)), name, cells);
        }
    }
    if sketches.iter().any(|sketch| !sketch.tracks.is_empty()) {
        out += &aside("  ", "A curve shows how much each value counts for the class, least value first.", cells);
    }
    out
}

/// A table of the channels that the model leans on, with a row for each class.
fn usual(model: &Model, lead: impl Fn(usize) -> String, indent: usize, cells: usize) -> String {
    let (mut channels, classes) = (model.leading_channels(MOST_CHANNELS), 0..model.classes().len());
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
